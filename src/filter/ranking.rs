//! The best tools in order, each with its reasons.

use serde::Serialize;
use tsify::Tsify;
use wide::f32x4;

use super::keywords::Posting;
use super::query::{Query, Reading};
use super::scores::{Scores, lanes};
use super::{Catalog, Rules};

/// A tool that suits a query.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SlotMatch {
    /// The tool's position in the catalog.
    pub slot: usize,
    /// From 0 to 1, where 1 is the best match for this query.
    pub score: f32,
    /// The cosine of the query and the tool, if both have vectors.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub cosine: Option<f32>,
    /// The words of the query that the tool holds.
    pub terms: Vec<String>,
}

impl Catalog {
    /// The tools that match, best first.
    pub fn rank(&self, query: &Query, rules: &Rules) -> Vec<SlotMatch> {
        let ranking = Ranking::new(self, query, rules, rules.limit().unwrap_or(usize::MAX));
        ranking.explain(&ranking.best)
    }
}

pub struct Ranking<'a> {
    catalog: &'a Catalog,
    reading: Reading,
    pub scores: Scores,
    /// Slots, best first.
    pub best: Vec<usize>,
    /// Whether the query names each tool. Empty if it names none.
    named: Vec<bool>,
}

impl<'a> Ranking<'a> {
    pub fn new(catalog: &'a Catalog, query: &Query, rules: &Rules, count: usize) -> Self {
        let reading = Reading::of(query, &catalog.keywords);
        let scores = Scores::of(catalog, &reading, rules);
        let least_cosine = rules.limits.min_cosine.map_or(-1.0, |least| least as f32 - COSINE_ROUNDING);
        let is_close_enough = |slot: usize| scores.cosine(slot).is_none_or(|cosine| cosine >= least_cosine);

        let mut named = Vec::new();
        for slot in reading.names.iter().flat_map(|&name| catalog.names.find(name)).filter(|&slot| rules.shows(slot)) {
            named.resize(catalog.size(), false);
            named[slot] = true;
        }
        let mut best = Vec::new();
        if !named.is_empty() {
            best = top(catalog, &scores.fused, count, &|slot| named[slot] && is_close_enough(slot));
        }
        let is_match = |slot| named.get(slot) != Some(&true) && scores.is_related(slot) && is_close_enough(slot);
        best.extend(top(catalog, &scores.fused, count - best.len(), &is_match));
        Self { catalog, reading, scores, best, named }
    }

    pub fn is_named(&self, slot: usize) -> bool {
        self.named.get(slot) == Some(&true)
    }

    /// Describes some of the best slots.
    pub fn explain(&self, slots: &[usize]) -> Vec<SlotMatch> {
        let Some(&first) = self.best.first() else { return Vec::new() };
        let floor = self.scores.floor();
        let height = |slot: usize| self.scores.fused[slot] - floor;
        // A named tool stands on the shoulders of the highest, and so comes first.
        let lift = if self.named.is_empty() { 0.0 } else { self.highest() - floor + f32::EPSILON };
        let lifted = |slot: usize| height(slot) + if self.is_named(slot) { lift } else { 0.0 };

        let mut matches: Vec<_> = slots
            .iter()
            .map(|&slot| SlotMatch {
                slot,
                score: if lifted(first) > 0.0 { lifted(slot) / lifted(first) } else { 1.0 },
                cosine: self.scores.cosine(slot),
                terms: Vec::new(),
            })
            .collect();
        for found in &self.reading.terms {
            let own = found.kin.iter().chain([&found.term]).map(|&term| self.catalog.keywords.postings(term));
            let lists: Vec<_> = own.chain([self.catalog.history.postings(found.term)]).collect();
            for matched in matches.iter_mut().filter(|matched| lists.iter().any(|list| holds(list, matched.slot))) {
                matched.terms.push(found.word.clone());
            }
        }
        matches
    }

    pub fn highest(&self) -> f32 {
        self.scores
            .fused
            .iter()
            .fold(f32::NEG_INFINITY, |highest, &score| if score > highest { score } else { highest })
    }
}

/// Lets equal vectors pass a `minCosine` of 1.
const COSINE_ROUNDING: f32 = 4.0 * f32::EPSILON;

fn holds(postings: &[Posting], slot: usize) -> bool {
    postings.binary_search_by_key(&(slot as u32), |posting| posting.slot).is_ok()
}

/// The `count` best slots that are admitted. Scores below the worst so far are skipped four at a time.
fn top(catalog: &Catalog, scores: &[f32], count: usize, admits: &dyn Fn(usize) -> bool) -> Vec<usize> {
    let slot_of = |key: u64| catalog.by_precedence[key as u32 as usize] as usize;
    let trim = |keys: &mut Vec<u64>| {
        keys.sort_unstable();
        keys.truncate(count);
    };
    let mut keys = Vec::new();
    let mut least = f32x4::splat(f32::NEG_INFINITY);
    for (group, four) in lanes(scores).enumerate() {
        let mut contenders = four.simd_ge(least).to_bitmask();
        while contenders != 0 {
            let slot = group * 4 + contenders.trailing_zeros() as usize;
            contenders &= contenders - 1;
            if admits(slot) {
                keys.push(u64::from(descending(scores[slot])) << 32 | u64::from(catalog.precedence[slot]));
            }
            if keys.len() / 2 > count {
                trim(&mut keys);
                least = f32x4::splat(keys.last().map_or(f32::INFINITY, |&key| scores[slot_of(key)]));
            }
        }
    }
    trim(&mut keys);
    keys.into_iter().map(slot_of).collect()
}

/// An integer that is smaller for a greater score.
fn descending(score: f32) -> u32 {
    let bits = (score + 0.0).to_bits();
    if score < 0.0 { bits } else { !bits & (u32::MAX >> 1) }
}
