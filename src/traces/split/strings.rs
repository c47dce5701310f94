//! Passes over the inside of a JSON string, which is where most of an input's bytes are.

use crate::value::search::{equals, position};

/// The position of the closing quote, of a line's end, or of a backslash before one or at the end of the text.
pub fn string_end(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += position(&text[at..], |it| equals(it, b'"') | equals(it, b'\\') | equals(it, b'\n') | equals(it, b'\r'))?;
        match text[at..] {
            [b'\\', escaped, ..] if !matches!(escaped, b'\n' | b'\r') => at += 2,
            _ => return Some(at),
        }
    }
}
