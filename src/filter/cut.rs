//! Decides which of the candidates are offered, within the limits.

use rustc_hash::FxHashSet;

use super::companions::{CompanionReason, SlotCompanion};
use super::doubt::Doubt;
use super::needs::{Candidate, Needs};
use super::scores::Scorer;
use super::{Catalog, Fallback, Rules};

/// Matches and companions kept when there is no `limit`.
pub const MAX_KEPT: usize = 20;
/// Matches kept however far the first stands out: a task often needs a second tool.
pub const MIN_MATCHES: usize = 3;
/// A tool stays while it has this part of the highest need…
const MIN_NEED: f32 = 0.001;
/// …plus this over the square of the catalog's size, without which a small catalog would be kept whole.
const SMALL_CATALOG_NEED: f32 = 12.0;
/// A companion that was brought this part of the highest need stays, however small the catalog.
const SURE_NEED: f32 = 0.12;
/// A tool with this part of the highest need may displace a tool that an earlier turn was given.
const PRESSING_NEED: f32 = 0.3;
/// With weak evidence and fewer candidates than this, the ranking is not trusted and the fallback applies.
const MIN_WEAK_CANDIDATES: usize = 10;
/// With weak evidence, this part of the remaining tools is added, up to [`MAX_KEPT`] more…
const WIDENING: f32 = 0.33;
/// …unless more tools than this remain. A few more out of so many would hardly ever include the missing tool.
const MAX_TO_WIDEN: usize = 200;

/// The tools that have a claim whether or not they match the request.
pub struct Kept {
    pub always: Vec<usize>,
    pub previous: Vec<usize>,
    pub used: Vec<usize>,
    /// Named in a tool's answer. Anybody may have written that text, so these bring only the tools that they require,
    /// and displace no strong match.
    pub suggested: Vec<usize>,
}

/// The tools that fit within the limits.
#[derive(Default)]
pub struct Admitted {
    /// In the order of their claims.
    pub slots: Vec<usize>,
    /// For each slot, whether it is among them.
    pub has: Vec<bool>,
    /// Those that are there as matches, with their scores.
    pub matches: Vec<(usize, f32)>,
    pub companions: Vec<SlotCompanion>,
    pub tokens: u64,
    /// The tools of earlier turns that had a claim.
    pub previous: Vec<usize>,
    /// The share of all need that belongs to tools past the first [`MAX_KEPT`], or past `limit` if that is higher.
    pub unmet: f32,
}

/// Decides which tools are offered.
///
/// A missing tool may cost the task, and a needless one costs only its tokens. So every tool with a fair part of the
/// highest need has a claim, up to [`MAX_KEPT`] of them. Weak evidence drops that bar, and adds tools only
/// if they make up a fair part of the catalog. Only when there is hardly a ranking at all does every tool have a claim.
/// Claims are then met, the strongest first, while `limit` and `maxTokens` leave room.
pub fn cut(needs: &Needs, doubt: Option<Doubt>, kept: &Kept) -> Admitted {
    let Scorer { catalog, rules, visible, .. } = *needs.ranking.scorer;
    let first = needs.neediest(MIN_MATCHES, &|it| it.own);
    let highest = first.first().map_or(1.0, |&(_, own)| own);
    let least =
        if doubt.is_some() { 0.0 } else { highest * (MIN_NEED + SMALL_CATALOG_NEED / (visible as f32).powi(2)) };
    let score = |it: &Candidate| needs.score(it.own / highest);
    let is_first = |it: &Candidate| first.iter().any(|&(slot, _)| slot == it.slot);
    let stays = |it: &Candidate| is_first(it) || it.need() >= least || it.brought >= SURE_NEED * highest;
    let companion = |it: &Candidate| it.source.filter(|_| !it.leads && it.brought > it.own).map(|(link, _)| link);
    let is_match = |it: &Candidate| it.own > 0.0 && (companion(it).is_none() || is_first(it) || it.own > least);

    let rest = visible.saturating_sub(MAX_KEPT);
    let further = if doubt.is_some() && !needs.has_role && rest <= MAX_TO_WIDEN {
        MAX_KEPT.min((WIDENING * rest as f32) as usize)
    } else {
        0
    };
    let count = if rules.limit().is_some() { usize::MAX } else { MAX_KEPT + further };
    let leaders = slots(needs.neediest(usize::MAX, &|it| if it.leads { it.own } else { 0.0 }));
    let others = slots(needs.neediest(count, &|it| if stays(it) { it.need() } else { 0.0 }));
    let mut wanted = after_their_sources(needs, leaders.iter().chain(&others), &companion);
    let is_guesswork = doubt.is_some()
        && !needs.has_role
        && (doubt == Some(Doubt::NoMatch) || wanted.len() < MIN_WEAK_CANDIDATES || visible <= MAX_KEPT);
    let fell_open = is_guesswork && rules.limits.fallback.unwrap_or_default() == Fallback::All;
    let total: f32 = needs.candidates.iter().map(Candidate::need).sum();
    let met: f32 = wanted.iter().take(rules.limit().unwrap_or(0).max(MAX_KEPT)).map(|it| it.need()).sum();
    let unmet = 1.0 - met / total.max(f32::MIN_POSITIVE);
    wanted.truncate(count.max(leaders.len()));
    let is_pressing = |it: &&Candidate| it.leads || it.need() >= PRESSING_NEED * highest;
    let pressing =
        after_their_sources(needs, wanted.iter().copied().filter(is_pressing).map(|it| &it.slot), &companion);

    // If the last turn was given the whole of a large catalog, that was the fallback. It is not carried over, or the
    // selection would never shrink again.
    let is_stale = visible > MAX_KEPT && kept.previous.len() >= visible && !fell_open;
    let previous = if is_stale { &[][..] } else { &kept.previous };
    let earlier: FxHashSet<usize> = previous.iter().copied().collect();
    let alone = |&slot: &usize| (slot, None);
    // A mere companion is no use without the tool that brought it.
    let with_source = |it: &&Candidate| (it.slot, companion(it).filter(|_| !is_match(it)).map(|link| link.brought_by));
    let mut claims: Vec<Claim> = kept.always.iter().chain(&leaders).map(alone).collect();
    // The same tools claim twice: first alone, then with what they require. So a requirement never displaces them.
    let unaccompanied = claims.len();
    claims.extend(kept.always.iter().chain(&leaders).chain(&kept.used).map(alone));
    claims.extend(pressing.iter().map(with_source));
    claims.extend(kept.suggested.iter().map(alone));
    // Of earlier turns' tools, those that are still wanted stay, and then the newest.
    claims.extend(
        wanted.iter().map(|it| &it.slot).filter(|slot| earlier.contains(slot)).chain(previous.iter().rev()).map(alone),
    );
    claims.extend(wanted.iter().map(with_source));
    claims.extend((0..if fell_open { catalog.size() } else { 0 }).map(|slot| (slot, None)));

    let mut admitted = Admitted { previous: previous.to_vec(), unmet, ..admit(&claims, unaccompanied, catalog, rules) };
    for candidate in wanted.into_iter().filter(|it| admitted.has[it.slot]) {
        admitted.matches.extend(is_match(candidate).then(|| (candidate.slot, score(candidate))));
        // What was declared outranks what was inferred.
        let is_declared = admitted.companions.iter().any(|it| it.slot == candidate.slot);
        admitted.companions.extend(companion(candidate).filter(|link| admitted.has[link.brought_by] && !is_declared));
    }
    admitted
}

/// A tool's slot, and the slot of the tool that must be admitted first, if any.
type Claim = (usize, Option<usize>);

/// Admits each claim that fits, and skips a tool that is too large. Every claim after the first `unaccompanied` also
/// brings the tools that it requires, directly or not.
fn admit(claims: &[Claim], unaccompanied: usize, catalog: &Catalog, rules: &Rules) -> Admitted {
    let (places, budget) =
        (rules.limit().unwrap_or(usize::MAX), rules.limits.max_tokens.map_or(u64::MAX, |most| most as u64));
    let mut admitted = Admitted { has: vec![false; catalog.size()], ..Admitted::default() };
    let mut queue = Vec::new();
    for (place, &(slot, source)) in claims.iter().enumerate() {
        queue.extend(source.is_none_or(|source| admitted.has[source]).then_some((slot, None)));
        while let Some((slot, required_by)) = queue.pop() {
            let tokens = admitted.tokens + u64::from(catalog.tokens[slot]);
            let is_new = !admitted.has[slot] && rules.shows(slot) && admitted.slots.len() < places && tokens <= budget;
            if is_new {
                (admitted.has[slot], admitted.tokens) = (true, tokens);
                admitted.slots.push(slot);
                let reason = CompanionReason::Required;
                admitted.companions.extend(required_by.map(|brought_by| SlotCompanion { slot, brought_by, reason }));
            }
            if place >= unaccompanied && admitted.has[slot] && (is_new || required_by.is_none()) {
                catalog.requirements.of(slot).for_each(|required| queue.insert(0, (required, Some(slot))));
            }
        }
    }
    admitted
}

fn slots(valued: Vec<(usize, f32)>) -> Vec<usize> {
    valued.into_iter().map(|(slot, _)| slot).collect()
}

/// The candidates at these slots, each once, with a companion after the tool that brought it.
fn after_their_sources<'a, 's>(
    needs: &'a Needs,
    slots: impl Iterator<Item = &'s usize>,
    companion: &dyn Fn(&Candidate) -> Option<SlotCompanion>,
) -> Vec<&'a Candidate> {
    let (mut ordered, mut seen) = (Vec::new(), FxHashSet::default());
    for &slot in slots {
        let (start, mut next) = (ordered.len(), Some(slot));
        while let Some(candidate) = next.filter(|&slot| seen.insert(slot)).and_then(|slot| needs.get(slot)) {
            ordered.insert(start, candidate);
            next = companion(candidate).map(|link| link.brought_by);
        }
    }
    ordered
}
