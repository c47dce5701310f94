//! Counts calls, failures, waste and corrections, in all and for each tool.

use rustc_hash::FxHashMap;

use super::analyzer::{Names, Tools};
use super::attempt::Attempt;
use super::compare::differences;
use super::order::{descending, sort_by};
use super::rules::{Episode, Timeline};
use super::{AnalysisSummary, CallChange, CorrectedArgument, Severity, ToolSummary};
use crate::record::attributes::Status;

/// The counts, with tools and arguments still by number.
pub struct Tally {
    pub summary: AnalysisSummary,
    tools: Vec<ToolSummary<'static>>,
    corrected: Vec<(u32, u32, CorrectedArgument<'static>)>,
    /// From a tool and an argument to their place in `corrected`.
    places: FxHashMap<u64, u32>,
}

impl Tally {
    pub fn new(tools: usize, summary: AnalysisSummary) -> Self {
        Self { summary, tools: vec![ToolSummary::default(); tools], corrected: Vec::new(), places: Default::default() }
    }

    pub fn count_call(&mut self, call: &Attempt, scope: Result<u32, Option<Status>>) {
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
        let (earlier, later) = (&timeline.calls[previous], &timeline.calls[call]);
        for difference in differences(earlier, later, timeline.options).filter(|it| it.is_change()) {
            let name = difference.argument.name;
            let place = *self.places.entry(u64::from(later.tool) << 32 | u64::from(name)).or_insert_with(|| {
                self.corrected.push((later.tool, name, CorrectedArgument::default()));
                self.corrected.len() as u32 - 1
            });
            let (.., counts) = &mut self.corrected[place as usize];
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

    pub fn tools<'a>(&self, tool_names: &'a Tools, argument_names: &'a Names) -> Vec<ToolSummary<'a>> {
        let mut tools: Vec<ToolSummary<'a>> = self.tools.clone();
        for (tool, name, counts) in &self.corrected {
            let argument = argument_names.text(*name);
            tools[*tool as usize].corrected.push(CorrectedArgument { argument, ..*counts });
        }
        for (tool, (server, name)) in tools.iter_mut().zip(&tool_names.names) {
            (tool.server, tool.tool) = (server.as_deref(), name);
            sort_by(&mut tool.corrected, |it| [descending(it.corrections), descending(it.resolved)]);
        }
        // A server may be named only by duplicate spans.
        tools.retain(|tool| tool.calls > 0);
        sort_by(&mut tools, |it| [descending(it.wasted), descending(it.failures)]);
        tools
    }
}
