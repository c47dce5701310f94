//! Bindings for [`crate::traces`].

use wasm_bindgen::prelude::*;

use super::to_json;
use crate::Result;
use crate::traces::Reader;

/// A [`Reader`].
#[wasm_bindgen]
#[derive(Default)]
pub struct CoreTraceReader(Reader);

#[wasm_bindgen]
impl CoreTraceReader {
    /// Starts a new input.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The calls that are ready.
    pub fn push(&mut self, piece: &[u8]) -> Result<String> {
        to_json(&self.0.push(piece))
    }

    /// The remaining calls and the `TraceSummary`, as a pair.
    pub fn end(self) -> Result<String> {
        to_json(&self.0.end())
    }
}
