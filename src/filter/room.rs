//! What `limit` and `maxTokens` leave.

use super::companions::{CompanionReason, SlotCompanion};
use super::shortlist::Pick;
use super::{Catalog, Rules};

pub struct Room<'a> {
    catalog: &'a Catalog,
    rules: &'a Rules<'a>,
    admitted: Vec<bool>,
    places: usize,
    max_tokens: u64,
    pub tokens: u64,
    /// The admitted tools that others were declared to require.
    required: Vec<SlotCompanion>,
}

impl<'a> Room<'a> {
    pub fn new(catalog: &'a Catalog, rules: &'a Rules<'a>) -> Self {
        Self {
            catalog,
            rules,
            admitted: vec![false; catalog.size()],
            places: rules.limit().unwrap_or(usize::MAX),
            max_tokens: rules.limits.max_tokens.map_or(u64::MAX, |most| most as u64),
            tokens: 0,
            required: Vec::new(),
        }
    }

    pub fn has(&self, slot: usize) -> bool {
        self.admitted[slot]
    }

    /// Whether the tool is in. One that is too large leaves its room to smaller ones.
    pub fn admit(&mut self, slot: usize) -> bool {
        let tokens = self.tokens + u64::from(self.catalog.tokens[slot]);
        if !self.admitted[slot] && self.rules.shows(slot) && self.places > 0 && tokens <= self.max_tokens {
            (self.admitted[slot], self.places, self.tokens) = (true, self.places - 1, tokens);
        }
        self.admitted[slot]
    }

    /// Admits each tool with what it requires.
    pub fn admit_each<'s>(&mut self, slots: impl IntoIterator<Item = &'s usize>) {
        for &slot in slots {
            self.admit_with_required(slot);
        }
    }

    /// Admits a tool, then what it requires, and what that requires.
    fn admit_with_required(&mut self, slot: usize) {
        let catalog = self.catalog;
        let mut next = self.required.len();
        let mut dependent = self.admit(slot).then_some(slot);
        while let Some(brought_by) = dependent {
            for slot in catalog.requirements.of(brought_by) {
                if !self.has(slot) && self.admit(slot) {
                    self.required.push(SlotCompanion { slot, brought_by, reason: CompanionReason::Required });
                }
            }
            dependent = self.required.get(next).map(|companion| companion.slot);
            next += 1;
        }
    }

    /// A mere companion is no use without the tool that brought it.
    pub fn admit_pick(&mut self, pick: &Pick) {
        if pick.score.is_some() || pick.companion.is_some_and(|companion| self.has(companion.brought_by)) {
            self.admit_with_required(pick.slot);
        }
    }

    /// The admitted tools that another admitted tool brought. What was declared outranks what was inferred.
    pub fn companions(&self, picks: &[Pick]) -> Vec<SlotCompanion> {
        let is_declared = |slot| self.required.iter().any(|required| required.slot == slot);
        let inferred = picks.iter().filter_map(|pick| pick.companion).filter(|companion| {
            self.has(companion.slot) && self.has(companion.brought_by) && !is_declared(companion.slot)
        });
        self.required.iter().copied().chain(inferred).collect()
    }

    /// The admitted tools, each at its first place in `groups`.
    pub fn arrange(mut self, groups: &[Vec<usize>]) -> Vec<usize> {
        groups.iter().flatten().copied().filter(|&slot| std::mem::take(&mut self.admitted[slot])).collect()
    }
}
