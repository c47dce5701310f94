//! The finished analysis. Its long lists are made as they are read, so that they are never held twice.

use std::cmp::Reverse;

use super::problems::grouped;
use super::table::Table;
use super::tally::Tally;
use super::{
    AnalysisSummary, ArgumentChange, Finding, FindingGroup, FindingPart, ReportSizes, Scope, Step, ToolSummary,
    duplicates, sentences, stretches,
};
use crate::loops::compare::{call_change, differences};
use crate::loops::label::Episode;
use crate::loops::{AnalyzeOptions, FindingKind, Outcome, Severity};

/// What happened in the calls that an [`Analyzer`](super::Analyzer) took.
pub struct Report {
    pub(in crate::loops) table: Table,
    pub(in crate::loops) options: AnalyzeOptions,
    tally: Tally,
    /// This and the fields below refer to calls by their position in the table.
    pub(in crate::loops) is_duplicate: Vec<bool>,
    pub(in crate::loops) scopes: Vec<Vec<usize>>,
    /// The previous call of a call's tool, and the call.
    steps: Vec<(usize, usize)>,
    pub(in crate::loops) episodes: Vec<Episode>,
    pub(in crate::loops) is_wasted: Vec<bool>,
    pub(super) fixes: Vec<Fix>,
}

/// A call that worked once the agent had changed these arguments.
pub(super) struct Fix {
    pub call: usize,
    pub arguments: Vec<u32>,
    /// The tries before it.
    pub failures: Vec<usize>,
}

impl Report {
    pub(in crate::loops) fn new(table: Table, options: AnalyzeOptions, malformed: usize) -> Self {
        let is_duplicate = duplicates::find(&table.rows);
        let distinct = (0..table.rows.len()).filter(|&position| !is_duplicate[position]);
        let mut tally = Tally::new(table.tools.items.len());
        distinct.clone().for_each(|position| tally.count_call(&table.rows[position]));
        (tally.summary.duplicates, tally.summary.malformed) = (table.rows.len() - tally.summary.calls, malformed);

        let scopes = table.by_scope(distinct);
        let (mut steps, mut episodes, mut fixes) = (Vec::new(), Vec::new(), Vec::new());
        for scope in &scopes {
            let timeline = table.timeline(scope, &options);
            tally.count_first_tries(&timeline);
            for tries in timeline.tries() {
                let corrections = timeline.corrections(&tries);
                tally.count_corrections(&timeline, &corrections);
                if let Some((call, arguments)) = corrections.last()
                    && timeline.calls[*call].outcome == Outcome::Success
                    && !arguments.is_empty()
                {
                    fixes.push(Fix {
                        call: scope[*call],
                        arguments: arguments.iter().map(|argument| argument.name).collect(),
                        failures: tries[..tries.len() - 1].iter().map(|&failure| scope[failure]).collect(),
                    });
                }
            }
            let previous = timeline.previous_of_tool.iter().zip(scope);
            steps.extend(previous.filter_map(|(previous, &call)| Some((scope[(*previous)?], call))));
            for mut episode in stretches::episodes(&timeline) {
                tally.count_waste(&timeline, &episode);
                let of_parts = episode.parts.iter_mut().flat_map(|part| &mut part.calls);
                episode.calls.iter_mut().chain(of_parts).for_each(|call| *call = scope[*call]);
                episodes.push(episode);
            }
        }
        episodes.sort_by_key(|episode| Reverse((episode.severity, episode.wasted().len())));
        let mut is_wasted = vec![false; table.rows.len()];
        episodes.iter().flat_map(Episode::wasted).for_each(|&call| is_wasted[call] = true);
        Self { table, options, tally, is_duplicate, scopes, steps, episodes, is_wasted, fixes }
    }

    /// The position of each call that is no copy of another.
    pub(in crate::loops) fn distinct(&self) -> impl Iterator<Item = usize> {
        (0..self.table.rows.len()).filter(|&position| !self.is_duplicate[position])
    }

    /// Counts of the calls.
    pub fn summary(&self) -> AnalysisSummary {
        let unmatched_arguments = self.table.unmatched(&self.options);
        AnalysisSummary { unmatched_arguments, searches: self.searches(), ..self.tally.summary.clone() }
    }

    /// How long its lists are.
    pub fn sizes(&self) -> ReportSizes {
        let count = |severity| self.episodes.iter().filter(|episode| episode.severity == severity).count();
        let [critical, warning, info] = [Severity::Critical, Severity::Warning, Severity::Info].map(count);
        ReportSizes { scopes: self.scopes.len(), critical, warning, info }
    }

    /// Every tool, by wasted calls, then failures, then first appearance.
    pub fn tools(&self) -> Vec<ToolSummary<'_>> {
        self.tally.tools(&self.table)
    }

    /// The findings after the first `skip`: by severity, then wasted calls, then scope, then time.
    pub fn findings(&self, skip: usize) -> impl Iterator<Item = Finding<'_>> {
        self.episodes.iter().skip(skip).map(|episode| self.finding(episode))
    }

    /// The findings, grouped by severity, kind and tool.
    pub fn finding_groups(&self) -> Vec<FindingGroup<'_>> {
        let likeness = |it: &&Episode| (it.severity, it.kind, self.table.attempt(it.lead().calls[0]).tool);
        let group = |alike: Vec<&Episode>| FindingGroup { worst: self.finding(alike[0]), count: alike.len() };
        grouped(self.episodes.iter(), likeness).into_iter().map(group).collect()
    }

    fn finding(&self, episode: &Episode) -> Finding<'_> {
        let table = &self.table;
        let (kind, first, last) = (episode.kind, episode.lead().calls[0], episode.calls[episode.calls.len() - 1]);
        let outcome = table.attempt(last).outcome;
        let is_reaction = matches!(kind, FindingKind::Correction | FindingKind::NewAttempt);
        Finding {
            kind,
            severity: episode.severity,
            server: table.tool_of(first).server.as_deref(),
            tool: &table.tool_of(first).name,
            scope_id: table.scope_of(first).map_or("", |scope| &scope.id),
            calls: self.indexes(&episode.calls),
            message: sentences::describe(episode, table, &self.options),
            resolved: (is_reaction && outcome != Outcome::Unanswered).then_some(outcome == Outcome::Success),
            period: (kind == FindingKind::Cycle).then_some(episode.period),
            parts: episode.parts.iter().map(|part| self.part(part)).collect(),
        }
    }

    fn part(&self, part: &Episode) -> FindingPart<'_> {
        let tool = &self.table.tool_of(part.calls[0]).name;
        FindingPart { kind: part.kind, severity: part.severity, tool, calls: self.indexes(&part.calls) }
    }

    /// The steps after the first `skip`: by scope, then time.
    pub fn steps(&self, skip: usize) -> impl Iterator<Item = Step<'_>> {
        let Self { table, options, .. } = self;
        self.steps.iter().skip(skip).map(move |&(previous, call)| {
            let (earlier, later) = (table.attempt(previous), table.attempt(call));
            let arguments = differences(earlier, later, options).map(|difference| ArgumentChange {
                name: &table.arguments[difference.argument.name].text,
                change: difference.change,
                comparison: difference.comparison,
            });
            Step {
                server: table.tool_of(call).server.as_deref(),
                call: table.rows[call].index,
                previous: table.rows[previous].index,
                change: call_change(earlier, later, options),
                follows_failure: later.follows_failure(options.failure_window_ms, earlier),
                unrecorded: earlier.unrecorded.max(later.unrecorded),
                arguments: arguments.collect(),
            }
        })
    }

    /// The scopes after the first `skip`, by first appearance.
    pub fn scopes(&self, skip: usize) -> impl Iterator<Item = Scope<'_>> {
        self.scopes.iter().skip(skip).filter_map(|calls| {
            let scope = self.table.scope_of(calls[0])?;
            Some(Scope {
                id: &scope.id,
                kind: scope.kind.as_deref(),
                prefix: &scope.prefix,
                calls: self.indexes(calls),
            })
        })
    }

    fn indexes(&self, positions: &[usize]) -> Vec<usize> {
        positions.iter().map(|&position| self.table.rows[position].index).collect()
    }
}
