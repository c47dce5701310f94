//! Puts calls in order. Every list is sorted through one key type, which keeps the module small.

use std::ops::Range;

use super::analyzer::Analyzer;
use super::duplicates;
use super::tally::Tally;

/// The scope of calls that are counted and then set aside.
const NO_SCOPE: u64 = u64::MAX;

type Keyed = ([u64; 2], usize);

/// Counts every call, moves the comparable ones to the front, and returns each scope's range.
pub fn by_scope_and_time(calls: &mut Analyzer, tally: &mut Tally) -> Vec<(u32, Range<usize>)> {
    let is_duplicate = duplicates::find(&calls.origins, &calls.attempts);
    let mut latest = vec![0; calls.scope_labels.len()];
    let mut keys: Vec<Keyed> = Vec::with_capacity(is_duplicate.len());
    for (position, (origin, attempt)) in calls.origins.iter().zip(&calls.attempts).enumerate() {
        if is_duplicate[position] {
            tally.summary.duplicates += 1;
        } else {
            tally.count_call(attempt, origin.scope);
        }
        let key = match origin.scope {
            Ok(scope) if !is_duplicate[position] => {
                // A call with no time stays behind the call of its scope that was given before it.
                let time = &mut latest[scope as usize];
                *time = sortable(attempt.start).unwrap_or(*time);
                [scope.into(), *time]
            }
            _ => [NO_SCOPE, 0],
        };
        keys.push((key, position));
    }
    arrange(&mut keys, &mut |a, b| {
        calls.origins.swap(a, b);
        calls.attempts.swap(a, b);
    });

    let mut end = 0;
    let scopes = keys.chunk_by(|a, b| a.0[0] == b.0[0]).filter_map(|members| {
        end += members.len();
        Some((members[0].0[0].try_into().ok()?, end - members.len()..end))
    });
    scopes.collect()
}

/// A stable sort. All callers share its one copy of the algorithm, which keeps the module small.
pub fn sort_by<T>(items: &mut [T], key: impl Fn(&T) -> [u64; 2]) {
    let mut keys: Vec<Keyed> = items.iter().map(key).zip(0..).collect();
    arrange(&mut keys, &mut |a, b| items.swap(a, b));
}

/// The key that puts larger counts first.
pub fn descending(count: usize) -> u64 {
    !(count as u64)
}

/// Sorts the keys, and moves the items at their positions along with them, in place.
fn arrange(keys: &mut [Keyed], swap: &mut dyn FnMut(usize, usize)) {
    keys.sort_unstable();
    for first in 0..keys.len() {
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut keys[place].1, place);
            if source == first || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

/// An integer that sorts as the time does.
fn sortable(time: f64) -> Option<u64> {
    (!time.is_nan()).then(|| if time < 0.0 { !time.to_bits() } else { time.to_bits() | 1 << 63 })
}
