//! How likely a task is to need each tool.
//!
//! The whole request, and each of its clauses, shares out one unit of need among its best matches. A clear best match
//! takes nearly all of it, and a vague clause spreads it over many. The tools with the most need then pass some on to
//! their companions, so a tool that five matches depend on can outrank a sixth match.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::companions::{Link, SlotCompanion};
use super::query::{ParsedQuery, Query};
use super::ranking::{Ranking, top};
use super::role::Role;
use super::scores::{Scale, Scorer, Scores};
use super::slots::keep_highest;
use super::text::Effects;
use super::vectors::Direction;

/// A match's share of need is proportional to this power of its score.
const KEYWORD_POWER: i32 = 3;
/// With vectors every tool has some score, so the share must fall faster.
const HYBRID_POWER: i32 = 5;
/// The matches of a clause, or of one of the [`LITERAL_PURPOSES`], that get a share.
const MAX_CLAUSE_MATCHES: usize = 6;
/// A match with a lower relative score would get almost no need, and is left out.
const MIN_CLAUSE_SCORE: f32 = 0.3;
/// The part of a clause's score that comes from the whole request, which tells what "it" in the clause refers to.
const WHOLE_IN_CLAUSE: f32 = 0.2;
/// The matches that bring companions.
const MAX_SOURCES: usize = 15;
/// The need of a tool that every past run used.
const MOST_USED_NEED: f32 = 1.0;
/// The need of the tool that was used last. Each before it has half as much.
const USED_NEED: f32 = 0.5;
/// For each kind of literal, the words to search for too: a request that quotes a URL or a path needs a tool to open
/// it, though it may speak only of the contents.
const LITERAL_PURPOSES: [(&str, &str); 2] = [("url", "url navigate fetch"), ("file path", "file path read write")];
/// The need that the matches of the agent's role share, beside 1 for the need of the task's best match.
const ROLE_NEED: f32 = 0.5;
const MAX_ROLE_MATCHES: usize = 10;
/// What a match of the task gains if it is also the best for the role.
const ROLE_GAIN: f32 = 2.0;
/// The matches of the whole request that get a share, unless the limit is higher.
const MAX_MATCHES: usize = 40;
/// The initial capacity of the list of candidates.
const USUAL_CANDIDATES: usize = 112;

/// A tool that a task may need.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    pub slot: usize,
    /// The need that it has as a match.
    pub own: f32,
    /// The need that other tools passed on.
    pub brought: f32,
    /// Whether it is named, or the best match for the request or for a clause.
    pub leads: bool,
    /// Which tool passed on the most, and how much.
    pub source: Option<(SlotCompanion, f32)>,
}

impl Candidate {
    pub fn need(&self) -> f32 {
        self.own + self.brought
    }
}

pub struct Needs<'a> {
    pub ranking: &'a Ranking<'a>,
    scale: Scale,
    pub power: i32,
    pub candidates: Vec<Candidate>,
    /// Whether a tool that deletes may come as a companion.
    may_delete: bool,
    /// Whether the agent's role has good matches, which stand in where the task has none.
    pub has_role: bool,
    positions: FxHashMap<usize, usize>,
}

impl<'a> Needs<'a> {
    /// `picks` and `used` are those of the query that are shown.
    pub fn new(ranking: &'a Ranking<'a>, query: &Query, role: Option<Role>, picks: &[usize], used: &[usize]) -> Self {
        let Scorer { rules, parsed, .. } = ranking.scorer;
        let (scores, scale) = (&ranking.scores, ranking.scores.scale());
        let mut needs = Self {
            ranking,
            scale,
            power: if scores.cosine.is_empty() { KEYWORD_POWER } else { HYBRID_POWER },
            candidates: Vec::with_capacity(USUAL_CANDIDATES),
            positions: FxHashMap::with_capacity_and_hasher(USUAL_CANDIDATES, FxBuildHasher),
            may_delete: !parsed.effects.contradicts(Effects::DELETE),
            has_role: false,
        };
        let best = ranking.best(rules.limit().unwrap_or(0).max(MAX_MATCHES));
        let best: Vec<_> = best.into_iter().map(|slot| (slot, scale.relative(scores, slot))).collect();
        needs.share(&best, 1.0, true);
        needs.add_clauses(&query.clause_directions(parsed.clause_effects.len()));
        let by_server = needs.favour_leading_servers(&best);
        for (_, purpose) in LITERAL_PURPOSES.iter().filter(|(kind, _)| parsed.terms.literals.contains(kind)) {
            needs.add_purpose(purpose);
        }
        if let Some(Role { parsed, deletes }) = role {
            parsed.into_iter().for_each(|profile| needs.add_role(profile));
            needs.hold_back_deleting(deletes);
        }
        let highest = needs.candidates.iter().map(|candidate| candidate.own).fold(0.0, f32::max);
        for named in needs.candidates.iter_mut().filter(|candidate| ranking.is_named(candidate.slot)) {
            (named.own, named.leads) = (named.own + highest, true);
        }
        needs.lead_with(picks);
        needs.add_companions(used);
        by_server.iter().for_each(|(best, links)| needs.pass_on(*best, 1.0, links));
        needs
    }

    /// Raises the task's matches that also suit the role, and adds the role's own best matches behind them.
    fn add_role(&mut self, profile: ParsedQuery) {
        let Scorer { catalog, rules, .. } = self.ranking.scorer;
        let scorer = Scorer::new(catalog, profile, rules);
        let ranking = Ranking::new(&scorer, &[]);
        let (scores, scale) = (&ranking.scores, ranking.scores.scale());
        for candidate in self.candidates.iter_mut().filter(|candidate| scores.is_match(candidate.slot)) {
            candidate.own *= 1.0 + ROLE_GAIN * scale.relative(scores, candidate.slot).powi(self.power);
        }
        let mut best = ranking.best(MAX_ROLE_MATCHES);
        // Every profile shares a few words with some tool. If the task matched nothing, such weak matches would hide
        // that.
        self.has_role = best.iter().any(|&slot| !ranking.support(slot).is_weak);
        let counts = self.has_role || !self.candidates.is_empty();
        best.retain(|&slot| counts && scale.relative(scores, slot) >= MIN_CLAUSE_SCORE);
        let best: Vec<_> = best.into_iter().map(|slot| (slot, scale.relative(scores, slot))).collect();
        self.share(&best, ROLE_NEED * self.highest_own(), false);
    }

    /// Unless the role or the task mentions deleting, a tool that deletes stays only if it is a best match of the task.
    fn hold_back_deleting(&mut self, role_deletes: bool) {
        let Scorer { catalog, parsed, .. } = self.ranking.scorer;
        self.may_delete = role_deletes;
        if !role_deletes && !parsed.effects.contains(Effects::DELETE) {
            let is_unasked = |it: &&mut Candidate| !it.leads && catalog.effects[it.slot].contains(Effects::DELETE);
            self.candidates.iter_mut().filter(is_unasked).for_each(|candidate| candidate.own = 0.0);
        }
    }

    fn highest_own(&self) -> f32 {
        self.neediest(1, &|candidate| candidate.own).first().map_or(1.0, |&(_, own)| own)
    }

    /// Puts these tools above all others, in this order.
    fn lead_with(&mut self, slots: &[usize]) {
        let highest = self.highest_own();
        for (above, &slot) in (1_u8..).zip(slots.iter().rev()) {
            let candidate = self.candidate(slot);
            (candidate.own, candidate.leads) = (highest * (1.0 + f32::from(above) * 1e-3), true);
        }
    }

    /// A clause such as "I am planning a trip" has no clear match, and gets less to share.
    fn add_clauses(&mut self, directions: &[Option<Direction>]) {
        let matches_of = |(place, direction): (usize, &Option<Direction>)| {
            let scores = self.ranking.scorer.clause(place, direction.as_ref());
            self.best_of(&scores)
        };
        let clauses: Vec<_> = directions.iter().enumerate().map(matches_of).collect();
        let widest = clauses.iter().map(|(_, scale)| scale.span).fold(f32::MIN_POSITIVE, f32::max);
        for (best, scale) in clauses {
            self.share(&best, scale.span / widest, true);
        }
    }

    /// Shares need among the tools for something that the request implies and does not say.
    fn add_purpose(&mut self, words: &str) {
        let Scorer { catalog, rules, .. } = self.ranking.scorer;
        let scorer = Scorer::new(catalog, ParsedQuery::of(&words.into(), catalog, rules), rules);
        let (best, _) = self.best_of(&scorer.whole());
        self.share(&best, 1.0, false);
    }

    /// The best matches of a clause or a purpose, with their relative scores.
    fn best_of(&self, scores: &Scores) -> (Vec<(usize, f32)>, Scale) {
        let (whole, scale) = (&self.ranking.scores, scores.scale());
        // With no vector of its own, a clause or a purpose only reorders what the whole request matches.
        let is_match = |slot| scores.is_match(slot) && (!scores.cosine.is_empty() || whole.is_match(slot));
        let with_score = |slot| {
            let (in_part, in_whole) = (scale.relative(scores, slot), self.scale.relative(whole, slot));
            (slot, (1.0 - WHOLE_IN_CLAUSE) * in_part + WHOLE_IN_CLAUSE * in_whole)
        };
        let least = scale.score_at(MIN_CLAUSE_SCORE);
        let best = top(self.ranking.scorer.catalog, &scores.fused, MAX_CLAUSE_MATCHES, least, &is_match);
        (best.into_iter().map(with_score).collect(), scale)
    }

    /// Shares `amount` of need among slots, by their relative scores.
    fn share(&mut self, best: &[(usize, f32)], amount: f32, first_leads: bool) {
        let usage = &self.ranking.scorer.catalog.usage;
        let part = |&(slot, relative): &(usize, f32)| relative.powi(self.power) * usage.popularity(slot);
        let parts: Vec<f32> = best.iter().map(part).collect();
        let total = parts.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for (place, (&(slot, _), part)) in best.iter().zip(parts).enumerate() {
            let candidate = self.candidate(slot);
            candidate.own += (amount * part / total).max(f32::MIN_POSITIVE);
            candidate.leads |= first_leads && place == 0;
        }
    }

    /// Passes need on from the best matches, and from the tools just `used`.
    fn add_companions(&mut self, used: &[usize]) {
        let catalog = self.ranking.scorer.catalog;
        let sources = self.neediest(MAX_SOURCES, &|candidate| candidate.own);
        for &(slot, need) in &sources {
            self.pass_on(slot, need, &catalog.links_from(slot, false));
        }
        for (place, &slot) in (0..).zip(used) {
            self.pass_on(slot, USED_NEED * 0.5_f32.powi(place), &catalog.links_from(slot, true));
        }
        if let Some(&(best, _)) = sources.first() {
            self.pass_on(best, MOST_USED_NEED, &catalog.usage.most_used());
        }
    }

    fn pass_on(&mut self, source: usize, need: f32, links: &[Link]) {
        let (Scorer { catalog, rules, .. }, may_delete) = (self.ranking.scorer, self.may_delete);
        let is_allowed = |slot| rules.shows(slot) && (may_delete || !catalog.effects[slot].contains(Effects::DELETE));
        for &Link { slot, weight, reason } in links.iter().filter(|link| link.slot != source && is_allowed(link.slot)) {
            let (amount, candidate) = (need * weight, self.candidate(slot));
            candidate.brought += amount;
            if candidate.source.is_none_or(|(_, largest)| amount > largest) {
                candidate.source = Some((SlotCompanion { slot, brought_by: source, reason }, amount));
            }
        }
    }

    /// The `count` candidates for which `need` is highest, as slots with that value.
    pub fn neediest(&self, count: usize, need: &dyn Fn(&Candidate) -> f32) -> Vec<(usize, f32)> {
        let needs = self.candidates.iter().map(|candidate| (candidate.slot, need(candidate)));
        let mut needs: Vec<_> = needs.filter(|&(_, need)| need > 0.0).collect();
        keep_highest(&mut needs, count);
        needs
    }

    fn candidate(&mut self, slot: usize) -> &mut Candidate {
        let position = *self.positions.entry(slot).or_insert(self.candidates.len());
        if position == self.candidates.len() {
            self.candidates.push(Candidate { slot, ..Candidate::default() });
        }
        &mut self.candidates[position]
    }

    pub fn get(&self, slot: usize) -> Option<&Candidate> {
        self.positions.get(&slot).map(|&position| &self.candidates[position])
    }

    /// Turns a share of the highest need back into a score.
    pub fn score(&self, share: f32) -> f32 {
        share.powf((self.power as f32).recip())
    }
}
