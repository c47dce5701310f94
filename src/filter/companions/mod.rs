//! The tools that a match brings along, because a task that needs it needs them too.
//!
//! A request names its goal and not the steps to it: "merge the fix" does not mention the search that gives the pull
//! request's number. Three sources say which tools go together. The host declares [`Requirements`], schemas and names
//! imply [`Links`], and past runs show [`Usage`].

mod links;
mod profile;
mod requirements;
mod similarity;
mod usage;

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::slots::keep_highest;
use super::{Catalog, Rules};

pub use links::Links;
pub use profile::Profile;
pub use requirements::Requirements;
pub use usage::{Partner, RunCounts, SavedUsage, Usage};

/// Why a tool was selected along with another, the one that brought it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum CompanionReason {
    /// You declared the dependency with `requires`.
    Required,
    /// It returns an id or a code that the other tool takes.
    Supplies,
    /// The other tool's description names it.
    Mentioned,
    /// It is an earlier step in the same work, such as opening, finding or reading what the other tool acts on.
    Precedes,
    /// It is a later step in the same work, or another way to do what the other tool does.
    Related,
    /// Past runs used the two together.
    Learned,
}

/// Says that a task which needs one tool may also need the tool at `slot`.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub slot: usize,
    /// Roughly, the chance that a task which needs the first tool needs this one.
    pub weight: f32,
    pub reason: CompanionReason,
}

/// A search has no whole task to judge a companion by, so it follows only links of at least this weight.
const MIN_LINK_ALONE: f32 = 0.25;

impl Catalog {
    /// The companions of the tools that a search `found`, the most needed first. Each found tool counts half as much as
    /// the one before. Declared requirements are not included: [`Catalog::select`] gives those.
    pub fn companions_of(&self, found: &[u32], rules: &Rules) -> Vec<SlotCompanion> {
        let found = self.known(found);
        let (mut companions, mut weights) = (Vec::new(), Vec::new());
        for (place, &brought_by) in (0..).zip(&found) {
            let is_new = |link: &Link| rules.shows(link.slot) && !found.contains(&link.slot);
            for Link { slot, weight, reason } in self.links_from(brought_by, false).into_iter().filter(is_new) {
                if weight >= MIN_LINK_ALONE && reason != CompanionReason::Related {
                    weights.push((companions.len(), weight * 0.5_f32.powi(place)));
                    companions.push(SlotCompanion { slot, brought_by, reason });
                }
            }
        }
        keep_highest(&mut weights, usize::MAX);
        let mut seen = FxHashSet::default();
        weights
            .into_iter()
            .map(|(position, _)| companions[position])
            .filter(|companion| seen.insert(companion.slot))
            .collect()
    }

    /// A tool's inferred links and its learned links. The more runs have used the tool, the less the inferred ones
    /// weigh.
    pub(super) fn links_from(&self, slot: usize, was_used: bool) -> Vec<Link> {
        let trust = self.usage.trust_in_inference(slot);
        let inferred = self.links.of(slot, self).iter().map(|&link| Link { weight: link.weight * trust, ..link });
        inferred.chain(self.usage.links(slot, was_used)).collect()
    }
}

/// A selected tool that another brought along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SlotCompanion {
    /// The tool's position in the catalog.
    pub slot: usize,
    /// The position of the tool that brought it.
    pub brought_by: usize,
    /// Why the two go together.
    pub reason: CompanionReason,
}
