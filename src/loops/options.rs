//! The windows and thresholds of the rules.

use serde::Deserialize;
use tsify::Tsify;

use crate::record::{CONTAINED, SIMILAR};
use crate::value::Value;
use crate::{Error, Result};

const MAX_COUNT: usize = 100;
const MAX_PERIOD: usize = 16;

/// The windows and thresholds of the loop rules.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct AnalyzeOptions {
    /// How many failures of one call make a `retry_loop`. Default: 3.
    pub retry_failures: usize,
    /// How many failures, each a small change from the last, make a `near_duplicate_loop`. Default: 3.
    pub near_duplicate_failures: usize,
    /// How many failures in a row of one tool make `thrashing`. Default: 5.
    pub thrashing_failures: usize,
    /// How many rounds of the same calls make a `cycle`. Default: 3.
    pub cycle_rounds: usize,
    /// The most calls in one round of a `cycle`. Default: 5.
    pub max_cycle_period: usize,
    /// How many equal calls that succeed make a `repeat`. Default: 3.
    pub repeat_calls: usize,
    /// The longest pause after which a call still counts as a reaction to a failure. Default: 10 minutes.
    pub failure_window_ms: f64,
    /// The longest pause within a `repeat` or a `cycle`. Default: 2 minutes.
    pub repeat_window_ms: f64,
    /// Two values are similar if their fingerprints' `estimate` is at least this, on a scale of 0 to 1. Default: 0.3.
    pub similarity: f64,
    /// Two values are also similar if at least this share of the smaller lies within the larger. Default: 0.75.
    pub containment: f64,
    /// The names of arguments to ignore in every tool, such as a request id that the model makes up.
    #[tsify(type = "readonly string[]")]
    pub ignore_arguments: Vec<String>,
}

impl Default for AnalyzeOptions {
    fn default() -> Self {
        Self {
            retry_failures: 3,
            near_duplicate_failures: 3,
            thrashing_failures: 5,
            cycle_rounds: 3,
            max_cycle_period: 5,
            repeat_calls: 3,
            failure_window_ms: 600_000.0,
            repeat_window_ms: 120_000.0,
            similarity: SIMILAR,
            containment: CONTAINED,
            ignore_arguments: Vec::new(),
        }
    }
}

impl AnalyzeOptions {
    /// Reads an options object, and refuses a value that no rule could use.
    pub fn read(options: &Value<'_>) -> Result<Self> {
        let options: Self = options.typed()?;
        for (name, count, highest) in [
            ("retryFailures", options.retry_failures, MAX_COUNT),
            ("nearDuplicateFailures", options.near_duplicate_failures, MAX_COUNT),
            ("thrashingFailures", options.thrashing_failures, MAX_COUNT),
            ("cycleRounds", options.cycle_rounds, MAX_COUNT),
            ("maxCyclePeriod", options.max_cycle_period, MAX_PERIOD),
            ("repeatCalls", options.repeat_calls, MAX_COUNT),
        ] {
            require((2..=highest).contains(&count), name, &format!("from 2 to {highest}"))?;
        }
        require(options.failure_window_ms > 0.0, "failureWindowMs", "above 0")?;
        require(options.repeat_window_ms > 0.0, "repeatWindowMs", "above 0")?;
        for (name, share) in [("similarity", options.similarity), ("containment", options.containment)] {
            require(share > 0.0 && share <= 1.0, name, "above 0 and at most 1")?;
        }
        Ok(options)
    }

    pub(super) fn ignores(&self, argument: &str) -> bool {
        self.ignore_arguments.iter().any(|name| name == argument)
    }
}

pub fn require(holds: bool, option: &str, range: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::out_of_range(format!("{option} must be {range}"))) }
}
