//! Reduces an error to a pattern, without what it quotes of its call and without its traceback. "No order A-17" and "No
//! order A-18" tell an agent the same thing, and so does one exception from two lines of a script.

use memchr::memmem;

use super::{MASK, Masked, text};
use crate::record::canonical;
use crate::value::Value;

/// A longer answer is a program's whole output, and is compared as it is.
const MAX_ERROR_BYTES: usize = 1 << 15;
/// Shorter text occurs in an error by chance.
const MIN_QUOTE_BYTES: usize = 3;
/// Each costs a pass over the error.
const MAX_QUOTES: usize = 256;
const TRACEBACK: &[u8] = b"Traceback (most recent call last)";

/// What an error may quote of its call: the tool's name, each line of a value, and each word of a value of one line.
pub struct Quotes(Vec<String>);

impl Quotes {
    /// Starts with the tool's name.
    pub fn new(tool: &str) -> Self {
        Self(Vec::from_iter((!tool.is_empty()).then(|| tool.to_owned())))
    }

    /// Adds an argument, or all of them.
    pub fn add(&mut self, value: &Value<'_>) {
        let number = matches!(value, Value::Number(_)).then(|| canonical::encode(value)).flatten();
        let text = value.as_str().or(number.as_deref()).unwrap_or_default().trim();
        let words = if text.contains('\n') { "" } else { text }.split_whitespace();
        let parts = text.lines().map(str::trim).chain(words.map(|word| word.trim_matches(['"', '\'', ',', ';'])));
        let fitting = parts.filter(|part| (MIN_QUOTE_BYTES..=MAX_ERROR_BYTES).contains(&part.len()));
        self.0.extend(fitting.take(MAX_QUOTES - self.0.len()).map(str::to_owned));
        value.items().iter().chain(value.entries().iter().map(|(_, member)| member)).for_each(|it| self.add(it));
    }
}

impl Masked {
    /// Whether it is short enough for [`Masked::error_pattern`].
    pub fn is_error_sized(&self) -> bool {
        self.bytes.len() <= MAX_ERROR_BYTES
    }

    /// The bytes without what they quote of the call, and without the lines of a traceback.
    ///
    /// ```
    /// use toolsift::fingerprint::results::{Echoes, Masked, Quotes};
    ///
    /// let of = |id: &str, error: &str| {
    ///     let mut quotes = Quotes::new("get");
    ///     quotes.add(&id.into());
    ///     Masked::new(&error.into(), &Echoes::default(), false).unwrap().error_pattern(&quotes)
    /// };
    /// assert_eq!(of("A-17", "No order A-17\n at orders.js:40"), of("A-18", "No order A-18\n at orders.js:52"));
    /// assert_ne!(of("A-17", "No order A-17"), of("A-18", "A-18 is locked"));
    /// ```
    pub fn error_pattern(&self, quotes: &Quotes) -> Vec<u8> {
        let error = without_source_lines(&self.bytes);
        let mut is_struck = vec![false; error.len()];
        let is_in_word =
            |at: usize| at > 0 && error.get(at - 1..=at).is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
        for quote in &quotes.0 {
            let mut masked = Masked::default();
            text::mask(quote.as_bytes(), None, &mut masked);
            for start in memmem::find_iter(&error, &masked.bytes) {
                let end = start + masked.bytes.len();
                if start >= super::OPENING.len() && !is_in_word(start) && !is_in_word(end) {
                    is_struck[start..end].fill(true);
                }
            }
        }
        strike_line_numbers(&error, &mut is_struck);
        let starts_run = |at: usize| at == 0 || !is_struck[at - 1];
        let byte_at = |at: usize| if is_struck[at] { starts_run(at).then_some(MASK) } else { Some(error[at]) };
        (0..error.len()).filter_map(byte_at).collect()
    }
}

/// Of the lines between a Python traceback's heading and its exception, keeps those that name a file and a function.
fn without_source_lines(error: &[u8]) -> Vec<u8> {
    let mut is_in_traceback = false;
    let is_kept = |line: &&[u8]| {
        let name = line.iter().take_while(|it| it.is_ascii_alphanumeric() || b"._".contains(it)).count();
        is_in_traceback &= !(line[0].is_ascii_alphabetic() && line.get(name) != Some(&b' '));
        let is_source = is_in_traceback && !line.trim_ascii_start().starts_with(b"File ");
        is_in_traceback |= memmem::find(line, TRACEBACK).is_some();
        !is_source
    };
    lines(error).filter(is_kept).flatten().copied().collect()
}

/// Strikes the numbers of `line 12` and `sum.js:12:5`, but only in stack frames. In a compiler's message, another line
/// number means another error.
fn strike_line_numbers(error: &[u8], is_struck: &mut [bool]) {
    let mut offset = 0;
    for line in lines(error) {
        let is_frame = line.trim_ascii_start().starts_with(b"at ")
            || [&b"File "[..], b"Traceback"].iter().any(|mark| memmem::find(line, mark).is_some());
        for start in (1..line.len()).filter(|&at| is_frame && line[at].is_ascii_digit()) {
            if line[..start].ends_with(b" line ") || line[..start].ends_with(b":") && !is_struck[offset + start] {
                let length = line[start..].iter().take_while(|it| matches!(it, b'0'..=b':')).count();
                is_struck[offset + start..][..length].fill(true);
            }
        }
        offset += line.len();
    }
}

/// Each line with its end, which may be escaped as in JSON. No line is empty.
fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = (1..=text.len()).find(|&at| text[at - 1] == b'\n' || text[..at].ends_with(b"\\n"));
        let line = text.split_off(..end.unwrap_or(text.len()))?;
        (!line.is_empty()).then_some(line)
    })
}
