//! Finds loops and corrections in tool calls.
//!
//! An [`Analyzer`] reads recorded calls and a [`Guard`] hashes live ones. Both reduce each call to an attempt.
//! `stale` counts how it repeats earlier ones, `allow` says how much is too much, and `label` names the result.

mod allow;
mod attempt;
mod block;
mod compare;
mod diff;
mod guard;
mod label;
mod options;
mod report;
mod stale;

pub use attempt::Outcome;
use attempt::{Argument, Attempt, Hash64};
pub use compare::{ArgumentChangeKind, CallChange};
pub use diff::{
    ArgumentDiff, Count, Diff, ErrorDiff, Measure, Measures, Outage, SideScopes, ToolDiff, ToolSide, Trend,
};
pub use guard::{Guard, GuardSettings, LIVE_BUDGET, LiveCall, SharedGuard, StoreRequest, Stored, Verdict};
pub use label::{FindingKind, Severity};
pub use options::AnalyzeOptions;
pub use report::{
    AnalysisSummary, Analyzer, ArgumentChange, CALL_BUDGET, CALLS_PER_BATCH, CorrectedArgument, Finding, FindingGroup,
    FindingPart, NotComparable, Problem, ProblemKind, Report, ReportSizes, Scope, ScopedCalls, Searches, Step,
    ToolSummary, UnmatchedArgument,
};
