//! Whether a match means anything. Scores are relative, so the best of a bad lot scores 1 too.

use super::keywords::{rarity, weight_in};
use super::query::{Origin, QueryTerm};
use super::ranking::Ranking;
use super::scores::Spread;
use super::text::step_of;

/// "send" and "list" fit too many tools to say much.
const GENERIC_VERB: f32 = 0.3;
/// For a word that only a parameter or the small print of a description has.
const ASIDE: f32 = 0.6;
/// What a tool's keywords must add up to. A word that no other tool has gives about 1 in a description, and
/// 1.5 in a name.
const MIN_KEYWORD_EVIDENCE: f32 = 1.5;
/// What holding all the words of the request adds to that.
const FULL_COVERAGE: f32 = 2.0;
/// How far a cosine must have come on the way from the catalog's mean to 1. Measured so, it also suits
/// models whose cosines are all high.
const MIN_CLOSENESS: f32 = 0.28;

/// What speaks for one tool.
pub struct Support<'a> {
    /// The words of the query by which it was found.
    pub words: Vec<&'a str>,
    pub is_weak: bool,
    /// It was found by one word of several, which its name lacks: "email" in a tool that lists commits by author.
    /// That is reason enough to keep a tool, and too little to tell a model that it has found one.
    pub is_incidental: bool,
}

/// Weighs what speaks for the tools of a ranking.
pub struct Evidence<'a> {
    ranking: &'a Ranking<'a>,
    /// How much each of the query's terms says: nothing for a number.
    weights: Vec<f32>,
    /// The sum of those of the request's own words.
    written: f32,
    mean_closeness: f32,
}

impl<'a> Evidence<'a> {
    pub fn new(ranking: &'a Ranking<'a>) -> Self {
        let terms = &ranking.scorer.reading.terms;
        let weight = |found: &QueryTerm| match found.origin {
            Origin::Number => 0.0,
            _ if step_of(&found.word).is_some() => GENERIC_VERB,
            _ => 1.0,
        };
        let weights: Vec<f32> = terms.iter().map(weight).collect();
        let own = terms.iter().zip(&weights).filter(|(found, _)| found.origin == Origin::Written);
        let written = own.map(|(_, weight)| weight).sum::<f32>().max(GENERIC_VERB);
        Self { ranking, weights, written, mean_closeness: Spread::of(ranking.scores.closeness(), None).mean }
    }

    pub fn of(&self, slot: usize) -> Support<'a> {
        let Ranking { scorer, scores, .. } = self.ranking;
        let profile = scorer.catalog.links.profile(slot);
        let (mut words, mut strength, mut covered) = (Vec::new(), 0.0, 0.0);
        let mut is_in_name = false;
        for hits in &scorer.hits {
            let Some(weight_in_tool) = weight_in(hits.postings, slot) else { continue };
            let (found, weight) = (&scorer.reading.terms[hits.position], self.weights[hits.position]);
            let is_aside = weight == 1.0 && hits.number.is_some_and(|number| !profile.is_about(number));
            let weight = if is_aside { ASIDE } else { weight };
            is_in_name |= hits.number.is_none_or(|number| profile.nouns().contains(&number));
            strength += weight * hits.worth * weight_in_tool;
            if !words.contains(&found.word.as_str()) {
                words.push(found.word.as_str());
                covered += weight * found.weight;
            }
        }
        let by_keywords =
            strength / rarity(1, scorer.visible.max(2)) + FULL_COVERAGE * (covered / self.written).min(1.0);
        let least_closeness = self.mean_closeness + MIN_CLOSENESS * (1.0 - self.mean_closeness);
        let is_close = scores.closeness().get(slot).is_some_and(|&closeness| closeness >= least_closeness);
        let needs_keywords = !is_close && !self.ranking.is_named(slot);
        let is_incidental = needs_keywords && words.len() == 1 && !is_in_name && covered < self.written / 2.0;
        Support { words, is_weak: needs_keywords && by_keywords < MIN_KEYWORD_EVIDENCE, is_incidental }
    }
}
