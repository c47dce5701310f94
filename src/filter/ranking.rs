//! The best tools in order, each with its reasons.

use serde::{Serialize, Serializer};
use tsify::Tsify;
use wide::f32x4;

use super::evidence::{Baseline, Support};
use super::query::{ParsedQuery, Query};
use super::scores::{Scorer, Scores, lanes};
use super::{Catalog, Rules};

/// Added to the score of a tool that the query names. No relative score is as high.
const NAMED_LIFT: f32 = 1.0 + f32::EPSILON;

/// A tool that suits a query.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SlotMatch {
    /// The tool's position in the catalog.
    pub slot: usize,
    /// From 0 to 1, where 1 is the best match for this query.
    pub score: f32,
    /// The cosine similarity of the query and the tool, if both have vectors.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub cosine: Option<f32>,
    /// The words of the query by which the tool was found.
    #[serde(serialize_with = "with_spaces")]
    #[tsify(type = "string")]
    pub terms: Vec<String>,
    /// Present when the evidence is weak, whatever the score: a chance word in common, or a cosine near the average.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional, type = "true")]
    pub weak: bool,
}

/// Sends the words as one string, because each string that crosses to the host costs a call.
fn with_spaces<S: Serializer>(words: &[String], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&words.join(" "))
}

impl Catalog {
    /// The tools that match, best first.
    pub fn rank(&self, query: &Query, rules: &Rules) -> Vec<SlotMatch> {
        let scorer = Scorer::new(self, ParsedQuery::of(query, self, rules), rules);
        let ranking = Ranking::new(&scorer, &[]);
        let best = ranking.best(rules.limit().unwrap_or(usize::MAX));
        let scale = ranking.scores.scale();
        // A tool that the query names ranks above every other.
        let relative =
            |slot: usize| scale.relative(&ranking.scores, slot) + if ranking.is_named(slot) { NAMED_LIFT } else { 0.0 };
        let peak = best.first().map_or(0.0, |&first| relative(first));
        let scored: Vec<_> =
            best.iter().map(|&slot| (slot, if peak > 0.0 { relative(slot) / peak } else { 1.0 })).collect();
        ranking.explain(&scored)
    }
}

/// The tools' scores for a whole query.
pub struct Ranking<'a> {
    pub scorer: &'a Scorer<'a>,
    pub scores: Scores,
    /// The slots that the query names, in order of slot.
    named: Vec<usize>,
    pub baseline: Baseline,
}

impl<'a> Ranking<'a> {
    /// A tool among the `picks` counts as named.
    pub fn new(scorer: &'a Scorer<'a>, picks: &[usize]) -> Self {
        let Scorer { catalog, rules, parsed, .. } = scorer;
        let find = |&name: &u64| catalog.names.find(name, &|slot| rules.shows(slot));
        let mut named: Vec<usize> = parsed.names.iter().flat_map(find).chain(picks.iter().copied()).collect();
        named.sort_unstable();
        let scores = scorer.whole();
        Self { scorer, baseline: Baseline::new(parsed, &scores, scorer.visible), scores, named }
    }

    pub fn is_named(&self, slot: usize) -> bool {
        self.named.binary_search(&slot).is_ok()
    }

    /// Up to `count` slots: those that are named, then the other matches, each best first.
    pub fn best(&self, count: usize) -> Vec<usize> {
        let (catalog, scores) = (self.scorer.catalog, &self.scores);
        let mut best = Vec::new();
        if !self.named.is_empty() {
            best = top(catalog, &scores.fused, count, f32::NEG_INFINITY, &|slot| {
                self.is_named(slot) && scores.is_close_enough(slot)
            });
        }
        let least = if scores.cosine.is_empty() { f32::MIN_POSITIVE } else { f32::NEG_INFINITY };
        let is_other_match = |slot| !self.is_named(slot) && scores.is_match(slot);
        best.extend(top(catalog, &scores.fused, count - best.len(), least, &is_other_match));
        best
    }

    /// Turns scored slots into matches, with the words that found each.
    pub fn explain(&self, scored: &[(usize, f32)]) -> Vec<SlotMatch> {
        let explain = |&(slot, score): &(usize, f32)| {
            let Support { words: terms, is_weak: weak } = self.support(slot);
            SlotMatch { slot, score, cosine: self.scores.cosine(slot), terms, weak }
        };
        scored.iter().map(explain).collect()
    }
}

/// The `count` best slots that score `least` or more and are admitted.
/// Scores below the worst so far are skipped four at a time.
pub fn top(catalog: &Catalog, scores: &[f32], count: usize, least: f32, admits: &dyn Fn(usize) -> bool) -> Vec<usize> {
    // Adding zero makes -0 and 0 tie.
    let by_score = |a: usize, b: usize| (scores[b] + 0.0).total_cmp(&(scores[a] + 0.0));
    let tie_break = |slot: usize| (catalog.precedence[slot], slot);
    let trim = |best: &mut Vec<usize>| {
        best.sort_unstable_by(|&a, &b| by_score(a, b).then_with(|| tie_break(a).cmp(&tie_break(b))));
        best.truncate(count);
    };
    let mut best = Vec::with_capacity(count.min(scores.len()) * 2 + 2);
    let mut least = f32x4::splat(least);
    for (group, four) in lanes(scores).enumerate() {
        let mut contenders = four.simd_ge(least).to_bitmask();
        while contenders != 0 {
            let slot = group * 4 + contenders.trailing_zeros() as usize;
            contenders &= contenders - 1;
            if admits(slot) {
                best.push(slot);
            }
            if best.len() / 2 > count {
                trim(&mut best);
                least = f32x4::splat(best.last().map_or(f32::INFINITY, |&worst| scores[worst]));
            }
        }
    }
    trim(&mut best);
    best
}
