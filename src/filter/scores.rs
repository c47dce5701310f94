//! One score for each tool. Slices of scores are padded to a multiple of four, and NaN means none.

use wide::{f32x4, f64x4};

use super::keywords::{Posting, rarity};
use super::query::Reading;
use super::{Catalog, Rules};

/// The share of the cosine in a fused score. Keywords have the rest.
const COSINE_WEIGHT: f32 = 0.7;
/// What a term that only begins like one of the query's is worth, beside 1 for the term itself.
const KIN_WEIGHT: f32 = 0.3;

/// How well each tool suits one query.
pub struct Scores {
    /// BM25F. Zero for a hidden tool.
    pub keyword: Vec<f32>,
    /// Empty when ranking by keywords alone.
    pub cosine: Vec<f32>,
    /// What tools are ranked by. NaN for a hidden tool.
    pub fused: Vec<f32>,
    /// `cosine` with history taken into account, if there is any.
    pulled: Option<Vec<f32>>,
    /// The number of tools that are not hidden.
    pub visible: usize,
}

impl Scores {
    pub fn of(catalog: &Catalog, query: &Reading, rules: &Rules) -> Self {
        let hidden = || (0..rules.hidden.len().min(catalog.size())).filter(|&slot| !rules.shows(slot));
        let visible = catalog.size() - hidden().count();
        let keyword = keyword_scores(catalog, query, rules, visible);

        let direction = query.direction.as_ref();
        let mut cosine = direction.map(|direction| catalog.vectors.cosines(direction)).unwrap_or_default();
        let (mut fused, pulled) = match direction.filter(|_| !cosine.is_empty()) {
            Some(direction) => {
                hidden().for_each(|slot| cosine[slot] = f32::NAN);
                let pulled = catalog.history.pull(direction, &cosine);
                (fuse(pulled.as_ref().unwrap_or(&cosine), &keyword, visible), pulled)
            }
            None => (keyword.clone(), None),
        };
        hidden().for_each(|slot| fused[slot] = f32::NAN);
        fused[catalog.size()..].fill(f32::NAN);
        Self { keyword, cosine, fused, pulled, visible }
    }

    pub fn cosine(&self, slot: usize) -> Option<f32> {
        self.cosine.get(slot).filter(|cosine| !cosine.is_nan()).map(|cosine| cosine.clamp(-1.0, 1.0))
    }

    /// Whether a tool has anything at all in common with the query.
    pub fn is_related(&self, slot: usize) -> bool {
        let closeness = self.pulled.as_ref().unwrap_or(&self.cosine).get(slot);
        self.keyword[slot] > 0.0 || closeness.is_some_and(|&closeness| closeness > 0.0)
    }

    /// The lowest fused score there is, from which a match's score is measured.
    pub fn floor(&self) -> f32 {
        if self.cosine.is_empty() {
            return 0.0;
        }
        let mut lowest = f32x4::splat(f32::INFINITY);
        for scores in lanes(&self.fused) {
            lowest = scores.simd_lt(lowest).select(scores, lowest);
        }
        lowest.to_array().into_iter().fold(f32::INFINITY, f32::min)
    }
}

fn keyword_scores(catalog: &Catalog, query: &Reading, rules: &Rules, visible: usize) -> Vec<f32> {
    let mut scores = vec![0.0; catalog.size().next_multiple_of(4)];
    let holders = |list: &[Posting]| match rules.hidden {
        [] => list.len(),
        _ => list.iter().filter(|posting| rules.shows(posting.slot as usize)).count(),
    };
    let mut add = |list: &[Posting], worth: f32| {
        for posting in list {
            scores[posting.slot as usize] += worth * posting.weight;
        }
    };
    for found in &query.terms {
        let (own, learned) = (catalog.keywords.postings(found.term), catalog.history.postings(found.term));
        let exact = holders(own) + holders(learned);
        let worth = found.weight * rarity(exact, visible);
        add(own, worth);
        add(learned, worth);

        let kin = || found.kin.iter().map(|&term| catalog.keywords.postings(term));
        let worth = KIN_WEIGHT * found.weight * rarity(exact + kin().map(holders).sum::<usize>(), visible);
        kin().for_each(|list| add(list, worth));
    }
    for (score, _) in scores.iter_mut().zip(rules.hidden).filter(|(_, hidden)| **hidden != 0) {
        *score = 0.0;
    }
    scores
}

/// Adds standard scores, which means the same whatever range a model's cosines span.
fn fuse(cosine: &[f32], keyword: &[f32], visible: usize) -> Vec<f32> {
    let (by_cosine, by_keyword) = (Spread::of(cosine, None), Spread::of(keyword, Some(visible)));
    let mut fused = vec![0.0; keyword.len()];
    for ((fused, cosine), keyword) in fused.as_chunks_mut().0.iter_mut().zip(lanes(cosine)).zip(lanes(keyword)) {
        let keyword = by_keyword.standardize(keyword);
        // A tool with no vector stands on its keywords alone.
        let cosine = cosine.is_nan().select(keyword, by_cosine.standardize(cosine));
        *fused = (cosine * COSINE_WEIGHT + keyword * (1.0 - COSINE_WEIGHT)).to_array();
    }
    fused
}

/// Turns scores into standard scores.
pub struct Spread {
    pub mean: f32,
    /// Zero when all scores are equal.
    pub inverse_deviation: f32,
}

impl Spread {
    /// Sums in double precision, so that the order of the tools leaves no trace in the result.
    /// `count` says how many of the scores count, where the others are zero and not NaN.
    pub fn of(scores: &[f32], count: Option<usize>) -> Self {
        let (mut present, mut sum, mut squares) = (f32x4::ZERO, f64x4::ZERO, f64x4::ZERO);
        for scores in lanes(scores) {
            let is_present = scores.simd_eq(scores);
            let [a, b, c, d] = (scores & is_present).to_array();
            let scores = f64x4::from_array([a.into(), b.into(), c.into(), d.into()]);
            present += f32x4::ONE & is_present;
            sum += scores;
            squares += scores * scores;
        }
        let count = count.map_or(present.reduce_add().into(), |count| count as f64).max(1.0);
        let mean = sum.reduce_add() / count;
        let variance = squares.reduce_add() / count - mean * mean;
        let varies = variance > mean * mean * 1e-10;
        Self { mean: mean as f32, inverse_deviation: if varies { variance.sqrt().recip() as f32 } else { 0.0 } }
    }

    #[inline(always)]
    fn standardize(&self, scores: f32x4) -> f32x4 {
        (scores - self.mean) * self.inverse_deviation
    }
}

#[inline(always)]
pub fn lanes(scores: &[f32]) -> impl Iterator<Item = f32x4> {
    scores.as_chunks().0.iter().map(|&four| f32x4::from_array(four))
}
