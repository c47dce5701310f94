//! What a word that no tool has may have been meant as.

use std::ops::RangeInclusive;

use super::{hash, hash_on};

const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
/// A shorter word is one typo away from too many others.
const LETTERS: RangeInclusive<usize> = 5..=20;
/// Swapped letters seldom make another word, but one letter more or less often does: "plane", "planet".
const MIN_LETTERS_TO_RESIZE: usize = 6;
/// Replacing a letter makes another word most often, so it is tried only in long words.
const MIN_LETTERS_TO_REPLACE: usize = 8;
/// The shortest half of a compound.
const MIN_PART: usize = 3;

/// The first known word that is one typo away, trying the likeliest typos first. The first letter never changes.
/// `is_known` is given each candidate's [`hash`], which saves building hundreds of strings.
///
/// ```
/// use toolsift::filter::text::{hash, respell};
///
/// assert_eq!(respell("refnud", &|word| word == hash("refund")).as_deref(), Some("refund"));
/// assert_eq!(respell("email", &|word| word == hash("mail")), None);
/// ```
pub fn respell(word: &str, is_known: &impl Fn(u64) -> bool) -> Option<String> {
    let letters = is_plain(word).then_some(word.as_bytes())?;
    // Tries each of `choices` in the place of the `removed` letters that start `at` some place.
    let splice = |at: usize, removed: usize, choices: &[u8], length: usize| {
        let (head, tail) = (hash(&word[..at]), &letters[at + removed..]);
        let new = choices.chunks(length).find(|new| is_known(hash_on(hash_on(head, new), tail)))?;
        String::from_utf8([&letters[..at], new, tail].concat()).ok()
    };
    let places = |min_letters: usize| if word.len() >= min_letters { 1..word.len() } else { 0..0 };
    let swapped = || (1..word.len() - 1).find_map(|at| splice(at, 2, &[letters[at + 1], letters[at]], 2));
    let shorter = || places(MIN_LETTERS_TO_RESIZE).find_map(|at| splice(at - 1, 2, &letters[at - 1..at], 1));
    let longer = || places(MIN_LETTERS_TO_RESIZE).find_map(|at| splice(at, 0, ALPHABET, 1));
    let replaced = || places(MIN_LETTERS_TO_REPLACE).find_map(|at| splice(at, 1, ALPHABET, 1));
    swapped().or_else(shorter).or_else(longer).or_else(replaced)
}

/// The ways to read a word as two: "webhook" as "web hook", among others.
pub fn halves(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let places = if is_plain(word) { MIN_PART..word.len() + 1 - MIN_PART } else { 0..0 };
    places.map(|at| word.split_at(at))
}

fn is_plain(word: &str) -> bool {
    LETTERS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase())
}
