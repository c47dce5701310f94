//! One conversation's calls in time order, and what the agent did about each failure.

use rustc_hash::FxHashMap;

use crate::loops::allow::Role;
use crate::loops::compare::{call_change, differences};
use crate::loops::label::Episode;
use crate::loops::{AnalyzeOptions, Argument, Attempt, CallChange, FindingKind, Outcome, Severity};

/// If a call replaces more arguments than this, it is a different call, and none of them counts as corrected.
const MAX_NEW_VALUES: usize = 2;

/// Calls are named by position.
pub struct Timeline<'a> {
    pub calls: Vec<&'a Attempt>,
    pub options: &'a AnalyzeOptions,
    /// The last call of the same tool before each.
    pub previous_of_tool: Vec<Option<usize>>,
}

impl<'a> Timeline<'a> {
    pub fn new(calls: Vec<&'a Attempt>, options: &'a AnalyzeOptions) -> Self {
        let mut latest = FxHashMap::default();
        let previous_of_tool = calls.iter().enumerate().map(|(at, call)| latest.insert(call.tool, at)).collect();
        Self { calls, options, previous_of_tool }
    }

    pub fn change(&self, earlier: usize, later: usize) -> CallChange {
        call_change(self.calls[earlier], self.calls[later], self.options)
    }

    /// The previous call of the same tool, if this one can be a reaction to its failure.
    pub fn failure_before(&self, call: usize) -> Option<usize> {
        let window = self.options.failure_window_ms;
        self.previous_of_tool[call].filter(|&earlier| self.calls[call].follows_failure(window, self.calls[earlier]))
    }

    /// Each first failure of a tool, with the tries that followed it until one did not fail.
    pub fn tries(&self) -> impl Iterator<Item = Vec<usize>> {
        let (mut all, mut open) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for call in 0..self.calls.len() {
            let Some(failure) = self.failure_before(call) else { continue };
            let number = open.remove(&failure).unwrap_or_else(|| {
                all.push(vec![failure]);
                all.len() - 1
            });
            all[number].push(call);
            open.insert(call, number);
        }
        all.into_iter()
    }

    /// Each try after the first, and the arguments that it corrected: by a small edit, or by a new value that worked.
    /// An argument that ends up as it was in the first failure did not cause that failure, and is left out.
    pub fn corrections(&self, tries: &[usize]) -> Vec<(usize, Vec<&'a Argument>)> {
        let changed = |earlier: usize, later: usize| {
            let all = differences(self.calls[earlier], self.calls[later], self.options);
            Vec::from_iter(all.filter(|it| it.is_change()).map(|it| it.argument))
        };
        let in_the_end = changed(tries[0], tries[tries.len() - 1]);
        let corrected = |failure, call: usize| {
            let mut changed = changed(failure, call);
            changed.retain(|argument| in_the_end.binary_search_by_key(&{ argument.name }, |it| it.name).is_ok());
            if changed.iter().any(|argument| argument.role != Role::Commentary) {
                changed.retain(|argument| argument.role != Role::Commentary);
            }
            let has_fixed = self.calls[call].outcome == Outcome::Success && changed.len() <= MAX_NEW_VALUES;
            if has_fixed || self.change(failure, call) == CallChange::Similar { changed } else { Vec::new() }
        };
        tries.windows(2).map(|pair| (pair[1], corrected(pair[0], pair[1]))).collect()
    }

    /// The corrections and new attempts among the calls that no loop wasted. Changes of one kind in a row are one
    /// episode, and so are plain retries of the changed call.
    pub fn reactions(&self, is_in_loop: &[bool]) -> Vec<Episode> {
        let mut episodes: Vec<Episode> = Vec::new();
        for tries in self.tries() {
            let mut open = None;
            for pair in tries.windows(2) {
                let kind = match self.change(pair[0], pair[1]) {
                    _ if is_in_loop[pair[1]] => None,
                    CallChange::Same => open,
                    CallChange::Similar => Some(FindingKind::Correction),
                    CallChange::Different => Some(FindingKind::NewAttempt),
                    CallChange::Unknown => None,
                };
                match (kind, episodes.last_mut()) {
                    (Some(_), Some(episode)) if kind == open => episode.calls.push(pair[1]),
                    (Some(kind), _) => episodes.push(Episode::new(kind, Severity::Info, pair.to_vec())),
                    (None, _) => {}
                }
                open = kind;
            }
        }
        episodes
    }
}
