//! How well the search tool served the agents.

use serde::Serialize;
use tsify::Tsify;

use super::Report;
use crate::call::Search;

/// The calls of toolsift's search tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Searches {
    /// How many there were.
    pub calls: usize,
    /// Those that matched weakly, or found nothing.
    pub weak: usize,
    /// Those after which the agent searched again, or called nothing more. Only calls with a scope are counted here.
    pub unused: usize,
}

impl Report {
    pub(super) fn searches(&self) -> Option<Searches> {
        let rows = &self.table.rows;
        let mut searches = Searches::default();
        for search in self.distinct().filter_map(|call| rows[call].search) {
            searches.calls += 1;
            searches.weak += usize::from(search != Search::Found);
        }
        for scope in self.scopes.iter().filter(|_| searches.calls > 0) {
            let mut turns = scope.chunk_by(|&a, &b| rows[b].attempt.is_sent_with(&rows[a].attempt)).peekable();
            while let Some(turn) = turns.next() {
                if turns.peek().is_none_or(|next| next.iter().all(|&call| rows[call].search.is_some())) {
                    searches.unused += turn.iter().filter(|&&call| rows[call].search.is_some()).count();
                }
            }
        }
        (searches.calls > 0).then_some(searches)
    }
}
