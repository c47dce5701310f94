//! One side's calls by tool, with what the rules made of each.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Sample;
use super::results::{Count, ToolSide};
use crate::loops::report::Report;
use crate::loops::report::table::{ErrorClass, Row, Table};
use crate::loops::report::timeline::Timeline;
use crate::loops::{CallChange, Outcome};

/// A call, and what the rules made of it.
pub struct Judged<'a> {
    pub row: &'a Row,
    /// Whether it has a scope, and follows no failure of its tool.
    pub is_first_try: bool,
    pub is_wasted: bool,
    /// Whether it failed, and the agent went on to succeed with other arguments.
    pub is_fixed: bool,
    /// Whether it failed with an error that another call of its scope got too, with other arguments or another tool.
    pub shares_error: bool,
    /// Whether it failed with a new error, after a failure with other arguments.
    pub changed_error: bool,
    pub is_in_outage: bool,
    /// Whether it is left out of the rate of waste, because only the other side has digests of answers.
    pub is_waste_excluded: bool,
    /// Its error, if it failed.
    pub error: Option<&'a ErrorClass>,
    /// The arguments that it changed to fix a failure.
    pub corrected: Vec<&'a str>,
}

impl<'a> Judged<'a> {
    fn new(report: &'a Report, position: usize) -> Self {
        Self {
            row: &report.table.rows[position],
            is_wasted: report.is_wasted[position],
            is_waste_excluded: false,
            error: report.table.error_of(position),
            is_first_try: false,
            is_fixed: false,
            shares_error: false,
            changed_error: false,
            is_in_outage: false,
            corrected: Vec::new(),
        }
    }

    pub fn scope(&self) -> Option<u32> {
        self.row.scope.ok()
    }

    /// Calls with no time come last, in the order given.
    pub fn cmp_time(&self, other: &Self) -> Ordering {
        self.row.attempt.start.total_cmp(&other.row.attempt.start).then(self.row.index.cmp(&other.row.index))
    }

    pub fn failed(&self) -> bool {
        self.row.attempt.failed()
    }

    pub fn is_answered(&self) -> bool {
        self.row.attempt.outcome != Outcome::Unanswered
    }

    /// Whether it could show a loop or a correction at all.
    pub fn is_comparable(&self) -> bool {
        self.scope().is_some() && self.is_answered()
    }

    /// Whether its answer has a digest. `None` if it had no answer to record.
    pub fn has_digest(&self) -> Option<bool> {
        (self.is_comparable() && !self.row.is_blocked).then_some(self.row.attempt.answer.is_some())
    }
}

/// One side's calls of a tool.
#[derive(Default)]
pub struct ToolCalls<'a> {
    pub server: Option<&'a str>,
    pub tool: &'a str,
    /// By scope.
    pub calls: Vec<Judged<'a>>,
    pub summary: ToolSide<'a>,
}

/// Each tool that has a call.
pub fn tools(report: &Report) -> Vec<ToolCalls<'_>> {
    let table = &report.table;
    let named = table.tools.items.iter().map(|it| (it.server.as_deref(), &*it.name));
    let mut tools: Vec<_> = named.map(|(server, tool)| ToolCalls { server, tool, ..ToolCalls::default() }).collect();
    for call in judged_calls(report) {
        tools[call.row.attempt.tool as usize].calls.push(call);
    }
    tools.retain(|tool| !tool.calls.is_empty());
    tools.iter_mut().for_each(|tool| tool.summary = summarize(&tool.calls, table));
    tools
}

fn summarize<'a>(calls: &[Judged<'a>], table: &'a Table) -> ToolSide<'a> {
    let mut defined: Vec<_> = calls.iter().filter(|call| call.row.definition.is_some()).collect();
    defined.sort_by(|a, b| a.cmp_time(b));
    let mut seen = FxHashSet::default();
    let definitions = defined.iter().filter_map(|call| call.row.definition).filter(|number| seen.insert(*number));
    ToolSide {
        calls: calls.len(),
        mended: calls.iter().filter(|call| call.is_fixed).count(),
        definitions: definitions.map(|number| &*table.definitions[number]).collect(),
        outages: Vec::new(),
    }
}

/// Scope after scope, and then the calls that have none.
fn judged_calls(report: &Report) -> impl Iterator<Item = Judged<'_>> {
    let scoped = report.scopes.iter().flat_map(move |scope| {
        let mut calls: Vec<_> = scope.iter().map(|&it| Judged::new(report, it)).collect();
        judge(&mut calls, &report.table.timeline(scope, &report.options), &report.table);
        calls
    });
    let unscoped = report.distinct().filter(|&it| report.table.rows[it].scope.is_err());
    scoped.chain(unscoped.map(|it| Judged::new(report, it)))
}

fn judge<'a>(calls: &mut [Judged<'a>], timeline: &Timeline<'a>, table: &'a Table) {
    let differs =
        |earlier, later| matches!(timeline.change(earlier, later), CallChange::Similar | CallChange::Different);
    let mut last_with_error = FxHashMap::default();
    for (call, attempt) in timeline.calls.iter().enumerate() {
        let failure = timeline.failure_before(call);
        calls[call].is_first_try = failure.is_none();
        calls[call].changed_error = failure.is_some_and(|failure| {
            attempt.failed() && attempt.same_answer(timeline.calls[failure]) == Some(false) && differs(failure, call)
        });
        // Not `attempt.error`, which leaves out what an error quotes. An error that quotes its call is not from an
        // outage.
        if let Some(error) = attempt.answer.filter(|_| attempt.failed())
            && let Some(twin) = last_with_error.insert((attempt.server, error), call)
            && (timeline.calls[twin].tool != attempt.tool || differs(twin, call))
        {
            (calls[twin].shares_error, calls[call].shares_error) = (true, true);
        }
    }
    for tries in timeline.tries() {
        for (call, corrected) in timeline.corrections(&tries) {
            if timeline.calls[call].outcome == Outcome::Success && !corrected.is_empty() {
                tries[..tries.len() - 1].iter().for_each(|&failure| calls[failure].is_fixed = true);
            }
            calls[call].corrected = corrected.iter().map(|argument| &*table.arguments[argument.name].text).collect();
        }
    }
}

/// Counts calls, which come by scope. `counts` gives `None` for a call that has no part in the rate.
pub fn sample<T: Into<u64>>(calls: &[&Judged<'_>], counts: &dyn Fn(&Judged<'_>) -> Option<T>) -> Sample {
    let of_scope = |scope: &[&Judged<'_>]| {
        let add = |sum: Count, counts: T| Count { count: sum.count + counts.into(), of: sum.of + 1, ..sum };
        scope.iter().filter_map(|call| counts(call)).fold(Count::default(), add)
    };
    calls.chunk_by(|a, b| a.scope() == b.scope()).map(of_scope).collect()
}
