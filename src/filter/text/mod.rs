//! Turns text into the terms that keyword ranking compares.

mod clauses;
mod literals;
mod spelling;
mod stop_words;
mod synonyms;
mod verbs;
mod words;

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

pub use crate::unicode::fold_accents as fold;
pub use clauses::{clauses, first_sentence};
pub use literals::{example_of_pattern, kind_of_literal, shape_of};
pub use spelling::{halves, respell};
pub use synonyms::synonyms;
pub use verbs::{Effects, Stage, effects_of, is_verb, stage_of};
pub use words::{Side, each_word, identifiers, is_identifier, spaced, tokens};

/// The hash of a word's stem. No index holds the words themselves.
pub type Term = u64;

/// The stemmer takes more than linear time, and no English word is longer.
const MAX_STEMMED: usize = 40;

/// FNV-1a. Snapshots store these hashes, so the function is fixed.
pub fn hash(text: &str) -> u64 {
    hash_on(0xcbf2_9ce4_8422_2325, text.as_bytes())
}

/// The [`hash`] of a text that starts with what gave `start`.
fn hash_on(start: u64, rest: &[u8]) -> u64 {
    rest.iter().fold(start, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The stem of a word from [`each_word`], unless the word says nothing about a task.
///
/// ```
/// use toolsift::filter::text::stem;
///
/// assert_eq!(stem("scheduling"), stem("schedule"));
/// assert_eq!(stem("please"), None);
/// ```
pub fn stem(word: &str) -> Option<Cow<'_, str>> {
    if stop_words::contains(word) {
        return None;
    }
    let is_english = word.len() <= MAX_STEMMED && word.bytes().all(|byte| byte.is_ascii_lowercase());
    Some(if is_english { Stemmer::create(Algorithm::English).stem(word) } else { word.into() })
}
