//! Turns a conversation's streaks into findings. A stuck agent seldom keeps to one pattern, so the loops of one
//! stretch become one finding.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::timeline::Timeline;
use crate::loops::block::would_block;
use crate::loops::label::Episode;
use crate::loops::stale::{Progress, Repetition, Seen, judge, streak_back};
use crate::loops::{AnalyzeOptions, FindingKind, Outcome};

/// Every episode, in the order of their first calls.
pub fn episodes(timeline: &Timeline<'_>) -> Vec<Episode> {
    let seen = judged(timeline);
    let (loops, mut episodes): (Vec<_>, Vec<_>) =
        streaks(&seen, timeline.options).into_iter().partition(Episode::is_loop);
    episodes.extend(join(loops, &seen, timeline.options).into_iter().map(|episode| Episode {
        would_be_blocked: episode.wasted().iter().any(|&call| would_block(&seen[..=call], timeline.options)),
        ..episode
    }));

    // A loop's calls are not also reported as corrections. The exception is a first call that succeeded: it may have
    // fixed a failure.
    let mut is_in_loop = vec![false; seen.len()];
    for episode in episodes.iter().filter(|episode| episode.is_loop()) {
        episode.wasted().iter().for_each(|&call| is_in_loop[call] = true);
        is_in_loop[episode.calls[0]] = seen[episode.calls[0]].call.failed();
    }
    episodes.extend(timeline.reactions(&is_in_loop));
    episodes.sort_by_key(|episode| episode.calls[0]);
    episodes
}

/// The calls that are in a loop.
pub fn looping(timeline: &Timeline<'_>) -> impl Iterator<Item = usize> {
    streaks(&judged(timeline), timeline.options).into_iter().filter(Episode::is_loop).flat_map(|streak| streak.calls)
}

fn judged<'a>(timeline: &Timeline<'a>) -> Vec<Seen<'a>> {
    let mut seen = Vec::with_capacity(timeline.calls.len());
    for call in &timeline.calls {
        seen.push(judge(&seen, call, timeline.options));
    }
    seen
}

/// The streaks that were reported, less those whose calls are all in worse or more specific ones.
fn streaks(seen: &[Seen<'_>], options: &AnalyzeOptions) -> Vec<Episode> {
    let mut streaks: Vec<Episode> = Vec::new();
    for repetition in Repetition::ALL {
        let mut is_taken = vec![false; seen.len()];
        for last in (0..seen.len()).rev().filter(|&last| seen[last].streak(repetition).calls > 1) {
            // One call's failures are one streak, whatever came between. `Episode` takes the worse severity.
            if !is_taken[last] && (repetition != Repetition::SameCall || !seen[last].call.failed()) {
                streak_back(seen, last, repetition).for_each(|call| is_taken[call] = true);
                streaks.extend(Episode::of_streak(seen, last, repetition, options));
            }
        }
    }
    // Successes during a loop of failures are attempts to fix it. A report sees the whole loop, so unlike a guard it
    // can also excuse the successes that came before the failures were a loop.
    let failed = |streak: &Episode| seen[streak.calls[0]].call.failed();
    let failures =
        FxHashSet::from_iter(streaks.iter().filter(|it| failed(it) && it.is_loop()).flat_map(|it| it.calls.clone()));
    streaks.retain(|streak| {
        let is_reported = |call: usize| streak.repetition.and_then(|it| seen[call].streak(it).severity).is_some();
        let stands = |pair: &[usize]| is_reported(pair[1]) && !(pair[0]..pair[1]).any(|it| failures.contains(&it));
        failed(streak) || streak.calls.windows(2).any(stands)
    });

    let mut streaks = with_whole_cycles(streaks, seen);
    streaks.sort_unstable_by_key(|it| {
        (Reverse(it.severity), it.kind, Reverse(it.calls.len()), it.repetition, it.calls[0])
    });
    let mut is_covered = vec![false; seen.len()];
    streaks.retain(|streak| {
        let adds_calls = streak.calls.iter().any(|&call| !is_covered[call]);
        streak.calls.iter().for_each(|&call| is_covered[call] = true);
        adds_calls
    });
    streaks
}

/// Each call of a cycle has a streak of its own. Merges those into one episode, with its first round and any unfinished
/// last one.
fn with_whole_cycles(streaks: Vec<Episode>, seen: &[Seen<'_>]) -> Vec<Episode> {
    let (mut cycles, others): (Vec<_>, Vec<_>) = streaks.into_iter().partition(|it| it.kind == FindingKind::Cycle);
    cycles.sort_unstable_by_key(|cycle| (cycle.calls[0], cycle.calls[1]));
    let mut whole: Vec<Episode> = Vec::new();
    for cycle in cycles {
        let (first, last) = (cycle.calls[0], cycle.calls[cycle.calls.len() - 1]);
        let members = FxHashSet::from_iter(seen[first..=last].iter().filter_map(|it| it.call.gist));
        let is_member = |it: &&Seen<'_>| it.call.gist.is_some_and(|gist| members.contains(&gist));
        let first = first - seen[..first].iter().rev().take(cycle.period - 1).take_while(is_member).count();
        let is_unfinished_round =
            |it: &&Seen<'_>| is_member(it) && it.judged.progress == Progress::None && !it.call.failed();
        let last = last + seen[last + 1..].iter().take(cycle.period - 1).take_while(is_unfinished_round).count();
        match whole.last_mut() {
            Some(open) if open.calls.last() >= Some(&first) => {
                open.calls.extend(open.calls[0] + open.calls.len()..=last);
                open.severity = open.severity.max(cycle.severity);
            }
            _ => whole.push(Episode { calls: (first..=last).collect(), ..cycle }),
        }
    }
    whole.extend(others);
    whole
}

/// Joins loops that share a call, or that are on one server with no progress between them. The calls between
/// belong to the stretch too. Where answers are unknown, so is progress, and loops stay apart.
fn join(loops: Vec<Episode>, seen: &[Seen<'_>], options: &AnalyzeOptions) -> Vec<Episode> {
    let mut sets = DisjointSets((0..loops.len()).collect());
    let mut owners: Vec<Option<usize>> = vec![None; seen.len()];
    for (number, episode) in loops.iter().enumerate() {
        episode.calls.iter().for_each(|&call| sets.unite(*owners[call].get_or_insert(number), number));
    }
    // For each server: its latest call that is in a loop, then those that followed.
    let mut gaps = FxHashMap::<u32, Vec<usize>>::default();
    for (at, Seen { call, judged }) in seen.iter().enumerate().filter(|(_, it)| it.call.outcome != Outcome::Unanswered)
    {
        let mut gap = gaps.remove(&call.server).unwrap_or_default();
        if let Some(owner) = owners[at] {
            let is_near = |&start: &usize| call.is_within(options.failure_window_ms, seen[start].call);
            if let Some(other) =
                gap.first().filter(|it| call.answer.is_some() && is_near(it)).and_then(|&it| owners[it])
            {
                sets.unite(other, owner);
                gap.iter().for_each(|&between| owners[between] = Some(owner));
            }
            gap.clear();
        }
        if judged.progress != Progress::None {
            (gaps, gap) = Default::default();
        }
        if owners[at].is_some() || !gap.is_empty() {
            gap.push(at);
            gaps.insert(call.server, gap);
        }
    }

    let mut stretches = vec![(Vec::new(), Vec::new()); loops.len()];
    loops.into_iter().enumerate().for_each(|(number, episode)| stretches[sets.root(number)].0.push(episode));
    for (call, owner) in owners.into_iter().enumerate() {
        owner.into_iter().for_each(|owner| stretches[sets.root(owner)].1.push(call));
    }
    let named_for_worst = |(mut parts, calls): (Vec<Episode>, _)| {
        if parts.len() < 2 {
            return parts.pop();
        }
        parts.sort_by_key(|part| {
            (Reverse((part.severity, part.kind == FindingKind::RetryLoop, part.calls.len())), part.calls[0])
        });
        let Episode { kind, severity, repetition, period, .. } = parts[0];
        Some(Episode { repetition, period, parts, ..Episode::new(kind, severity, calls) })
    };
    stretches.into_iter().filter_map(named_for_worst).collect()
}

/// For each member, another of its set. The last in that chain stands for the set.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}
