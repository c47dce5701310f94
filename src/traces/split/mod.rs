//! Finds the span-sized objects in a stream of JSON documents, without holding a whole document.
//!
//! Only brackets and strings are tracked here. The JSON parser checks each object later, so an invalid object loses
//! nothing but itself. An object is buffered until it closes, unless one of its keys shows that it is an envelope: an
//! object that holds spans. An envelope's contents are split in turn.

mod cuts;
mod junk;
mod keys;
mod strings;

use std::ops::Range;

pub use junk::Junk;
use junk::starts_with_label;
pub use keys::Key;
use strings::string_end;

use super::summary::{Place, Reason};

/// A span's JSON may be this long. A longer one is skipped.
pub const MAX_SPAN_BYTES: u64 = 16 << 20;

/// Enough of the scanned text to hold any [`Key`].
const LOOK_BACK: u64 = 2 * MAX_KEY_BYTES;
const MAX_KEY_BYTES: u64 = 32;

/// What the splitter finds.
pub enum Piece<'a> {
    /// The text of an object that is no envelope.
    Object(&'a [u8], Context),
    /// The text of an envelope's resource, and the envelope's depth.
    Resource(&'a [u8], usize),
    /// The envelope or list at this depth has ended.
    End(usize),
    /// The list of a HAR file's entries begins.
    Har,
    /// Something that cannot be an object.
    Bad(Place, Reason),
    /// A line, or the rest of one, that is not JSON.
    Junk(Junk),
}

/// Where an object stands.
#[derive(Clone, Copy)]
pub struct Context {
    pub place: Place,
    /// Where the list that it is an item of starts, if it is one.
    pub list: Option<u64>,
    /// Whether Tempo's envelope is around it.
    pub in_tempo: bool,
    /// How many brackets are open, with its own.
    pub depth: usize,
}

type Sink<'s> = &'s mut dyn FnMut(Piece<'_>);

#[derive(Clone, Copy, Default)]
struct Cursor {
    offset: u64,
    lines_before: u64,
    line_start: u64,
    line_has_text: bool,
}

impl Cursor {
    /// A cursor at an earlier offset in the same line, which treats that offset as the start of a line.
    fn restarted_at(self, offset: u64) -> Self {
        Self { offset, line_start: offset, line_has_text: false, ..self }
    }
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
    /// With the offset of its bracket.
    List(u64),
    Object,
}

/// An open object that may turn out to be a span.
#[derive(Default)]
struct Candidate {
    offset: u64,
    place: Place,
    has_span_key: bool,
    has_messages: bool,
    /// The key of the member that is open, if that is an object, which may wrap an envelope.
    wrapper: Key,
    /// The offsets of its resource, which matters if it turns out to be an envelope.
    resource: Option<Range<u64>>,
    /// The bracket of the member that is open, if that is a list.
    list: Option<Cursor>,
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
    /// Where the resource that is open starts.
    resource: Option<u64>,
    document: Place,
    in_tempo: bool,
    /// The last line that was reported as junk, until a document begins.
    junk_line: Option<u64>,
    /// The junk that is being scanned.
    junk: Option<Junk>,
    /// The first key of the open document.
    opening: Vec<u8>,
    /// The start of a line that may continue the open document or begin a new one. If the open document proves to be
    /// cut, scanning restarts here.
    restart: Option<Cursor>,
    /// A `{` that ended the last line inside a string. If a key comes next, it began an indented document.
    swallowed: Option<Cursor>,
    /// Text before this offset is being scanned again. No restart is set there, so nothing is scanned a third time.
    rescan_end: u64,
    /// Whether any object has been given out.
    has_given: bool,
}

impl Splitter {
    /// Scans what was added to `buffer`, and drops what is no longer needed.
    pub fn advance(&mut self, sink: Sink<'_>) {
        self.scan(sink);
        while self.restart.is_none() && self.split_oversized(self.cursor.offset) {
            self.cursor.offset += 1;
            self.scan(sink);
        }
        if self.restart.is_some_and(|restart| self.cursor.offset - restart.offset > MAX_SPAN_BYTES) {
            self.cut(sink);
            self.scan(sink);
        }
        let end = self.cursor.offset;
        let open = self.candidate.as_ref().map(|open| open.offset).or(self.resource);
        let open = open.filter(|start| end - start <= MAX_SPAN_BYTES);
        let restart = self.restart.map_or(end, |restart| restart.offset);
        let keep = open.unwrap_or(end).min(restart).min(end.saturating_sub(LOOK_BACK)).max(self.base);
        self.buffer.drain(..(keep - self.base) as usize);
        self.base = keep;
    }

    /// Reports what the end of the input left open.
    pub fn finish(&mut self, sink: Sink<'_>) {
        self.end_junk(sink);
        // An input that is one conversation, cut short, still has its earlier messages.
        let is_conversation = self.candidate.as_ref().is_some_and(|it| it.has_messages) && self.nested > 0;
        if !self.has_given && is_conversation && self.restart.is_none() && self.split_open_list() {
            self.cursor.offset += 1;
            self.scan(sink);
        }
        while !self.frames.is_empty() {
            self.cut(sink);
            self.scan(sink);
            self.end_junk(sink);
        }
    }

    fn scan(&mut self, sink: Sink<'_>) {
        loop {
            let rest = self.buffer.get((self.cursor.offset - self.base) as usize..).unwrap_or_default();
            let next = match self.mode {
                Mode::Structure => rest.iter().position(|byte| *byte != b' '),
                Mode::Text => string_end(rest),
                Mode::Escape => Some(0),
                Mode::Junk => rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')),
            };
            if let Some(junk) = &mut self.junk {
                junk.scan(&rest[..next.unwrap_or(rest.len())]);
            }
            let Some((passed, &byte)) = next.and_then(|passed| Some((passed, rest.get(passed)?))) else {
                self.cursor.offset += rest.len() as u64;
                return;
            };
            self.cursor.offset += passed as u64;
            match (self.mode, byte) {
                (_, b'\n' | b'\r') => self.end_line(byte, sink),
                (Mode::Text, b'"') => self.end_text(),
                (Mode::Text, _) => self.mode = Mode::Escape,
                (Mode::Escape, _) => self.mode = Mode::Text,
                (_, b'{' | b'[') if self.follows_a_cut(byte) => {
                    self.cut(sink);
                    continue;
                }
                (_, b'a'..=b'z' | b'A'..=b'Z') if self.previous == b'"' && self.back_to_swallowed_bracket(sink) => {
                    continue;
                }
                (_, b'"') if self.back_to_swallowed_line(sink) => continue,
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
    fn end_line(&mut self, byte: u8, sink: Sink<'_>) {
        self.end_junk(sink);
        let offset = self.cursor.offset;
        let ends_crlf = byte == b'\n' && self.text_between(offset.saturating_sub(1), offset) == Some(b"\r");
        if self.mode == Mode::Text && self.text_between(offset.saturating_sub(1), offset) == Some(b"{") {
            self.swallowed = Some(self.cursor.restarted_at(offset - 1));
        }
        let lines_before = self.cursor.lines_before + u64::from(!ends_crlf);
        self.cursor = Cursor { offset, lines_before, line_start: offset + 1, line_has_text: false };
        self.mode = Mode::Structure;
    }

    fn end_text(&mut self) {
        self.mode = Mode::Structure;
        if self.nested > 1 {
            return;
        }
        let text = self.text_between(self.text_start, self.cursor.offset).unwrap_or_default();
        let (key, is_short) = (Key::of(text), text.len() as u64 <= MAX_KEY_BYTES);
        if self.opening.is_empty() && is_short {
            self.opening = text.to_vec();
        }
        self.key = key;
    }

    fn structure(&mut self, byte: u8, sink: Sink<'_>) {
        match byte {
            // A byte order mark, which joined files have in the middle too.
            0xef | 0xbb | 0xbf => return self.cursor.line_start += u64::from(!self.cursor.line_has_text),
            0..=b' ' => return,
            b'[' if self.frames.is_empty() && self.is_at_label() => self.start_junk(byte),
            b'{' | b'[' => self.open(byte, sink),
            b',' => {}
            _ if self.frames.is_empty() => self.start_junk(byte),
            b'}' | b']' => self.close(sink),
            _ => self.member(byte, sink),
        }
        (self.previous, self.swallowed) = (byte, None);
        self.cursor.line_has_text = true;
    }

    fn is_at_label(&self) -> bool {
        self.buffer.get((self.cursor.offset - self.base) as usize..).is_some_and(starts_with_label)
    }

    fn start_junk(&mut self, first: u8) {
        self.mode = Mode::Junk;
        let place = self.place();
        let last_line = self.junk_line.replace(place.line);
        let junk = Junk { place, continues_a_run: last_line.is_some(), has_json: matches!(first, b'"' | b'}' | b']') };
        self.junk = last_line.is_none_or(|line| line < place.line).then_some(junk);
    }

    fn end_junk(&mut self, sink: Sink<'_>) {
        if let Some(junk) = self.junk.take() {
            sink(Piece::Junk(junk));
        }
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
            candidate.has_messages |= byte == b':' && self.key == Key::Messages;
        } else if matches!(self.frames.last(), Some(Frame::List(_))) && matches!(self.previous, b'[' | b',') {
            self.junk_line = Some(self.place().line);
            sink(Piece::Bad(self.place(), Reason::NotSpan));
        }
    }

    /// Whether a bracket that opens here may hold spans or be one.
    fn leads_to_spans(&self, bracket: u8) -> bool {
        let is_whole = self.candidate.as_ref().is_some_and(|it| it.has_span_key || it.has_messages);
        let wrapper = self.candidate.as_ref().map_or(Key::Wrapper, |it| it.wrapper);
        let key = Some(self.key).filter(|_| self.previous == b':' && !is_whole);
        match (self.nested, key) {
            (0, _) if self.frames.last() != Some(&Frame::Object) => true,
            (0, Some(Key::Envelope | Key::OtlpEnvelope | Key::TempoEnvelope)) => true,
            (0, Some(Key::Data)) => bracket == b'[' || self.candidate.is_none(),
            (1, Some(Key::OtlpEnvelope | Key::HarEnvelope)) if wrapper == Key::Wrapper => true,
            (1, Some(Key::Envelope | Key::OtlpEnvelope | Key::TempoEnvelope)) => wrapper == Key::Data,
            (1, Some(Key::Data)) => wrapper == Key::Data && bracket == b'[',
            _ => false,
        }
    }

    fn open(&mut self, byte: u8, sink: Sink<'_>) {
        if !self.leads_to_spans(byte) {
            if let (0, Some(candidate)) = (self.nested, &mut self.candidate) {
                candidate.wrapper = if byte == b'{' { self.key } else { Key::Other };
                candidate.list = (byte == b'[').then_some(self.cursor);
            }
            if self.nested == 0 {
                self.resource = (byte == b'{' && self.key == Key::Resource).then_some(self.cursor.offset);
            }
            return self.nested += 1;
        }
        if let Some(resource) = self.candidate.take().and_then(|envelope| envelope.resource) {
            self.give_resource(resource, sink);
        }
        let (place, offset) = (self.place(), self.cursor.offset);
        match self.frames.last() {
            None => (self.document, self.in_tempo, self.junk_line, self.opening) = (place, false, None, Vec::new()),
            Some(Frame::Object) if self.key == Key::HarEnvelope => sink(Piece::Har),
            Some(Frame::Object) => self.in_tempo |= self.key == Key::TempoEnvelope,
            Some(Frame::List(_)) => {}
        }
        if std::mem::take(&mut self.nested) > 0 {
            self.frames.push(Frame::Object);
        }
        self.frames.push(if byte == b'{' { Frame::Object } else { Frame::List(offset) });
        self.candidate = (byte == b'{').then_some(Candidate { offset, place, ..Candidate::default() });
        self.restart = None;
    }

    /// An object that is too large to keep may be a long list under any name.
    fn split_oversized(&mut self, end: u64) -> bool {
        self.candidate.as_ref().is_some_and(|it| end - it.offset > MAX_SPAN_BYTES) && self.split_open_list()
    }

    /// Goes back to the bracket of the candidate's last list, and takes that for an envelope.
    fn split_open_list(&mut self) -> bool {
        let list = self.candidate.as_ref().filter(|it| !it.has_span_key).and_then(|it| it.list);
        let Some(list) = list.filter(|list| list.offset >= self.base) else { return false };
        self.frames.push(Frame::List(list.offset));
        self.cursor = Cursor { line_has_text: true, ..list };
        (self.candidate, self.nested, self.mode, self.previous) = (None, 0, Mode::Structure, b'[');
        true
    }

    fn close_nested(&mut self, sink: Sink<'_>) {
        self.nested -= 1;
        let Some(start) = self.resource.take_if(|_| self.nested == 0) else { return };
        let resource = start..self.cursor.offset + 1;
        match &mut self.candidate {
            Some(candidate) => candidate.resource = Some(resource),
            None => self.give_resource(resource, sink),
        }
    }

    fn give_resource(&self, Range { start, end }: Range<u64>, sink: Sink<'_>) {
        sink(Piece::Resource(self.text_between(start, end).unwrap_or_default(), self.frames.len()));
    }

    fn close(&mut self, sink: Sink<'_>) {
        if self.nested > 0 {
            return self.close_nested(sink);
        }
        let depth = self.frames.len();
        self.frames.pop();
        self.restart = None;
        let Some(Candidate { offset, place, .. }) = self.candidate.take() else { return sink(Piece::End(depth)) };
        self.has_given = true;
        let end = self.cursor.offset + 1;
        let list = if let Some(Frame::List(start)) = self.frames.last() { Some(*start) } else { None };
        sink(match self.text_between(offset, end).filter(|_| end - offset <= MAX_SPAN_BYTES) {
            Some(text) => Piece::Object(text, Context { place, list, in_tempo: self.in_tempo, depth }),
            None => Piece::Bad(place, Reason::TooLarge),
        });
    }
}
