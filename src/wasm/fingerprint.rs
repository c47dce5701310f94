//! Bindings for [`crate::fingerprint`].

use wasm_bindgen::prelude::*;

use super::{to_json, wipe};
use crate::fingerprint::Bitset;
use crate::{Error, Result};

fn bitset(name: &str, hex: &str) -> Result<Bitset> {
    Bitset::from_hex(hex).ok_or_else(|| Error::invalid(format!("{name} must be 32 hex digits")))
}

/// The `Comparison` of two fingerprints.
#[wasm_bindgen(js_name = compareFingerprints)]
pub fn compare_fingerprints(a: &str, b: &str) -> Result<String> {
    wipe::freed_memory();
    wipe::stack_after(|| to_json(&bitset("a", a)?.compare(bitset("b", b)?)))
}
