//! Finds the span-sized objects in a stream of JSON documents, without holding a whole document.
//!
//! Only brackets and strings are followed here; the JSON parser judges each object, so a bad one
//! costs only itself. An object is kept until it closes, unless one of its keys shows it to be an
//! envelope around spans. Then its contents are split in turn.

use super::spans::Key;
use super::summary::{Place, Reason};

/// A span's JSON may be this long. A longer one is skipped.
pub const MAX_SPAN_BYTES: u64 = 16 << 20;

/// Enough of the scanned text to hold any [`Key`].
const LOOK_BACK: u64 = 32;

/// What the splitter finds.
pub enum Piece<'a> {
    /// The text of an object that is no envelope, and whether Tempo's envelope is around it.
    Object { text: &'a [u8], place: Place, in_tempo: bool },
    /// Something that cannot be an object.
    Bad(Place, Reason),
}

type Sink<'s> = &'s mut dyn FnMut(Piece<'_>);

#[derive(Clone, Copy, Default)]
struct Cursor {
    offset: u64,
    lines_before: u64,
    line_start: u64,
    line_has_text: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Structure,
    Text,
    Escape,
    /// The rest of a line that is not JSON.
    Junk,
}

#[derive(Clone, Copy, PartialEq)]
enum Frame {
    List,
    Object,
}

/// An open object that may turn out to be a span.
struct Candidate {
    offset: u64,
    place: Place,
    has_span_key: bool,
}

/// Offsets count from the start of the input, of which `buffer` holds the part from `base` on.
#[derive(Default)]
pub struct Splitter {
    pub buffer: Vec<u8>,
    base: u64,
    cursor: Cursor,
    mode: Mode,
    /// The last byte that was not blank. A string counts as its opening quote.
    previous: u8,
    text_start: u64,
    key: Key,
    /// The open envelopes, then the candidate.
    frames: Vec<Frame>,
    /// Brackets open inside an ordinary member of the last frame.
    nested: u64,
    candidate: Option<Candidate>,
    document: Place,
    in_tempo: bool,
    in_junk: bool,
    /// A line that either goes on with the open document, or starts a new one after a cut.
    doubt: Option<Cursor>,
    /// Text before this is on its second scan, where no doubt is left open: so there is no third.
    rescan_end: u64,
}

impl Splitter {
    /// Scans what was added to `buffer`, and drops what is no longer needed.
    pub fn advance(&mut self, sink: Sink<'_>) {
        self.scan(sink);
        if self.doubt.is_some_and(|doubt| self.cursor.offset - doubt.offset > MAX_SPAN_BYTES) {
            self.cut(sink);
            self.scan(sink);
        }
        let end = self.cursor.offset;
        let candidate = self.candidate.as_ref().map(|open| open.offset).filter(|start| end - start <= MAX_SPAN_BYTES);
        let doubt = self.doubt.map_or(end, |doubt| doubt.offset);
        let keep = candidate.unwrap_or(end).min(doubt).min(end.saturating_sub(LOOK_BACK)).max(self.base);
        self.buffer.drain(..(keep - self.base) as usize);
        self.base = keep;
    }

    /// Reports what the end of the input left open.
    pub fn finish(&mut self, sink: Sink<'_>) {
        while !self.frames.is_empty() {
            self.cut(sink);
            self.scan(sink);
        }
    }

    fn scan(&mut self, sink: Sink<'_>) {
        loop {
            let rest = self.buffer.get((self.cursor.offset - self.base) as usize..).unwrap_or_default();
            let next = match self.mode {
                Mode::Structure => rest.iter().position(|byte| *byte != b' '),
                Mode::Text => rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\r')),
                Mode::Escape => Some(0),
                Mode::Junk => rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')),
            };
            let Some((passed, &byte)) = next.and_then(|passed| Some((passed, rest.get(passed)?))) else {
                self.cursor.offset += rest.len() as u64;
                return;
            };
            self.cursor.offset += passed as u64;
            match (self.mode, byte) {
                (_, b'\n' | b'\r') => self.end_line(byte),
                (Mode::Text, b'"') => self.end_text(),
                (Mode::Text, _) => self.mode = Mode::Escape,
                (Mode::Escape, _) => self.mode = Mode::Text,
                (_, b'{' | b'[') if self.follows_a_cut() => {
                    self.cut(sink);
                    continue;
                }
                _ => self.structure(byte, sink),
            }
            self.cursor.offset += 1;
        }
    }

    fn text_between(&self, start: u64, end: u64) -> Option<&[u8]> {
        self.buffer.get(start.checked_sub(self.base)? as usize..end.checked_sub(self.base)? as usize)
    }

    fn place(&self) -> Place {
        Place { line: self.cursor.lines_before + 1, column: self.cursor.offset - self.cursor.line_start + 1 }
    }

    /// No JSON string spans lines, so a lost quote cannot swallow the rest of the input.
    fn end_line(&mut self, byte: u8) {
        let offset = self.cursor.offset;
        let ends_crlf = byte == b'\n' && self.text_between(offset.saturating_sub(1), offset) == Some(b"\r");
        let lines_before = self.cursor.lines_before + u64::from(!ends_crlf);
        self.cursor = Cursor { offset, lines_before, line_start: offset + 1, line_has_text: false };
        self.mode = Mode::Structure;
    }

    fn end_text(&mut self) {
        self.mode = Mode::Structure;
        if self.nested == 0 {
            self.key = self.text_between(self.text_start, self.cursor.offset).map_or(Key::Other, Key::of);
        }
    }

    fn structure(&mut self, byte: u8, sink: Sink<'_>) {
        match byte {
            // A byte order mark, which joined files have in the middle too.
            0xef | 0xbb | 0xbf => return self.cursor.line_start += u64::from(!self.cursor.line_has_text),
            0..=b' ' => return,
            b'{' | b'[' => self.open(byte),
            b',' => {}
            _ if self.frames.is_empty() => {
                self.mode = Mode::Junk;
                if !std::mem::replace(&mut self.in_junk, true) {
                    sink(Piece::Bad(self.place(), Reason::NotJson));
                }
            }
            b'}' | b']' => self.close(sink),
            _ => self.member(byte, sink),
        }
        self.previous = byte;
        self.cursor.line_has_text = true;
    }

    /// A byte of a key or a plain value, or the colon between them.
    fn member(&mut self, byte: u8, sink: Sink<'_>) {
        if byte == b'"' {
            (self.mode, self.text_start) = (Mode::Text, self.cursor.offset + 1);
        }
        if self.nested > 0 {
            return;
        }
        if let Some(candidate) = &mut self.candidate {
            candidate.has_span_key |= byte == b':' && self.key == Key::OfSpan;
        } else if self.frames.last() == Some(&Frame::List) && matches!(self.previous, b'[' | b',') {
            self.in_junk = true;
            sink(Piece::Bad(self.place(), Reason::NotSpan));
        }
    }

    /// Whether a bracket that opens here may hold spans or be one.
    fn leads_to_spans(&self) -> bool {
        let in_span = self.candidate.as_ref().is_some_and(|candidate| candidate.has_span_key);
        let after_envelope_key = self.previous == b':' && matches!(self.key, Key::Envelope | Key::TempoEnvelope);
        self.nested == 0 && (self.frames.last() != Some(&Frame::Object) || after_envelope_key && !in_span)
    }

    /// Whether a bracket that opens here starts a new document, though one is open.
    fn follows_a_cut(&mut self) -> bool {
        if self.cursor.line_has_text || self.frames.is_empty() || self.place().column > self.document.column {
            return false;
        }
        if !matches!(self.previous, b'[' | b',' | b':') {
            return true;
        }
        if self.leads_to_spans() {
            return false;
        }
        let rescanning = self.cursor.offset < self.rescan_end;
        if !rescanning {
            self.doubt.get_or_insert(self.cursor);
        }
        rescanning
    }

    fn open(&mut self, byte: u8) {
        if !self.leads_to_spans() {
            return self.nested += 1;
        }
        let place = self.place();
        match self.frames.last() {
            None => (self.document, self.in_tempo, self.in_junk) = (place, false, false),
            Some(Frame::Object) => self.in_tempo |= self.key == Key::TempoEnvelope,
            Some(Frame::List) => {}
        }
        self.frames.push(if byte == b'{' { Frame::Object } else { Frame::List });
        self.candidate = (byte == b'{').then_some(Candidate { offset: self.cursor.offset, place, has_span_key: false });
        self.doubt = None;
    }

    fn close(&mut self, sink: Sink<'_>) {
        if self.nested > 0 {
            return self.nested -= 1;
        }
        self.frames.pop();
        self.doubt = None;
        let Some(Candidate { offset, place, .. }) = self.candidate.take() else { return };
        let end = self.cursor.offset + 1;
        sink(match self.text_between(offset, end).filter(|_| end - offset <= MAX_SPAN_BYTES) {
            Some(text) => Piece::Object { text, place, in_tempo: self.in_tempo },
            None => Piece::Bad(place, Reason::TooLarge),
        });
    }

    /// Gives up on the open document, and goes back to where the next may have started.
    fn cut(&mut self, sink: Sink<'_>) {
        sink(Piece::Bad(self.candidate.take().map_or(self.document, |open| open.place), Reason::Cut));
        self.frames.clear();
        (self.nested, self.mode) = (0, Mode::Structure);
        if let Some(doubt) = self.doubt.take() {
            (self.rescan_end, self.cursor) = (self.cursor.offset, doubt);
        }
    }
}
