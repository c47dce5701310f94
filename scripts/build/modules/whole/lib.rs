//! All three modules in one, for Wrangler and Next with webpack, which ship even the modules that are not used.

#![cfg(target_arch = "wasm32")]

// The bindings reach the core as `crate::…`, like the rest of `src`.
use toolsift::*;

#[path = "../../../../src/wasm/record/mod.rs"]
mod record_bindings;
#[path = "../../../../src/wasm/report/mod.rs"]
mod report_bindings;
#[path = "../../../../src/wasm/select/mod.rs"]
mod select_bindings;
