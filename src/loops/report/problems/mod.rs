//! What to fix: the calls of all scopes, grouped by what went wrong with them, the most costly group first.
//!
//! Hashes of records compare only within a scope, so a group rests on names, sizes and classes of errors. A call may
//! be in several groups.

mod cost;
mod wording;

use std::cmp::Reverse;
use std::hash::Hash;

use cost::{Cost, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use super::Report;
use super::findings::Fix;
use super::table::Row;
use crate::answer::LARGE_BYTES;
use crate::loops::allow::Role;
use crate::loops::label::Episode;

/// An error or a correction recurs once it has come up on this many separate occasions.
pub(in crate::loops) const OCCASIONS: usize = 3;

/// What went wrong with a group of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// Loops that begin with one tool. Each wasted call costs a whole turn of the model. Example: `deploy` fails, and
    /// is sent again unchanged.
    Loop,
    /// One error, on separate occasions. Each agent spends a turn learning the same thing. Example: "unknown option
    /// --mine".
    RecurringError,
    /// Large answers of one tool. The model reads each again in every later turn. Example: a list with no paging.
    LargeResults,
    /// Calls to a tool that does not exist. They can never work, and something keeps suggesting the name. Example: a
    /// prompt that names a removed tool.
    UnknownTool,
    /// An argument that agents get right only after a failure. Its description misleads them, which costs a turn each
    /// time. Example: a date whose format is not stated.
    CorrectedArgument,
}

/// Something to fix, across all scopes.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Problem<'a> {
    /// What went wrong.
    pub kind: ProblemKind,
    /// The tool's server, if its calls name one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<&'a str>,
    /// The tool of the example.
    pub tool: &'a str,
    /// For a `corrected_argument`, its name. The message also names any that always changed with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<&'a str>,
    /// How many calls were wasted, failed or gave a large answer.
    pub calls: usize,
    /// How many scopes they are in.
    pub scopes: usize,
    /// How many tokens they cost, cached tokens included.
    pub tokens: u64,
    /// Whether `tokens` is partly an estimate, because the log has no counts for some of the calls.
    pub tokens_estimated: bool,
    /// The index of the call to look at. For loops, it is the call that the worst of them repeats.
    pub example: usize,
    /// For a `corrected_argument`, the index of the failure that the example corrected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<usize>,
    /// What happened. It quotes tool and argument names as the calls gave them.
    pub message: String,
    /// What to do next.
    pub advice: String,
}

/// A problem's calls, by their positions in the table.
struct Group {
    kind: ProblemKind,
    calls: Vec<usize>,
    example: usize,
    /// How many loops or corrections they are.
    episodes: usize,
    /// What was corrected, and the failure before the example.
    arguments: Vec<u32>,
    failure: Option<usize>,
    /// Whether turning on the guard's `block` would have refused a call of these loops.
    blocking_helps: bool,
}

impl Group {
    fn new(kind: ProblemKind, example: usize, calls: Vec<usize>) -> Self {
        Self { kind, calls, example, episodes: 0, arguments: Vec::new(), failure: None, blocking_helps: false }
    }
}

/// A report's calls, with what is known of them across scopes.
struct Survey<'a> {
    report: &'a Report,
    rows: &'a [Row],
    /// By position: each call's cost, and the number of its turn in its scope.
    costs: Vec<(Cost, usize)>,
    answer_bytes: u64,
}

impl Report {
    /// What to fix, the most costly first.
    pub fn problems(&self) -> Vec<Problem<'_>> {
        let survey = Survey::new(self);
        let mut groups = [survey.loops(), survey.errors(), survey.large(), survey.corrections()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>();
        groups.retain(|group| !self.table.tool_of(group.example).is_unknown());
        groups.extend(survey.unknown_tools());
        let mut problems = Vec::from_iter(groups.iter().map(|group| survey.problem(group)));
        problems.sort_by_key(|it| (Reverse((it.tokens, it.calls)), it.example));
        problems
    }
}

impl<'a> Survey<'a> {
    fn new(report: &'a Report) -> Self {
        let rows = &report.table.rows[..];
        let mut costs = vec![Default::default(); rows.len()];
        let alone = Vec::from_iter(report.distinct().filter(|&call| rows[call].scope.is_err()));
        for scope in report.scopes.iter().map(Vec::as_slice).chain(alone.chunks(1)) {
            let of_scope = cost::costs(&Vec::from_iter(scope.iter().map(|&call| &rows[call])));
            scope.iter().zip(of_scope).for_each(|(&call, cost)| costs[call] = cost);
        }
        let answer_bytes = report.distinct().filter_map(|call| rows[call].result_bytes).map(u64::from).sum();
        Self { report, rows, costs, answer_bytes }
    }

    fn tool(&self, call: usize) -> usize {
        self.rows[call].attempt.tool as usize
    }

    fn failures(&self) -> impl Iterator<Item = usize> {
        self.report.distinct().filter(|&call| self.rows[call].attempt.failed())
    }

    /// The report has its episodes worst first.
    fn loops(&self) -> Vec<Group> {
        let loops = self.report.episodes.iter().filter(|episode| episode.is_loop());
        let by_tool = grouped(loops, |episode| self.tool(episode.lead().calls[0]));
        let group = |loops: Vec<_>| {
            let worst: &Episode = loops[0];
            let wasted = Vec::from_iter(loops.iter().flat_map(|episode| episode.wasted()).copied());
            let blocks_already = wasted.iter().any(|&call| self.rows[call].is_blocked);
            let blocking_helps = !blocks_already && loops.iter().any(|episode| episode.would_be_blocked);
            Group {
                episodes: loops.len(),
                blocking_helps,
                ..Group::new(ProblemKind::Loop, worst.lead().calls[0], wasted)
            }
        };
        by_tool.into_iter().map(group).collect()
    }

    /// Each tool's errors, and then those that recur only across a server's tools, such as an expired login.
    fn errors(&self) -> Vec<Group> {
        let failures = self
            .failures()
            .filter(|&call| !self.rows[call].is_blocked && !self.report.table.tool_of(call).is_unknown());
        let by_tool = grouped(failures, |&call| (self.tool(call), self.rows[call].error));
        let (mut errors, rare): (Vec<_>, Vec<_>) = by_tool.into_iter().partition(|calls| self.recurs(calls));
        let rare =
            rare.into_iter().flatten().filter(|&call| self.report.table.error_of(call).is_some_and(|it| it.is_text));
        let by_server = grouped(rare, |&call| (self.rows[call].attempt.server, self.rows[call].error));
        errors.extend(by_server.into_iter().filter(|calls| self.recurs(calls)));
        errors.into_iter().map(|calls| Group::new(ProblemKind::RecurringError, calls[0], calls)).collect()
    }

    /// Whether these failures arose on enough separate occasions. Those of one turn, one loop or one repeated call
    /// count once.
    fn recurs(&self, failures: &[usize]) -> bool {
        let (mut turns, mut attempts) = (FxHashSet::default(), FxHashSet::default());
        let is_new = |&&call: &&usize| {
            let Row { scope, attempt, .. } = &self.rows[call];
            let Ok(scope) = *scope else { return true };
            !self.report.is_wasted[call]
                & turns.insert((scope, self.costs[call].1))
                & attempts.insert((scope, attempt.gist))
        };
        failures.iter().filter(is_new).count() >= OCCASIONS
    }

    fn large(&self) -> Vec<Group> {
        let size = |call: &usize| self.rows[*call].result_bytes.unwrap_or(0);
        let by_tool = grouped(self.report.distinct().filter(|call| size(call) >= LARGE_BYTES), |&call| self.tool(call));
        let group = |calls: Vec<usize>| {
            let largest = calls.iter().copied().min_by_key(|call| Reverse(size(call)))?;
            Some(Group::new(ProblemKind::LargeResults, largest, calls))
        };
        by_tool.into_iter().filter_map(group).collect()
    }

    fn unknown_tools(&self) -> Vec<Group> {
        let by_tool = grouped(self.failures().filter(|&call| self.report.table.tool_of(call).is_unknown()), |&call| {
            self.tool(call)
        });
        by_tool.into_iter().map(|calls| Group::new(ProblemKind::UnknownTool, calls[0], calls)).collect()
    }

    /// Commands are left out. The model writes each one itself, so a corrected command does not point to a bad
    /// description.
    fn corrections(&self) -> Vec<Group> {
        let Report { table, fixes, .. } = self.report;
        let fixes =
            fixes.iter().filter(|fix| fix.arguments.iter().all(|&it| table.arguments[it].role != Role::Command));
        let by_argument =
            grouped(fixes.flat_map(|fix| fix.arguments.iter().map(move |&it| (it, fix))), |(argument, fix)| {
                (*argument, self.tool(fix.call))
            });
        // Arguments that always changed together are one problem.
        let recurring = by_argument.into_iter().filter(|fixes| fixes.len() >= OCCASIONS);
        let together = grouped(recurring, |fixes| Vec::from_iter(fixes.iter().map(|(_, fix)| fix.call)));
        let group = |arguments: Vec<Vec<(u32, &Fix)>>| {
            let (first, failures) = (arguments[0][0].1, arguments[0].iter().flat_map(|(_, fix)| &fix.failures));
            Group {
                episodes: arguments[0].len(),
                arguments: arguments.iter().map(|fixes| fixes[0].0).collect(),
                failure: first.failures.last().copied(),
                ..Group::new(ProblemKind::CorrectedArgument, first.call, failures.copied().collect())
            }
        };
        together.into_iter().map(group).collect()
    }

    fn problem(&self, group: &Group) -> Problem<'a> {
        let table = &self.report.table;
        let (tool, scopes) = (table.tool_of(group.example), self.scopes(&group.calls));
        let cost = |cost: Cost| if group.kind == ProblemKind::LargeResults { cost.of_answer } else { cost.of_call };
        let tokens: Tokens = group.calls.iter().map(|&call| cost(self.costs[call].0)).sum();
        let (message, advice) = self.describe(group, scopes);
        Problem {
            kind: group.kind,
            server: tool.server.as_deref(),
            tool: &tool.name,
            argument: group.arguments.first().map(|&argument| &*table.arguments[argument].text),
            calls: group.calls.len(),
            scopes,
            tokens: tokens.count.round() as u64,
            tokens_estimated: tokens.is_estimated,
            example: self.rows[group.example].index,
            failure: group.failure.map(|failure| self.rows[failure].index),
            message,
            advice,
        }
    }

    fn scopes(&self, calls: &[usize]) -> usize {
        FxHashSet::from_iter(calls.iter().filter_map(|&call| self.rows[call].scope.ok())).len()
    }
}

/// The items that have each key, in the order of their first.
pub(in crate::loops) fn grouped<T, K: Hash + Eq>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), FxHashMap::default());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
