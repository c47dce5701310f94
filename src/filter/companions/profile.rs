//! What a tool's name and schema say about its place in a task.

use crate::filter::names::{identifiers, name_hash, split_namespace};
use crate::filter::text::{Side, Step, each_word, hash, is_verb, spaced, step_of};
use crate::filter::tool::{Parameter, Tool};

/// The last words of parameters whose values a user cannot know, so that another tool must give them.
const HANDLES: [&str; 16] = [
    "id", "ids", "uid", "uuid", "guid", "gid", "sid", "arn", "sha", "ref", "slug", "handle", "token", "key", "number",
    "code",
];
/// Terms by which a tool is compared with others.
const MAX_TERMS: usize = 24;
const MAX_NOUNS: usize = 8;
const MAX_HANDLES: usize = 4;
const MAX_MENTIONS: usize = 8;
/// The words of a description that say what a tool works on.
const SUMMARY_BYTES: usize = 160;

/// Numbers the term of a word that the tool holds. Nothing for a stop word.
type Numbering<'a> = &'a dyn Fn(&str) -> Option<u32>;

/// One tool, by the numbers of its terms.
#[derive(Debug, Default)]
pub struct Profile {
    pub step: Step,
    /// How many parameters it requires.
    pub required: u8,
    /// The hash of what its id starts with, or zero.
    pub namespace: u32,
    noun_count: u8,
    subject_count: u8,
    /// The nouns of its name, then those that start its description, then those of its required parameters.
    terms: Box<[u32]>,
    /// The nouns of the things whose ids it takes: that for "movie", from `movie_id`.
    pub handles: Box<[u32]>,
    /// The [`name_hash`] of whatever its descriptions may name.
    pub mentions: Box<[u64]>,
}

impl Profile {
    pub fn of(tool: &Tool, id: &str, number: Numbering) -> Self {
        let mut terms = Vec::new();
        add_nouns(&mut terms, tool.name, MAX_NOUNS, number);
        let noun_count = terms.len();
        let required = || tool.parameters().filter(|parameter| parameter.is_required);
        let mut handles = Vec::new();
        for noun in required().filter_map(|parameter| handle_noun(&parameter, &terms, number)) {
            add_new(&mut handles, noun, MAX_HANDLES);
        }
        add_nouns(&mut terms, summary(tool.description), MAX_TERMS, number);
        let subject_count = terms.len();
        required().for_each(|parameter| add_nouns(&mut terms, parameter.name, MAX_TERMS, number));

        let descriptions = [tool.description].into_iter().chain(tool.parameters().map(|it| it.description));
        let mut mentions = Vec::new();
        descriptions.flat_map(identifiers).for_each(|name| add_new(&mut mentions, name_hash(name), MAX_MENTIONS));
        let step = step_in(split_namespace(tool.name).1).or_else(|| first_step(summary(tool.description)));
        Self {
            step: step.unwrap_or_default(),
            required: required().count() as u8,
            namespace: namespace(id),
            noun_count: noun_count as u8,
            subject_count: subject_count as u8,
            terms: terms.into(),
            handles: handles.into(),
            mentions: mentions.into(),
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

    /// The part of its name's nouns that are among `terms`.
    pub fn share_of_name_in(&self, terms: &[u32]) -> f32 {
        self.nouns().iter().filter(|noun| terms.contains(noun)).count() as f32 / f32::from(self.noun_count.max(1))
    }
}

fn add_new<Item: PartialEq>(items: &mut Vec<Item>, item: Item, max: usize) {
    if items.len() < max && !items.contains(&item) {
        items.push(item);
    }
}

fn add_nouns(terms: &mut Vec<u32>, text: &str, max: usize, number: Numbering) {
    // "type" is a noun as often as a verb.
    each_word(text, Side::Query, &mut |word| {
        if let Some(term) =
            number(word).filter(|_| step_of(word).is_none_or(|step| step == Step::Interact) && !HANDLES.contains(&word))
        {
            add_new(terms, term, max);
        }
    });
}

fn summary(description: &str) -> &str {
    &description[..description.floor_char_boundary(SUMMARY_BYTES)]
}

/// The first verb decides, unless it is an HTTP method before a better one, as in `post_search`.
fn step_in(name: &str) -> Option<Step> {
    let (mut method, mut verb) = (None, None);
    each_word(name, Side::Query, &mut |word| match word {
        "get" | "post" => method = method.or(step_of(word)),
        _ => verb = verb.or(step_of(word)),
    });
    verb.filter(|&verb| method.is_none() || verb == Step::Find).or(method)
}

fn first_step(description: &str) -> Option<Step> {
    let mut step = None;
    each_word(description.split(' ').next()?, Side::Query, &mut |word| step = step.or(step_of(word)));
    step
}

/// A bare `id` is that of the thing which the tool's name ends in.
fn handle_noun(parameter: &Parameter, nouns: &[u32], number: Numbering) -> Option<u32> {
    let words = spaced(parameter.name);
    let mut words = words.rsplit(' ');
    words.next().filter(|last| HANDLES.contains(last) && !parameter.is_closed)?;
    words.next().map_or(nouns.last().copied(), number)
}

/// A host's prefix, or else the first word of a name that does not start with its verb, as in `browser_click`.
fn namespace(id: &str) -> u32 {
    match (split_namespace(id).0, id.split_once(['_', '-'])) {
        ("", Some((first, _))) if !is_verb(&first.to_ascii_lowercase()) => hash(first) as u32,
        ("", _) => 0,
        (prefix, _) => hash(prefix) as u32,
    }
}
