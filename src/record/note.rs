//! Marks a guard's messages to the model, so that they can be removed from an answer before it is hashed.
//!
//! A message says how many calls there have been. If it were hashed, each answer in a loop would look new.

use std::borrow::Cow;
use std::ops::Range;

use crate::value::Value;

/// Opens every message of a guard. The rest is one line, with no `"` or `\`.
pub const OPENING: &str = "[toolsift loop guard] ";
/// Follows [`OPENING`] when the guard refuses a call. That message replaces the answer, whereas a warning is added to
/// it.
pub const NOT_RUN: &str = "This call was not run";

/// How many bytes may lie between a warning's text and the braces of the JSON content block around it.
const MAX_BLOCK_SYNTAX: usize = 96;

/// Whether a value holds only a warning, as text or as a content block.
pub fn is_warning(value: &Value<'_>) -> bool {
    let message = value.as_str().or_else(|| value.get("text").as_str()).and_then(|text| text.strip_prefix(OPENING));
    message.is_some_and(|message| !message.starts_with(NOT_RUN) && length(message) == message.len())
}

/// Removes each warning from a text, and cuts each refusal down to [`NOT_RUN`].
///
/// ```
/// use toolsift::record::note::{OPENING, without_notes};
///
/// assert_eq!(without_notes(&format!("403\n\n{OPENING}This call has failed 3 times.")), "403");
/// ```
pub fn without_notes(text: &str) -> Cow<'_, str> {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = memchr::memmem::find(rest.as_bytes(), OPENING.as_bytes()) {
        let words = start + OPENING.len();
        let end = words + length(&rest[words..]);
        let dropped = if rest[words..].starts_with(NOT_RUN) {
            words + NOT_RUN.len()..end
        } else {
            enclosing_block(rest, start..end).unwrap_or(without_line_ends(&rest[..start]).len()..end)
        };
        kept.push_str(&rest[..dropped.start]);
        rest = &rest[dropped.end..];
    }
    if rest.len() == text.len() { text.into() } else { (kept + rest).into() }
}

fn length(message: &str) -> usize {
    message.find(['\n', '"', '\\']).unwrap_or(message.len())
}

/// Trims trailing whitespace, and line ends that are escaped as in JSON.
fn without_line_ends(text: &str) -> &str {
    let mut text = text.trim_ascii_end();
    while let Some(shorter) = text.strip_suffix("\\n") {
        text = shorter.trim_ascii_end();
    }
    text
}

/// Some hosts log a result's content blocks as JSON text. Finds the block around a warning, with the comma before it.
fn enclosing_block(text: &str, warning: Range<usize>) -> Option<Range<usize>> {
    let before = text[..warning.start].bytes().rev().take(MAX_BLOCK_SYNTAX).position(|byte| byte == b'{')?;
    let after = text[warning.end..].bytes().take(MAX_BLOCK_SYNTAX).position(|byte| byte == b'}')?;
    let (start, end) = (warning.start - before - 1, warning.end + after + 1);
    let earlier = text[..start].trim_ascii_end();
    is_warning(&Value::parse(&text[start..end]).ok()?).then(|| earlier.trim_end_matches(',').len()..end)
}
