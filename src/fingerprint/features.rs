//! The parts of a value that each set one bit of its fingerprint.

use std::ops::Range;

use serde::Serialize;
use tsify::Tsify;

use super::wide;
use crate::unicode::{fold_case, nfkc};
use crate::value::Value;

/// Text gets an `fp` up to this many characters, once normalized.
pub const LONGEST_TEXT: usize = 40;
/// A list gets an `fp` up to this many items.
pub const LONGEST_LIST: usize = 32;
const LONGEST_ITEM: usize = 200;
/// Raw text may be this many times as long as its normalized limit, which bounds the work.
const RAW_FACTOR: usize = 4;

/// The member of a record that holds a fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    /// For short text and short lists of strings.
    Fp,
    /// For longer text and small nested values, when asked for.
    Fpx,
}

/// At least one feature. They are slices of one buffer, since trigrams overlap.
///
/// ```
/// use toolsift::fingerprint::features::Features;
///
/// let features = Features::of_text(" Tea ", 40).unwrap();
/// assert_eq!(features.iter().collect::<Vec<_>>(), ["\u{2}te", "tea", "ea\u{3}"]);
/// ```
#[derive(Debug, Default)]
pub struct Features {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Features {
    /// The features for a value's `fp`, if it is short text.
    pub fn of_short_text(value: &Value<'_>) -> Option<Self> {
        Self::of_text(value.as_str()?, LONGEST_TEXT)
    }

    /// The features for a value's `fpx`, if it is text or a small nested value.
    pub fn of_wide(value: &Value<'_>) -> Option<Self> {
        match value.as_str() {
            Some(text) if changes_data(text) => None,
            Some(text) => Self::of_text(text, wide::LONGEST_TEXT),
            None => wide::leaves(value),
        }
    }

    /// The trigrams of text that normalizes to between 1 and `longest` characters.
    pub fn of_text(raw: &str, longest: usize) -> Option<Self> {
        if is_longer(raw, longest * RAW_FACTOR) {
            return None;
        }
        let mut text = String::with_capacity(raw.len() + 2);
        text.push('\u{2}');
        for word in fold(raw).split(is_space).filter(|word| !word.is_empty()) {
            text.push_str(word);
            text.push(' ');
        }
        text.pop().filter(|last| *last == ' ')?;
        text.push('\u{3}');
        if is_longer(&text, longest + 2) {
            return None;
        }

        let mut spans = Vec::with_capacity(text.len());
        let mut starts = [0; 2];
        for (count, (start, character)) in text.char_indices().enumerate() {
            if count >= 2 {
                spans.push(starts[0]..start + character.len_utf8());
            }
            starts = [starts[1], start];
        }
        Some(Self { text, spans })
    }

    /// One feature for each item of a short list of strings.
    pub fn of_list(items: &[Value<'_>]) -> Option<Self> {
        if items.len() > LONGEST_LIST {
            return None;
        }
        let mut features = Self { text: String::with_capacity(128), spans: Vec::with_capacity(items.len()) };
        for item in items {
            let item = item.as_str()?;
            if !is_longer(item, LONGEST_ITEM) {
                features.push(&["i:", &fold(item)]);
            }
        }
        features.unless_empty()
    }

    /// The features in order, repeats included.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.spans.iter().filter_map(|span| self.text.get(span.clone()))
    }

    pub(super) fn push(&mut self, parts: &[&str]) {
        let start = self.text.len();
        self.text.extend(parts.iter().copied());
        self.spans.push(start..self.text.len());
    }

    pub(super) fn count(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn unless_empty(self) -> Option<Self> {
        (!self.spans.is_empty()).then_some(self)
    }
}

/// Whether text is a statement that writes: "INSERT INTO logs …" is, and "insert a picture" is not. Such text gets no
/// `fpx`, because the loop rules would take many inserts with one answer for a reworded search.
pub fn changes_data(text: &str) -> bool {
    const WRITES: [&str; 10] =
        ["insert", "update", "delete", "merge", "replace", "create", "alter", "drop", "set", "mutation"];
    let verb = text.trim_start().split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    let is_code = || verb.bytes().all(|letter| letter.is_ascii_uppercase()) || text.contains(['(', '=', '{']);
    WRITES.iter().any(|write| verb.eq_ignore_ascii_case(write)) && is_code()
}

/// NFKC, then full case folding, with no second normalization.
pub fn fold(text: &str) -> String {
    if text.is_ascii() { fold_case(text) } else { fold_case(&nfkc(text)) }
}

/// Whitespace as Python has it: Unicode's `White_Space` and the four ASCII separators.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

/// Whether text has more than this many code points.
pub fn is_longer(text: &str, characters: usize) -> bool {
    text.len() > characters && text.chars().nth(characters).is_some()
}
