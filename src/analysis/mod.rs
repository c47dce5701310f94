//! Finds loops and corrections in argument records.
//!
//! An [`Analyzer`] reads recorded calls and a [`Guard`] hashes live ones. Both reduce a call to an
//! attempt, and both hand one caller's attempts to the same rules.

mod analyzer;
mod attempt;
mod compare;
mod duplicates;
mod guard;
mod options;
mod order;
mod recorded;
mod report;
mod results;
mod rules;
mod sentences;
mod tally;

pub use analyzer::{Analyzer, CALL_BUDGET, CALLS_PER_BATCH};
pub use guard::{Guard, GuardSettings, LIVE_BUDGET, LiveCall, Verdict};
pub use options::AnalyzeOptions;
pub use report::Report;
pub use results::{
    AnalysisSummary, ArgumentChange, ArgumentChangeKind, CallChange, CorrectedArgument, Finding, FindingKind,
    NotComparable, Scope, Severity, Step, ToolSummary,
};
