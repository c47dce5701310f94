//! One pass over a text, which stops only at digits, hyphens and the signs that follow a label.

use std::ops::Range;

use super::labels::{Label, LabelCache};
use super::output::{Kind, Masked};
use super::shapes;
use crate::fingerprint::secrets::url_password;
use crate::value::search::{equals, is_between, position};

type Part = (Kind, Range<usize>);

/// Appends a text with masks in place. `label` is that of the member whose value it is.
pub fn mask(text: &[u8], label: Option<Label>, out: &mut Masked) {
    out.bytes.reserve(text.len() + 64);
    let is_json = matches!(text.trim_ascii_start(), [b'{' | b'[', ..]);
    let (mut copied, mut at, mut known) = (0, 0, LabelCache::default());
    // The last label, and where its value starts. A value labelled as an id counts as one even if it looks like a time.
    let mut labelled = label.map(|label| (label, 0));
    while let Some(distance) =
        position(&text[at..], |it| is_between(it, b'0', b':') | equals(it, b'=') | equals(it, b'-'))
    {
        let stop = at + distance;
        let found = match text[stop] {
            b':' if text[stop..].starts_with(b"://") => url_password(text, stop).map(|part| (Kind::Other, part)),
            b':' | b'=' => {
                labelled = label_at(text, stop, &mut known);
                labelled.and_then(|(label, start)| {
                    let value = labelled_value(text, label, start)?;
                    let is_secret_member = label == Label::Secret && is_json && text[..stop].ends_with(b"\"");
                    out.holds_secret |= is_secret_member;
                    (!is_secret_member).then_some((label.kind(), value))
                })
            }
            _ => changing_word(text, word_start(text, at, stop)).map(|(kind, part)| match labelled {
                Some((label, start)) if start == part.start && kind == Kind::Other => (label.kind(), part),
                _ => (kind, part),
            }),
        };
        at = match found {
            Some((kind, part)) => {
                out.bytes.extend_from_slice(&text[copied..part.start]);
                copied = part.end;
                out.mask(kind, &text[part]);
                copied
            }
            None => stop + shapes::word_length(&text[stop..]).max(1),
        };
    }
    out.bytes.extend_from_slice(&text[copied..]);
}

/// Where the word around `stop` starts, no earlier than `floor`. The `n` of an escaped line end is no part of it.
fn word_start(text: &[u8], floor: usize, stop: usize) -> usize {
    let start = stop - text[floor..stop].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    start + usize::from(text[..start].ends_with(b"\\") && matches!(text[start], b'n' | b'r' | b't'))
}

fn changing_word(text: &[u8], start: usize) -> Option<Part> {
    let (before, rest) = text.split_at(start);
    // In "PID 4242" and "request id 7f3a", no `:` or `=` follows the label.
    let label = before.strip_suffix(b" ").filter(|label| matches!(label, [.., b'i' | b'I', b'd' | b'D']));
    let label = label.and_then(Label::ending).filter(|label| matches!(label, Label::CallId | Label::MessageId));
    let (kind, length) = shapes::find(before, rest).or_else(|| {
        let label = label.filter(|_| shapes::has_digit(&rest[..shapes::word_length(rest)]))?;
        Some((label.kind(), label.value_length(rest)))
    })?;
    Some((label.map_or(kind, Label::kind), start..start + length))
}

/// The label in `label: value` or `"label"="value"`, where the sign is at `sign`, and the start of the value.
fn label_at<'t>(text: &'t [u8], sign: usize, known: &mut LabelCache<'t>) -> Option<(Label, usize)> {
    let is_padding = |byte: &&u8| matches!(byte, b' ' | b'"' | b'\'' | b'\\');
    let name_end = sign - text[..sign].iter().rev().take_while(is_padding).count();
    let label = Label::ending_cached(&text[..name_end], known)?;
    Some((label, sign + 1 + text[sign + 1..].iter().take_while(is_padding).count()))
}

fn labelled_value(text: &[u8], label: Label, start: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(start);
    let length = match (label, label.value_length(rest), before) {
        (_, 0, _) => return None,
        (Label::Secret, _, [.., quote @ (b'"' | b'\'')]) => {
            rest.iter().take_while(|it| ![*quote, b'\n'].contains(it)).count()
        }
        (_, length, _) => length.max(shapes::find(before, rest).map_or(0, |(_, length)| length)),
    };
    Some(start..start + length)
}
