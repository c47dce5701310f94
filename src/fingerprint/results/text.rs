//! One pass over a text, which stops only at digits, hyphens and the signs that follow a label.

use std::ops::Range;

use super::labels::Label;
use super::{MASK, shapes};

/// Appends the text with masks in place. Returns whether it is JSON with a member named as a secret.
pub fn mask(text: &[u8], out: &mut Vec<u8>) -> bool {
    out.reserve(text.len() + 64);
    let is_json = matches!(text.trim_ascii_start(), [b'{' | b'[', ..]);
    let (mut copied, mut at, mut holds_secret) = (0, 0, false);
    while let Some(distance) = text[at..].iter().position(|byte| matches!(byte, b'0'..=b':' | b'=' | b'-')) {
        let stop = at + distance;
        let found = match text[stop] {
            b':' | b'=' => match labelled_value(text, stop) {
                Some((Label::Secret, _)) if is_json && text[..stop].ends_with(b"\"") => {
                    holds_secret = true;
                    None
                }
                labelled => labelled.map(|(_, value)| value),
            },
            _ => changing_word(text, word_start(text, at, stop)),
        };
        at = match found {
            Some(part) => {
                out.extend_from_slice(&text[copied..part.start]);
                out.push(MASK);
                copied = part.end;
                part.end
            }
            None => stop + shapes::word_length(&text[stop..]).max(1),
        };
    }
    out.extend_from_slice(&text[copied..]);
    holds_secret
}

/// Where the word around `stop` starts, no earlier than `floor`. The `n` of an escaped line end is no part of it.
fn word_start(text: &[u8], floor: usize, stop: usize) -> usize {
    let start = stop - text[floor..stop].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    start + usize::from(text[..start].ends_with(b"\\") && matches!(text[start], b'n' | b'r' | b't'))
}

fn changing_word(text: &[u8], start: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(start);
    let length = shapes::length(before, rest).or_else(|| {
        // "PID 4242" and "request id 7f3a" have no sign.
        let label = before.strip_suffix(b" ").filter(|label| matches!(label, [.., b'i' | b'I', b'd' | b'D']))?;
        let is_id = Label::ending(label) == Some(Label::Id) && shapes::has_digit(&rest[..shapes::word_length(rest)]);
        is_id.then(|| Label::Id.value_length(rest))
    })?;
    Some(start..start + length)
}

/// The value in `label: value` or `"label"="value"`, where the sign is at `sign`.
fn labelled_value(text: &[u8], sign: usize) -> Option<(Label, Range<usize>)> {
    let is_padding = |byte: &&u8| matches!(byte, b' ' | b'"' | b'\'' | b'\\');
    let label = Label::ending(&text[..sign - text[..sign].iter().rev().take_while(is_padding).count()])?;
    let start = sign + 1 + text[sign + 1..].iter().take_while(is_padding).count();
    let (before, rest) = text.split_at(start);
    let length = match (label, label.value_length(rest), before) {
        (_, 0, _) => return None,
        (Label::Secret, _, [.., quote @ (b'"' | b'\'')]) => {
            rest.iter().take_while(|it| ![*quote, b'\n'].contains(it)).count()
        }
        (_, length, _) => length.max(shapes::length(before, rest).unwrap_or(0)),
    };
    Some((label, start..start + length))
}
