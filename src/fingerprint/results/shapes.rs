//! Times, durations and ids that can be recognized by their form. Each function gives the length of its match at the
//! start of a text.

use super::labels::split_last_word;
use super::output::Kind;

/// Units of time and speed. "hours" alone is left out, since it is more often data, such as a battery's life.
#[rustfmt::skip]
const UNITS: &[&str] = &[
    "ns", "us", "µs", "μs", "ms", "s", "sec", "secs", "second", "seconds", "millisecond", "milliseconds", "秒", "毫秒",
    "min", "mins", "minute", "minutes", "hour ago", "hours ago", "B/s", "kB/s", "KB/s", "MB/s", "KiB/s", "MiB/s", "it/s",
];

/// The first shape that fits at the start of a word, which `before` precedes.
pub fn find(before: &[u8], text: &[u8]) -> Option<(Kind, usize)> {
    let of = |kind, length: Option<usize>| Some((kind, length?));
    let named =
        of(Kind::ItemId, fits(text, b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")).or_else(|| marked_id(before, text));
    match digits(text) {
        0 => named,
        _ => named
            .or_else(|| of(Kind::Other, timestamp(text).or_else(|| unix_time(before, text))))
            .or_else(|| of(Kind::CallId, address(text)))
            .or_else(|| of(Kind::Other, duration(text))),
    }
}

/// In a pattern, `d` is a digit, `x` a hex digit, `~` a colon or hyphen, and `T` what parts a date from a time.
fn fits(text: &[u8], pattern: &[u8]) -> Option<usize> {
    let fits = |(byte, wanted): (&u8, &u8)| match wanted {
        b'd' => byte.is_ascii_digit(),
        b'x' => byte.is_ascii_hexdigit(),
        b'~' => matches!(byte, b':' | b'-'),
        b'T' => matches!(byte, b'T' | b' ' | b'_' | b'-'),
        _ => byte == wanted,
    };
    text.get(..pattern.len())?.iter().zip(pattern).all(fits).then_some(pattern.len())
}

/// A date with a time, or a time with seconds. A date alone is data.
fn timestamp(text: &[u8]) -> Option<usize> {
    let mut end = match digits(text) {
        1 => fits(text, b"d:dd:dd"),
        2 => fits(text, b"dd:dd:dd"),
        4 => fits(text, b"dddd-dd-ddTdd~dd"),
        8 => fits(text, b"20ddddddTdddddd"),
        _ => None,
    }?;
    // Seconds, their fraction and the zone.
    while let [b':' | b'.' | b'+' | b'-', b'0'..=b'9', ..] = text[end..] {
        end += 1 + digits(&text[end + 1..]);
    }
    // Python's logs put milliseconds after a comma. A space must follow them, or they may be the next column of a CSV
    // row.
    end += fits(&text[end..], b",ddd ").map_or(0, |length| length - 1);
    Some(end + usize::from(text[end..].starts_with(b"Z")))
}

/// From 2017 to 2033. Ten digits alone could be any id, so they need a fraction, or a file's name around them.
fn unix_time(before: &[u8], text: &[u8]) -> Option<usize> {
    let [b'1', b'5'..=b'9', ..] = text else { return None };
    let count = digits(text);
    match (count, before, &text[count..]) {
        (10, _, [b'.', b'0'..=b'9', ..]) => Some(11 + digits(&text[11..])),
        (10, [.., b'-' | b'_'], [b'.', b'a'..=b'z', ..]) => Some(count),
        _ => (count == 13 && word_length(text) == count).then_some(count),
    }
}

/// A place in memory. Error codes are shorter, and hashes longer.
fn address(text: &[u8]) -> Option<usize> {
    let hex = &text.strip_prefix(b"0x")?[..word_length(text) - 2];
    ((9..=16).contains(&hex.len()) && hex.iter().all(u8::is_ascii_hexdigit)).then_some(2 + hex.len())
}

/// What follows `req_` or `msg_`, and a Java object's hash, as in `ShapeList@1049bd83`.
fn marked_id(before: &[u8], text: &[u8]) -> Option<(Kind, usize)> {
    let (sign @ (b'_' | b'-' | b'@'), rest) = before.split_last()? else { return None };
    let (owner, word) = (split_last_word(rest).1, &text[..word_length(text)]);
    let is_hash = || (6..=8).contains(&word.len()) && word.iter().all(u8::is_ascii_hexdigit);
    let is_marked = match sign {
        b'@' => owner.first().is_some_and(u8::is_ascii_uppercase) && is_hash(),
        _ => matches!(owner, b"req" | b"msg"),
    };
    let kind = if owner == b"msg" { Kind::ItemId } else { Kind::CallId };
    (is_marked && has_digit(word)).then_some((kind, word.len()))
}

/// A number with a unit of time or speed, after any hours and minutes: `0.5 s`, `1m 30s`. Not `the 1980s`.
fn duration(text: &[u8]) -> Option<usize> {
    let mut end = 0;
    for unit in [b'h', b'm'] {
        let count = digits(&text[end..]);
        if count > 0 && text.get(end + count) == Some(&unit) {
            let next = end + count + 1 + usize::from(text.get(end + count + 1) == Some(&b' '));
            end = if digits(&text[next..]) > 0 { next } else { end };
        }
    }
    end += number_length(&text[end..]);
    end += usize::from(text.get(end) == Some(&b' '));
    let rest =
        text.get(end..).filter(|rest| rest.first().is_some_and(|it| it.is_ascii_alphabetic() || !it.is_ascii()))?;
    let unit = UNITS.iter().find(|unit| rest.strip_prefix(unit.as_bytes()).is_some_and(|it| word_length(it) == 0))?;
    fits(text, b"ddd0s").is_none().then_some(end + unit.len())
}

/// Digits, with up to three groups of thousands and a fraction.
pub fn number_length(text: &[u8]) -> usize {
    let mut end = digits(text);
    for _ in 0..3 {
        if end > 0 && text[end..].starts_with(b",") && digits(&text[end + 1..]) == 3 {
            end += 4;
        }
    }
    match text[end..] {
        [b'.', b'0'..=b'9', ..] if end > 0 => end + 1 + digits(&text[end + 1..]),
        _ => end,
    }
}

pub fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

pub fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

pub fn has_digit(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_digit)
}
