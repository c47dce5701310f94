//! Counts calls, failures, waste and corrections, in all and for each tool.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::table::{Row, Table};
use super::timeline::Timeline;
use super::{AnalysisSummary, CorrectedArgument, ToolSummary};
use crate::loops::label::Episode;
use crate::loops::{Argument, Outcome};
use crate::record::attributes::Status;

/// The counts, with tools and arguments still by number.
pub struct Tally {
    pub summary: AnalysisSummary,
    tools: Vec<ToolSummary<'static>>,
    first_tries: Vec<FirstTries>,
    /// By tool and argument.
    corrected: FxHashMap<(u32, u32), CorrectedArgument<'static>>,
}

#[derive(Clone, Copy, Default)]
struct FirstTries {
    answered: u32,
    worked: u32,
}

impl Tally {
    pub fn new(tools: usize) -> Self {
        Self {
            summary: AnalysisSummary::default(),
            tools: vec![ToolSummary::default(); tools],
            first_tries: vec![FirstTries::default(); tools],
            corrected: FxHashMap::default(),
        }
    }

    pub fn count_call(&mut self, row: &Row) {
        let Row { attempt: call, scope, result_bytes, has_dropped, has_truncated, is_blocked, .. } = row;
        let (summary, tool) = (&mut self.summary, &mut self.tools[call.tool as usize]);
        let is_answered = call.outcome != Outcome::Unanswered;
        summary.calls += 1;
        summary.failures += usize::from(call.failed());
        summary.unanswered += usize::from(!is_answered);
        summary.unknown_answers += usize::from(is_answered && !is_blocked && scope.is_ok() && call.answer.is_none());
        summary.with_dropped_attributes += usize::from(*has_dropped);
        summary.with_truncated_records += usize::from(*has_truncated);
        tool.calls += 1;
        tool.failures += usize::from(call.failed());
        result_bytes.iter().for_each(|&bytes| *tool.result_bytes.get_or_insert(0) += u64::from(bytes));

        let Err(status) = scope else { return };
        let because = &mut summary.not_comparable_because;
        summary.not_comparable += 1;
        match status {
            Some(Status::NoKey) => because.no_key += 1,
            Some(Status::NoScope) => because.no_scope += 1,
            Some(Status::Ok | Status::Error) => because.error += 1,
            None => because.no_records += 1,
        }
    }

    pub fn count_first_tries(&mut self, timeline: &Timeline<'_>) {
        for (_, call) in timeline.calls.iter().enumerate().filter(|(at, _)| timeline.failure_before(*at).is_none()) {
            let first_tries = &mut self.first_tries[call.tool as usize];
            first_tries.answered += u32::from(call.outcome != Outcome::Unanswered);
            first_tries.worked += u32::from(call.outcome == Outcome::Success);
        }
    }

    /// Counts what the agent changed after a failure. Changes inside a loop count too, since they also suggest that the
    /// argument's description is unclear.
    pub fn count_corrections(&mut self, timeline: &Timeline<'_>, corrections: &[(usize, Vec<&Argument>)]) {
        for &(call, ref arguments) in corrections {
            for argument in arguments {
                let counts = self.corrected.entry((timeline.calls[call].tool, argument.name)).or_default();
                counts.corrections += 1;
                counts.resolved += usize::from(timeline.calls[call].outcome == Outcome::Success);
            }
        }
    }

    pub fn count_waste(&mut self, timeline: &Timeline<'_>, episode: &Episode) {
        for &call in episode.wasted() {
            self.tools[timeline.calls[call].tool as usize].wasted += 1;
        }
    }

    pub fn tools<'a>(&self, table: &'a Table) -> Vec<ToolSummary<'a>> {
        let mut tools: Vec<ToolSummary<'a>> = self.tools.clone();
        for (&(tool, name), counts) in &self.corrected {
            tools[tool as usize].corrected.push(CorrectedArgument { argument: &table.arguments[name].text, ..*counts });
        }
        for ((summary, tool), tries) in tools.iter_mut().zip(&table.tools.items).zip(&self.first_tries) {
            summary.first_try_rate = (tries.answered > 0).then(|| f64::from(tries.worked) / f64::from(tries.answered));
            (summary.server, summary.tool, summary.built_in) = (tool.server.as_deref(), &tool.name, tool.is_built_in);
            summary.corrected.sort_by_key(|it| (Reverse((it.resolved, it.corrections)), it.argument));
        }
        // A server may be named only by duplicate spans.
        tools.retain(|tool| tool.calls > 0);
        tools.sort_by_key(|tool| Reverse((tool.wasted, tool.failures)));
        tools
    }
}
