//! Gives a streak its kind. The kind chooses the words of a finding or a warning. It does not decide what is a loop.

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::AnalyzeOptions;
use super::allow::Role;
use super::compare::differences;
use super::stale::{Repetition, Seen, streak_back};

/// A pattern of calls, the most specific first. In the examples, `!` marks a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// One call fails again and again with one error. The agent is not acting on the error, which may not say
    /// what to do. Example: `deploy(main)!` three times.
    RetryLoop,
    /// Small changes to one call keep getting one error, or rewordings of a search one answer. The agent is changing
    /// the wrong thing. Example: `run(timeout: 10)!`, `run(timeout: 20)!`, `run(timeout: 30)!`.
    NearDuplicateLoop,
    /// A tool keeps failing whatever it is given, or several fail with one error. The agent is guessing, or the
    /// server is down. Example: `get(1)!` to `get(5)!`, each "not found".
    Thrashing,
    /// The same few calls go round with the same answers. One undoes another, or none has an effect.
    /// Example: `click`, `snapshot`, three times over.
    Cycle,
    /// A small change follows a failure. If that is common, the argument needs a better description.
    /// Example: `find("invoce")!`, `find("invoice")`.
    Correction,
    /// An unrelated call of the same tool follows a failure. That is normal work, but if it is common, agents may be
    /// guessing at values. Example: `find("invoices")!`, `find("delays")`.
    NewAttempt,
    /// One call succeeds again and again. The agent is not using the answer, or is doing a thing twice.
    /// Example: `read(a.md)` three times.
    Repeat,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Part of ordinary work.
    Info,
    /// Probably stuck.
    Warning,
    /// Stuck.
    Critical,
}

/// A finding, before it has names and a sentence.
#[derive(Clone, Debug)]
pub struct Episode {
    pub kind: FindingKind,
    pub severity: Severity,
    /// How its calls repeat. A correction or a new attempt has none.
    pub repetition: Option<Repetition>,
    /// Positions in the conversation, ascending.
    pub calls: Vec<usize>,
    /// The calls in one round: 1 unless this is a cycle.
    pub period: usize,
    /// The loops that were joined into this one, if any. The first gives it its kind.
    pub parts: Vec<Episode>,
    /// Whether a guard with `block` on would have refused one of its calls. Only a report works this out.
    pub would_be_blocked: bool,
}

impl Episode {
    pub fn new(kind: FindingKind, severity: Severity, calls: Vec<usize>) -> Self {
        Self { kind, severity, repetition: None, calls, period: 1, parts: Vec::new(), would_be_blocked: false }
    }

    /// Names the streak that ends at `last`. `None` if it was never reported.
    pub fn of_streak(seen: &[Seen<'_>], last: usize, repetition: Repetition, options: &AnalyzeOptions) -> Option<Self> {
        let mut calls = Vec::from_iter(streak_back(seen, last, repetition));
        calls.reverse();
        let is_retry = repetition == Repetition::SameCallAmidWork && seen[last].call.failed();
        let counted = [repetition, if is_retry { Repetition::SameCall } else { repetition }];
        let severity = calls.iter().flat_map(|&call| counted.map(|it| seen[call].streak(it).severity)).max()??;
        let (span, rounds) = (&seen[calls[0]..last], (calls.len() - 1).max(1));
        let period = span.len() / rounds;
        let goes_round = || {
            (2..=options.max_cycle_period).contains(&period)
                && FxHashSet::from_iter(span.iter().map(|it| it.call.gist)).len() <= period
        };
        let is_reworded = |pair: &[usize]| {
            let mut all = differences(seen[pair[0]].call, seen[pair[1]].call, options);
            all.any(|it| it.is_change() && it.argument.role == Role::Query)
        };
        let kind = match (repetition, seen[last].call.failed()) {
            // The calls were sent together, before any had failed, so they are not retries.
            (_, true) if severity == Severity::Info => FindingKind::Repeat,
            (Repetition::SameCall | Repetition::SameCallAmidWork, true) => FindingKind::RetryLoop,
            (Repetition::SameAnswer, failed) if failed || calls.windows(2).any(is_reworded) => {
                FindingKind::NearDuplicateLoop
            }
            (_, true) => FindingKind::Thrashing,
            (Repetition::SameCall, false) if goes_round() => FindingKind::Cycle,
            (_, false) => FindingKind::Repeat,
        };
        let period = if kind == FindingKind::Cycle { period } else { 1 };
        Some(Self { repetition: Some(repetition), period, ..Self::new(kind, severity, calls) })
    }

    pub fn is_loop(&self) -> bool {
        self.severity > Severity::Info
    }

    /// The part that gives this its kind, or itself if it has no parts.
    pub fn lead(&self) -> &Self {
        self.parts.first().unwrap_or(self)
    }

    /// The calls of a loop after its first call or round.
    pub fn wasted(&self) -> &[usize] {
        self.calls.get(self.period..).filter(|_| self.is_loop()).unwrap_or_default()
    }
}
