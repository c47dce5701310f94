//! Bindings for the reports of [`crate::loops`].

use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::loops::{AnalysisSummary, AnalyzeOptions, Analyzer, ArgumentChange, Diff, Report, ReportSizes, Step};
use crate::value::tape;
use crate::wasm::growth::{grow_ahead, make_room};
use crate::wasm::{to_js, to_json};

/// How many findings, steps or scopes the host is given at once.
const ITEMS_PER_PAGE: usize = 8192;
/// The memory that an analysis takes for a call of a few arguments, the rules' own tables included.
const USUAL_BYTES_PER_CALL: usize = 512;

/// An [`Analyzer`].
#[wasm_bindgen]
pub struct CoreAnalyzer(Analyzer);

#[wasm_bindgen]
impl CoreAnalyzer {
    /// Takes `AnalyzeOptions`, and how many calls will follow.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8], calls: usize) -> Result<Self> {
        let mut analyzer = Analyzer::new(AnalyzeOptions::read(&tape::decode(options)?)?);
        make_room(calls.saturating_mul(USUAL_BYTES_PER_CALL));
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
pub struct CoreReport(pub(super) Report);

#[wasm_bindgen]
impl CoreReport {
    /// The `AnalysisSummary`.
    pub fn summary(&self) -> Result<Ts<AnalysisSummary>> {
        to_js(&self.0.summary())
    }

    /// How long its lists are.
    pub fn sizes(&self) -> Result<Ts<ReportSizes>> {
        to_js(&self.0.sizes())
    }

    /// Every `ToolSummary`.
    pub fn tools(&self) -> Result<String> {
        to_json(&self.0.tools())
    }

    /// The `Diff` from this report to a later one.
    pub fn diff(&self, after: &CoreReport) -> Result<String> {
        to_json(&Diff::new(&self.0, &after.0))
    }

    /// A page of `Finding`s.
    pub fn findings(&self, skip: usize) -> Result<String> {
        to_json(&page(self.0.findings(skip)))
    }

    /// Every `FindingGroup`.
    #[wasm_bindgen(js_name = findingGroups)]
    pub fn finding_groups(&self) -> Result<String> {
        to_json(&self.0.finding_groups())
    }

    /// Every `Problem`.
    pub fn problems(&self) -> Result<String> {
        grow_ahead(2);
        to_json(&self.0.problems())
    }

    /// A page of `Scope`s.
    pub fn scopes(&self, skip: usize) -> Result<String> {
        to_json(&page(self.0.scopes(skip)))
    }

    /// A `StepPage`.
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
        to_json(&StepPage { steps, places, changes })
    }
}

/// Steps, with each distinct change of an argument once. An object for every argument would triple the host's memory.
#[derive(Serialize, Tsify)]
struct StepPage<'a> {
    /// Their `arguments` are empty.
    steps: Vec<Step<'a>>,
    /// For each step, where its arguments are in `changes`.
    places: Vec<Vec<usize>>,
    changes: Vec<ArgumentChange<'a>>,
}

fn page<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    grow_ahead(2);
    items.take(ITEMS_PER_PAGE).collect()
}
