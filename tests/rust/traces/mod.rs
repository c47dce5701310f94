//! Tests of `toolsift::traces`.
