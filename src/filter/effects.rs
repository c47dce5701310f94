//! Whether a tool does what a request asks: read, create, change or delete.
//!
//! `create_customer` and `search_customers` share nearly all their words, and their vectors are close. Only the verb
//! tells them apart, and it is too common a word to weigh much by itself.

use super::text::{Effects, Side, each_word, effects_of, stem};
use super::tool::Tool;

/// A request that opens with one of these asks to read.
const QUESTIONS: [&str; 9] = ["what", "which", "who", "when", "where", "how", "is", "are", "does"];

impl Effects {
    /// The effects of every verb in a text. Some of those words are really nouns, but an extra effect does little harm:
    /// it only lets a tool escape a penalty.
    pub(super) fn in_text(text: &str) -> Self {
        let mut effects = Self::empty();
        each_word(text, Side::Query, &mut |word| effects |= effects_of(word));
        effects
    }

    /// By its name, and the first word of its description.
    pub(super) fn of_tool(tool: &Tool) -> Self {
        Self::in_text(tool.short_name) | Self::in_text(tool.summary.split(' ').next().unwrap_or_default())
    }

    /// Empty unless the clause opens with a question or a known verb: "cancel the list" does not ask to read.
    pub(super) fn of_clause(clause: &str) -> Self {
        let mut opening = None;
        for piece in clause.split(' ') {
            each_word(piece, Side::Query, &mut |word| {
                let is_question = QUESTIONS.contains(&word);
                opening = opening
                    .or_else(|| if is_question { Some(Self::READ) } else { stem(word).map(|_| effects_of(word)) });
            });
            match opening {
                Some(effects) if effects.is_empty() => break,
                Some(effects) => return effects | Self::in_text(clause),
                None => {}
            }
        }
        Self::empty()
    }

    /// The effects of all the clauses together. Empty, meaning unknown, if those of any clause are unknown.
    pub(super) fn of_all(clauses: &[Self]) -> Self {
        if clauses.contains(&Self::empty()) { Self::empty() } else { clauses.iter().copied().collect() }
    }

    /// Whether both say what they do, and it is not the same.
    pub(super) fn contradicts(self, other: Self) -> bool {
        !self.is_empty() && !other.is_empty() && !self.intersects(other)
    }
}
