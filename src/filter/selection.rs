//! The tools to offer, and the order in which they are offered.

use serde::Serialize;
use tsify::Tsify;

use super::companions::SlotCompanion;
use super::cut::{Admitted, Kept, MAX_KEPT, cut};
use super::doubt::Doubt;
use super::needs::Needs;
use super::query::ParsedQuery;
use super::ranking::Ranking;
use super::role::Role;
use super::scores::Scorer;
use super::slots::{first_distinct, keep_highest};
use super::{Catalog, Query, Rules, SlotMatch};

/// This many of the most recently called tools stay on offer.
const MAX_USED: usize = 5;
/// Tools' answers can add this many tools by naming them.
const MAX_SUGGESTED: usize = 5;

/// The tools to offer for a query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SlotSelection {
    /// Those of earlier turns, then the pinned, then the matches, then the rest.
    pub slots: Vec<usize>,
    /// The matches among them, best first.
    pub matches: Vec<SlotMatch>,
    /// Those among them that another tool brought.
    pub companions: Vec<SlotCompanion>,
    /// Absent from an ordinary selection.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub doubt: Option<Doubt>,
    /// Pinned tools for which the limits left no room.
    pub crowded_out: usize,
    /// The tokens of the selected tools.
    pub tokens: u64,
    /// The tokens of all that could have been selected.
    pub catalog_tokens: u64,
}

impl Catalog {
    /// Chooses the tools to offer. With no match, [`Fallback`](super::Fallback) says which.
    pub fn select(&self, query: &Query, rules: &Rules) -> SlotSelection {
        let shown = |slots: &[u32]| self.known(slots).into_iter().filter(|&slot| rules.shows(slot));
        let (picks, used) = (first_distinct(shown(query.picks), MAX_KEPT), first_distinct(shown(query.used), MAX_USED));
        let (mut parsed, role) = (ParsedQuery::of(query, self, rules), Role::of(query, self, rules));
        role.iter().for_each(|role| role.narrow(&mut parsed));
        let scorer = Scorer::new(self, parsed, rules);
        let ranking = Ranking::new(&scorer, &picks);
        let needs = Needs::new(&ranking, query, role, &picks, &used);
        let doubt = needs.doubt();

        let named = self.names.spelled_in(query.answers).filter(|slot| rules.shows(*slot) && !used.contains(slot));
        let suggested = first_distinct(named, MAX_SUGGESTED);
        let kept =
            Kept { always: shown(rules.always).collect(), previous: shown(rules.previous).collect(), used, suggested };
        let Admitted { slots, has: mut unplaced, mut matches, companions, tokens, previous, unmet } =
            cut(&needs, doubt, &kept);
        keep_highest(&mut matches, usize::MAX);

        let crowded_out = kept.always.iter().filter(|&&slot| !unplaced[slot]).count();
        let first = previous.iter().chain(&kept.always).chain(matches.iter().map(|(slot, _)| slot));
        let order = first.chain(companions.iter().map(|companion| &companion.slot)).chain(&slots);
        let visible = (0..self.size()).filter(|&slot| rules.shows(slot));
        SlotSelection {
            slots: order.copied().filter(|&slot| std::mem::take(&mut unplaced[slot])).collect(),
            matches: ranking.explain(&matches),
            companions,
            doubt: doubt.or_else(|| (picks.is_empty() && needs.is_miss_likely(unmet)).then_some(Doubt::WeakMatch)),
            crowded_out,
            tokens,
            catalog_tokens: visible.map(|slot| u64::from(self.tokens[slot])).sum(),
        }
    }
}
