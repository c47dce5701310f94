//! Joins [`crate::traces`] to [`crate::loops`], so that calls need not pass through the host.

use std::arch::wasm32::memory_size;
use std::mem::take;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::analysis::CoreReport;
use super::traces::reader_under;
use crate::call::Call;
use crate::loops::{AnalyzeOptions, Analyzer};
use crate::traces::{CallPlace, Places, Reader, TraceSummary};
use crate::value::{Value, tape};
use crate::wasm::growth::{PAGE_BYTES, grow_ahead};
use crate::wasm::{to_js, to_json, wipe};
use crate::{Error, Result};

/// An instance has 4 GiB. Past either limit, a list that doubles or the rules' own tables might not fit.
const MAX_CALLS: usize = 4_000_000;
const MAX_PAGES: usize = (2 << 30) / PAGE_BYTES;
/// Reserved memory costs nothing until it is written, while a list that grows leaves its old allocation unused.
const RESERVED_CALLS: usize = 1_000_000;

/// Reads one input after another into an [`Analyzer`].
#[wasm_bindgen]
#[derive(Default)]
pub struct CoreCallStore {
    analyzer: Analyzer,
    places: Places,
    reader: Reader,
    summary: TraceSummary,
    /// How many more calls of this input are returned to the host, besides being stored.
    wanted: usize,
}

#[wasm_bindgen]
impl CoreCallStore {
    /// Takes `AnalyzeOptions`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8]) -> Result<Self> {
        // A log holds raw arguments.
        wipe::freed_memory();
        let mut store =
            Self { analyzer: Analyzer::new(AnalyzeOptions::read(&tape::decode(options)?)?), ..Self::default() };
        store.analyzer.reserve(RESERVED_CALLS);
        store.places.reserve(RESERVED_CALLS);
        Ok(store)
    }

    /// Starts an input. The host is given all of its calls if `gives_all`, and otherwise only the first.
    pub fn open(&mut self, key: &[u8], number: u32, gives_all: bool) {
        (self.reader, self.wanted) = (reader_under(key, number), if gives_all { usize::MAX } else { 1 });
    }

    /// Takes the calls that another thread's reader gave, as JSON. Returns the wanted calls, as `push` does.
    pub fn add(&mut self, json: &str) -> Result<String> {
        grow_ahead(8);
        let read = |call: &Value<'_>| {
            Some(Call { line: call.get("line").as_f64().map(|line| line as u64), ..Call::read(call)? })
        };
        let calls: Option<Vec<_>> = Value::parse(json)?.items().iter().map(read).collect();
        self.keep(&calls.ok_or_else(|| Error::invalid("these are no reader's calls"))?)
    }

    /// The wanted calls that are ready, as JSON.
    pub fn push(&mut self, piece: &[u8]) -> Result<String> {
        grow_ahead(8);
        let calls = wipe::stack_after(|| self.reader.push(piece));
        self.keep(&calls)
    }

    /// Ends the input, and returns the remaining wanted calls.
    pub fn end(&mut self) -> Result<String> {
        let (calls, summary) = wipe::stack_after(|| take(&mut self.reader).end());
        self.summary = summary;
        self.keep(&calls)
    }

    /// What the input held, once it has ended.
    pub fn summary(&self) -> Result<Ts<TraceSummary>> {
        to_js(&self.summary)
    }

    /// How many calls all inputs have had.
    pub fn count(&self) -> usize {
        self.places.count()
    }

    /// The place of the call at this index.
    pub fn place(&self, index: usize) -> Result<Ts<CallPlace>> {
        to_js(&self.places.get(index).ok_or_else(|| Error::invalid("there is no such call"))?)
    }

    /// Applies the rules.
    pub fn finish(&mut self) -> CoreReport {
        grow_ahead(8);
        CoreReport(take(&mut self.analyzer).finish())
    }

    fn keep(&mut self, calls: &[Call]) -> Result<String> {
        if self.count() + calls.len() > MAX_CALLS || memory_size(0) > MAX_PAGES {
            return Err(Error::out_of_range("one analysis holds 4 million calls or 2 GiB. Analyze fewer at a time"));
        }
        for call in calls {
            self.analyzer.add(call);
            self.places.push(call);
        }
        let given = &calls[..calls.len().min(self.wanted)];
        self.wanted -= given.len();
        to_json(&given)
    }
}
