//! Failures that go on: `retry_loop`, `near_duplicate_loop` and `thrashing`.

use rustc_hash::FxHashSet;

use super::{
    ArgumentChangeKind as Change, CallChange, Episode, FindingKind, Found, Hash64, Role, Severity, Timeline,
    differences,
};

/// With more new successful calls than this between two failures, they are not "running".
const MAX_PROGRESS_IN_A_RUN: u32 = 3;
/// How many calls after a failure are searched for one that dealt with it.
const FOLLOW_UP_CALLS: usize = 8;

/// One call fails again and again. It is critical once it does so with no progress in between.
pub fn retry_loops(timeline: &Timeline<'_>, found: &mut Found) {
    let enough = timeline.options.retry_failures;
    let predecessor = |call| timeline.previous_equal(call).filter(|&earlier| timeline.fails_again(earlier, call));
    timeline.chains(&predecessor, &mut |failures| {
        if failures.len() >= enough {
            let is_stuck = failures.windows(enough).any(|some| timeline.progress(some[0], some[enough - 1]) == 0);
            let severity = if is_stuck { Severity::Critical } else { Severity::Warning };
            found.add(Episode::new(FindingKind::RetryLoop, severity, failures));
        }
    });
}

/// One tool fails again and again, on calls that change.
pub fn failing_runs(timeline: &Timeline<'_>, found: &mut Found) {
    let predecessor = |call| {
        timeline.previous_of_tool(call).filter(|&earlier| {
            timeline.fails_again(earlier, call)
                && timeline.progress(earlier, call) <= MAX_PROGRESS_IN_A_RUN
                && !was_dealt_with(timeline, earlier, call)
        })
    };
    timeline.chains(&predecessor, &mut |run| {
        let run: Vec<usize> = run.iter().copied().filter(|&call| !found.explained[call]).collect();
        judge_run(timeline, &run, found);
    });
}

/// Whether a successful call took up a value that the next failure no longer has, as when each of
/// many files is looked for, missed and created. Such failures are answers, not setbacks.
fn was_dealt_with(timeline: &Timeline<'_>, failure: usize, next: usize) -> bool {
    let follow_ups = timeline.calls[failure + 1..next].iter().take(FOLLOW_UP_CALLS).filter(|call| !call.failed);
    let used: FxHashSet<Hash64> = follow_ups.flat_map(|call| &call.arguments).filter_map(|it| it.value).collect();
    !used.is_empty()
        && differences(timeline.calls[failure], timeline.calls[next], timeline.options)
            .filter(|it| matches!(it.change, Change::Similar | Change::Different) && it.argument.role != Role::Setting)
            .any(|it| it.argument.value.is_some_and(|value| used.contains(&value)))
}

/// A long run is one finding, named for most of its steps. In a short one, only a stretch of
/// small changes is a loop.
fn judge_run(timeline: &Timeline<'_>, run: &[usize], found: &mut Found) {
    let options = timeline.options;
    let step = |earlier, later| match timeline.change(earlier, later) {
        CallChange::Similar if !timeline.follows_failure(earlier, later) => CallChange::Different,
        change => change,
    };
    let count = |calls: &[usize], change| calls.windows(2).filter(|pair| step(pair[0], pair[1]) == change).count();
    let mut warn = |kind, calls: &[usize]| found.add(Episode::new(kind, Severity::Warning, calls));

    if run.len() >= options.thrashing_failures {
        let (small, changes) = (count(run, CallChange::Similar), run.len() - 1 - count(run, CallChange::Same));
        let is_near = small + 1 >= options.near_duplicate_failures && small * 2 > changes;
        warn(if is_near { FindingKind::NearDuplicateLoop } else { FindingKind::Thrashing }, run);
        return;
    }
    for stretch in
        run.chunk_by(|&earlier, &later| matches!(step(earlier, later), CallChange::Same | CallChange::Similar))
    {
        if count(stretch, CallChange::Similar) + 1 >= options.near_duplicate_failures {
            warn(FindingKind::NearDuplicateLoop, stretch);
        }
    }
}
