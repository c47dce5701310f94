//! What an agent's role, goal and backstory say about the tools for its task.

use super::query::{ParsedQuery, Query};
use super::text::Effects;
use super::{Catalog, Rules};

/// What follows one of these, to the end of its sentence, is what the agent does not do.
const NEGATIONS: [&str; 7] = ["no", "not", "never", "without", "cannot", "avoid", "avoids"];

pub struct Role {
    /// Nothing if the agent has no task, so that its profile is the query already.
    pub parsed: Option<ParsedQuery>,
    /// Whether the profile says that the agent deletes things.
    pub deletes: bool,
}

impl Role {
    /// Nothing if the query has no profile.
    pub fn of(query: &Query, catalog: &Catalog, rules: &Rules) -> Option<Self> {
        // A profile does not open with its verb as a request does, so every verb in it counts.
        let effects = (!query.profile.is_empty()).then(|| Effects::in_text(query.profile))?;
        let as_query = Query { vector: query.profile_vector, ..Query::from(query.profile) };
        let parse = || ParsedQuery { effects, ..ParsedQuery::of(&as_query, catalog, rules) };
        Some(Self { deletes: effects.contains(Effects::DELETE), parsed: (query.profile != query.text).then(parse) })
    }

    /// If a task does not say what to do, assumes that it is not to delete, unless the role deletes.
    pub fn narrow(&self, task: &mut ParsedQuery) {
        let unsaid = task.clause_effects.iter_mut().chain([&mut task.effects]).filter(|effects| effects.is_empty());
        unsaid.filter(|_| !self.deletes).for_each(|effects| *effects = Effects::DELETE.complement());
    }
}

/// A profile without its negated parts: "Reads reports, and never deletes a file" must not find `delete_file`.
///
/// ```
/// assert_eq!(toolsift::filter::affirmed("Reads, and doesn't delete. Writes."), "Reads, and  Writes.");
/// ```
pub fn affirmed(profile: &str) -> String {
    let is_negation = |word: &str| {
        let word = word.trim_matches(|letter: char| !letter.is_alphabetic()).to_ascii_lowercase();
        NEGATIONS.contains(&&*word) || word.ends_with("n't") || word.ends_with("n’t")
    };
    let sentences = profile.split_inclusive(['.', ';', '!', '\n']);
    sentences.flat_map(|it| it.split_inclusive(char::is_whitespace).take_while(|word| !is_negation(word))).collect()
}
