//! Tests of `toolsift::filter`.
