//! Groups recorded calls into scopes and finds their loops, for `learnFrom`. Linking the loop rules here costs far less
//! than loading the report module.

use wasm_bindgen::prelude::*;

use crate::Result;
use crate::loops::Analyzer;
use crate::value::tape;
use crate::wasm::growth::grow_ahead;
use crate::wasm::to_json;

/// An [`Analyzer`] with the default options.
#[wasm_bindgen]
#[derive(Default)]
pub struct CoreRuns(Analyzer);

#[wasm_bindgen]
impl CoreRuns {
    /// One with no calls yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes an array of calls.
    pub fn push(&mut self, calls: &[u8]) -> Result<()> {
        grow_ahead(2);
        tape::decode(calls)?.items().iter().for_each(|call| self.0.push(call));
        Ok(())
    }

    /// The `ScopedCalls`, as JSON.
    pub fn finish(self) -> Result<String> {
        to_json(&self.0.scoped_calls())
    }
}
