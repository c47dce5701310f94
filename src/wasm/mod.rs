//! Bindings: convert, delegate, convert back. Values come in as a tape. Small results go out as
//! typed objects, and bulk results as JSON text.
//!
//! This module holds what all bindings share. The folders `select`, `record` and `report` are each
//! compiled by a crate in `scripts/build/modules`, so that a module links only what it exports.

pub mod growth;
pub mod wipe;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::loops::{CALL_BUDGET, CALLS_PER_BATCH};
use crate::value::tape::{Budget, OPTIONS_BUDGET};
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

/// A small result, as a typed object.
pub fn to_js<T: Tsify + Serialize>(value: &T) -> Result<Ts<T>> {
    Ts::from_rust(value).map_err(|error| Error::invalid(error.to_string()))
}

/// A bulk result, as JSON text.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::invalid(error.to_string()))
}

/// The budget for an options object.
#[wasm_bindgen(js_name = optionsBudget)]
pub fn options_budget() -> Result<Ts<Budget>> {
    to_js(&OPTIONS_BUDGET)
}

/// See [`crate::near_name::did_you_mean`].
#[wasm_bindgen(js_name = didYouMean)]
pub fn did_you_mean(name: &str, known: Vec<String>) -> String {
    crate::near_name::did_you_mean(name, known.iter().map(String::as_str))
}

/// The budget for one recorded call.
#[wasm_bindgen(js_name = callBudget)]
pub fn call_budget() -> Result<Ts<Budget>> {
    to_js(&CALL_BUDGET)
}

/// How many recorded calls to send at once.
#[wasm_bindgen(js_name = callsPerBatch)]
pub fn calls_per_batch() -> usize {
    CALLS_PER_BATCH
}

/// See [`crate::record::definition_hash`].
#[wasm_bindgen(js_name = definitionHash)]
pub fn definition_hash(definition: &str) -> String {
    crate::record::definition_hash(definition)
}
