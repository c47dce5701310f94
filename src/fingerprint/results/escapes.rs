//! Text with its escapes undone, so that a secret is found however a URL, JSON or HTML spells it.

use std::ops::Range;

const ENTITIES: [(&str, char); 5] = [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\'')];
/// As long as `&#1114111;`.
const MAX_ENTITY_BYTES: usize = 10;

/// A text in a normal form for searching. Each decoded byte becomes one `char`, ASCII letters are in lower case, `+` is
/// a space, and backslashes are dropped.
pub struct Unescaped {
    pub text: String,
    /// For each byte of `text`, and for its end, where its spelling starts in the source.
    starts: Vec<u32>,
}

impl Unescaped {
    pub fn new(source: &str) -> Self {
        let mut unescaped = Self { text: String::with_capacity(source.len()), starts: Vec::new() };
        let mut rest = source;
        loop {
            let start = (source.len() - rest.len()) as u32;
            let spelling = rest.trim_start_matches('\\');
            let Some(first) = spelling.chars().next() else { break };
            let length = if let Some((byte, length)) = percent_escape(spelling) {
                unescaped.push(&[byte], start);
                length
            } else {
                let escape = if spelling.len() < rest.len() { unicode_escape(spelling) } else { entity(spelling) };
                let (character, length) = escape.unwrap_or((first, first.len_utf8()));
                unescaped.push(character.encode_utf8(&mut [0; 4]).as_bytes(), start);
                length
            };
            rest = &spelling[length..];
        }
        unescaped.starts.push(source.len() as u32);
        unescaped
    }

    fn push(&mut self, bytes: &[u8], start: u32) {
        self.text.extend(bytes.iter().map(|&it| if it == b'+' { ' ' } else { it.to_ascii_lowercase().into() }));
        self.starts.resize(self.text.len(), start);
    }

    /// The parts of the source that spell `wanted`, which must be in the same normal form.
    pub fn find_all<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.text.match_indices(wanted).map(move |(at, found)| self.source(at..at + found.len()))
    }

    /// The part of the source that spells this part of `text`.
    pub fn source(&self, part: Range<usize>) -> Range<usize> {
        self.starts[part.start] as usize..self.starts[part.end] as usize
    }
}

fn hex(text: &str, digits: Range<usize>) -> Option<u16> {
    u16::from_str_radix(text.get(digits).filter(|digits| !digits.starts_with('+'))?, 16).ok()
}

/// `%40`, or `%2540` where a URL is inside another.
fn percent_escape(text: &str) -> Option<(u8, usize)> {
    let mut digits = text.strip_prefix('%')?;
    while digits.starts_with("25") && hex(digits, 2..4).is_some() {
        digits = &digits[2..];
    }
    Some((hex(digits, 0..2)? as u8, text.len() - digits.len() + 2))
}

/// What follows the backslash of `\u00e9`, or of a surrogate pair.
fn unicode_escape(text: &str) -> Option<(char, usize)> {
    let first = hex(text.strip_prefix('u')?, 0..4)?;
    let second = text[5..].strip_prefix("\\u").and_then(|rest| hex(rest, 0..4));
    let character = char::decode_utf16([first].into_iter().chain(second)).next()?.ok()?;
    Some((character, character.len_utf16() * 6 - 1))
}

fn entity(text: &str) -> Option<(char, usize)> {
    let end = text.starts_with('&').then(|| text.bytes().take(MAX_ENTITY_BYTES).position(|byte| byte == b';'))??;
    let character = match text[..end].strip_prefix("&#") {
        Some(number) => char::from_u32(match number.strip_prefix('x') {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None => ENTITIES.iter().find(|(name, _)| text.starts_with(name))?.1,
    };
    Some((character, end + 1))
}
