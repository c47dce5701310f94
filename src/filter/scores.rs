//! One score for each tool. Slices of scores are padded to a multiple of four, and NaN means none.

use std::array::from_fn;

use wide::{f32x4, f64x4};

use super::keywords::{Entry, Posting, idf};
use super::query::ParsedQuery;
use super::terms::QueryTerm;
use super::text::Effects;
use super::vectors::Direction;
use super::{Catalog, Rules};

/// The share of the cosine in a fused score. Keywords have the rest.
const COSINE_WEIGHT: f32 = 0.7;
/// What a term that only begins like one of the query's is worth, beside 1 for the term itself.
const PREFIX_WEIGHT: f32 = 0.3;
/// What a word about a tool's server is worth, beside 1 for a word of its own.
const SERVER_WEIGHT: f32 = 0.3;
/// What is left of the score of a tool that does something else than the request asks, such as create for "find".
const OTHER_EFFECT: f32 = 0.7;
/// Lets equal vectors pass a `minCosine` of 1.
const COSINE_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The tools in which one of a query's terms was found.
pub struct Hits<'a> {
    /// The term's position in the [`ParsedQuery`].
    pub position: usize,
    /// The number of the term that the tools hold. Nothing if it is not among their own words.
    pub number: Option<u32>,
    pub postings: &'a [Posting],
    /// What a posting's weight is multiplied by.
    pub worth: f32,
}

/// Looks a query's terms up once, to score the whole of it and each of its clauses.
pub struct Scorer<'a> {
    pub catalog: &'a Catalog,
    pub rules: &'a Rules<'a>,
    pub parsed: ParsedQuery,
    pub hits: Vec<Hits<'a>>,
    /// The number of tools that are not hidden.
    pub visible: usize,
    hidden: Vec<usize>,
}

impl<'a> Scorer<'a> {
    pub fn new(catalog: &'a Catalog, parsed: ParsedQuery, rules: &'a Rules<'a>) -> Self {
        let hidden: Vec<_> = (0..rules.hidden.len().min(catalog.size())).filter(|&slot| !rules.shows(slot)).collect();
        let visible = catalog.size() - hidden.len();
        let holders = |list: &[Posting]| match rules.hidden {
            [] => list.len(),
            _ => list.iter().filter(|posting| rules.shows(posting.slot as usize)).count(),
        };
        let mut hits = Vec::with_capacity(2 * parsed.terms.list.len());
        for (position, found) in parsed.terms.list.iter().enumerate() {
            let Entry { term, number, .. } = found.entry;
            let (own, learned) = (catalog.keywords.postings(number), catalog.history.postings(term));
            let mut add = |number, postings: &'a [Posting], worth| {
                hits.extend((!postings.is_empty()).then_some(Hits { position, number, postings, worth }));
            };
            let (hinted, served) = (catalog.hints.words.holders(term), catalog.hints.server_words.holders(term));
            let exact = holders(own).max(holders(hinted)) + holders(learned);
            let worth = found.weight * idf(exact, visible);
            add(number, own, worth);
            add(None, learned, worth);
            add(None, hinted, worth);
            let shaped = catalog.shapes.holders(term);
            add(None, shaped, found.weight * idf(holders(shaped), visible));
            add(None, served, SERVER_WEIGHT * found.weight * idf(exact.max(holders(served)), visible));

            let alike: usize =
                found.prefix_matches.iter().map(|&number| holders(catalog.keywords.postings(number))).sum();
            let worth = PREFIX_WEIGHT * found.weight * idf(exact + alike, visible);
            for &number in &found.prefix_matches {
                add(Some(number), catalog.keywords.postings(number), worth);
            }
        }
        Self { catalog, rules, parsed, hits, visible, hidden }
    }

    pub fn whole(&self) -> Scores {
        self.scores(&|_| true, self.parsed.direction.as_ref(), self.parsed.effects)
    }

    pub fn clause(&self, place: usize, direction: Option<&Direction>) -> Scores {
        self.scores(&|found| found.clauses >> place & 1 == 1, direction, self.parsed.clause_effects[place])
    }

    fn scores(&self, counts: &dyn Fn(&QueryTerm) -> bool, direction: Option<&Direction>, asked: Effects) -> Scores {
        let Self { catalog, hidden, .. } = self;
        let mut keyword = vec![0.0; catalog.size().next_multiple_of(4)];
        let counted = self.hits.iter().filter(|hits| counts(&self.parsed.terms.list[hits.position]));
        for hits in counted.clone() {
            hits.postings.iter().for_each(|posting| keyword[posting.slot as usize] += hits.worth * posting.weight);
        }
        counted.filter_map(|hits| hits.number).for_each(|noun| catalog.name_nouns.favour(noun, &mut keyword));
        hidden.iter().for_each(|&slot| keyword[slot] = 0.0);

        let mut cosine = direction.map(|direction| catalog.vectors.cosines(direction)).unwrap_or_default();
        catalog.hints.merge(&mut cosine, catalog.size());
        let (mut fused, pulled) = match direction.filter(|_| !cosine.is_empty()) {
            Some(direction) => {
                hidden.iter().for_each(|&slot| cosine[slot] = f32::NAN);
                let pulled = catalog.history.pull(direction, &cosine);
                (fuse(pulled.as_ref().unwrap_or(&cosine), &keyword, self.visible), pulled)
            }
            None => (keyword.clone(), None),
        };
        if !asked.is_empty() {
            let contradicts = |bits| asked.contradicts(Effects::from_bits_truncate(bits as u8));
            let factors: [f32; 16] = from_fn(|bits| if contradicts(bits) { OTHER_EFFECT } else { 1.0 });
            for (score, effects) in fused.iter_mut().zip(&catalog.effects) {
                *score = score.min(*score * factors[usize::from(effects.bits() & 15)]);
            }
        }
        for deprecated in catalog.deprecated.iter().filter(|it| it.should_demote(self.rules)) {
            deprecated.demote(&mut fused);
            deprecated.demote(&mut keyword);
        }
        hidden.iter().for_each(|&slot| fused[slot] = f32::NAN);
        fused[catalog.size()..].fill(f32::NAN);
        let min_cosine = self.rules.limits.min_cosine.map_or(-1.0, |least| least as f32 - COSINE_ROUNDING);
        Scores { keyword, cosine, fused, pulled, min_cosine }
    }
}

/// How well each tool suits a query, or one clause of it.
pub struct Scores {
    /// BM25F. Zero for a hidden tool.
    pub keyword: Vec<f32>,
    /// Empty when ranking by keywords alone.
    pub cosine: Vec<f32>,
    /// What tools are ranked by. NaN for a hidden tool.
    pub fused: Vec<f32>,
    /// `cosine` with history taken into account, if there is any.
    pulled: Option<Vec<f32>>,
    min_cosine: f32,
}

impl Scores {
    pub fn cosine(&self, slot: usize) -> Option<f32> {
        self.cosine.get(slot).filter(|cosine| !cosine.is_nan()).map(|cosine| cosine.clamp(-1.0, 1.0))
    }

    /// The cosines with history taken into account.
    pub fn closeness(&self) -> &[f32] {
        self.pulled.as_ref().unwrap_or(&self.cosine)
    }

    pub fn is_close_enough(&self, slot: usize) -> bool {
        self.cosine(slot).is_none_or(|cosine| cosine >= self.min_cosine)
    }

    /// Whether a tool has anything at all in common with the query, and passes `minCosine`.
    pub fn is_match(&self, slot: usize) -> bool {
        let is_related = self.keyword[slot] > 0.0 || self.closeness().get(slot).is_some_and(|&close| close > 0.0);
        is_related && self.is_close_enough(slot)
    }

    pub fn scale(&self) -> Scale {
        let (mut lowest, mut highest) = (f32x4::splat(f32::INFINITY), f32x4::splat(f32::NEG_INFINITY));
        for scores in lanes(&self.fused) {
            lowest = scores.simd_lt(lowest).select(scores, lowest);
            highest = scores.simd_gt(highest).select(scores, highest);
        }
        let floor = if self.cosine.is_empty() { 0.0 } else { lowest.to_array().into_iter().fold(f32::MAX, f32::min) };
        Scale { floor, span: highest.to_array().into_iter().fold(floor, f32::max) - floor }
    }
}

/// Maps fused scores to relative scores, from 0 to 1 for the highest. With vectors, 0 is the lowest tool's score.
#[derive(Clone, Copy)]
pub struct Scale {
    floor: f32,
    pub span: f32,
}

impl Scale {
    pub fn score_at(self, relative: f32) -> f32 {
        self.floor + relative * self.span
    }

    pub fn relative(self, scores: &Scores, slot: usize) -> f32 {
        if self.span > 0.0 { (scores.fused[slot] - self.floor) / self.span } else { 1.0 }
    }
}

/// A weighted sum of z-scores, so that the result does not depend on the range of a model's cosines.
fn fuse(cosine: &[f32], keyword: &[f32], visible: usize) -> Vec<f32> {
    let (by_cosine, by_keyword) = (Spread::of(cosine, None), Spread::of(keyword, Some(visible)));
    let mut fused = vec![0.0; keyword.len()];
    for ((fused, cosine), keyword) in fused.as_chunks_mut().0.iter_mut().zip(lanes(cosine)).zip(lanes(keyword)) {
        let keyword = by_keyword.standardize(keyword);
        // A tool with no vector is scored by its keywords alone.
        let cosine = cosine.is_nan().select(keyword, by_cosine.standardize(cosine));
        *fused = (cosine * COSINE_WEIGHT + keyword * (1.0 - COSINE_WEIGHT)).to_array();
    }
    fused
}

/// The mean and deviation of some scores, which turn them into z-scores.
pub struct Spread {
    pub mean: f32,
    /// Zero when all scores are equal.
    pub inverse_deviation: f32,
}

impl Spread {
    /// Sums in double precision, so that the order of the tools does not change the result. Give `count`, the number of
    /// real scores, if the absent ones are zero and not NaN.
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
