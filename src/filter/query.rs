//! A query as the host gives it, and as it is parsed for scoring.

use super::names::name_hash;
use super::terms::{TermReader, Terms};
use super::text::{self, Effects};
use super::vectors::Direction;
use super::{Catalog, Rules};

/// The weight of earlier messages. It is low, so that a request which changes the subject outweighs them.
const CONTEXT_WEIGHT: f32 = 0.35;
/// A longer query is not a tool's name.
const MAX_NAME: usize = 1024;

/// A task, with the host's vectors for it if there are any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    /// The task, or the latest request in a conversation.
    pub text: &'a str,
    /// The conversation around that request.
    pub context: &'a str,
    /// The vector of `text`, or empty.
    pub vector: &'a [f64],
    /// The vector of `context`, or empty.
    pub context_vector: &'a [f64],
    /// The vectors of the [`clauses`](super::text::clauses) of `text`, end to end, or empty.
    pub clause_vectors: &'a [f64],
    /// The slots of the tools that were just called, the latest first.
    pub used: &'a [u32],
    /// What those tools answered.
    pub answers: &'a str,
    /// The slots that the host's own model picked for the task, the likeliest first.
    pub picks: &'a [u32],
    /// The [`affirmed`](super::affirmed) role, goal and backstory of the agent. With no task, `text` is the same.
    pub profile: &'a str,
    /// The vector of `profile`, or empty.
    pub profile_vector: &'a [f64],
}

impl<'a> From<&'a str> for Query<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Query<'_> {
    /// The directions of `count` clauses, or as many `None` if they did not all come with a vector.
    pub(super) fn clause_directions(&self, count: usize) -> Vec<Option<Direction>> {
        if self.vector.is_empty() || self.clause_vectors.len() != count * self.vector.len() {
            return vec![None; count];
        }
        self.clause_vectors.chunks(self.vector.len()).map(|vector| Direction::of(vector).ok()).collect()
    }
}

/// A query's terms, effects and vector, ready for scoring.
pub struct ParsedQuery {
    pub terms: Terms,
    /// What the request asks to be done.
    pub effects: Effects,
    /// The same for each clause. Empty if there is only one.
    pub clause_effects: Vec<Effects>,
    pub direction: Option<Direction>,
    /// The [`name_hash`] of whatever may be a tool's name.
    pub names: Vec<u64>,
}

impl ParsedQuery {
    pub fn of(query: &Query, catalog: &Catalog, rules: &Rules) -> Self {
        let clauses = text::clauses(query.text);
        let clause_effects: Vec<_> = clauses.iter().map(|clause| Effects::of_clause(clause)).collect();
        let mut reader = TermReader::new(catalog, rules, query.text.len() + query.context.len());
        reader.add_request(query.text, &clauses);
        // A request that matches no tool, such as "Yes, go ahead", refers to earlier messages, so they count in full.
        let context_weight = if reader.has_found_a_tool() { CONTEXT_WEIGHT } else { 1.0 };
        reader.add_synonyms();
        reader.add_context(query.context, context_weight);

        let blend = || Direction::of_sum(&[(query.vector, 1.0), (query.context_vector, context_weight.into())]).ok();
        let as_a_name = Some(query.text.trim()).filter(|text| text.len() <= MAX_NAME);
        let effects =
            if clauses.is_empty() { Effects::of_clause(query.text) } else { Effects::of_all(&clause_effects) };
        Self {
            terms: reader.finish(),
            effects,
            clause_effects,
            direction: if query.vector.is_empty() { None } else { blend() },
            names: text::identifiers(query.text).chain(as_a_name).map(name_hash).collect(),
        }
    }
}
