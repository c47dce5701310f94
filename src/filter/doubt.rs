//! Whether a selection is likely to lack a tool that the task needs.

use serde::Serialize;
use tsify::Tsify;

use super::cut::MIN_MATCHES;
use super::needs::Needs;
use super::terms::Origin;

/// See [`Needs::is_miss_likely`]. A lower value catches more misses, and also marks more good selections as weak.
const MAX_RISK: f32 = 0.04;

/// Why a selection is not to be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// Nothing matched.
    NoMatch,
    /// The best matches are weak, or leave much of the task unexplained.
    WeakMatch,
}

impl Needs<'_> {
    /// Whether the best matches are missing or weak.
    pub fn doubt(&self) -> Option<Doubt> {
        let best = self.neediest(MIN_MATCHES, &|candidate| candidate.own);
        if best.is_empty() {
            return Some(Doubt::NoMatch);
        }
        best.iter().all(|&(slot, _)| self.ranking.support(slot).is_weak).then_some(Doubt::WeakMatch)
    }

    /// A long task always has some good matches. It tends to lack a tool when two things come together: the tools
    /// left out hold much of the need, which is `unmet`, and the best matches explain few of the task's words.
    pub fn is_miss_likely(&self, unmet: f32) -> bool {
        if unmet <= MAX_RISK {
            return false;
        }
        let first = self.neediest(MIN_MATCHES, &|candidate| candidate.own).into_iter().map(|(slot, _)| slot);
        let leaders = self.candidates.iter().filter(|candidate| candidate.leads).map(|candidate| candidate.slot);
        let explained: Vec<String> = first.chain(leaders).flat_map(|slot| self.ranking.support(slot).words).collect();
        let written = self.ranking.scorer.parsed.terms.list.iter().filter(|found| found.origin == Origin::Written);
        let unexplained = written.clone().filter(|found| !explained.contains(&found.word)).count() as f32;
        unmet * (unexplained / written.count().max(1) as f32).powi(2) > MAX_RISK
    }
}
