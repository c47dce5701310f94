//! What the words of a name say about its value.

use std::ops::Deref;

use super::has;
use crate::names::singular;
use crate::unicode::{fold_accents, fold_case, is_mark};

/// A name as lower-case words without accents, from snake, kebab or camel case.
///
/// ```
/// use toolsift::record::Name;
///
/// let name = Name::new("openAIContraseña_用户IDs");
/// assert_eq!(name.words().collect::<Vec<_>>(), ["open", "ai", "contrasena", "用户", "ids"]);
/// ```
pub struct Name(Vec<String>);

impl Name {
    /// Splits a name, or any other text.
    pub fn new(name: &str) -> Self {
        let mut words = Vec::new();
        for run in fold_accents(name).as_bytes().chunk_by(|left, right| left.is_ascii() == right.is_ascii()) {
            let run = str::from_utf8(run).unwrap_or_default();
            if run.is_ascii() {
                run.split(|it: char| !it.is_ascii_alphabetic())
                    .for_each(|letters| split_at_capitals(letters, &mut words));
            } else {
                let parts = run.split(|it: char| !it.is_alphabetic() && !is_mark(it));
                words.extend(parts.filter(|word| !word.is_empty()).map(fold_case));
            }
        }
        Self(words)
    }

    /// The words in order.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Each word as `(previous, word)`. The first word's `previous` is empty.
    pub(crate) fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        let before = |position: usize| position.checked_sub(1).map_or("", |earlier| &self.0[earlier]);
        self.0.iter().enumerate().map(move |(position, word)| (before(position), word.as_str()))
    }

    /// Whether any word is one of these, or its plural.
    pub(crate) fn has(&self, words: &[&str]) -> bool {
        self.words().any(|word| words.contains(&word) || words.contains(&singular(word)))
    }

    /// Whether it names a position in a paged result.
    pub fn is_cursor(&self) -> bool {
        has!(self, "cursors?, (page next continuation sync pagination paging)+tokens?")
    }

    /// Whether it names an identifier. Two identifiers that look alike still mean different things.
    pub fn is_identifier(&self) -> bool {
        has!(self, "(id uuid guid sha arn number)$ & !^number$")
    }

    pub(crate) fn is_identifier_list(&self) -> bool {
        has!(self, "(ids uuids guids shas arns streams numbers)$ & !^numbers$")
    }

    pub(crate) fn mentions_sql(&self) -> bool {
        // `SQLite` splits after its second letter.
        has!(self, "*sql, postgress?, *sqlites?, sq lites?")
    }
}

impl Deref for Name {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

fn split_at_capitals(letters: &str, words: &mut Vec<String>) {
    let mut start = 0;
    for end in (1..=letters.len()).filter(|&end| end == letters.len() || starts_word(letters.as_bytes(), end)) {
        words.push(letters[start..end].to_ascii_lowercase());
        start = end;
    }
}

/// Words start at the capitals of `pageSize` and `APIKey`, but not at the `D` of `userIDs`.
fn starts_word(letters: &[u8], position: usize) -> bool {
    let is_lower = |position: usize| letters.get(position).is_some_and(u8::is_ascii_lowercase);
    let is_plural = letters.get(position + 1) == Some(&b's') && !is_lower(position + 2);
    !is_lower(position) && (is_lower(position - 1) || is_lower(position + 1) && !is_plural)
}
