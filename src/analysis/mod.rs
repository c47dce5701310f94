//! Finds loops and corrections in tool calls.
//!
//! An [`Analyzer`] reads recorded calls and a [`Guard`] hashes live ones. Both reduce a call to an
//! attempt, and both hand one caller's attempts to the same rules.

mod batch;
mod guard;
mod rules;

pub use batch::{
    AnalysisSummary, Analyzer, ArgumentChange, ArgumentDiff, CALL_BUDGET, CALLS_PER_BATCH, CorrectedArgument, Count,
    Diff, Finding, FindingPart, Measure, Measures, NotComparable, Outage, Report, ReportSizes, Scope, SideScopes, Step,
    ToolDiff, ToolSide, ToolSummary, Trend,
};
pub use guard::{Guard, GuardSettings, LIVE_BUDGET, LiveCall, Verdict};
pub use rules::{AnalyzeOptions, ArgumentChangeKind, CallChange, FindingKind, Outcome, Severity};
