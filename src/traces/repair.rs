//! Mends what real exporters and editors write, but JSON forbids.

/// The text with stray bytes read as Latin-1, lone surrogates as U+FFFD, Python's `NaN` and `Infinity`
/// as text, and no trailing commas. One odd attribute would otherwise cost the whole span.
pub fn repair(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| char::from(*byte)));
    }

    let mut mended = String::with_capacity(text.len());
    let (mut rest, mut in_string) = (text.as_str(), false);
    while let Some(first) = rest.chars().next() {
        let (length, replacement) = match (first, escaped_unit(rest)) {
            (_, Some(0xd800..0xdc00)) if matches!(rest.get(6..).and_then(escaped_unit), Some(0xdc00..0xe000)) => {
                (12, None)
            }
            (_, Some(0xd800..0xe000)) => (6, Some("\u{fffd}")),
            ('\\', _) => (2, None),
            ('N' | 'I' | '-', _) if !in_string => {
                let word = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| rest.starts_with(word));
                word.map_or((1, None), |word| (word.len(), Some("\"NaN\"")))
            }
            (',', _) if !in_string && rest[1..].trim_ascii_start().starts_with(['}', ']']) => (1, Some("")),
            _ => (first.len_utf8(), None),
        };
        in_string ^= first == '"';
        let Some((part, after)) = rest.split_at_checked(length) else { break };
        mended.push_str(replacement.unwrap_or(part));
        rest = after;
    }
    mended
}

/// The code unit, if the text starts with a `\u` escape.
fn escaped_unit(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}
