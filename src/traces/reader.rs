//! Takes an export in pieces, and gives its calls.

use std::borrow::Cow;

use super::TraceSummary;
use super::collector::Collector;
use super::logs::Logs;
use super::logs::quote::Quote;
use super::prefixes::Unprefixer;
use super::split::Splitter;
use crate::call::Call;
use crate::fingerprint::MasterKey;

/// Input is read in blocks of this size however it arrives, so where it was cut cannot matter.
pub const BLOCK_BYTES: usize = 1 << 16;

/// Reads a whole export. It never fails: the summary says what was wrong with the input.
///
/// ```
/// use toolsift::traces::{TraceFormat, read};
///
/// let zipkin = r#"[{"traceId": "a1", "id": "b2", "name": "tools/call search", "tags": {"error": ""}}]"#;
/// let (calls, summary) = read(zipkin.as_bytes(), None);
/// assert_eq!(summary.format, TraceFormat::Zipkin);
/// assert_eq!((calls[0].tool.as_str(), calls[0].failed), ("search", true));
/// ```
pub fn read(input: &[u8], key: Option<&MasterKey>) -> (Vec<Call>, TraceSummary) {
    let mut reader = Reader::new(key, 0);
    let mut calls = reader.push(input);
    let (last_calls, summary) = reader.end();
    calls.extend(last_calls);
    (calls, summary)
}

/// A whole file as text, if it is UTF-8, or UTF-16 with a byte order mark.
pub fn text_in(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text: Cow<'_, str> = match utf16_order(bytes) {
        Some(order) => String::from_utf16(&code_units(&bytes[2..], order)).ok()?.into(),
        None => str::from_utf8(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()?.into(),
    };
    (!text.contains('\0')).then_some(text)
}

type ByteOrder = fn([u8; 2]) -> u16;

fn utf16_order(bytes: &[u8]) -> Option<ByteOrder> {
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn code_units(bytes: &[u8], order: ByteOrder) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(order).collect()
}

/// [`read`] for input in pieces. It holds one span at a time, however large the document is.
pub struct Reader {
    block: Vec<u8>,
    /// None for UTF-8, which the splitter takes as it is.
    utf16: Option<ByteOrder>,
    /// The first block as UTF-8, for saying what an unknown input is.
    start: Vec<u8>,
    unprefixer: Unprefixer,
    splitter: Splitter,
    collector: Collector,
}

impl Default for Reader {
    fn default() -> Self {
        Self::new(None, 0)
    }
}

impl Reader {
    /// Raw arguments are fingerprinted under `key`, which should be random. Only calls that were read under the same
    /// key can be compared, and with no key they get no hashes. Give each input its own `number`: it keeps apart runs
    /// in different files that have no session id and no times.
    pub fn new(key: Option<&MasterKey>, number: u32) -> Self {
        Self {
            block: Vec::new(),
            utf16: None,
            start: Vec::new(),
            unprefixer: Unprefixer::default(),
            splitter: Splitter::default(),
            collector: Collector::new(Logs::new(key, number)),
        }
    }

    /// Reads an input again, for the text of the calls at these positions among its calls. It hashes nothing.
    pub fn quoting(positions: &[usize]) -> Self {
        Self { collector: Collector::quoting(Logs::new(None, 0), positions), ..Self::default() }
    }

    /// The quotes that are ready since the last call of this method, each with its call's position.
    pub fn take_quotes(&mut self) -> Vec<(usize, Quote)> {
        self.collector.take_quotes()
    }

    /// Takes the next piece, cut anywhere, and gives the calls that are ready.
    pub fn push(&mut self, mut piece: &[u8]) -> Vec<Call> {
        while let Some((filling, rest)) = piece.split_at_checked(BLOCK_BYTES - self.block.len()) {
            self.block.extend_from_slice(filling);
            self.read_block(false);
            piece = rest;
        }
        self.block.extend_from_slice(piece);
        self.collector.ready_calls()
    }

    /// Gives the remaining calls, and the summary of the whole input.
    pub fn end(&mut self) -> (Vec<Call>, TraceSummary) {
        self.read_block(true);
        self.splitter.finish(&mut |piece| self.collector.take(piece));
        self.collector.finish(&self.start)
    }

    fn read_block(&mut self, is_last: bool) {
        if self.start.is_empty() {
            self.utf16 = utf16_order(&self.block);
            self.block.drain(..self.utf16.map_or(0, |_| 2));
        }
        if let Some(order) = self.utf16 {
            let mut units = code_units(&self.block, order);
            // The first half of a surrogate pair waits for the next block.
            units.pop_if(|unit| !is_last && (0xd800..0xdc00).contains(unit));
            self.unprefixer.buffer.extend(String::from_utf16_lossy(&units).bytes());
            self.block.drain(..2 * units.len());
        } else {
            self.unprefixer.buffer.append(&mut self.block);
        }
        if self.start.is_empty() {
            self.start.clone_from(&self.unprefixer.buffer);
        }
        self.unprefixer.advance(&mut self.splitter.buffer, is_last);
        self.splitter.advance(&mut |piece| self.collector.take(piece));
    }
}
