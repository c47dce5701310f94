//! How a guard's words to the model open, and how a digest further downstream finds them again.
//!
//! They count the calls so far, so they would make each answer of a loop look new.

use std::borrow::Cow;
use std::ops::Range;

use crate::value::Value;

/// Opens every message of a guard. The rest is one line, with no `"` or `\`.
pub const OPENING: &str = "[toolsift loop guard] ";
/// Follows the opening in a block, which is an answer and not a remark on one.
pub const NOT_RUN: &str = "This call was not run";

/// How far the braces of a text block may lie from its text.
const MAX_BLOCK_SYNTAX: usize = 96;

/// Whether a value is a warning and no more: its text, or a text block of it.
pub fn is_warning(value: &Value<'_>) -> bool {
    let message = value.as_str().or_else(|| value.get("text").as_str()).and_then(|text| text.strip_prefix(OPENING));
    message.is_some_and(|message| !message.starts_with(NOT_RUN) && length(message) == message.len())
}

/// A text without its warnings, and with only the fixed words of a block.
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

/// Also without those that are written out, as in JSON text.
fn without_line_ends(text: &str) -> &str {
    let mut text = text.trim_ascii_end();
    while let Some(shorter) = text.strip_suffix("\\n") {
        text = shorter.trim_ascii_end();
    }
    text
}

/// Some hosts log a result's blocks as JSON text. This is the warning's block there, with the comma before it.
fn enclosing_block(text: &str, warning: Range<usize>) -> Option<Range<usize>> {
    let before = text[..warning.start].bytes().rev().take(MAX_BLOCK_SYNTAX).position(|byte| byte == b'{')?;
    let after = text[warning.end..].bytes().take(MAX_BLOCK_SYNTAX).position(|byte| byte == b'}')?;
    let (start, end) = (warning.start - before - 1, warning.end + after + 1);
    let earlier = text[..start].trim_ascii_end();
    is_warning(&Value::parse(&text[start..end]).ok()?).then(|| earlier.trim_end_matches(',').len()..end)
}
