//! Bindings for [`crate::filter`].

// wasm-bindgen passes typed arrays one by one: they cannot travel in a struct.
#![allow(clippy::too_many_arguments)]

mod runs;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::filter::limits::{FilterLimits, HOST_LIMITS};
use crate::filter::{self, Catalog, CatalogBuilder, Query, Rules, SelectLimits, SlotSelection};
use crate::value::tape::decode;
use crate::wasm::growth::grow_ahead;
use crate::wasm::{to_js, to_json};

/// The limits that the host applies.
#[wasm_bindgen(js_name = filterLimits)]
pub fn filter_limits() -> Result<Ts<FilterLimits>> {
    to_js(&HOST_LIMITS)
}

/// See [`filter::cosine`].
#[wasm_bindgen]
pub fn cosine(a: &[f64], b: &[f64]) -> Result<f64> {
    filter::cosine(a, b)
}

/// The [`filter::content_id`] of each of an array of tools.
#[wasm_bindgen(js_name = contentIds)]
pub fn content_ids(tools: &[u8]) -> Result<Vec<String>> {
    Ok(decode(tools)?.items().iter().map(filter::content_id).collect())
}

/// See [`filter::text::clauses`].
#[wasm_bindgen]
pub fn clauses(text: &str) -> Vec<String> {
    filter::text::clauses(text).into_iter().map(String::from).collect()
}

/// See [`filter::affirmed`].
#[wasm_bindgen]
pub fn affirmed(profile: &str) -> String {
    filter::affirmed(profile)
}

/// Throws unless the tape holds good `SelectLimits`.
#[wasm_bindgen(js_name = checkSelectLimits)]
pub fn check_select_limits(limits: &[u8]) -> Result<()> {
    SelectLimits::read(&decode(limits)?).map(drop)
}

/// See [`CatalogBuilder`].
#[wasm_bindgen]
pub struct CoreCatalogBuilder(CatalogBuilder);

#[wasm_bindgen]
impl CoreCatalogBuilder {
    /// See [`CatalogBuilder::new`].
    #[wasm_bindgen(constructor)]
    pub fn new(embeds: bool) -> Self {
        Self(CatalogBuilder::new(embeds))
    }

    /// Adds an array of tools.
    pub fn add(&mut self, tools: &[u8]) -> Result<()> {
        // An index holds its memory for as long as it lives, so the memory grows in smaller steps than for an analysis.
        grow_ahead(4);
        decode(tools)?.items().iter().try_for_each(|tool| self.0.add(tool))
    }

    /// See [`CatalogBuilder::finish`].
    pub fn finish(self) -> CoreCatalog {
        CoreCatalog(self.0.finish())
    }
}

/// See [`Catalog`].
#[wasm_bindgen]
pub struct CoreCatalog(Catalog);

#[wasm_bindgen]
impl CoreCatalog {
    /// See [`Catalog::dimensions`].
    pub fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// See [`Catalog::unembedded`].
    pub fn unembedded(&self) -> Vec<u32> {
        self.0.unembedded()
    }

    /// See [`Catalog::texts_to_embed`].
    #[wasm_bindgen(js_name = textsToEmbed)]
    pub fn texts_to_embed(&mut self, row: usize, tool: &[u8]) -> Result<Vec<String>> {
        Ok(self.0.texts_to_embed(row, &decode(tool)?).into())
    }

    /// See [`Catalog::set_vector`].
    #[wasm_bindgen(js_name = setVector)]
    pub fn set_vector(&mut self, row: usize, whole: &[f64], name: &[f64], summary: &[f64]) -> Result<()> {
        self.0.set_vector(row, whole, name, summary)
    }

    /// See [`Catalog::forget_vectors`].
    #[wasm_bindgen(js_name = forgetVectors)]
    pub fn forget_vectors(&mut self) {
        self.0.forget_vectors();
    }

    /// See [`Catalog::reuse_vectors`].
    #[wasm_bindgen(js_name = reuseVectors)]
    pub fn reuse_vectors(&mut self, earlier: &CoreCatalog) -> Result<()> {
        self.0.reuse_vectors(&earlier.0)
    }

    /// See [`Catalog::reuse_history`].
    #[wasm_bindgen(js_name = reuseHistory)]
    pub fn reuse_history(&mut self, earlier: &CoreCatalog) {
        self.0.reuse_history(&earlier.0);
    }

    /// The `SlotMatch` of each tool that matches, as JSON: there may be as many as there are tools.
    pub fn rank(
        &self,
        text: &str,
        context: &str,
        vector: &[f64],
        context_vector: &[f64],
        limits: &[u8],
        hidden: &[u8],
    ) -> Result<String> {
        let rules = Rules { limits: SelectLimits::read(&decode(limits)?)?, hidden, ..Rules::default() };
        to_json(&self.0.rank(&Query { text, context, vector, context_vector, ..Query::default() }, &rules))
    }

    /// See [`Catalog::select`].
    pub fn select(
        &self,
        text: &str,
        context: &str,
        vector: &[f64],
        context_vector: &[f64],
        clause_vectors: &[f64],
        used: &[u32],
        answers: &str,
        picks: &[u32],
        profile: &str,
        profile_vector: &[f64],
        limits: &[u8],
        hidden: &[u8],
        always: &[u32],
        previous: &[u32],
    ) -> Result<Ts<SlotSelection>> {
        let rules = Rules { limits: SelectLimits::read(&decode(limits)?)?, hidden, always, previous };
        let query = Query {
            text,
            context,
            vector,
            context_vector,
            clause_vectors,
            used,
            answers,
            picks,
            profile,
            profile_vector,
        };
        to_js(&self.0.select(&query, &rules))
    }

    /// See [`Catalog::companions_of`]. Gives JSON.
    #[wasm_bindgen(js_name = companionsOf)]
    pub fn companions_of(&self, found: &[u32], hidden: &[u8]) -> Result<String> {
        to_json(&self.0.companions_of(found, &Rules { hidden, ..Rules::default() }))
    }

    /// See [`Catalog::learn`].
    pub fn learn(&mut self, text: &str, context: &str, vector: &[f64], context_vector: &[f64], slots: &[u32]) {
        self.0.learn(&Query { text, context, vector, context_vector, ..Query::default() }, slots);
    }

    /// See [`Catalog::learn_from`].
    #[wasm_bindgen(js_name = learnFrom)]
    pub fn learn_from(&mut self, run: &[u32]) {
        self.0.learn_from(run);
    }

    /// See [`Catalog::require`].
    pub fn require(&mut self, dependents: &[u32], required: &[u32]) {
        self.0.require(dependents, required);
    }

    /// See [`Catalog::snapshot`].
    pub fn snapshot(&self, model: Option<String>, with_history: bool) -> Result<Vec<u8>> {
        self.0.snapshot(model.as_deref(), with_history)
    }

    /// See [`Catalog::restore`].
    pub fn restore(&mut self, bytes: &[u8], model: Option<String>) -> Result<()> {
        self.0.restore(bytes, model.as_deref())
    }
}
