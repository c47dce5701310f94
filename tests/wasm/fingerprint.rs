//! Tests of `toolsift::fingerprint`.
