//! Bindings for [`crate::analysis`].

use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use super::growth::grow_ahead;
use super::{to_json, wipe};
use crate::analysis::{
    AnalyzeOptions, Analyzer, CALL_BUDGET, CALLS_PER_BATCH, Guard, GuardSettings, LIVE_BUDGET, LiveCall, Report,
};
use crate::value::{Value, tape};
use crate::{Error, Result};

/// How many findings, steps or scopes leave at once.
const ITEMS_PER_PAGE: usize = 8192;

/// The `Budget` for one recorded call, and how many to send at once.
#[wasm_bindgen(js_name = callBatch)]
pub fn call_batch() -> Result<String> {
    to_json(&(CALL_BUDGET, CALLS_PER_BATCH))
}

/// The `Budget` for each part of a live call.
#[wasm_bindgen(js_name = liveBudget)]
pub fn live_budget() -> Result<String> {
    to_json(&LIVE_BUDGET)
}

/// An [`Analyzer`].
#[wasm_bindgen]
pub struct CoreAnalyzer(Analyzer);

#[wasm_bindgen]
impl CoreAnalyzer {
    /// Takes `AnalyzeOptions`, and how many calls will follow.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8], calls: usize) -> Result<Self> {
        let mut analyzer = Analyzer::new(AnalyzeOptions::read(&tape::decode(options)?)?);
        analyzer.reserve(calls);
        Ok(Self(analyzer))
    }

    /// Takes an array of calls.
    pub fn push(&mut self, calls: &[u8]) -> Result<()> {
        grow_ahead(2);
        tape::decode(calls)?.items().iter().for_each(|call| self.0.push(call));
        Ok(())
    }

    /// Applies the rules.
    pub fn finish(self) -> CoreReport {
        CoreReport(self.0.finish())
    }
}

/// A [`Report`]. Its lists come a page at a time, and an empty page ends one.
#[wasm_bindgen]
pub struct CoreReport(Report);

#[wasm_bindgen]
impl CoreReport {
    /// The `AnalysisSummary`.
    pub fn summary(&self) -> Result<String> {
        to_json(&self.0.summary())
    }

    /// Every `ToolSummary`.
    pub fn tools(&self) -> Result<String> {
        to_json(&self.0.tools())
    }

    /// A page of `Finding`s.
    pub fn findings(&self, skip: usize) -> Result<String> {
        to_json(&page(self.0.findings(skip)))
    }

    /// A page of `Scope`s.
    pub fn scopes(&self, skip: usize) -> Result<String> {
        to_json(&page(self.0.scopes(skip)))
    }

    /// A page of `Step`s without their arguments, each step's places among the distinct
    /// `ArgumentChange`s, and those. An object for every argument would triple the host's memory.
    pub fn steps(&self, skip: usize) -> Result<String> {
        let mut steps = page(self.0.steps(skip));
        let (mut changes, mut known) = (Vec::new(), FxHashMap::default());
        let mut places: Vec<Vec<usize>> = Vec::new();
        for step in &mut steps {
            let own = step.arguments.drain(..).map(|it| {
                let bits = it.comparison.map(|scores| (scores.shared, scores.only_a, scores.only_b));
                *known.entry((it.name, it.change, bits)).or_insert_with(|| {
                    changes.push(it);
                    changes.len() - 1
                })
            });
            places.push(own.collect());
        }
        to_json(&(steps, places, changes))
    }
}

fn page<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    grow_ahead(2);
    items.take(ITEMS_PER_PAGE).collect()
}

/// A [`Guard`], whose options are checked before the host may draw its key.
#[wasm_bindgen]
pub struct CoreGuard {
    options: AnalyzeOptions,
    settings: GuardSettings,
    guard: Option<Guard>,
}

#[wasm_bindgen]
impl CoreGuard {
    /// Takes `AnalyzeOptions` and `GuardSettings`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8], settings: &[u8]) -> Result<Self> {
        wipe::freed_memory();
        let options = AnalyzeOptions::read(&tape::decode(options)?)?;
        Ok(Self { options, settings: GuardSettings::read(&tape::decode(settings)?)?, guard: None })
    }

    /// Takes 32 random bytes.
    pub fn start(&mut self, key: &[u8]) {
        self.guard = key.try_into().ok().map(|key| Guard::new(self.options, self.settings.clone(), key));
    }

    /// The `Verdict` on `[server, tool, caller, arguments]` before it runs, or with `failed`, on
    /// `[server, tool, caller, arguments, result?]` after it.
    pub fn judge(&mut self, call: &[u8], now: f64, failed: Option<bool>) -> Result<String> {
        wipe::stack_after(|| {
            let parts = tape::decode(call)?;
            let (Some(guard), [server, tool, caller, arguments, result @ ..]) = (&mut self.guard, parts.items()) else {
                return Err(Error::invalid("the guard has no key"));
            };
            let server = Some(text("server", server)?).filter(|name| !name.is_empty());
            let call = LiveCall { server, tool: text("tool", tool)?, caller: text("caller", caller)?, arguments, now };
            to_json(&match failed {
                Some(failed) => guard.observe(call, failed, result.first()),
                None => guard.check(call),
            })
        })
    }
}

fn text<'a>(name: &str, value: &'a Value<'_>) -> Result<&'a str> {
    value.as_str().ok_or_else(|| Error::invalid(format!("{name} must be text")))
}
