//! What a tool's name and schema say about its place in a task.

use crate::filter::names::{name_hash, split_namespace, split_prefix, without_servers};
use crate::filter::slots::first_distinct;
use crate::filter::text::{Side, Stage, each_word, hash, identifiers, is_verb, spaced, stage_of};
use crate::filter::tool::{Parameter, Tool};

/// The last words of parameters whose values a user cannot know, so that another tool must give them.
const ID_WORDS: [&str; 2] = ["id", "ids"];
/// Terms by which a tool is compared with others.
const MAX_TERMS: usize = 24;
const MAX_NOUNS: usize = 8;
const MAX_ID_NOUNS: usize = 4;
const MAX_MENTIONS: usize = 8;
/// The start of a description says what the tool works on, so only this much is read.
const SUMMARY_BYTES: usize = 160;

/// Gives the number of a word's term in the catalog's vocabulary. Nothing for a stop word.
type Numbering<'a> = &'a dyn Fn(&str) -> Option<u32>;

/// What a tool works on, and at which stage of a task. Words are held as the numbers of their terms.
#[derive(Debug, Default)]
pub struct Profile {
    pub stage: Stage,
    /// The hash of the prefix that a host gave its id, or else of what the host says about its server, or zero.
    pub server: u32,
    /// The hash of the first word after that, unless it is a verb: "browser" in `browser_click`. Otherwise zero.
    pub family: u32,
    noun_count: u8,
    subject_count: u8,
    /// The nouns of its name, then those that start its description, then those of its required parameters.
    terms: Box<[u32]>,
    /// The nouns of the things whose ids it takes: that for "order", from `order_id`.
    pub id_nouns: Box<[u32]>,
    /// The [`name_hash`] of each identifier in its descriptions, which may be another tool's name.
    pub mentions: Box<[u64]>,
}

impl Profile {
    pub fn of(tool: &Tool, id: &str, about_server: &str, number: Numbering) -> Self {
        let parameters: Vec<Parameter> = tool.parameters().collect();
        let required = parameters.iter().filter(|parameter| parameter.is_required);
        let mut terms = Vec::with_capacity(MAX_TERMS);
        add_name_nouns(&mut terms, tool, number);
        let noun_count = terms.len();
        add_nouns(&mut terms, summary(tool.description), MAX_TERMS, number);
        let subject_count = terms.len();
        required.clone().for_each(|parameter| add_nouns(&mut terms, parameter.name, MAX_TERMS, number));

        // Some schemas mark nothing as required, and then the first parameter tends to be.
        let first = parameters.first().filter(|_| required.clone().next().is_none());
        let nouns = required.chain(first).filter_map(|it| id_noun(it, &terms[..noun_count], number));
        let descriptions = [tool.description].into_iter().chain(parameters.iter().map(|it| it.description));
        let stage = stage_in(split_namespace(tool.short_name).1).or_else(|| first_stage(summary(tool.description)));
        Self {
            stage: stage.unwrap_or_default(),
            server: server(id, about_server),
            family: family(tool.short_name),
            noun_count: noun_count as u8,
            subject_count: subject_count as u8,
            id_nouns: first_distinct(nouns, MAX_ID_NOUNS).into(),
            mentions: first_distinct(descriptions.flat_map(identifiers).map(name_hash), MAX_MENTIONS).into(),
            terms: terms.into(),
        }
    }

    pub fn terms(&self) -> &[u32] {
        &self.terms
    }

    pub fn nouns(&self) -> &[u32] {
        &self.terms[..self.noun_count.into()]
    }

    /// Whether its name or the start of its description has a term.
    pub fn is_about(&self, term: u32) -> bool {
        self.terms[..self.subject_count.into()].contains(&term)
    }
}

fn add_nouns(terms: &mut Vec<u32>, text: &str, max: usize, number: Numbering) {
    each_word(text, Side::Query, &mut |word| {
        let Some(term) = number(word).filter(|term| terms.len() < max && !terms.contains(term)) else { return };
        // "type" is a noun as often as a verb.
        if stage_of(word).is_none_or(|stage| stage == Stage::Interact) && !ID_WORDS.contains(&word) {
            terms.push(term);
        }
    });
}

fn summary(description: &str) -> &str {
    &description[..description.floor_char_boundary(SUMMARY_BYTES)]
}

/// The first verb decides, unless it is an HTTP method before a better one, as in `post_search`.
fn stage_in(name: &str) -> Option<Stage> {
    let (mut method, mut verb) = (None, None);
    each_word(name, Side::Query, &mut |word| match word {
        "get" | "post" => method = method.or(stage_of(word)),
        _ => verb = verb.or(stage_of(word)),
    });
    verb.filter(|&verb| method.is_none() || verb == Stage::Find).or(method)
}

fn first_stage(description: &str) -> Option<Stage> {
    let mut stage = None;
    each_word(description.split(' ').next()?, Side::Query, &mut |word| stage = stage.or(stage_of(word)));
    stage
}

/// The thing whose id a parameter takes, by its name or else by its description. A bare `id` is that of the
/// thing which the tool's name ends in.
fn id_noun(parameter: &Parameter, nouns: &[u32], number: Numbering) -> Option<u32> {
    let name = spaced(parameter.name);
    let mut words = name.rsplit(' ');
    match words.next().filter(|_| !parameter.is_closed)? {
        last if ID_WORDS.contains(&last) => words.next().map_or(nouns.last().copied(), number),
        _ => described_id_noun(summary(parameter.description), number),
    }
}

/// The noun before "id", "code" or "identifier", as in "The airport code".
fn described_id_noun(description: &str, number: Numbering) -> Option<u32> {
    let (mut before, mut found) = (None, None);
    each_word(description, Side::Query, &mut |word| {
        found = found.or(before.filter(|_| matches!(word, "id" | "code" | "identifier")));
        before = number(word);
    });
    found
}

/// A host's prefix says nothing of what a tool works on, but the first part of `orders.list` does.
fn add_name_nouns(terms: &mut Vec<u32>, tool: &Tool, number: Numbering) {
    add_nouns(terms, tool.short_name, MAX_NOUNS, number);
    if terms.is_empty() {
        add_nouns(terms, without_servers(tool.name), MAX_NOUNS, number);
    }
}

fn server(id: &str, about: &str) -> u32 {
    match (split_prefix(id).0, about) {
        ("", "") => 0,
        ("", about) => hash(about) as u32,
        (prefix, _) => hash(&prefix.to_ascii_lowercase()) as u32,
    }
}

fn family(name: &str) -> u32 {
    match spaced(name).split_once(' ') {
        Some((first, _)) if !is_verb(first) => hash(first) as u32,
        _ => 0,
    }
}
