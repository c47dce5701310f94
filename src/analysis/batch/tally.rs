//! Counts calls, failures, waste and corrections, in all and for each tool.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::table::{Row, Table};
use super::{AnalysisSummary, CorrectedArgument, ToolSummary};
use crate::analysis::rules::{CallChange, Episode, Severity, Timeline, differences};
use crate::record::attributes::Status;

/// The counts, with tools and arguments still by number.
pub struct Tally {
    pub summary: AnalysisSummary,
    tools: Vec<ToolSummary<'static>>,
    /// By tool and argument.
    corrected: FxHashMap<(u32, u32), CorrectedArgument<'static>>,
}

impl Tally {
    pub fn new(tools: usize) -> Self {
        Self {
            summary: AnalysisSummary::default(),
            tools: vec![ToolSummary::default(); tools],
            corrected: FxHashMap::default(),
        }
    }

    pub fn count_call(&mut self, Row { attempt: call, scope, .. }: &Row) {
        let (summary, tool) = (&mut self.summary, &mut self.tools[call.tool as usize]);
        summary.calls += 1;
        summary.failures += usize::from(call.failed);
        tool.calls += 1;
        tool.failures += usize::from(call.failed);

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

    /// Counts every correction, also those inside a loop: they point at the same description.
    pub fn count_step(&mut self, timeline: &Timeline<'_>, previous: usize, call: usize) {
        if !timeline.follows_failure(previous, call) || timeline.change(previous, call) != CallChange::Similar {
            return;
        }
        let (earlier, later) = (timeline.calls[previous], timeline.calls[call]);
        for difference in differences(earlier, later, timeline.options).filter(|it| it.is_change()) {
            let counts = self.corrected.entry((later.tool, difference.argument.name)).or_default();
            counts.corrections += 1;
            counts.resolved += usize::from(!later.failed);
        }
    }

    /// A `repeat` is not counted: from records alone it cannot be told from polling.
    pub fn count_waste(&mut self, timeline: &Timeline<'_>, episode: &Episode) {
        if episode.severity > Severity::Info {
            for &call in episode.calls.iter().skip(episode.period) {
                self.tools[timeline.calls[call].tool as usize].wasted += 1;
            }
        }
    }

    pub fn tools<'a>(&self, table: &'a Table) -> Vec<ToolSummary<'a>> {
        let mut tools: Vec<ToolSummary<'a>> = self.tools.clone();
        for (&(tool, name), counts) in &self.corrected {
            tools[tool as usize].corrected.push(CorrectedArgument { argument: &table.arguments[name].text, ..*counts });
        }
        for (summary, tool) in tools.iter_mut().zip(&table.tools.items) {
            (summary.server, summary.tool) = (tool.server.as_deref(), &tool.name);
            summary.corrected.sort_unstable_by_key(|it| (Reverse((it.corrections, it.resolved)), it.argument));
        }
        // A server may be named only by duplicate spans.
        tools.retain(|tool| tool.calls > 0);
        tools.sort_by_key(|tool| Reverse((tool.wasted, tool.failures)));
        tools
    }
}
