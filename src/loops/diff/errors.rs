//! Compares each error that recurs. A log's errors are known by their text, and those of spans by their type.

use std::cmp::Reverse;

use super::evidence::{Goal, Test};
use super::results::{ErrorDiff, Measure, Trend};
use super::side::Judged;
use super::{Sides, test};
use crate::loops::report::problems::{OCCASIONS, grouped};
use crate::loops::report::table::ErrorClass;

/// Each further test raises the [`critical_value`](super::critical_value) of all, so only a tool's commonest errors are
/// compared.
const MAX_ERRORS: usize = 4;

/// An [`ErrorDiff`], not yet judged.
pub struct ErrorTest<'a> {
    error_type: Option<&'a str>,
    side: &'static str,
    example: usize,
    pub test: Test,
}

impl<'a> ErrorTest<'a> {
    /// A test for each error that recurs among one tool's calls.
    pub fn all(sides: &Sides<'_, 'a>) -> Vec<Self> {
        let calls = [("after", &sides[1]), ("before", &sides[0])].into_iter();
        let failures =
            calls.flat_map(|(side, calls)| calls.iter().filter_map(move |it| Some((it.error?, side, it.row.index))));
        let mut errors = grouped(failures, |(error, ..)| &*error.name);
        // One type for all failures says nothing more than their rate.
        let is_only_type = matches!(&errors[..], [only] if !only[0].0.is_text);
        errors.retain(|calls| calls.len() >= OCCASIONS && !is_only_type);
        errors.sort_by_key(|calls| Reverse(calls.len()));
        let of_error = |calls: &Vec<_>| {
            let (error, side, example): (&ErrorClass, _, _) = calls[0];
            let has_it =
                |call: &Judged<'_>| call.is_answered().then(|| call.error.is_some_and(|it| it.name == error.name));
            Self {
                error_type: (!error.is_text).then_some(&*error.name),
                side,
                example,
                test: test(sides, Goal::Lower, &has_it),
            }
        };
        errors.iter().take(MAX_ERRORS).map(of_error).collect()
    }

    /// An error has changed for better or worse only if the tool's `failures` show at least half of that change.
    pub fn judge(&self, z: f64, failures: &Measure) -> ErrorDiff<'a> {
        let mut own = self.test.judge(z);
        let change = |measure: &Measure| measure.after.rate() - measure.before.rate();
        if matches!(own.trend, Trend::Better | Trend::Worse) && change(failures) / change(&own) < 0.5 {
            own.trend = Trend::Replaced;
        }
        ErrorDiff { error_type: self.error_type, side: self.side, example: self.example, failures: own }
    }
}
