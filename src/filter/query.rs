//! What is asked for, and the terms and the direction that stand for it.

use rustc_hash::FxHashMap;

use super::keywords::Keywords;
use super::text::{Side, Term, each_word, fold, hash, is_identifier, kind_of_literal};
use super::vectors::Direction;
use crate::unicode::fold_case;

/// A number in a task is nearly always an argument, and says little about the tool.
const NUMBER_WEIGHT: f32 = 0.25;
/// For a word that [`kind_of_literal`] supplies.
const IMPLIED_WEIGHT: f32 = 0.75;
/// For earlier messages, so that a change of subject wins over them.
const CONTEXT_WEIGHT: f32 = 0.35;

/// A task, with the host's vectors for it if there are any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    /// The task, or the latest request in a conversation.
    pub text: &'a str,
    /// The conversation around that request.
    pub context: &'a str,
    /// The vector of `text`, or empty.
    pub vector: &'a [f64],
    /// The vector of `context`, or empty.
    pub context_vector: &'a [f64],
}

impl<'a> From<&'a str> for Query<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }
}

pub struct QueryTerm {
    pub term: Term,
    /// The first word that gave the term.
    pub word: String,
    pub weight: f32,
    /// The catalog's terms that begin like this one, and are not in the query themselves.
    pub kin: Vec<Term>,
}

/// A query as the catalog compares it.
#[derive(Default)]
pub struct Reading {
    /// Each term once, however often the query repeats it.
    pub terms: Vec<QueryTerm>,
    pub direction: Option<Direction>,
    /// The [`name_hash`] of whatever may be a tool's name.
    pub names: Vec<u64>,
    positions: FxHashMap<Term, u32>,
}

impl Reading {
    pub fn of(query: &Query, keywords: &Keywords) -> Self {
        let mut reading = Self { names: names_in(query.text), ..Self::default() };
        reading.add_text(query.text, 1.0, keywords);
        // "Yes, go ahead" asks for whatever came before it.
        let stands_alone = reading.terms.iter().any(|found| !keywords.postings(found.term).is_empty());
        let context_weight = if stands_alone { CONTEXT_WEIGHT } else { 1.0 };
        reading.add_text(query.context, context_weight, keywords);
        for found in &mut reading.terms {
            found.kin.retain(|term| !reading.positions.contains_key(term));
        }
        if !query.vector.is_empty() {
            reading.direction = Direction::of_blend(query.vector, query.context_vector, context_weight.into()).ok();
        }
        reading
    }

    fn add_text(&mut self, text: &str, weight: f32, keywords: &Keywords) {
        let mut joined = String::new();
        each_word(text, Side::Query, &mut |word| {
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            let word_weight = if is_number { weight * NUMBER_WEIGHT } else { weight };
            self.add(word, word_weight, keywords);
            // "log out" finds `logout`, and "web site" finds "website".
            if !joined.is_empty() && !is_number {
                joined.push_str(word);
                if keywords.has_word(&joined) {
                    self.add(&joined, weight, keywords);
                }
            }
            joined.clear();
            if self.terms.last().is_some_and(|last| last.word == word) {
                joined.push_str(word);
            }
        });
        for word in tokens(text).filter_map(kind_of_literal).flat_map(|kind| kind.split(' ')) {
            self.add(word, weight * IMPLIED_WEIGHT, keywords);
        }
    }

    fn add(&mut self, word: &str, weight: f32, keywords: &Keywords) {
        let Some((term, beginning)) = keywords.read(word) else { return };
        let position = *self.positions.entry(term).or_insert(self.terms.len() as u32);
        match self.terms.get_mut(position as usize) {
            Some(found) => found.weight = found.weight.max(weight),
            None => self.terms.push(QueryTerm { term, word: word.into(), weight, kin: keywords.kin_of(beginning) }),
        }
    }
}

/// Equal for names that differ only in case, accents or width.
pub fn name_hash(name: &str) -> u64 {
    hash(&fold_case(&fold(name)))
}

/// A name of one word is an ordinary word too, so it counts as a name only when it is the whole query.
fn names_in(text: &str) -> Vec<u64> {
    let is_plain = |token: &str| token.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let identifiers = tokens(text).filter(|token| !is_plain(token) && is_identifier(token));
    identifiers.chain([text.trim()]).map(name_hash).collect()
}

/// What lies between spaces, quotes and brackets, without the punctuation that ends a clause.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_apart = |character: char| match character {
        '"' | '\'' | '`' | '(' | ')' | '[' | ']' | '<' | '>' | ',' | ';' | '*' => true,
        _ if character.is_ascii() => character.is_ascii_whitespace(),
        // Where spaces are not used, a name sits right against the words around it.
        _ => !(character.is_lowercase() || character.is_uppercase()),
    };
    text.split(is_apart).map(|token| token.trim_end_matches(['.', ':', '?', '!']))
}
