//! What a diff says.

use serde::Serialize;
use tsify::Tsify;

use crate::loops::report::AnalysisSummary;

/// A comparison of two sets of calls. Its two *sides* are the calls before a change and the calls after it.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Diff<'a> {
    /// The summary of the earlier calls.
    pub before: AnalysisSummary,
    /// The summary of the later calls.
    pub after: AnalysisSummary,
    /// How many scopes the calls are in.
    pub scopes: SideScopes,
    /// Whether each side has enough of them for any change to show.
    pub has_enough_scopes: bool,
    /// The rates of all tools together. They also change when agents switch to other tools.
    pub total: Measures,
    /// Each tool: first those with an outage or a change, then by how much their rates moved.
    pub tools: Vec<ToolDiff<'a>>,
}

/// A number of scopes for each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct SideScopes {
    /// The earlier side's.
    pub before: usize,
    /// The later side's.
    pub after: usize,
}

/// One tool, before and after.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ToolDiff<'a> {
    /// Its server, if the calls of either side name one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<&'a str>,
    /// Its name.
    pub tool: &'a str,
    /// Its earlier calls.
    pub before: ToolSide<'a>,
    /// Its later calls.
    pub after: ToolSide<'a>,
    /// Whether the sides saw different definitions, if both recorded any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition_changed: Option<bool>,
    /// Its rates.
    pub rates: Measures,
    /// Its rates without the calls in outages, if there were any outages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outside_outages: Option<Measures>,
    /// The arguments that agents corrected on either side, the most corrected first.
    pub arguments: Vec<ArgumentDiff<'a>>,
    /// The errors that recur on either side, the most frequent first.
    pub errors: Vec<ErrorDiff<'a>>,
}

/// One side's calls of a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct ToolSide<'a> {
    /// How many there were.
    pub calls: usize,
    /// How many failures an agent fixed by changing its arguments.
    pub mended: usize,
    /// The hashes of the definitions that they were made under, the earliest first.
    pub definitions: Vec<&'a str>,
    /// In time order.
    pub outages: Vec<Outage>,
}

/// A stretch in which every call to a tool failed, for many callers, and no change of arguments helped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Outage {
    /// How many calls failed in it.
    pub calls: usize,
    /// How many scopes those calls are in.
    pub scopes: usize,
    /// In how many scopes different calls got the same error. If none, the cause may not be the backend.
    pub scopes_with_one_error: usize,
    /// When its first call began, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// When its last call ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_time: Option<f64>,
}

/// An argument that agents got wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct ArgumentDiff<'a> {
    /// Its name.
    pub argument: &'a str,
    /// The share of the tool's calls that corrected it. Calls in outages, or with no scope or no answer, are left out.
    pub corrections: Measure,
}

/// An error of one tool.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ErrorDiff<'a> {
    /// Its `error.type`, if nothing more is known of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_type: Option<&'a str>,
    /// Which side `example` is from. It is `after` if the error occurs there.
    #[tsify(type = "\"before\" | \"after\"")]
    pub side: &'static str,
    /// The index of a call with this error, among the calls of that side.
    pub example: usize,
    /// The share of the tool's answered calls that failed with this error.
    pub failures: Measure,
}

/// The rates of a tool, or of all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Measures {
    /// The share of first tries that worked. A first try is a call that does not follow a failure of its tool.
    pub first_try: Measure,
    /// The share of answered calls that failed.
    pub failures: Measure,
    /// The share of calls that were wasted in loops. It is not compared if only one side has digests of answers.
    pub wasted: Measure,
    /// The mean size in bytes of the answers that succeeded, where their size is known.
    pub answer_bytes: Measure,
}

/// One rate, before and after.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Measure {
    /// The earlier counts.
    pub before: Count,
    /// The later counts.
    pub after: Count,
    /// Whether the rate changed.
    pub trend: Trend,
    /// The confidence interval of the later rate minus the earlier. Absent if the trend is `too_few`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// For a large move that is not proven: about how many times as many scopes on each side would prove it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times_needed: Option<u32>,
}

/// A rate, as the fraction `count / of`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Count {
    /// The numerator: a number of calls or, in `answerBytes`, of bytes.
    pub count: u64,
    /// The denominator: the number of calls that were measured.
    pub of: u64,
    /// How many scopes the measured calls are in. All calls with no scope count as one scope.
    pub scopes: usize,
}

impl Count {
    pub(super) fn rate(self) -> f64 {
        self.count as f64 / self.of as f64
    }
}

/// Whether a rate changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    /// The rate improved by more than chance explains.
    Better,
    /// The rate got worse by more than chance explains.
    Worse,
    /// One error rose or fell, and others did the opposite, as when a message is reworded.
    Replaced,
    /// The rate did not move by more than ten percentage points. For a size, it did not double.
    Steady,
    /// There are too few scopes to show a change or to rule one out.
    TooFew,
}
