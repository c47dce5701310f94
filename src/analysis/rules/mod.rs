//! The patterns, found in one caller's attempts. Every rule takes linear time.

mod attempt;
mod compare;
mod failures;
mod kinds;
mod options;
mod reactions;
mod repetition;
mod timeline;

pub use attempt::{Argument, Attempt, Hash64, Role, hash, names_a_target};
pub use compare::{call_change, differences};
pub use kinds::{ArgumentChangeKind, CallChange, FindingKind, Severity};
pub use options::{AnalyzeOptions, require};
pub use timeline::Timeline;

/// A finding, before it has names and a sentence.
#[derive(Clone, Debug)]
pub struct Episode {
    pub kind: FindingKind,
    pub severity: Severity,
    /// Positions in the timeline, ascending. There are at least two.
    pub calls: Vec<usize>,
    /// The calls in one round: 1 unless this is a cycle.
    pub period: usize,
}

impl Episode {
    fn new(kind: FindingKind, severity: Severity, calls: &[usize]) -> Self {
        Self { kind, severity, calls: calls.to_vec(), period: 1 }
    }
}

/// The episodes found so far, and the calls that they explain.
struct Found {
    episodes: Vec<Episode>,
    explained: Vec<bool>,
}

impl Found {
    fn add(&mut self, episode: Episode) {
        self.explain(&episode.calls);
        self.episodes.push(episode);
    }

    fn explain(&mut self, calls: &[usize]) {
        for &call in calls {
            self.explained[call] = true;
        }
    }
}

/// Applies the rules in order of precedence. Each leaves alone what an earlier one explained, so
/// that one episode is one finding. They come in the order of their first calls.
pub fn episodes(timeline: &Timeline<'_>) -> Vec<Episode> {
    let mut found = Found { episodes: Vec::new(), explained: vec![false; timeline.calls.len()] };
    failures::retry_loops(timeline, &mut found);
    failures::failing_runs(timeline, &mut found);
    repetition::cycles(timeline, &mut found);
    repetition::repeats(timeline, &mut found);
    reactions::corrections_and_new_attempts(timeline, &mut found);
    found.episodes.sort_by_key(|episode| episode.calls[0]);
    found.episodes
}
