//! Remembers when each call was made and where it can be found, in a small part of the memory that it took.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use super::fields::TRACE_ID;
use crate::call::Call;

/// The members that help to find a call in its log or trace.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallPlace {
    /// When it started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// When it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_time: Option<f64>,
    /// The id of its trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_id: Option<String>,
    /// Its line in a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

/// A [`CallPlace`] for each call, by index.
#[derive(Default)]
pub struct Places {
    rows: Vec<Row>,
    /// All trace ids, concatenated. Consecutive calls of one trace share one copy.
    trace_ids: String,
}

/// An absent time is NaN, an absent line is 0, and an absent id is empty.
struct Row {
    time: f64,
    end_time: f64,
    line: u64,
    trace_id: Range<usize>,
}

impl Places {
    /// Reserves memory for this many calls, if it is available.
    pub fn reserve(&mut self, calls: usize) {
        let _ = self.rows.try_reserve_exact(calls);
        let _ = self.trace_ids.try_reserve_exact(calls.saturating_mul(TRACE_ID));
    }

    /// Takes the next call.
    pub fn push(&mut self, call: &Call) {
        let id = call.trace_id.as_deref().unwrap_or_default();
        if !self.trace_ids.ends_with(id) {
            self.trace_ids.push_str(id);
        }
        self.rows.push(Row {
            time: call.time.unwrap_or(f64::NAN),
            end_time: call.end_time.unwrap_or(f64::NAN),
            line: call.line.unwrap_or(0),
            trace_id: self.trace_ids.len() - id.len()..self.trace_ids.len(),
        });
    }

    /// How many calls there are.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// The place of the call of that index.
    pub fn get(&self, index: usize) -> Option<CallPlace> {
        let Row { time, end_time, line, trace_id } = self.rows.get(index)?;
        let known = |time: f64| (!time.is_nan()).then_some(time);
        Some(CallPlace {
            time: known(*time),
            end_time: known(*end_time),
            trace_id: self.trace_ids.get(trace_id.clone()).filter(|id| !id.is_empty()).map(str::to_owned),
            line: (*line > 0).then_some(*line),
        })
    }
}
