//! BM25F: Robertson, Zaragoza and Taylor, "Simple BM25 extension to multiple weighted fields", 2004.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::limits::{MAX_POSTINGS, MAX_WORDS};
use super::prefixes::{Prefix, PrefixIndex};
use super::text::{Side, Term, each_word, hash, stem};
use super::tool::{FIELDS, Field};
use crate::{Error, Result};

/// How soon repeating a term stops counting.
const K1: f32 = 1.2;
/// How much a long field is marked down.
const B: f32 = 0.75;
/// By [`Field`].
const FIELD_WEIGHTS: [f32; FIELDS] = [2.5, 0.6, 0.5, 0.6, 0.35];

/// Stands for the number of a stop word, which has no term and so no list of postings.
const NO_LIST: u32 = u32::MAX;

/// Takes one of a tool's texts.
type Visit<'a> = &'a mut dyn FnMut(Field, &str);

/// A tool that holds a term, and how much the term says about it.
#[derive(Clone, Copy, Debug)]
pub struct Posting {
    pub slot: u32,
    pub weight: f32,
}

/// How much a term says about a tool, if the tool is among the term's postings.
pub fn weight_in(postings: &[Posting], slot: usize) -> Option<f32> {
    let found = postings.binary_search_by_key(&(slot as u32), |posting| posting.slot).ok()?;
    Some(postings[found].weight)
}

/// Gives each term of a catalog a number.
#[derive(Debug, Default)]
struct Vocabulary {
    terms: Vec<Term>,
    by_term: FxHashMap<Term, u32>,
    /// Stemming is the slow step, so each word is stemmed once.
    by_word: FxHashMap<u64, u32>,
    prefixes: PrefixIndex,
}

impl Vocabulary {
    fn number(&mut self, word: &str) -> u32 {
        let word_hash = hash(word);
        if let Some(&number) = self.by_word.get(&word_hash) {
            return number;
        }
        let number = stem(word).map_or(NO_LIST, |stem| {
            let term = hash(&stem);
            *self.by_term.entry(term).or_insert_with(|| {
                self.terms.push(term);
                self.prefixes.push(Prefix::of(&stem));
                self.terms.len() as u32 - 1
            })
        });
        self.by_word.insert(word_hash, number);
        number
    }
}

/// How often a tool has one term, by field. Packed, because these take most of a builder's memory.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
struct Count {
    number: u32,
    by_field: [u8; FIELDS],
}

#[derive(Debug)]
struct CountedTool {
    counts: Box<[Count]>,
    /// The terms in each field, with repeats.
    lengths: [u32; FIELDS],
}

/// Counts terms. Weights depend on the whole catalog, so they wait for [`KeywordsBuilder::finish`].
#[derive(Debug, Default)]
pub struct KeywordsBuilder {
    vocabulary: Vocabulary,
    tools: Vec<CountedTool>,
    /// The counts of the tool that is being added.
    counts: Vec<Count>,
    /// By the number of a term: its position in `counts`, unless that is left over from an earlier tool.
    positions: Vec<u32>,
    postings: usize,
}

impl KeywordsBuilder {
    /// Adds the next tool, whose texts `each_text` visits.
    pub fn add(&mut self, each_text: &dyn Fn(Visit)) -> Result<()> {
        if self.vocabulary.by_word.len() > MAX_WORDS || self.postings > MAX_POSTINGS {
            let limits = format!("{MAX_WORDS} distinct words, and {MAX_POSTINGS} counting each tool's apart");
            return Err(Error::out_of_range(format!("tools may hold at most {limits}")));
        }
        let mut lengths = [0; FIELDS];
        self.counts.clear();
        each_text(&mut |field, text| {
            each_word(text, Side::Tool, &mut |word| lengths[field as usize] += u32::from(self.count(field, word)));
        });
        self.postings += self.counts.len();
        self.tools.push(CountedTool { counts: self.counts.as_slice().into(), lengths });
        Ok(())
    }

    /// The number of the term for a word that was added, unless it is a stop word.
    pub fn number(&self, word: &str) -> Option<u32> {
        self.vocabulary.by_word.get(&hash(word)).copied().filter(|&number| number != NO_LIST)
    }

    /// False for a stop word.
    fn count(&mut self, field: Field, word: &str) -> bool {
        let number = self.vocabulary.number(word);
        if number as usize == self.positions.len() {
            self.positions.push(0);
        }
        let Some(position) = self.positions.get_mut(number as usize) else { return false };
        if self.counts.get(*position as usize).is_none_or(|count| count.number != number) {
            *position = self.counts.len() as u32;
            self.counts.push(Count { number, by_field: [0; FIELDS] });
        }
        let count = &mut self.counts[*position as usize].by_field[field as usize];
        *count = count.saturating_add(1);
        true
    }

    pub fn finish(self) -> Keywords {
        let mut holders = vec![0; self.positions.len()];
        for tool in &self.tools {
            tool.counts.iter().for_each(|count| holders[count.number as usize] += 1);
        }
        let mut lists: Vec<Vec<Posting>> = holders.into_iter().map(Vec::with_capacity).collect();
        let averages: [f32; FIELDS] = from_fn(|field| average_length(&self.tools, field));
        for (slot, CountedTool { counts, lengths }) in (0..).zip(self.tools) {
            let length_norms: [f32; FIELDS] = from_fn(|field| 1.0 - B + B * lengths[field] as f32 / averages[field]);
            for &Count { number, by_field } in &counts {
                let in_field = |field: usize| FIELD_WEIGHTS[field] * f32::from(by_field[field]) / length_norms[field];
                let frequency: f32 = (0..FIELDS).map(in_field).sum();
                lists[number as usize].push(Posting { slot, weight: frequency * (K1 + 1.0) / (frequency + K1) });
            }
        }
        Keywords { vocabulary: self.vocabulary, lists }
    }
}

/// The average among the tools that have the field, so that tools with no parameters do not lower it.
fn average_length(tools: &[CountedTool], field: usize) -> f32 {
    let present = tools.iter().map(|tool| u64::from(tool.lengths[field])).filter(|&length| length > 0);
    let (count, sum) = present.fold((0_u32, 0), |(count, sum), length| (count + 1, sum + length));
    if count == 0 { 1.0 } else { sum as f32 / count as f32 }
}

/// The result of looking a word up in a catalog.
#[derive(Clone, Copy)]
pub struct Entry {
    pub term: Term,
    /// Nothing if no tool holds the term.
    pub number: Option<u32>,
    pub prefix: Prefix,
}

/// The tools that hold each term.
#[derive(Debug, Default)]
pub struct Keywords {
    vocabulary: Vocabulary,
    lists: Vec<Vec<Posting>>,
}

impl Keywords {
    /// The number of the term for a word that some tool spells just so, by the word's hash.
    pub fn spelled(&self, word: u64) -> Option<u32> {
        self.vocabulary.by_word.get(&word).copied().filter(|&number| number != NO_LIST)
    }

    /// Looks up any word but a stop word.
    pub fn read(&self, word: &str) -> Option<Entry> {
        let Vocabulary { terms, by_term, by_word, prefixes } = &self.vocabulary;
        if let Some(&number) = by_word.get(&hash(word)) {
            return Some(Entry {
                term: *terms.get(number as usize)?,
                number: Some(number),
                prefix: prefixes.prefix(number),
            });
        }
        let stem = stem(word)?;
        let term = hash(&stem);
        Some(Entry { term, number: by_term.get(&term).copied(), prefix: Prefix::of(&stem) })
    }

    /// The numbers of the terms that match a prefix and are `wanted`, sorted by term so that the order of the
    /// tools cannot change a score.
    pub fn prefix_matches(&self, prefix: Prefix, wanted: impl Fn(Term) -> bool) -> Vec<u32> {
        let Vocabulary { terms, prefixes, .. } = &self.vocabulary;
        let mut found: Vec<u32> = Vec::new();
        for number in prefixes.matching(prefix, |number| wanted(terms[number as usize])) {
            found.insert(found.partition_point(|&other| terms[other as usize] < terms[number as usize]), number);
        }
        found
    }

    /// Lowers each weight by that of the same term and tool in `other`, down to zero.
    pub fn subtract(&mut self, other: &Self) {
        for (list, &term) in self.lists.iter_mut().zip(&self.vocabulary.terms) {
            let theirs = other.holders(term);
            for posting in list {
                posting.weight = (posting.weight - weight_in(theirs, posting.slot as usize).unwrap_or(0.0)).max(0.0);
            }
        }
    }

    /// The tools that hold a term, in order of slot.
    pub fn holders(&self, term: Term) -> &[Posting] {
        self.postings(self.vocabulary.by_term.get(&term).copied())
    }

    /// The tools that hold the term with a number, in order of slot.
    pub fn postings(&self, number: impl Into<Option<u32>>) -> &[Posting] {
        number.into().and_then(|number| self.lists.get(number as usize)).map_or(&[], Vec::as_slice)
    }
}

/// Inverse document frequency. A term that every tool holds is worth next to nothing.
pub fn idf(holders: usize, tools: usize) -> f32 {
    ((tools as f32 + 1.0) / (holders.min(tools) as f32 + 0.5)).ln()
}
