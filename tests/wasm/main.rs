//! What differs in WebAssembly, tested there: the SIMD kernels and 32-bit sizes.

#![cfg(target_arch = "wasm32")]
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod filter;
mod fingerprint;
