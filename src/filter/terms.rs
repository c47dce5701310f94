//! The terms of a query: its own words, and what they imply or may have been meant as.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::keywords::{Entry, Posting, weight_in};
use super::prefixes::Prefix;
use super::text::{Side, Term, each_word, halves, hash, kind_of_literal, respell, shape_of, synonyms, tokens};
use super::{Catalog, Rules};

/// For a word that [`kind_of_literal`] supplies.
const LITERAL_WEIGHT: f32 = 0.75;
/// For the [`shape_of`] a value in the request. Some tool must take that value, whichever has the request's verb.
const SHAPE_WEIGHT: f32 = 2.5;
/// For a word that [`synonyms`] supplies.
const SYNONYM_WEIGHT: f32 = 0.5;
/// A longer request has other words to go by, and its unknown ones are mostly names.
const MAX_TERMS_TO_RESPELL: usize = 10;
/// A word this short is not respelled, even if its plural would be long enough.
const MAX_SHORT_WORD: usize = 4;
/// Estimates a text's number of terms from its length, so that the lists seldom have to grow.
const BYTES_PER_TERM: usize = 5;

/// How a term came into a query, from the most direct way to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Written,
    /// From the messages around the request.
    Context,
    /// The kind or shape of a literal, a compound, or a corrected spelling.
    Implied,
    Synonym,
    /// A number, which is written but says little.
    Number,
}

pub struct QueryTerm {
    pub entry: Entry,
    /// The first word that gave the term.
    pub word: String,
    pub weight: f32,
    pub origin: Origin,
    /// A bit for each clause that has the term.
    pub clauses: u32,
    /// The numbers of the catalog's terms that begin like this one, and are not in the query themselves.
    pub prefix_matches: Vec<u32>,
}

pub struct Terms {
    /// Each term once, however often the query repeats it.
    pub list: Vec<QueryTerm>,
    /// The [`kind_of_literal`] of each literal in the request itself.
    pub literals: Vec<&'static str>,
}

#[derive(Clone, Copy)]
struct Source {
    weight: f32,
    origin: Origin,
    clauses: u32,
}

impl Source {
    fn of(found: &QueryTerm) -> Self {
        Self { weight: found.weight, origin: found.origin, clauses: found.clauses }
    }

    fn derive(self, origin: Origin, weight: f32) -> Self {
        Self { weight: self.weight * weight, origin: origin.max(self.origin), ..self }
    }
}

/// Reads a query's words against one catalog.
pub struct TermReader<'a> {
    catalog: &'a Catalog,
    rules: &'a Rules<'a>,
    terms: Vec<QueryTerm>,
    positions: FxHashMap<Term, u32>,
    literals: Vec<&'static str>,
}

impl<'a> TermReader<'a> {
    /// Makes room for the terms of so many `bytes` of text.
    pub fn new(catalog: &'a Catalog, rules: &'a Rules<'a>, bytes: usize) -> Self {
        let expected = bytes / BYTES_PER_TERM;
        let positions = FxHashMap::with_capacity_and_hasher(expected, FxBuildHasher);
        Self { catalog, rules, terms: Vec::with_capacity(expected), positions, literals: Vec::new() }
    }

    pub fn add_request(&mut self, text: &str, clauses: &[&str]) {
        let whole = clauses.is_empty().then_some(text);
        for (place, clause) in clauses.iter().copied().chain(whole).enumerate() {
            self.add_text(clause, Source { weight: 1.0, origin: Origin::Written, clauses: 1 << place });
        }
        self.correct_unknown_words(text);
    }

    pub fn add_context(&mut self, text: &str, weight: f32) {
        self.add_text(text, Source { weight, origin: Origin::Context, clauses: 0 });
    }

    pub fn has_found_a_tool(&self) -> bool {
        self.terms.iter().any(|found| self.is_held(found.entry))
    }

    pub fn finish(self) -> Terms {
        let Self { catalog, mut terms, positions, literals, .. } = self;
        let is_new = |term| !positions.contains_key(&term);
        for found in terms.iter_mut().filter(|found| found.origin != Origin::Synonym) {
            found.prefix_matches = catalog.keywords.prefix_matches(found.entry.prefix, is_new);
        }
        Terms { list: terms, literals }
    }

    fn add_text(&mut self, text: &str, source: Source) {
        let (mut joined, mut follows_stop_word) = (String::new(), false);
        each_word(text, Side::Query, &mut |word| {
            if word.bytes().all(|byte| byte.is_ascii_digit()) {
                joined.clear();
                self.add(word, source.derive(Origin::Number, 1.0));
                return;
            }
            let is_stop_word = self.add(word, source).is_none();
            if !joined.is_empty() && !follows_stop_word {
                joined.push_str(word);
                self.add_compound(&mut joined, source);
            }
            word.clone_into(&mut joined);
            follows_stop_word = is_stop_word;
        });
        for token in tokens(text) {
            let Some(kind) = kind_of_literal(token) else {
                self.add_shape(token, source);
                continue;
            };
            self.literals.extend((source.origin == Origin::Written).then_some(kind));
            for word in kind.split(' ') {
                self.add(word, source.derive(Origin::Implied, LITERAL_WEIGHT));
            }
        }
    }

    fn add_shape(&mut self, token: &str, source: Source) {
        if let Some(term) = shape_of(token).filter(|&shape| !self.catalog.shapes.holders(shape).is_empty()) {
            let entry = Entry { term, number: None, prefix: Prefix::default() };
            self.add_entry(entry, token, source.derive(Origin::Implied, SHAPE_WEIGHT));
        }
    }

    /// "log out" finds `logout`, and "time sheets" finds `timesheet`, as "time sheet" finds `timesheets`.
    fn add_compound(&mut self, joined: &mut String, source: Source) {
        let is_spelled = |word: u64| self.catalog.keywords.spelled(word).is_some();
        // A compound with synonyms, such as "login", is added even if no tool has it.
        if !is_spelled(hash(joined)) && synonyms(joined).is_empty() {
            toggle_plural(joined);
            if !is_spelled(hash(joined)) {
                return;
            }
        }
        self.add(joined, source.derive(Origin::Implied, 1.0));
    }

    /// The term's position, unless the word is a stop word.
    fn add(&mut self, word: &str, source: Source) -> Option<usize> {
        Some(self.add_entry(self.catalog.keywords.read(word)?, word, source))
    }

    fn add_entry(&mut self, entry: Entry, word: &str, source: Source) -> usize {
        let Source { weight, origin, clauses } = source;
        let position = *self.positions.entry(entry.term).or_insert(self.terms.len() as u32) as usize;
        if let Some(found) = self.terms.get_mut(position) {
            (found.weight, found.origin) = (found.weight.max(weight), found.origin.min(origin));
            found.clauses |= clauses;
        } else {
            let (word, prefix_matches) = (word.into(), Vec::new());
            self.terms.push(QueryTerm { entry, word, weight, origin, clauses, prefix_matches });
        }
        position
    }

    /// Adds a word that stands for the term at `position`. A match reports the original word.
    fn add_for(&mut self, position: usize, word: &str, origin: Origin, weight: f32) {
        let count = self.terms.len();
        if self.add(word, Source::of(&self.terms[position]).derive(origin, weight)) == Some(count) {
            self.terms[count].word = self.terms[position].word.clone();
        }
    }

    pub fn add_synonyms(&mut self) {
        for position in 0..self.terms.len() {
            for word in synonyms(&self.terms[position].word).split_terminator(' ') {
                self.add_for(position, word, Origin::Synonym, SYNONYM_WEIGHT);
            }
        }
    }

    /// Splits or respells the words that no tool has. A capitalized word is taken for a name, unless it is the first.
    fn correct_unknown_words(&mut self, text: &str) {
        if self.terms.len() > MAX_TERMS_TO_RESPELL {
            return;
        }
        for position in 0..self.terms.len() {
            let QueryTerm { entry, word, origin, .. } = &self.terms[position];
            let is_plain = *origin == Origin::Written && (position == 0 || text.contains(word.as_str()));
            if is_plain && !self.is_held(*entry) && synonyms(word).is_empty() {
                for meant in self.as_two_words(word).or_else(|| self.respelled(word)).unwrap_or_default() {
                    self.add_for(position, &meant, Origin::Implied, 1.0);
                }
            }
        }
    }

    /// Splits a word in two, but only if one tool has both halves. Otherwise "carpet" would find cars and pets.
    fn as_two_words(&self, word: &str) -> Option<Vec<String>> {
        let keywords = &self.catalog.keywords;
        let (first, second) = halves(word).find(|&(first, second)| {
            let Some(number) = keywords.spelled(hash(first)) else { return false };
            let others = keywords.postings(keywords.read(second).and_then(|entry| entry.number));
            self.shown(keywords.postings(number)).any(|slot| weight_in(others, slot).is_some())
        })?;
        Some(vec![first.into(), second.into()])
    }

    /// "invocies" finds "invoice" too, and "refnud" finds "refunds".
    fn respelled(&self, word: &str) -> Option<Vec<String>> {
        let keywords = &self.catalog.keywords;
        let is_known = |word: u64| self.shown(keywords.postings(keywords.spelled(word))).next().is_some();
        let in_other_number = || {
            let mut other = word.to_owned();
            toggle_plural(&mut other);
            respell(&other, &is_known).filter(|_| word.len() > MAX_SHORT_WORD)
        };
        respell(word, &is_known).or_else(in_other_number).map(|meant| vec![meant])
    }

    /// Whether a tool that is shown has the term in any text, or was found by it before.
    fn is_held(&self, entry: Entry) -> bool {
        let Catalog { keywords, history, hints, shapes, .. } = self.catalog;
        let Entry { term, number, .. } = entry;
        let lists = [
            keywords.postings(number),
            history.postings(term),
            hints.words.holders(term),
            hints.server_words.holders(term),
            shapes.holders(term),
        ];
        lists.into_iter().any(|list| self.shown(list).next().is_some())
    }

    fn shown(&self, postings: &[Posting]) -> impl Iterator<Item = usize> {
        postings.iter().map(|posting| posting.slot as usize).filter(|&slot| self.rules.shows(slot))
    }
}

fn toggle_plural(word: &mut String) {
    if word.ends_with('s') { word.truncate(word.len() - 1) } else { word.push('s') }
}
