//! The finished analysis. Its long lists are made as they are read, so that they are never held twice.

use std::ops::Range;

use super::analyzer::Analyzer;
use super::compare::{call_change, differences};
use super::rules::{self, Episode, Timeline};
use super::tally::Tally;
use super::{AnalysisSummary, ArgumentChange, Finding, FindingKind, Scope, Severity, Step, ToolSummary};
use super::{order, sentences};

/// What happened in the calls that an [`Analyzer`] took.
pub struct Report {
    /// Its comparable calls come first, by scope and then by time.
    calls: Analyzer,
    scopes: Vec<(u32, Range<usize>)>,
    /// The positions of a call and of the previous call of its tool.
    steps: Vec<(usize, usize)>,
    episodes: Vec<Episode>,
    tally: Tally,
}

impl Report {
    pub(super) fn new(mut calls: Analyzer) -> Self {
        let mut tally = Tally::new(calls.tools.names.len(), calls.summary);
        let scopes = order::by_scope_and_time(&mut calls, &mut tally);
        let (mut steps, mut episodes) = (Vec::new(), Vec::new());
        for (_, scope) in &scopes {
            let timeline = Timeline::new(&calls.attempts[scope.clone()], &calls.options);
            for call in 0..scope.len() {
                let Some(previous) = timeline.previous_of_tool(call) else { continue };
                tally.count_step(&timeline, previous, call);
                steps.push((scope.start + previous, scope.start + call));
            }
            for mut episode in rules::episodes(&timeline) {
                tally.count_waste(&timeline, &episode);
                episode.calls.iter_mut().for_each(|call| *call += scope.start);
                episodes.push(episode);
            }
        }
        order::sort_by(&mut episodes, |it| [Severity::Critical as u64 - it.severity as u64, it.calls[0] as u64]);
        Self { calls, scopes, steps, episodes, tally }
    }

    /// What became of the calls.
    pub fn summary(&self) -> AnalysisSummary {
        self.tally.summary
    }

    /// Every tool, by wasted calls, then failures, then first appearance.
    pub fn tools(&self) -> Vec<ToolSummary<'_>> {
        self.tally.tools(&self.calls.tools, &self.calls.argument_names)
    }

    /// The findings after the first `skip`: by severity, then scope, then time.
    pub fn findings(&self, skip: usize) -> impl Iterator<Item = Finding<'_>> {
        self.episodes.iter().skip(skip).map(|episode| {
            let (first, last) = (episode.calls[0], episode.calls[episode.calls.len() - 1]);
            let is_reaction = matches!(episode.kind, FindingKind::Correction | FindingKind::NewAttempt);
            Finding {
                kind: episode.kind,
                severity: episode.severity,
                server: self.calls.tools.server(self.calls.attempts[first].tool),
                tool: self.calls.tools.text(self.calls.attempts[first].tool),
                scope_id: self.calls.origins[first].scope.map_or("", |scope| self.calls.scope_ids.text(scope)),
                calls: episode.calls.iter().map(|&call| self.index(call)).collect(),
                message: sentences::describe(episode, &self.calls),
                resolved: is_reaction.then_some(!self.calls.attempts[last].failed),
                period: (episode.kind == FindingKind::Cycle).then_some(episode.period),
            }
        })
    }

    /// The steps after the first `skip`: by scope, then time.
    pub fn steps(&self, skip: usize) -> impl Iterator<Item = Step<'_>> {
        let Analyzer { attempts, options, argument_names, .. } = &self.calls;
        self.steps.iter().skip(skip).map(move |&(previous, call)| {
            let (earlier, later) = (&attempts[previous], &attempts[call]);
            let arguments = differences(earlier, later, options).map(|difference| ArgumentChange {
                name: argument_names.text(difference.argument.name),
                change: difference.change,
                comparison: difference.comparison,
            });
            Step {
                server: self.calls.tools.server(later.tool),
                call: self.index(call),
                previous: self.index(previous),
                change: call_change(earlier, later, options),
                follows_failure: later.follows_failure(options.failure_window_ms, earlier),
                unrecorded: earlier.unrecorded.max(later.unrecorded),
                arguments: arguments.collect(),
            }
        })
    }

    /// The scopes after the first `skip`, by first appearance.
    pub fn scopes(&self, skip: usize) -> impl Iterator<Item = Scope<'_>> {
        let Analyzer { scope_ids, scope_labels, labels, .. } = &self.calls;
        self.scopes.iter().skip(skip).map(move |(scope, calls)| Scope {
            id: scope_ids.text(*scope),
            kind: scope_labels[*scope as usize].kind.map(|kind| labels.text(kind)),
            prefix: labels.text(scope_labels[*scope as usize].prefix),
            calls: calls.clone().map(|call| self.index(call)).collect(),
        })
    }

    fn index(&self, position: usize) -> usize {
        self.calls.origins[position].index
    }
}
