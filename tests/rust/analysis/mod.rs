//! Tests of `toolsift::analysis`.
