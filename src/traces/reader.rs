//! Takes an export in pieces, and gives its calls.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::encoding::Decoder;
use super::repair::repair;
use super::spans::Evidence;
use super::split::{Piece, Splitter};
use super::summary::Reason;
use super::{TraceCall, TraceFormat, TraceSummary, problem, spans};
use crate::value::Value;

/// Input is read in blocks of this size however it arrives, so where it was cut cannot matter.
pub const BLOCK_BYTES: usize = 1 << 16;

/// Reads a whole export. No input is an error: the summary tells what was wrong with it.
///
/// ```
/// use toolsift::traces::{TraceFormat, read};
///
/// let zipkin = r#"[{"traceId": "a1", "id": "b2", "name": "tools/call search", "tags": {"error": ""}}]"#;
/// let (calls, summary) = read(zipkin.as_bytes());
/// assert_eq!(summary.format, TraceFormat::Zipkin);
/// assert_eq!((calls[0].tool.as_str(), calls[0].failed), ("search", true));
/// ```
pub fn read(input: &[u8]) -> (Vec<TraceCall>, TraceSummary) {
    let mut reader = Reader::default();
    let mut calls = reader.push(input);
    let (last_calls, summary) = reader.end();
    calls.extend(last_calls);
    (calls, summary)
}

/// [`read`] for input in pieces. It holds one span at a time, however large the document is.
#[derive(Default)]
pub struct Reader {
    block: Vec<u8>,
    decoder: Option<Decoder>,
    /// The first block as UTF-8, for saying what an unknown input is.
    start: Vec<u8>,
    splitter: Splitter,
    collector: Collector,
}

impl Reader {
    /// Takes the next piece, cut anywhere, and gives the calls that are ready.
    pub fn push(&mut self, mut piece: &[u8]) -> Vec<TraceCall> {
        while let Some((filling, rest)) = piece.split_at_checked(BLOCK_BYTES - self.block.len()) {
            self.block.extend_from_slice(filling);
            self.read_block();
            piece = rest;
        }
        self.block.extend_from_slice(piece);
        std::mem::take(&mut self.collector.calls)
    }

    /// Gives the remaining calls, and the summary of the whole input.
    pub fn end(mut self) -> (Vec<TraceCall>, TraceSummary) {
        self.read_block();
        self.splitter.finish(&mut |piece| self.collector.take(piece));
        let Collector { calls, mut summary, evidence, .. } = self.collector;
        summary.problem = problem::diagnose(&summary, &self.start, evidence);
        (calls, summary)
    }

    fn read_block(&mut self) {
        let decoder = self.decoder.get_or_insert_with(|| Decoder::detect(&self.block));
        decoder.decode(&self.block, &mut self.splitter.buffer);
        self.block.clear();
        if self.start.is_empty() {
            self.start.clone_from(&self.splitter.buffer);
        }
        self.splitter.advance(&mut |piece| self.collector.take(piece));
    }
}

#[derive(Default)]
struct Collector {
    calls: Vec<TraceCall>,
    summary: TraceSummary,
    /// The best of any call; none while there is no call.
    evidence: Option<Evidence>,
    /// For each call with a span id, one hash of its ids and one of its span's text.
    seen: FxHashSet<(u64, u64)>,
}

impl Collector {
    fn take(&mut self, piece: Piece<'_>) {
        let (place, outcome) = match piece {
            Piece::Object { text, place, in_tempo } => (place, self.read_object(text, in_tempo)),
            Piece::Bad(place, reason) => (place, Err(reason)),
        };
        if let Err(reason) = outcome {
            self.summary.skipped.add(place, reason);
        }
    }

    fn read_object(&mut self, text: &[u8], in_tempo: bool) -> Result<(), Reason> {
        let repaired;
        let object = match str::from_utf8(text).ok().and_then(|text| Value::parse(text).ok()) {
            Some(object) => object,
            None => {
                repaired = repair(text);
                Value::parse(&repaired).map_err(|_| Reason::NotJson)?
            }
        };
        let Some((format, read)) = spans::detect(&object, in_tempo) else {
            return if spans::is_part_of_an_export(&object) { Ok(()) } else { Err(Reason::NotSpan) };
        };
        let is_only_format = [TraceFormat::Unknown, format].contains(&self.summary.format);
        self.summary.format = if is_only_format { format } else { TraceFormat::Mixed };

        let found = read(&object)?;
        self.summary.spans += 1;
        if let Some((call, evidence)) = found {
            self.evidence = Some(self.evidence.unwrap_or_default().or(evidence));
            let ids = FxBuildHasher.hash_one((&call.trace_id, &call.span_id));
            if call.span_id.is_none() || self.seen.insert((ids, FxBuildHasher.hash_one(text))) {
                self.calls.push(call);
            }
        }
        Ok(())
    }
}
