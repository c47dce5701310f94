//! Decides whether a match is weak. Scores are relative, so the best tool scores 1 even if it matches poorly.

use super::keywords::{idf, weight_in};
use super::query::ParsedQuery;
use super::ranking::Ranking;
use super::scores::{Scores, Spread};
use super::terms::{Origin, QueryTerm};
use super::text::{is_verb, stage_of};

/// "send" and "list" fit too many tools to say much.
const GENERIC_VERB: f32 = 0.3;
/// The weight of a word that is neither in a tool's name nor at the start of its description.
const MINOR_WORD: f32 = 0.6;
/// What a tool's keywords must add up to. A word that no other tool has gives about 1 in a description, and
/// 1.5 in a name.
const MIN_KEYWORD_EVIDENCE: f32 = 1.5;
/// What holding all the words of the request adds to that.
const FULL_COVERAGE: f32 = 2.0;
/// How far a cosine must have come on the way from the catalog's mean to 1. Measured so, it also suits
/// models whose cosines are all high.
const MIN_CLOSENESS: f32 = 0.28;
/// Catalogs of this size or more need all of [`MIN_CLOSENESS`]. Smaller ones need less, because the best of n random
/// cosines grows as the square root of ln n.
const LARGE_CATALOG: f32 = 100.0;
/// A tool whose name matches and whose verb fits the request is not weak if it has this part of the request's words.
const MIN_COVERAGE: f32 = 0.5;

/// The evidence that one tool matches.
pub struct Support {
    /// The words of the query by which it was found.
    pub words: Vec<String>,
    pub is_weak: bool,
}

/// What each tool's support is measured against.
pub struct Baseline {
    /// How much each of the query's terms says: nothing for a number.
    weights: Vec<f32>,
    /// The sum of the weights of the words that the request itself has.
    written: f32,
    /// The number of those words, without an opening verb: a tool may use another word for the verb.
    subjects: usize,
    least_closeness: f32,
}

impl Baseline {
    pub fn new(parsed: &ParsedQuery, scores: &Scores, visible: usize) -> Self {
        let weight = |found: &QueryTerm| match found.origin {
            Origin::Number => 0.0,
            _ if stage_of(&found.word).is_some() => GENERIC_VERB,
            _ => 1.0,
        };
        let weights: Vec<f32> = parsed.terms.list.iter().map(weight).collect();
        let own = parsed.terms.list.iter().zip(&weights).filter(|(found, _)| found.origin == Origin::Written);
        let words = own.clone().map(|(found, _)| found.word.as_str()).enumerate();
        let subjects = words.filter(|&(place, word)| place > 0 || !is_verb(word)).count();
        let written = own.map(|(_, weight)| weight).sum::<f32>().max(GENERIC_VERB);
        let mean = Spread::of(scores.closeness(), None).mean;
        let chance = ((visible as f32).clamp(8.0, LARGE_CATALOG).ln() / LARGE_CATALOG.ln()).sqrt();
        Self { weights, written, subjects, least_closeness: mean + MIN_CLOSENESS * chance * (1.0 - mean) }
    }
}

impl Ranking<'_> {
    pub fn support(&self, slot: usize) -> Support {
        let Self { scorer, scores, baseline, .. } = self;
        let profile = scorer.catalog.links.profile(slot);
        let (mut words, mut strength, mut covered, mut is_in_name) = (Vec::new(), 0.0, 0.0, false);
        for hits in &scorer.hits {
            let Some(weight_in_tool) = weight_in(hits.postings, slot) else { continue };
            let (found, weight) = (&scorer.parsed.terms.list[hits.position], baseline.weights[hits.position]);
            let is_minor = weight == 1.0 && hits.number.is_some_and(|number| !profile.is_about(number));
            let weight = if is_minor { MINOR_WORD } else { weight };
            is_in_name |= hits.number.is_none_or(|number| profile.nouns().contains(&number));
            strength += weight * hits.worth * weight_in_tool;
            if !words.contains(&found.word) {
                words.push(found.word.clone());
                covered += weight * found.weight;
            }
        }
        let coverage = (covered / baseline.written).min(1.0);
        let by_keywords = strength / idf(1, scorer.visible.max(2)) + FULL_COVERAGE * coverage;
        let is_close = scores.closeness().get(slot).is_some_and(|&closeness| closeness >= baseline.least_closeness);
        // A request such as "read the config file" has only common words, and is still clear.
        let does_as_asked =
            is_in_name && coverage >= MIN_COVERAGE && scorer.catalog.effects[slot].intersects(scorer.parsed.effects);
        let needs_keywords = !is_close && !does_as_asked && !self.is_named(slot);
        // A match on one word of several is chance unless the tool's name has the word: "email" also finds a tool that
        // lists commits by author. A match on a literal, such as a URL, is not chance.
        let is_one_word = matches!(&words[..], [word] if !scorer.parsed.terms.literals.contains(&word.as_str()));
        let is_incidental = is_one_word && !is_in_name && coverage < 0.5 && baseline.subjects > 1;
        Support { words, is_weak: needs_keywords && (is_incidental || by_keywords < MIN_KEYWORD_EVIDENCE) }
    }
}
