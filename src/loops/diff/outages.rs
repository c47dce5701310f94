//! Tells a backend that is down from arguments that agents get wrong.
//!
//! Digests compare only within a scope, so they cannot show that two callers got the same error. Times do compare
//! across scopes. An outage is a run of failures in many scopes that is too long for chance. No agent in it succeeded
//! by changing its arguments, and other arguments did not mostly bring other errors.

use rustc_hash::FxHashSet;

use super::evidence::MIN_SCOPES;
use super::results::Outage;
use super::side::{Judged, ToolCalls};

/// A run is no accident if shuffling the tool's calls would give fewer such runs than this.
const MAX_RUNS_BY_CHANCE: f64 = 0.001;

/// Finds the outages on both sides of one tool, and marks their calls.
pub fn mark(sides: &mut [ToolCalls<'_>; 2]) {
    let mut streaks = Streaks::default();
    for side in sides.iter_mut() {
        streaks.count(&answered_in_time(&mut side.calls));
    }
    for side in sides {
        let mut calls = answered_in_time(&mut side.calls);
        for run in calls.chunk_by_mut(|a, b| is_unfixed(a) && is_unfixed(b)) {
            let Some(outage) = outage_in(run, &streaks) else { continue };
            side.summary.outages.push(outage);
            run.iter_mut().for_each(|call| call.is_in_outage = true);
        }
    }
}

fn answered_in_time<'s, 'a>(calls: &'s mut [Judged<'a>]) -> Vec<&'s mut Judged<'a>> {
    let mut answered: Vec<_> = calls.iter_mut().filter(|call| call.is_answered()).collect();
    answered.sort_by(|a, b| a.cmp_time(b));
    answered
}

fn is_unfixed(call: &Judged<'_>) -> bool {
    call.failed() && !call.is_fixed
}

fn outage_in(run: &[&mut Judged<'_>], streaks: &Streaks) -> Option<Outage> {
    let scopes_where = |holds: &dyn Fn(&Judged<'_>) -> bool| {
        run.iter().filter(|call| holds(call)).filter_map(|call| call.scope()).collect::<FxHashSet<_>>().len()
    };
    let scopes = Some(scopes_where(&|_| true)).filter(|scopes| *scopes >= MIN_SCOPES)?;
    let scopes_with_one_error = scopes_where(&|call| call.shares_error);
    let stands_out = match streaks.others {
        // A tool that never worked has no normal failure rate to compare with, so equal errors must show the outage.
        0 => scopes_with_one_error >= MIN_SCOPES,
        _ => streaks.runs_by_chance(scopes) <= MAX_RUNS_BY_CHANCE,
    };
    (stands_out && scopes_where(&|call| call.changed_error) <= scopes_with_one_error).then_some(())?;
    let known = |time: f64| time.is_finite().then_some(time);
    let (time, end_time) = (known(run.first()?.row.attempt.start), known(run.last()?.row.attempt.end));
    Some(Outage { calls: run.len(), scopes, scopes_with_one_error, time, end_time })
}

/// How a tool fared on both sides. One caller's calls in a row that end alike are not independent, and count once.
#[derive(Default)]
struct Streaks {
    unfixed: usize,
    others: usize,
}

impl Streaks {
    fn count(&mut self, calls: &[&mut Judged<'_>]) {
        let streaks = calls.chunk_by(|a, b| a.scope() == b.scope() && is_unfixed(a) == is_unfixed(b));
        self.others += streaks.filter(|streak| !is_unfixed(streak[0])).count();
        self.unfixed += calls.iter().filter(|call| is_unfixed(call) && call.is_first_try).count();
    }

    /// The expected number of runs of `length` unfixed streaks, if all streaks came in a random order.
    fn runs_by_chance(&self, length: usize) -> f64 {
        let unfixed = self.unfixed.max(length);
        let all_unfixed: f64 =
            (0..length).map(|at| (unfixed - at) as f64 / (unfixed + self.others - at) as f64).product();
        (self.others + 1) as f64 * all_unfixed
    }
}
