//! Finds where the next document starts after one that was cut.
//!
//! If a line break separates them, the next document opens in the same column as the cut one. If `cat` joined them on
//! one line, the sign is invalid JSON: a bracket where no value may stand, or a letter after a string.

use super::{Cursor, Frame, Key, LOOK_BACK, Mode, Piece, Sink, Splitter};
use crate::traces::summary::Reason;

impl Splitter {
    /// Whether a bracket that opens here starts a new document, though one is open.
    pub(super) fn follows_a_cut(&mut self, bracket: u8) -> bool {
        if self.frames.is_empty() {
            return false;
        }
        let is_key_due = self.previous == b',' && self.nested == 0 && self.frames.last() == Some(&Frame::Object);
        let may_be_a_value = matches!(self.previous, b'[' | b',' | b':') && !is_key_due;
        if self.cursor.line_has_text || self.place().column > self.document.column {
            // A document that was joined to a cut one. Between the items of a list, only a comma is missing.
            return !may_be_a_value && self.frames.last() == Some(&Frame::Object);
        }
        if !may_be_a_value {
            return true;
        }
        if self.leads_to_spans(bracket) {
            return false;
        }
        let rescanning = self.cursor.offset < self.rescan_end;
        if !rescanning {
            self.restart.get_or_insert(self.cursor);
        }
        rescanning
    }

    /// A letter never follows a string. Where `{"` comes before one, a string that was cut has swallowed the
    /// start of the next document, and scanning goes back to that.
    pub(super) fn back_to_swallowed_bracket(&mut self, sink: Sink<'_>) -> bool {
        let offset = self.cursor.offset;
        let before = self.text_between(offset.saturating_sub(4).max(self.cursor.line_start), offset);
        let Some(brackets) = before.and_then(|before| before.strip_suffix(b"{\"")) else { return false };
        let lists = brackets.iter().rev().take_while(|byte| **byte == b'[').count() as u64;
        let start = offset - 2 - lists;
        if self.frames.is_empty() || start < self.text_start {
            return false;
        }
        self.restart.get_or_insert(self.cursor.restarted_at(start));
        self.cut(sink);
        true
    }

    pub(super) fn back_to_swallowed_line(&mut self, sink: Sink<'_>) -> bool {
        let Some(start) = self.swallowed.take().filter(|it| self.cursor.offset - it.offset < LOOK_BACK) else {
            return false;
        };
        self.restart.get_or_insert(start);
        self.cut(sink);
        true
    }

    /// Gives up on the open document, and goes back to where the next may have started.
    pub(super) fn cut(&mut self, sink: Sink<'_>) {
        let restart = self.restart.take().or_else(|| self.swallowed_document());
        sink(Piece::Bad(self.candidate.take().map_or(self.document, |open| open.place), Reason::Cut));
        sink(Piece::End(0));
        self.frames.clear();
        (self.nested, self.mode, self.resource) = (0, Mode::Structure, None);
        if let Some(restart) = restart {
            (self.rescan_end, self.cursor) = (self.cursor.offset.max(self.rescan_end), restart);
        }
    }

    /// If a document is cut where a value should follow, the next document looks like that value. It is recognized as
    /// the candidate's last object, with the same first key as the cut document.
    fn swallowed_document(&self) -> Option<Cursor> {
        let offset = self.candidate.as_ref().filter(|_| self.cursor.offset >= self.rescan_end)?.offset;
        let text = self.text_between(offset, self.cursor.offset)?;
        let (before, document) = text.split_at(last_object_start(text)?);
        let key = first_key(document)?;
        (key == self.opening || Key::of(key) == Key::OtlpEnvelope).then_some(())?;
        let offset = offset + before.len() as u64;
        let lines_before = self.cursor.lines_before - document.iter().filter(|byte| **byte == b'\n').count() as u64;
        Some(Cursor { offset, lines_before, line_start: offset, line_has_text: false })
    }
}

/// Where the object that ends this text starts, unless it is the whole text.
fn last_object_start(text: &[u8]) -> Option<usize> {
    let text = text.trim_ascii_end();
    text.ends_with(b"}").then_some(())?;
    let (mut depth, mut in_string) = (0_usize, false);
    for (at, byte) in text.iter().enumerate().rev() {
        let is_escaped = || text[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1;
        match byte {
            b'"' if !is_escaped() => in_string = !in_string,
            _ if in_string => {}
            b'}' | b']' => depth += 1,
            b'{' | b'[' if depth > 1 => depth -= 1,
            b'{' | b'[' => return (at > 0).then_some(at),
            _ => {}
        }
    }
    None
}

/// The first key of an object's text.
fn first_key(object: &[u8]) -> Option<&[u8]> {
    object.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?.split(|byte| *byte == b'"').next()
}
