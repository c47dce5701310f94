//! Where a ranking is cut, and how pins and budgets shape what is left.

use serde::Serialize;
use tsify::Tsify;

use super::ranking::Ranking;
use super::scores::Spread;
use super::{Catalog, Fallback, Query, Rules, SlotMatch};

/// Matches kept when there is no `limit`.
const MOST_MATCHES: usize = 20;
/// Matches kept however far the first stands out: a task often needs a second tool.
const FEWEST_MATCHES: usize = 3;
/// With vectors, a tool stays while it has this share of the softmax of the standard scores…
const LEAST_SHARE: f32 = 0.006;
/// …plus this part of an even share, without which a small catalog would be kept whole.
const PART_OF_EVEN_SHARE: f32 = 0.3;
/// In a huge catalog every share is small, so a tool this near the best stays too.
const NEAR_BEST: f32 = 0.75;
/// Without vectors, a tool stays while it has this part of the best score.
const PART_OF_BEST_KEYWORD: f32 = 0.35;

/// The tools to offer for a query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SlotSelection {
    /// Those of earlier turns, then the pinned, then the rest.
    pub slots: Vec<usize>,
    /// The matches among them, best first.
    pub matches: Vec<SlotMatch>,
    /// Whether nothing matched, so that the fallback applied.
    pub fell_back: bool,
    /// Pinned tools for which the limits left no room.
    pub crowded_out: usize,
    /// The tokens of the selected tools.
    pub tokens: u64,
    /// The tokens of all that could have been selected.
    pub catalog_tokens: u64,
}

impl Catalog {
    /// Chooses the tools to offer. With no match, [`Fallback`] says which.
    pub fn select(&self, query: &Query, rules: &Rules) -> SlotSelection {
        let ranking = Ranking::new(self, query, rules, rules.limit().unwrap_or(MOST_MATCHES).max(1));
        let worthwhile = worthwhile(&ranking);
        let visible = || (0..self.size()).filter(|&slot| rules.shows(slot));
        let known = |slots: &'_ [u32]| -> Vec<usize> {
            slots.iter().map(|&slot| slot as usize).filter(|&slot| slot < self.size() && rules.shows(slot)).collect()
        };
        let (always, previous) = (known(rules.always), known(rules.previous));
        let falls_open = worthwhile.is_empty() && rules.limits.fallback.unwrap_or_default() == Fallback::All;
        let rest = if falls_open { visible().collect() } else { worthwhile.clone() };

        // Pins have the first claim on the room, but earlier turns' tools keep the first places.
        let mut room = Room::new(self, rules);
        let crowded_out = always.iter().filter(|&&slot| !room.admit(slot)).count();
        for &slot in previous.iter().chain(&rest) {
            room.admit(slot);
        }
        let matched: Vec<usize> = worthwhile.iter().copied().filter(|&slot| room.admitted[slot]).collect();
        let in_order = [previous, always, rest].concat();
        SlotSelection {
            slots: in_order.into_iter().filter(|&slot| std::mem::take(&mut room.admitted[slot])).collect(),
            matches: ranking.explain(&matched),
            fell_back: worthwhile.is_empty(),
            crowded_out,
            tokens: room.tokens,
            catalog_tokens: visible().map(|slot| u64::from(self.tokens[slot])).sum(),
        }
    }
}

/// The best matches, down to where they stop being worth their tokens.
fn worthwhile(ranking: &Ranking) -> Vec<usize> {
    let least = least_score(ranking);
    let stays = |place: usize, slot: usize| {
        place < FEWEST_MATCHES || ranking.is_named(slot) || ranking.scores.fused[slot] >= least
    };
    ranking.best.iter().enumerate().filter(|&(place, &slot)| stays(place, slot)).map(|(_, &slot)| slot).collect()
}

fn least_score(ranking: &Ranking) -> f32 {
    let (scores, highest) = (&ranking.scores, ranking.highest());
    if scores.cosine.is_empty() {
        return highest * PART_OF_BEST_KEYWORD;
    }
    let Spread { mean, inverse_deviation } = Spread::of(&scores.fused, None);
    if inverse_deviation == 0.0 {
        return f32::NEG_INFINITY;
    }
    // Measured from the highest score, so that nothing overflows.
    let weights = scores.fused.iter().filter(|score| !score.is_nan());
    let total: f64 = weights.map(|score| f64::from(((score - highest) * inverse_deviation).exp())).sum();
    let least_share = LEAST_SHARE + PART_OF_EVEN_SHARE / scores.visible as f32;
    let by_share = highest + (least_share * total as f32).ln() / inverse_deviation;
    by_share.min(mean + (highest - mean) * NEAR_BEST)
}

/// What `limit` and `maxTokens` leave.
struct Room<'a> {
    costs: &'a [u32],
    admitted: Vec<bool>,
    places: usize,
    tokens: u64,
    max_tokens: u64,
}

impl<'a> Room<'a> {
    fn new(catalog: &'a Catalog, rules: &Rules) -> Self {
        Self {
            costs: &catalog.tokens,
            admitted: vec![false; catalog.size()],
            places: rules.limit().unwrap_or(usize::MAX),
            tokens: 0,
            max_tokens: rules.limits.max_tokens.map_or(u64::MAX, |most| most as u64),
        }
    }

    /// Whether the tool is in. One that is too large leaves its room to smaller ones.
    fn admit(&mut self, slot: usize) -> bool {
        let tokens = self.tokens + u64::from(self.costs[slot]);
        if !self.admitted[slot] && self.places > 0 && tokens <= self.max_tokens {
            (self.admitted[slot], self.places, self.tokens) = (true, self.places - 1, tokens);
        }
        self.admitted[slot]
    }
}
