//! Bindings: convert, delegate, convert back. Values come in as a tape and go out as JSON text.

mod analysis;
mod filter;
mod fingerprint;
mod growth;
mod traces;
mod wipe;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::value::tape::OPTIONS_BUDGET;
use crate::{Error, Result};

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let message = format!("toolsift: {error}");
        if error.is_out_of_range() {
            js_sys::RangeError::new(&message).into()
        } else {
            js_sys::TypeError::new(&message).into()
        }
    }
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::invalid(error.to_string()))
}

/// The `Budget` for an options object.
#[wasm_bindgen(js_name = optionsBudget)]
pub fn options_budget() -> Result<String> {
    to_json(&OPTIONS_BUDGET)
}
