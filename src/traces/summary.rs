//! What a reader tells about its input, besides the calls.

use serde::Serialize;
use tsify::Tsify;

use super::{TraceFormat, TraceProblem};
use crate::call::is_zero;

/// How many skipped parts have their place listed. The rest are only counted.
pub const MAX_PLACES: usize = 100;

/// What was found in a trace export, besides its calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct TraceSummary {
    /// The format that was detected.
    pub format: TraceFormat,
    /// How many spans, or entries of a log, were read, tool calls or not.
    pub spans: u64,
    /// The parts that could not be read.
    pub skipped: TraceSkips,
    /// How many calls were judged a success or a failure by their result's wording alone, because the log does not say.
    /// Some of them may have failed unnoticed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub inferred: u64,
    /// Why there is nothing to compare. Absent when there is something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<TraceProblem>,
}

/// The parts of a trace export that could not be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct TraceSkips {
    /// How many there were. Each line that is not JSON counts.
    pub count: u64,
    /// The first 100 skipped parts. Consecutive lines that are not JSON are listed once.
    pub places: Vec<TraceSkip>,
}

/// One part of a trace export that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct TraceSkip {
    /// The line where it starts, from 1.
    pub line: u64,
    /// Where in that line, from 1, in bytes of UTF-8.
    pub column: u64,
    /// What is wrong, in a few words that never quote the input.
    pub reason: &'static str,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub line: u64,
    pub column: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Cut,
    NotJson,
    NotSpan,
    TooLarge,
    TooManyAttributes,
    BadAttributes,
    BadTime,
    BadOutcome,
    NoToolName,
    BadAddress,
    SearchHit,
    UnknownShape,
    NoRequest,
}

impl Reason {
    pub fn as_str(self) -> &'static str {
        match self {
            Reason::Cut => "cut off before its end",
            Reason::NotJson => "not valid JSON",
            Reason::NotSpan => "not a span in any known format",
            Reason::TooLarge => "too large for one span",
            Reason::TooManyAttributes => "a span with too many attributes",
            Reason::BadAttributes => "a span whose attributes cannot be read",
            Reason::BadTime => "a tool call whose time cannot be read",
            Reason::BadOutcome => "a call whose \"failed\" is neither true nor false",
            Reason::NoToolName => "a tool call that names no tool",
            Reason::BadAddress => "a request whose address cannot be read",
            Reason::SearchHit => "a search result, which does not hold its trace",
            Reason::UnknownShape => "a tool call in a shape that this version of toolsift does not know",
            Reason::NoRequest => "a result whose call is missing or unreadable",
        }
    }
}

impl TraceSummary {
    /// Notes that the input holds something in this format.
    pub(super) fn saw(&mut self, format: TraceFormat) {
        let is_only_format = [TraceFormat::Unknown, format].contains(&self.format);
        self.format = if is_only_format { format } else { TraceFormat::Mixed };
    }
}

impl TraceSkips {
    pub(super) fn add_junk(&mut self, place: Place, continues_a_run: bool) {
        if continues_a_run { self.count += 1 } else { self.add(place, Reason::NotJson) }
    }

    pub(super) fn add(&mut self, Place { line, column }: Place, reason: Reason) {
        self.count += 1;
        if self.places.len() < MAX_PLACES {
            self.places.push(TraceSkip { line, column, reason: reason.as_str() });
        }
    }
}
