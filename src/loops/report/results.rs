//! What an analysis says. Every number that names a call is its index among the calls given.

use serde::Serialize;
use tsify::Tsify;

use super::Searches;
use crate::call::is_zero;
use crate::loops::{ArgumentChangeKind, CallChange, FindingKind, Severity};
use crate::record::Comparison;

/// A loop, a correction or a repeat in one scope.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Finding<'a> {
    /// The pattern.
    pub kind: FindingKind,
    /// How much it matters.
    pub severity: Severity,
    /// The server of `tool`, if the call names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<&'a str>,
    /// The tool of its first call. With `parts`, the tool of the first part. Other tools may have calls in it too.
    pub tool: &'a str,
    /// The scope of its calls.
    pub scope_id: &'a str,
    /// The indexes of its calls, in time order.
    pub calls: Vec<usize>,
    /// One plain sentence. It quotes tool and argument names as the calls gave them.
    pub message: String,
    /// For a `correction` or a `new_attempt`: whether its last call succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved: Option<bool>,
    /// For a `cycle`: the calls in one round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<usize>,
    /// If adjoining loops were joined into this finding: each of them, the worst first. The worst gives it its kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<FindingPart<'a>>,
}

/// Findings of one kind, severity and tool.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct FindingGroup<'a> {
    /// The worst of them.
    pub worst: Finding<'a>,
    /// How many they are.
    pub count: usize,
}

/// One of several loops that were joined into a finding. Parts may share calls.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct FindingPart<'a> {
    /// The pattern.
    pub kind: FindingKind,
    /// How much it matters.
    pub severity: Severity,
    /// The tool of its first call.
    pub tool: &'a str,
    /// The indexes of its calls, in time order.
    pub calls: Vec<usize>,
}

/// One argument of a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct ArgumentChange<'a> {
    /// The argument's name.
    pub name: &'a str,
    /// What happened to it.
    pub change: ArgumentChangeKind,
    /// The earlier fingerprint against the later, if it changed and both exist.
    /// A `different` argument with none is a change of unknown size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

/// A call, compared with the previous call of the same tool in the same scope.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Step<'a> {
    /// The server of both calls, if they name one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<&'a str>,
    /// The index of the call.
    pub call: usize,
    /// The index of the previous call.
    pub previous: usize,
    /// How the call changed as a whole.
    pub change: CallChange,
    /// Whether the previous call had failed before this one began, and within `failureWindowMs` of it.
    pub follows_failure: bool,
    /// How many arguments could not be compared, because they were undeclared or dropped. The larger count of the two
    /// calls.
    pub unrecorded: u32,
    /// Each argument that either call has a record of. Steps share these objects, so they are frozen.
    #[tsify(type = "Readonly<ArgumentChange>[]")]
    pub arguments: Vec<ArgumentChange<'a>>,
}

/// The calls that can be compared with one another.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Scope<'a> {
    /// The scope id.
    pub id: &'a str,
    /// `conversation`, `transport_session` or `approximate`, if its calls say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'a str>,
    /// The prefix of its calls' attributes.
    pub prefix: &'a str,
    /// The indexes of its calls in time order, without duplicates.
    pub calls: Vec<usize>,
}

/// How one tool fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ToolSummary<'a> {
    /// The tool's server, if its calls name one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<&'a str>,
    /// The tool's name.
    pub tool: &'a str,
    /// How many calls it had, with or without a scope.
    pub calls: usize,
    /// Those that failed.
    pub failures: usize,
    /// How many were wasted: the calls of a warning or a critical finding, after its first call or first round.
    pub wasted: usize,
    /// The sizes of its answers together, if any is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_bytes: Option<u64>,
    /// Whether it is part of the agent's host, so that its users cannot change it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub built_in: bool,
    /// The share of first tries that worked. A first try is a call with a scope that does not follow a failure of this
    /// tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_try_rate: Option<f64>,
    /// The arguments that agents changed after a failure. Those that fixed the most calls come first.
    pub corrected: Vec<CorrectedArgument<'a>>,
}

/// An argument that agents got wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct CorrectedArgument<'a> {
    /// The argument's name.
    pub argument: &'a str,
    /// How many calls changed, added or removed it after a failure: by a small edit, or by a new value that worked.
    pub corrections: usize,
    /// How many of those succeeded.
    pub resolved: usize,
}

/// Counts of the calls given. `calls + duplicates + malformed` is the length of the input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AnalysisSummary {
    /// Distinct, well-formed calls.
    pub calls: usize,
    /// Those that failed.
    pub failures: usize,
    /// Those with no scope id. They count in `tools`, but have no steps and no findings.
    pub not_comparable: usize,
    /// Why they have none.
    pub not_comparable_because: NotComparable,
    /// Further spans of a call that is already counted.
    pub duplicates: usize,
    /// Items that are not calls.
    pub malformed: usize,
    /// Calls with a scope whose answer has no digest, if any. Normal polling and testing can then look like a loop.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unknown_answers: usize,
    /// Calls that were cancelled or have no reply, if any. They neither worked nor failed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unanswered: usize,
    /// Calls that lost attributes to their tracer's limit on the count, if any. Such a call never counts as equal to
    /// another.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub with_dropped_attributes: usize,
    /// Calls with a record cut short by their tracer's limit on length, if any. Such a call never counts as equal to
    /// another.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub with_truncated_records: usize,
    /// The names in `ignoreArguments` that no comparable call has, if any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmatched_arguments: Vec<UnmatchedArgument>,
    /// How the search tool fared, if it was called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub searches: Option<Searches>,
}

/// A name that matches no argument.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct UnmatchedArgument {
    /// As it was given.
    pub name: String,
    /// The argument that may have been meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
}

/// How many scopes an analysis has, and how many findings of each severity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct ReportSizes {
    /// Scopes.
    pub scopes: usize,
    /// Critical findings.
    pub critical: usize,
    /// Warnings.
    pub warning: usize,
    /// The other findings.
    pub info: usize,
}

/// How many calls have no scope id, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NotComparable {
    /// The fingerprinter had no key.
    pub no_key: usize,
    /// There was no verified caller.
    pub no_scope: usize,
    /// Recording failed, or the scope id was lost on the way.
    pub error: usize,
    /// The call did not pass through a fingerprinter.
    pub no_records: usize,
}
