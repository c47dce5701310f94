//! Decides whether a rate has changed.
//!
//! The calls of one conversation are not independent: a stuck agent fails thirty times for one cause. So each scope
//! is one observation, and the variance of a rate is taken from how its scopes differ (a cluster-robust score test).

use std::f64::consts::PI;

use super::results::{Count, Measure, Trend};

/// The chance that a diff of two like sets of calls claims any change at all.
const FALSE_ALARM_RATE: f64 = 0.05;
/// A change can show only if each side has this many scopes. Over both sides, this many scopes must also have a call
/// that counts, and this many a call that does not.
pub const MIN_SCOPES: usize = 5;
/// A rate is steady if it cannot have moved by more than this. The scopes needed to show that grow with the rate's
/// variance, and with the number of rates that the diff tests.
const STEADY_WITHIN: f64 = 0.1;
/// With fewer scopes on a side, no rate is steady: a fault in one scope in ten could have gone unseen (the rule of
/// three).
const MIN_STEADY_SCOPES: usize = 30;
/// A smaller change in the size of answers does not matter.
const MIN_SIZE_CHANGE_BYTES: f64 = 1000.0;

/// One side of a rate: a count for each scope that has any call to count.
pub struct Sample(Vec<Count>);

impl FromIterator<Count> for Sample {
    fn from_iter<I: IntoIterator<Item = Count>>(scopes: I) -> Self {
        Self(scopes.into_iter().filter(|scope| scope.of > 0).collect())
    }
}

impl Sample {
    fn total(&self) -> Count {
        let add = |sum: Count, scope: &Count| Count { count: sum.count + scope.count, of: sum.of + scope.of, ..sum };
        self.0.iter().fold(Count { scopes: self.0.len(), ..Count::default() }, add)
    }

    /// How far the scopes lie from `rate`, as a sum of squares, in calls.
    fn scatter(&self, rate: f64) -> f64 {
        self.0.iter().map(|scope| (scope.count as f64 - rate * scope.of as f64).powi(2)).sum()
    }
}

/// Which way a rate should go.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Higher,
    Lower,
    /// Lower, for a mean size in bytes. The other goals are for shares of calls.
    Smaller,
}

/// A rate before and after. It is judged later, once the number of tests is known.
#[derive(PartialEq)]
pub struct Test {
    before: Count,
    after: Count,
    goal: Goal,
    standard_error: f64,
    /// Whether it could show a change at all. This does not look at which side a count fell on.
    pub has_power: bool,
}

impl Test {
    pub fn new(before: &Sample, after: &Sample, goal: Goal) -> Self {
        let scopes = || before.0.iter().chain(&after.0);
        let has_many = |holds: &dyn Fn(&&Count) -> bool| scopes().filter(holds).count() >= MIN_SCOPES;
        let varies = match goal {
            Goal::Smaller => has_many(&|scope| scope.rate() > MIN_SIZE_CHANGE_BYTES),
            _ => has_many(&|scope| scope.count > 0) && has_many(&|scope| scope.count < scope.of),
        };
        let has_power = before.0.len().min(after.0.len()) >= MIN_SCOPES && varies;
        let standard_error = variance(before, after).sqrt();
        Self { before: before.total(), after: after.total(), goal, standard_error, has_power }
    }

    /// `z` is the [`critical_value`].
    pub fn judge(&self, z: f64) -> Measure {
        let Self { before, after, .. } = *self;
        let scopes = before.scopes.min(after.scopes);
        if scopes < MIN_SCOPES {
            return Measure { before, after, trend: Trend::TooFew, interval: None, times_needed: None };
        }
        let (change, margin) = (after.rate() - before.rate(), z * self.standard_error);
        let (least_change, steady_within, limit) = if self.goal == Goal::Smaller {
            // Sizes are recorded to one digit, so 1,490 and 1,510 bytes look like a doubling.
            let doubling = before.rate().min(after.rate()).max(MIN_SIZE_CHANGE_BYTES);
            (doubling, doubling, f64::INFINITY)
        } else {
            (0.0, STEADY_WITHIN, 1.0)
        };
        let trend = if self.has_power && change.abs() > margin.max(least_change) {
            if (change > 0.0) == (self.goal == Goal::Higher) { Trend::Better } else { Trend::Worse }
        } else if change.abs() + margin <= steady_within && scopes >= MIN_STEADY_SCOPES {
            Trend::Steady
        } else {
            Trend::TooFew
        };
        let interval = [(change - margin).max(-limit), (change + margin).min(limit)];
        // A large move that would count if no other rate were tested is worth more scopes. The margin shrinks with
        // their square root.
        let is_large = change.abs() > steady_within.max(critical_value(1) * self.standard_error);
        let is_possible = trend == Trend::TooFew && self.has_power && is_large;
        let times_needed = is_possible.then(|| (margin / change).powi(2).ceil() as u32);
        Measure { before, after, trend, interval: (trend != Trend::TooFew).then_some(interval), times_needed }
    }
}

/// The variance of the difference in rates, if both sides had one rate. Each of two estimates fails where the
/// other holds, so the larger is taken: a side's own scatter is too small if it happened to miss a rare event, and
/// the shared scatter is too small if one huge loop fell on the smaller side.
fn variance(before: &Sample, after: &Sample) -> f64 {
    let totals = [before.total(), after.total()];
    let rate = (totals[0].count + totals[1].count) as f64 / (totals[0].of + totals[1].of) as f64;
    let scatters = [before.scatter(rate), after.scatter(rate)];
    let shared = (scatters[0] + scatters[1]) / ((totals[0].scopes + totals[1].scopes) as f64 - 1.0);
    // The added 1 keeps the variance above zero: one more call could always have gone the other way.
    let of_rate = |total: Count, scatter: f64| (scatter + 1.0) / (total.of as f64).powi(2);
    let by_own = of_rate(totals[0], scatters[0]) + of_rate(totals[1], scatters[1]);
    by_own.max(totals.iter().map(|&total| of_rate(total, shared * total.scopes as f64)).sum())
}

/// How many standard errors make a change, when so many rates share the false alarms (Bonferroni).
/// It solves 2φ(z)/z = α, which bounds the normal tails from above: 2.02 for one rate, 3.5 for a hundred.
pub fn critical_value(tests: usize) -> f64 {
    let alpha = FALSE_ALARM_RATE / tests.max(1) as f64;
    (0..8).fold(2.0, |z: f64, _| (2.0 * (2.0 / (alpha * z * (2.0 * PI).sqrt())).ln()).sqrt())
}
