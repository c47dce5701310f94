//! What a word that no tool has may have been meant as.

use std::ops::RangeInclusive;

/// A shorter word is one slip away from too many others.
const LETTERS: RangeInclusive<usize> = 5..=20;
/// Swapped letters seldom make another word, but one letter more or less often does: "plane", "planet".
const MIN_LETTERS_TO_RESIZE: usize = 6;
/// One other letter does so most often: "contact", "contract", "contrast".
const MIN_LETTERS_TO_REPLACE: usize = 8;
/// The shortest half of a compound.
const MIN_PART: usize = 3;

/// The first known word that is one slip of the hand away, the likeliest slips first. The first letter stays.
///
/// ```
/// use toolsift::filter::text::respell;
///
/// assert_eq!(respell("refnud", &|word| word == "refund").as_deref(), Some("refund"));
/// assert_eq!(respell("email", &|word| word == "mail"), None);
/// ```
pub fn respell(word: &str, is_known: &dyn Fn(&str) -> bool) -> Option<String> {
    if !is_plain(word) {
        return None;
    }
    let mut candidate = String::new();
    let mut is_word = |parts: [&str; 4]| {
        candidate.clear();
        candidate.extend(parts);
        is_known(&candidate)
    };
    let places = || 1..word.len();
    let letters = || (0..26).map(|letter| &"abcdefghijklmnopqrstuvwxyz"[letter..=letter]);
    let swaps = (1..word.len() - 1).map(|at| [&word[..at], &word[at + 1..at + 2], &word[at..=at], &word[at + 2..]]);
    let splices = |removed: usize, at: usize| letters().map(move |new| [&word[..at], new, &word[at + removed..], ""]);
    let deletions = places().map(|at| [&word[..at], &word[at + 1..], "", ""]);
    let mut resized = deletions.chain(places().flat_map(|at| splices(0, at)));
    let is_found = { swaps }.any(&mut is_word)
        || (word.len() >= MIN_LETTERS_TO_RESIZE && resized.any(&mut is_word))
        || (word.len() >= MIN_LETTERS_TO_REPLACE && places().flat_map(|at| splices(1, at)).any(&mut is_word));
    is_found.then_some(candidate)
}

/// The ways to read a word as two: "webhook" as "web hook", among others.
pub fn halves(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let places = if is_plain(word) { MIN_PART..word.len() + 1 - MIN_PART } else { 0..0 };
    places.map(|at| word.split_at(at))
}

fn is_plain(word: &str) -> bool {
    LETTERS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase())
}
