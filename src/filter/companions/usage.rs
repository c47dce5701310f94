//! Which tools past runs used, and with which others. It holds no query and no argument.

use std::collections::BTreeMap;

use super::{CompanionReason, Link};
use crate::filter::limits::{MAX_PARTNERS, MAX_RUN};
use crate::filter::slots::{SlotTable, first_distinct};

/// A tool's counts are multiplied by this each time that it is used again, so its last 30 or so runs decide.
const RETAINED: f32 = 31.0 / 32.0;
/// The same for the counts of all runs together.
const RETAINED_OVERALL: f32 = 127.0 / 128.0;
/// Every so many runs all counts fade, so that a tool which is no longer used is forgotten.
const RUNS_PER_EPOCH: u32 = 256;
const RETAINED_PER_EPOCH: f32 = 0.8;
/// A count that has faded to this is dropped.
const MIN_COUNT: f32 = 0.05;
/// This many runs without the partner are assumed, so that a few real runs do not give certainty.
const PRIOR_RUNS: f32 = 2.0;
/// Two tools may share a few runs by chance. A link that rests on this many runs gets half its weight.
const CHANCE: f32 = 2.0;
/// How much a tool gains from being used at all.
const POPULARITY: f32 = 0.9;
/// A tool's first use may be chance, and counts this much less.
const FIRST_USE_DISCOUNT: f32 = 0.5;
/// The weight of a [`Link`] to a tool that was a partner in every run.
const LEARNED_WEIGHT: f32 = 1.0;
/// A tool's inferred links count as much as this many runs of evidence.
const INFERENCE_AS_RUNS: f32 = 8.0;

/// A tool that was used in the same runs as another. `Key` is a slot, or the hash of an id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partner<Key> {
    pub key: Key,
    pub together: f32,
    /// The runs in which it was the first new tool to be called after the other.
    pub next: f32,
}

/// How many runs used a tool, and which other tools they used. The counts decay.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunCounts<Key> {
    pub runs: f32,
    pub partners: Vec<Partner<Key>>,
}

impl<Key: Copy + PartialEq> RunCounts<Key> {
    fn fade(&mut self, retained: f32) {
        self.runs *= retained;
        self.partners.retain_mut(|partner| {
            (partner.together, partner.next) = (partner.together * retained, partner.next * retained);
            partner.together >= MIN_COUNT
        });
    }

    fn count_run(&mut self, retained: f32) {
        self.fade(retained);
        self.runs += 1.0;
    }

    fn add_partner(&mut self, key: Key, is_next: bool) {
        let next = f32::from(u8::from(is_next));
        if let Some(known) = self.partners.iter_mut().find(|partner| partner.key == key) {
            (known.together, known.next) = (known.together + 1.0, known.next + next);
        } else if self.partners.len() < MAX_PARTNERS {
            self.partners.push(Partner { key, together: 1.0, next });
        } else if let Some(rarest) = self.partners.iter_mut().min_by(|a, b| a.together.total_cmp(&b.together)) {
            // Only a partner whose count has decayed is replaced, so one long run cannot erase what many runs taught.
            if rarest.together < 1.0 {
                *rarest = Partner { key, together: 1.0, next };
            }
        }
    }

    fn rekey<New>(&self, new_key: impl Fn(Key) -> Option<New>) -> RunCounts<New> {
        let rekey =
            |&Partner { key, together, next }: &Partner<Key>| Some(Partner { key: new_key(key)?, together, next });
        RunCounts { runs: self.runs, partners: self.partners.iter().filter_map(rekey).collect() }
    }
}

/// [`Usage`] by the hashes of tools' ids, which outlive a catalog.
#[derive(Debug, Default)]
pub struct SavedUsage {
    pub runs_in_epoch: u32,
    pub overall: RunCounts<u64>,
    pub by_tool: Vec<(u64, RunCounts<u64>)>,
}

/// A [`RunCounts`] for each tool that was used.
#[derive(Debug, Default)]
pub struct Usage {
    runs_in_epoch: u32,
    /// Counts every run, and has the most used tools as its partners.
    overall: RunCounts<usize>,
    by_tool: BTreeMap<usize, RunCounts<usize>>,
}

impl Usage {
    /// A tool counts once in a run, however often it was called.
    pub fn learn(&mut self, calls: &[usize]) {
        let run = first_distinct(calls.iter().copied(), MAX_RUN);
        if run.is_empty() {
            return;
        }
        self.overall.count_run(RETAINED_OVERALL);
        for (place, &slot) in run.iter().enumerate() {
            self.overall.add_partner(slot, false);
            let counts = self.by_tool.entry(slot).or_default();
            counts.count_run(RETAINED);
            // The nearest first, for when there is no room for all.
            for distance in 1..run.len() {
                run.get(place + distance).into_iter().for_each(|&later| counts.add_partner(later, distance == 1));
                place.checked_sub(distance).into_iter().for_each(|earlier| counts.add_partner(run[earlier], false));
            }
        }
        self.runs_in_epoch = (self.runs_in_epoch + 1) % RUNS_PER_EPOCH;
        if self.runs_in_epoch == 0 {
            self.by_tool.retain(|_, counts| {
                counts.fade(RETAINED_PER_EPOCH);
                counts.runs >= MIN_COUNT
            });
        }
    }

    /// What a match's need is multiplied by: 1 for a tool that no run used.
    pub fn popularity(&self, slot: usize) -> f32 {
        self.by_tool
            .get(&slot)
            .map_or(1.0, |counts| 1.0 + POPULARITY * (counts.runs - FIRST_USE_DISCOUNT).max(0.0).ln_1p())
    }

    /// What a tool's inferred links are multiplied by: 1 if no run used it, and less with each run.
    pub fn trust_in_inference(&self, slot: usize) -> f32 {
        self.by_tool.get(&slot).map_or(1.0, |counts| INFERENCE_AS_RUNS / (INFERENCE_AS_RUNS + counts.runs))
    }

    /// Links to the tools that many runs use, whatever the task. A tool's first use does not count.
    pub fn most_used(&self) -> Vec<Link> {
        let RunCounts { runs, partners } = &self.overall;
        let link = |partner: &Partner<usize>| learned(partner.key, (partner.together - 1.0) / (runs + PRIOR_RUNS));
        partners.iter().map(link).filter(|link| link.weight > 0.0).collect()
    }

    /// Links to the tools that were used together with this one. If it `was_used` just now, those that came next count
    /// most.
    pub fn links(&self, slot: usize, was_used: bool) -> impl Iterator<Item = Link> {
        self.by_tool.get(&slot).into_iter().flat_map(move |counts| {
            counts.partners.iter().map(move |partner| {
                let count = if was_used { partner.next.max(partner.together / 2.0) } else { partner.together };
                let (share, confidence) = (count / (counts.runs + PRIOR_RUNS), count / (count + CHANCE));
                learned(partner.key, LEARNED_WEIGHT * share * confidence)
            })
        })
    }

    /// In order of id, so that the result does not depend on the order of the catalog.
    pub fn save(&self, ids: &[u64]) -> SavedUsage {
        let saved = |slot| Some((ids[slot], self.by_tool.get(&slot)?.rekey(|other| Some(ids[other]))));
        let by_tool = SlotTable::new(ids).slots().filter_map(saved).collect();
        SavedUsage { runs_in_epoch: self.runs_in_epoch, overall: self.overall.rekey(|slot| Some(ids[slot])), by_tool }
    }

    /// Keeps what concerns the tools in `by_id`.
    pub fn restore(saved: &SavedUsage, by_id: &SlotTable) -> Self {
        let slot_of = |id| by_id.find(id).next();
        let mut by_tool = BTreeMap::new();
        for (id, counts) in &saved.by_tool {
            for slot in by_id.find(*id) {
                by_tool.insert(slot, counts.rekey(slot_of));
            }
        }
        Self { runs_in_epoch: saved.runs_in_epoch % RUNS_PER_EPOCH, overall: saved.overall.rekey(slot_of), by_tool }
    }
}

fn learned(slot: usize, weight: f32) -> Link {
    Link { slot, weight, reason: CompanionReason::Learned }
}
