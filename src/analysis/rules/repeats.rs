//! Successes that go on: `repeat`, and the `near_duplicate_loop` of a search.
//!
//! None of these explains its calls, since the first of them may also be a correction.

use super::{Episode, Found, Pattern, Role, Severity, Timeline, differences};

/// One call succeeds again and again with one answer. Looking again after doing something new is no repeat.
pub fn repeats(timeline: &Timeline<'_>, found: &mut Found) {
    let Found { episodes, explained } = found;
    let is_open = |call: usize| !timeline.calls[call].failed() && !explained[call];
    let predecessor = |call| {
        timeline.previous_equal(call).filter(|&earlier| {
            is_open(earlier)
                && is_open(call)
                && timeline.calls[earlier].same_answer(timeline.calls[call]) != Some(false)
                && timeline.progress(earlier, call) == 0
                && timeline.comes_promptly(earlier, call)
        })
    };
    timeline.chains(&predecessor, &mut |calls| {
        if calls.len() >= timeline.options.repeat_calls {
            let is_loop = timeline.has_answers(calls) && !may_be_honest(timeline, calls, 1);
            episodes.push(Episode::new(
                Pattern::Repeat,
                if is_loop { Severity::Warning } else { Severity::Info },
                calls,
            ));
        }
    });
}

/// Whether calls with unchanging answers have an excuse for so few rounds: each round may be another chat's,
/// or their answers show nothing of their effect. A click has none once another call shows that it had no effect.
pub fn may_be_honest(timeline: &Timeline<'_>, calls: &[usize], period: usize) -> bool {
    let (options, rounds) = (timeline.options, calls.len() / period);
    let has = |role| calls.iter().any(|&call| timeline.calls[call].has(role));
    let is_blind = || has(Role::Step) || period == 1 && has(Role::Control);
    timeline.is_approximate && rounds < options.long_run() || rounds < 2 * options.repeat_calls && is_blind()
}

/// The patterns that honest work also shows, for a while.
pub fn long_repeats(timeline: &Timeline<'_>, found: &mut Found) {
    let long_run = timeline.options.long_run();
    if timeline.is_approximate || timeline.calls.len() < long_run {
        return;
    }
    let has_worked = |call: usize| !timeline.calls[call].failed() && timeline.calls[call].answer.is_some();
    type Predecessor = fn(&Timeline<'_>, usize) -> Option<usize>;
    let rules: [(_, Predecessor); 3] =
        [(Pattern::Lookup, asked), (Pattern::Rewording, reworded), (Pattern::Resend, sent)];
    for (pattern, predecessor) in rules {
        let continued = |call| {
            let earlier = has_worked(call).then(|| predecessor(timeline, call))??;
            (has_worked(earlier) && timeline.comes_promptly(earlier, call)).then_some(earlier)
        };
        timeline.chains(&continued, &mut |calls| {
            if calls.len() >= long_run && (pattern != Pattern::Rewording || is_search(timeline, calls)) {
                found.episodes.push(Episode::new(pattern, Severity::Warning, calls));
            }
        });
    }
}

/// Whether the answer is as it was, and no call between showed the world changing.
fn is_unchanged(timeline: &Timeline<'_>, earlier: usize, later: usize) -> bool {
    timeline.calls[earlier].answer == timeline.calls[later].answer && timeline.changes(earlier, later) == 0
}

/// The last time that this question got this answer.
fn asked(timeline: &Timeline<'_>, call: usize) -> Option<usize> {
    let attempt = timeline.calls[call];
    // Checking on work, or moving it along, is done again after each new thing and always answered alike.
    let is_routine = attempt.arguments.is_empty()
        || [Role::Command, Role::Step, Role::Control].into_iter().any(|role| attempt.has(role));
    // An answer that other tools give too is a bare "ok".
    let is_bare = timeline.previous_of_answer(call).is_some_and(|other| timeline.calls[other].tool != attempt.tool);
    let is_question = attempt.has(Role::Query) || !(is_routine || is_bare);
    timeline.previous_equal(call).filter(|&earlier| is_question && is_unchanged(timeline, earlier, call))
}

/// The last call of the tool, if it got this answer and differs only in its query.
fn reworded(timeline: &Timeline<'_>, call: usize) -> Option<usize> {
    let earlier = timeline.previous_of_tool(call).filter(|&earlier| is_unchanged(timeline, earlier, call))?;
    let all = differences(timeline.calls[earlier], timeline.calls[call], timeline.options);
    let mut changed = all.filter(|it| it.is_change()).map(|it| it.argument);
    let is_wording = |role| matches!(role, Role::Query | Role::Statement | Role::Commentary | Role::Quantity);
    changed.all(|argument| is_wording(argument.role)).then_some(earlier)
}

/// Whether these are searches in other words. Statements that each insert a row also get one answer.
fn is_search(timeline: &Timeline<'_>, calls: &[usize]) -> bool {
    calls.windows(2).any(|pair| {
        let mut all = differences(timeline.calls[pair[0]], timeline.calls[pair[1]], timeline.options);
        all.any(|it| it.is_change() && it.argument.role == Role::Query)
    })
}

/// The last time that this message was sent. Each copy gets an id of its own, so answers show nothing.
fn sent(timeline: &Timeline<'_>, call: usize) -> Option<usize> {
    let earlier = timeline.previous_equal(call)?;
    (timeline.calls[call].has(Role::Message) && timeline.progress(earlier, call - 1) == 0).then_some(earlier)
}
