//! Every caller's recent calls, in bounded memory.

use std::mem;

use rustc_hash::FxHashMap;

use super::shared::EntryId;
use crate::loops::stale::{Judgement, Seen, judge};
use crate::loops::{AnalyzeOptions, Attempt, Hash64};

/// Overhead: a history's slot in a hash table that has just doubled, and the allocator's header for each block.
const BYTES_PER_CALLER: usize = 192;
const BYTES_PER_BLOCK: usize = 16;

/// One caller's calls, oldest first.
pub struct History {
    /// Each with a hash of its id in a store, if there is one.
    calls: Vec<(Attempt, Judgement, Option<Hash64>)>,
    /// Calls up to this time may be missing.
    pub incomplete_until: f64,
    /// The last entry that came from a store, and when the store got it.
    pub last_id: Option<EntryId>,
    pub last_stored_at: f64,
    /// Its size, as measured by the last [`Callers::put`].
    bytes: usize,
}

impl Default for History {
    fn default() -> Self {
        Self {
            calls: Vec::new(),
            incomplete_until: f64::NEG_INFINITY,
            last_id: None,
            last_stored_at: f64::NAN,
            bytes: 0,
        }
    }
}

impl History {
    pub fn seen(&self) -> Vec<Seen<'_>> {
        self.calls.iter().map(|(call, judged, _)| Seen { call, judged: *judged }).collect()
    }

    /// Judges the next call, and keeps it.
    pub fn push(&mut self, call: Attempt, id: Option<Hash64>, options: &AnalyzeOptions) {
        let judged = judge(&self.seen(), &call, options).judged;
        self.calls.reserve_exact(1);
        self.calls.push((call, judged, id));
    }

    pub fn position_of(&self, id: Hash64) -> Option<usize> {
        self.calls.iter().rposition(|call| call.2 == Some(id))
    }

    pub fn last_end(&self) -> Option<f64> {
        self.calls.last().map(|(call, ..)| call.end)
    }

    /// Says that calls may be missing after the last one.
    pub fn note_gap(&mut self) {
        self.incomplete_until = self.last_end().unwrap_or(self.incomplete_until);
    }

    fn measure(&self) -> usize {
        let arguments: usize =
            self.calls.iter().map(|(call, ..)| size_of_val(&*call.arguments) + BYTES_PER_BLOCK).sum();
        BYTES_PER_CALLER + self.calls.capacity() * size_of::<(Attempt, Judgement, Option<Hash64>)>() + arguments
    }
}

#[derive(Default)]
struct Generation {
    histories: FxHashMap<Hash64, History>,
    bytes: usize,
}

impl Generation {
    fn take(&mut self, caller: Hash64) -> Option<History> {
        self.histories.remove(&caller).inspect(|history| self.bytes -= history.bytes)
    }
}

/// Two generations of half the budget each. When the young one is full, the old one is dropped
/// whole, and with it every caller that has not been seen since it was the young one.
pub struct Callers {
    young: Generation,
    old: Generation,
    generation_bytes: usize,
    history_calls: usize,
}

impl Callers {
    pub fn new(max_bytes: usize, history_calls: usize) -> Self {
        Self {
            young: Generation::default(),
            old: Generation::default(),
            generation_bytes: max_bytes / 2,
            history_calls,
        }
    }

    pub fn get(&self, caller: Hash64) -> Option<&History> {
        self.young.histories.get(&caller).or_else(|| self.old.histories.get(&caller))
    }

    pub fn take(&mut self, caller: Hash64) -> History {
        self.young.take(caller).or_else(|| self.old.take(caller)).unwrap_or_default()
    }

    pub fn put(&mut self, caller: Hash64, mut history: History) {
        history.calls.drain(..history.calls.len().saturating_sub(self.history_calls));
        history.calls.shrink_to(self.history_calls + 1);
        history.bytes = history.measure();
        while history.bytes > self.generation_bytes && history.calls.len() > 1 {
            history.calls.remove(0);
            history.bytes = history.measure();
        }
        if self.young.bytes + history.bytes > self.generation_bytes {
            self.old = mem::take(&mut self.young);
        }
        self.young.bytes += history.bytes;
        self.young.histories.insert(caller, history);
    }

    pub fn bytes(&self) -> usize {
        self.young.bytes + self.old.bytes
    }
}
