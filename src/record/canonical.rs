//! The text that `eq` hashes: Python's compact JSON with sorted keys, which is not RFC 8785.

use std::fmt::Write;

use crate::value::search::{equals, is_between, position};
use crate::value::{Value, whole};

/// How large a value may be and still be encoded.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes of the encoded text.
    pub bytes: usize,
    /// Containers inside one another.
    pub depth: usize,
    /// Values at any depth, the outermost included.
    pub values: usize,
    /// Items in any one array.
    pub items: usize,
}

/// The limits of the record format.
pub const LIMITS: Limits = Limits { bytes: 65_536, depth: 20, values: 5_000, items: 1_000 };

/// Encodes a value, unless it passes [`LIMITS`] or holds something that JSON cannot.
///
/// ```
/// use toolsift::{record::canonical, value::Value};
///
/// let value = Value::parse(r#"{"b": 1.0, "a": [1e-7, "é"]}"#)?;
/// assert_eq!(canonical::encode(&value).unwrap(), r#"{"a":[1e-07,"é"],"b":1}"#);
/// # Ok::<(), toolsift::Error>(())
/// ```
pub fn encode(value: &Value<'_>) -> Option<String> {
    encode_within(value, LIMITS)
}

/// [`encode`], with other limits.
pub fn encode_within(value: &Value<'_>, limits: Limits) -> Option<String> {
    let mut encoder = Encoder::new(limits);
    encoder.value(value, 0)?;
    Some(encoder.out)
}

/// Encodes a list so that its order does not matter: the items are sorted as encoded bytes.
pub fn encode_unordered(items: &[Value<'_>]) -> Option<String> {
    (items.len() <= LIMITS.items).then_some(())?;
    let mut encoder = Encoder::new(Limits { values: LIMITS.values - 1, ..LIMITS });
    let mut spans = Vec::with_capacity(items.len());
    for item in items {
        let start = encoder.out.len();
        encoder.value(item, 1)?;
        spans.push(start..encoder.out.len());
    }
    let mut encoded: Vec<&str> = spans.into_iter().filter_map(|span| encoder.out.get(span)).collect();
    encoded.sort_unstable();
    let list = ["[", &encoded.join(","), "]"].concat();
    (list.len() <= LIMITS.bytes).then_some(list)
}

struct Encoder {
    out: String,
    /// `values` counts down.
    limits: Limits,
}

impl Encoder {
    fn new(limits: Limits) -> Self {
        Self { out: String::with_capacity(64), limits }
    }

    fn value(&mut self, value: &Value<'_>, depth: usize) -> Option<()> {
        self.limits.values = self.limits.values.checked_sub(1)?;
        let may_nest = depth < self.limits.depth;
        match value {
            Value::Null => self.out.push_str("null"),
            Value::Bool(flag) => self.out.push_str(if *flag { "true" } else { "false" }),
            Value::Number(number) => push_number(&mut self.out, *number)?,
            Value::BigInt(digits) => self.out.push_str(digits),
            Value::Text(text) => push_text(&mut self.out, text),
            Value::Array(items) if may_nest && items.len() <= self.limits.items => self.array(items, depth + 1)?,
            Value::Object(_) if may_nest => self.object(value, depth + 1)?,
            _ => return None,
        }
        (self.out.len() <= self.limits.bytes).then_some(())
    }

    fn array(&mut self, items: &[Value<'_>], depth: usize) -> Option<()> {
        self.out.push('[');
        for (position, item) in items.iter().enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            self.value(item, depth)?;
        }
        self.out.push(']');
        Some(())
    }

    fn object(&mut self, object: &Value<'_>, depth: usize) -> Option<()> {
        // UTF-8 sorts as its code points do. Of repeated names the last counts, as in any parser.
        let mut entries: Vec<_> = object.entries().iter().rev().map(|(name, value)| (name.as_ref(), value)).collect();
        entries.sort_by_key(|(name, _)| *name);
        entries.dedup_by_key(|(name, _)| *name);
        self.out.push('{');
        for (position, (name, value)) in entries.into_iter().enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            push_text(&mut self.out, name);
            self.out.push(':');
            self.value(value, depth)?;
        }
        self.out.push('}');
        Some(())
    }
}

/// Appends text as a JSON string.
pub fn push_text(out: &mut String, text: &str) {
    out.push('"');
    push_escaped(out, text);
    out.push('"');
}

/// Appends what stands between the quotes of a JSON string.
pub fn push_escaped(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = position(rest.as_bytes(), |it| is_between(it, 0, 0x1f) | equals(it, b'"') | equals(it, b'\\'))
    {
        out.push_str(&rest[..at]);
        match rest.as_bytes()[at] {
            b'"' => out.push_str("\\\""),
            b'\\' => out.push_str("\\\\"),
            0x08 => out.push_str("\\b"),
            0x0c => out.push_str("\\f"),
            b'\n' => out.push_str("\\n"),
            b'\r' => out.push_str("\\r"),
            b'\t' => out.push_str("\\t"),
            control => out.extend(["\\u00", &hex::encode([control])]),
        }
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

/// Appends an integer's digits.
pub fn push_integer(out: &mut String, integer: i64) {
    out.push_str(itoa::Buffer::new().format(integer));
}

fn push_number(out: &mut String, number: f64) -> Option<()> {
    if let Some(integer) = whole(number) {
        push_integer(out, integer);
        return Some(());
    }
    let (digits, exponent) = shortest_digits(number.abs())?;
    if number < 0.0 {
        out.push('-');
    }
    let distance = exponent.unsigned_abs() as usize;
    match exponent {
        -4..0 => out.extend(["0.", &"0".repeat(distance - 1), &digits]),
        0..16 => match digits.split_at_checked(distance + 1) {
            Some((before, after)) if !after.is_empty() => out.extend([before, ".", after]),
            _ => out.extend([&digits, &"0".repeat(distance + 1 - digits.len()), ".0"]),
        },
        _ => {
            let (first, rest) = digits.split_at_checked(1)?;
            let point = if rest.is_empty() { "" } else { "." };
            write!(out, "{first}{point}{rest}e{exponent:+03}").ok()?;
        }
    }
    Some(())
}

/// The shortest digits that round-trip, and the power of ten of the first. They come from
/// serde_json because it breaks ties to even as Python does, and `{:e}` rounds them up.
fn shortest_digits(positive: f64) -> Option<(String, i32)> {
    let text = serde_json::to_string(&serde_json::Number::from_f64(positive)?).ok()?;
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [before, after].concat();
    let leading_zeros = all.len() - all.trim_start_matches('0').len();
    let exponent = exponent.parse::<i32>().ok()? + before.len() as i32 - 1 - leading_zeros as i32;
    Some((all.trim_matches('0').to_owned(), exponent))
}
