//! Ids, times and counts, in the ways that exporters spell them.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::summary::Reason;
use crate::value::Value;

/// Hex digits in a trace id.
pub const TRACE_ID: usize = 32;
/// Hex digits in a span id.
pub const SPAN_ID: usize = 16;

/// A time in microseconds, if the span gives one.
pub type Micros = Result<Option<u64>, Reason>;

/// A whole number that is not negative, given as a number or as text.
pub fn integer(value: &Value<'_>) -> Option<u64> {
    let number = match value {
        Value::Number(number) => *number,
        Value::BigInt(digits) | Value::Text(digits) => return digits.trim().parse().ok(),
        _ => return None,
    };
    (0.0..u64::MAX as f64).contains(&number).then_some(number as u64)
}

/// `true` or `false`, also as text or as 1 or 0.
pub fn flag(value: &Value<'_>) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Text(text) if text.eq_ignore_ascii_case("true") => Some(true),
        Value::Text(text) if text.eq_ignore_ascii_case("false") => Some(false),
        _ => integer(value).filter(|number| *number <= 1).map(|number| number == 1),
    }
}

/// An id as lower-case hex of this width, from hex or base64. Other text stays as it is.
pub fn id(value: &Value<'_>, width: usize) -> Option<String> {
    let text = value.as_str()?;
    let digits = text.strip_prefix("0x").unwrap_or(text);
    if digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return padded(digits, width);
    }
    match STANDARD.decode(text) {
        Ok(bytes) if matches!(bytes.len(), 8 | 16) => padded(&hex::encode(bytes), width),
        _ => Some(text.to_owned()),
    }
}

/// [`id`], for Datadog's decimal ids.
pub fn decimal_id(value: &Value<'_>, width: usize) -> Option<String> {
    match integer(value).filter(|_| value.as_str().is_none_or(|text| text.len() != TRACE_ID)) {
        Some(number) => padded(&hex::encode(number.to_be_bytes()), width),
        None => id(value, width),
    }
}

/// An id of zeros means that there is none.
fn padded(digits: &str, width: usize) -> Option<String> {
    digits.bytes().any(|digit| digit != b'0').then(|| {
        let mut id = "0".repeat(width.saturating_sub(digits.len())) + digits;
        id.make_ascii_lowercase();
        id
    })
}

/// Reads microseconds.
pub fn micros(value: &Value<'_>) -> Micros {
    if value.is_null() { Ok(None) } else { integer(value).map(Some).ok_or(Reason::BadTime) }
}

/// Reads nanoseconds.
pub fn nanos(value: &Value<'_>) -> Micros {
    Ok(micros(value)?.map(|nanos| nanos / 1000))
}

/// Reads a date and time as in RFC 3339.
pub fn date_time(value: &Value<'_>) -> Micros {
    if value.is_null() {
        return Ok(None);
    }
    let time = value
        .as_str()
        .and_then(|text| OffsetDateTime::parse(&with_colon(text), &Rfc3339).ok())
        .ok_or(Reason::BadTime)?;
    let seconds = u64::try_from(time.unix_timestamp()).map_err(|_| Reason::BadTime)?;
    Ok(Some(seconds * 1_000_000 + u64::from(time.microsecond())))
}

/// `strftime` writes an offset as `+0100`.
fn with_colon(time: &str) -> Cow<'_, str> {
    match time.as_bytes() {
        [.., b'+' | b'-', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => {
            let (hours, minutes) = time.split_at(time.len() - 2);
            [hours, ":", minutes].concat().into()
        }
        _ => time.into(),
    }
}

/// The end of a span that gives its duration.
pub fn after(start: Micros, duration: Micros) -> Micros {
    Ok(start?.filter(|start| *start > 0).zip(duration?).map(|(start, duration)| start.saturating_add(duration)))
}

/// Milliseconds. Exporters write zero for a time that was never set.
pub fn millis(time: Micros) -> Result<Option<f64>, Reason> {
    Ok(time?.filter(|micros| *micros > 0).map(|micros| micros as f64 / 1000.0))
}

/// Milliseconds, or a `Date` as JSON has it.
pub fn instant(value: &Value<'_>) -> Result<Option<f64>, Reason> {
    let number = value.as_f64().or_else(|| Value::parse(value.as_str()?).ok()?.as_f64());
    if number.is_some() { Ok(number) } else { millis(date_time(value)) }
}
