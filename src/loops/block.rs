//! When to refuse a call. A wrong warning costs a sentence and a wrong block may cost the task, so this asks
//! for more than a loop: the very same call, the very same answer, and nothing since that could have helped.

use super::stale::{Repetition, Seen, streak_back};
use super::{AnalyzeOptions, Attempt, allow};

pub const DEFAULT_COOLDOWN_MS: f64 = 30_000.0;

/// The grounds for refusing a call.
pub struct Block {
    pub has_failed: bool,
    /// How many times in a row the call has had its answer.
    pub times: u32,
    pub wait_ms: f64,
    /// When the earliest call that justifies the block began.
    pub since: f64,
}

impl Block {
    /// Judges the last call, which has not run yet and is assumed to end as it did last time.
    pub fn of_last(seen: &[Seen<'_>], options: &AnalyzeOptions, cooldown_ms: f64) -> Option<Self> {
        let (Seen { call, .. }, past) = seen.split_last()?;
        let link = Repetition::SameCall.link(past, call, options)?;
        let needed = allow::before_block(&link, options);
        let streak = Vec::from_iter(streak_back(seen, past.len(), Repetition::SameCall).skip(1).take(needed));
        let since = *streak.iter().take(options.retry_failures).next_back()?;
        // A new id in a success may mean that something new was created. In an error, it only identifies the request.
        let is_exact = |it: &Attempt| {
            call.is_exactly(it) && it.answer == call.answer && (call.failed() || it.answer_ids == call.answer_ids)
        };
        let is_certain = link.earlier.streak(Repetition::SameCall).turns as usize >= needed
            && streak.iter().all(|&earlier| is_exact(seen[earlier].call))
            && !call.is_approximate
            && !(call.failed() && (has_new_remedy(seen, since) || is_backing_off(seen)));
        // A clock that was set back must not prolong the block.
        let wait_ms = cooldown_ms - (call.start - link.earlier.call.end).abs();
        let times = link.earlier.streak(Repetition::SameCallAmidWork).calls;
        let since = seen[*streak.last()?].call.start;
        (is_certain && wait_ms > 0.0).then_some(Self { has_failed: call.failed(), times, wait_ms, since })
    }
}

/// Whether a guard with `block` on would have refused the last of these recorded calls. That depends on their answers
/// and times, so it is false where those were not recorded.
pub fn would_block(seen: &[Seen<'_>], options: &AnalyzeOptions) -> bool {
    let remembered = &seen[seen.len().saturating_sub(allow::memory(options) + 1)..];
    seen.last().is_some_and(|last| last.call.answer.is_some() && last.streak(Repetition::SameCall).calls > 1)
        && Block::of_last(remembered, options, DEFAULT_COOLDOWN_MS).is_some()
}

fn failures(seen: &[Seen<'_>]) -> impl Iterator<Item = usize> {
    streak_back(seen, seen.len() - 1, Repetition::SameCallAmidWork)
}

/// Whether a call after `since` succeeded that had not been tried since the failures began. It may have fixed the cause
/// without counting as progress: logging in again gives its usual answer, but renews an expired session.
fn has_new_remedy(seen: &[Seen<'_>], since: usize) -> bool {
    let first = failures(seen).last().unwrap_or(since);
    let is_untried = |at: usize| seen[first..at].iter().all(|earlier| !seen[at].call.is_same_call(earlier.call));
    (since..seen.len()).any(|at| !seen[at].call.failed() && is_untried(at))
}

fn is_backing_off(seen: &[Seen<'_>]) -> bool {
    let [next, third, second, first] = Vec::from_iter(failures(seen).take(4))[..] else { return false };
    let pause = |(earlier, later): (usize, usize)| seen[later].call.start - seen[earlier].call.end;
    allow::is_backing_off([(first, second), (second, third), (third, next)].map(pause))
}
