//! Infers from schemas and names which other tools a tool depends on.

use std::cell::OnceCell;

use super::similarity::similarity;
use super::{CompanionReason, Link, Profile};
use crate::filter::Catalog;
use crate::filter::keywords::weight_in;
use crate::filter::ranking::top;
use crate::filter::slots::{SlotTable, keep_highest};
use crate::filter::text::Stage;

/// A tool's links are sought among this many of the tools most similar to it.
const MAX_NEIGHBOURS: usize = 48;
const MAX_LINKS: usize = 16;
/// Tools that are less alike are not linked.
const MIN_SIMILARITY: f32 = 0.1;
/// Tools that are this alike are surely about the same things.
const SURE_SIMILARITY: f32 = 0.4;
/// When several tools fit one purpose, each link's weight is this part of the one before.
const RUNNER_UP: f32 = 0.5;
/// The chance that a task also needs a similar tool that opens a session, one of another stage, one of the same stage,
/// one that supplies an id, and one that the description names.
const OPENING_WEIGHT: f32 = 0.6;
const OTHER_STAGE_WEIGHT: f32 = 0.2;
const SAME_STAGE_WEIGHT: f32 = 0.05;
const SUPPLIER_WEIGHT: f32 = 0.6;
const MENTION_WEIGHT: f32 = 0.3;
/// If more tools than this share a name, a mention of that name is ambiguous and is ignored.
const MAX_NAMESAKES: usize = 3;
/// The penalty for each extra noun in a tool's name and each id that it takes: a narrow tool is a poor place to start.
const NARROWNESS: f32 = 0.5;

/// Each tool's links. They are inferred when the tool first matches, because most tools of a large catalog never do.
#[derive(Debug, Default)]
pub struct Links {
    profiles: Vec<Profile>,
    by_server: SlotTable,
    inferred: Vec<OnceCell<Box<[Link]>>>,
}

impl Links {
    pub fn new(profiles: Vec<Profile>) -> Self {
        let by_server = SlotTable::new(&profiles.iter().map(|profile| profile.server.into()).collect::<Vec<_>>());
        Self { inferred: vec![OnceCell::new(); profiles.len()], by_server, profiles }
    }

    /// The tools of a [`Profile::server`], in order of slot.
    pub fn on_server(&self, server: u32) -> impl Iterator<Item = usize> {
        self.by_server.find(server.into())
    }

    pub fn profile(&self, slot: usize) -> &Profile {
        &self.profiles[slot]
    }

    /// Strongest first. `catalog` is the one that holds these links.
    pub fn of(&self, slot: usize, catalog: &Catalog) -> &[Link] {
        self.inferred[slot].get_or_init(|| Inference::new(catalog, &self.profiles, slot).links())
    }
}

struct Inference<'a> {
    catalog: &'a Catalog,
    profiles: &'a [Profile],
    slot: usize,
    /// From 0 to 1, for each tool.
    similarity: Vec<f32>,
    neighbours: Vec<usize>,
}

impl<'a> Inference<'a> {
    fn new(catalog: &'a Catalog, profiles: &'a [Profile], slot: usize) -> Self {
        let similarity = similarity(catalog, profiles, slot);
        let neighbours = top(catalog, &similarity, MAX_NEIGHBOURS, MIN_SIMILARITY, &|other| other != slot);
        Self { catalog, profiles, slot, similarity, neighbours }
    }

    fn links(&self) -> Box<[Link]> {
        let own = &self.profiles[self.slot];
        let mut links = self.mentioned();
        for &noun in &own.id_nouns {
            links.extend(self.best(SUPPLIER_WEIGHT, CompanionReason::Supplies, &|other| self.supplies(other, noun)));
        }
        for stage in
            [Stage::Open, Stage::Find, Stage::Create, Stage::Read, Stage::Change, Stage::Interact, Stage::Finish]
        {
            let reason = if stage < own.stage { CompanionReason::Precedes } else { CompanionReason::Related };
            let fit = |other: usize| if self.profiles[other].stage == stage { self.breadth(other) } else { 0.0 };
            let weight = match stage {
                _ if stage == own.stage => SAME_STAGE_WEIGHT,
                Stage::Open => OPENING_WEIGHT,
                _ => OTHER_STAGE_WEIGHT,
            };
            links.extend(self.best(weight, reason, &fit));
        }
        heaviest_first(&mut links);
        let mut distinct: Vec<Link> = Vec::new();
        for link in links {
            if distinct.len() < MAX_LINKS && distinct.iter().all(|kept| kept.slot != link.slot) {
                distinct.push(link);
            }
        }
        distinct.into()
    }

    fn mentioned(&self) -> Vec<Link> {
        let own = &self.profiles[self.slot];
        let named = own.mentions.iter().flat_map(|&name| {
            let mut slots = self.catalog.names.find(name, &|_| true);
            if slots.len() > 1 {
                slots.retain(|&other| self.profiles[other].server == own.server);
            }
            if slots.len() > 1 {
                slots.retain(|&other| self.profiles[other].family == own.family);
            }
            if slots.len() > MAX_NAMESAKES { Vec::new() } else { slots }
        });
        let others = named.filter(|&slot| slot != self.slot);
        others.map(|slot| Link { slot, weight: MENTION_WEIGHT, reason: CompanionReason::Mentioned }).collect()
    }

    /// Links to the neighbours that fit a purpose, the best with up to `weight`.
    fn best(&self, weight: f32, reason: CompanionReason, fit: &dyn Fn(usize) -> f32) -> Vec<Link> {
        let merit = |slot: usize| Link { slot, weight: fit(slot) * self.similarity[slot], reason };
        let mut links: Vec<Link> =
            self.neighbours.iter().map(|&slot| merit(slot)).filter(|it| it.weight > 0.0).collect();
        heaviest_first(&mut links);
        let (highest, mut share) = (links.first().map_or(1.0, |best| best.weight), weight);
        for link in &mut links {
            link.weight *= share / highest * (self.similarity[link.slot] / SURE_SIMILARITY).min(1.0);
            share *= RUNNER_UP;
        }
        links
    }

    /// How likely a tool is to give the id of a `noun`. One that takes that id itself cannot.
    fn supplies(&self, slot: usize, noun: u32) -> f32 {
        let other = &self.profiles[slot];
        let by_stage = match other.stage {
            _ if other.id_nouns.contains(&noun) => 0.0,
            Stage::Find => 1.0,
            Stage::Read | Stage::Create | Stage::Open => 0.35,
            Stage::Change | Stage::Interact | Stage::Finish => 0.0,
        };
        let by_noun = match other.stage {
            _ if other.nouns().contains(&noun) => 1.0,
            _ if weight_in(self.catalog.keywords.postings(noun), slot).is_some() => 0.5,
            // Many APIs have one search tool for everything.
            Stage::Find => 0.2,
            _ => 0.0,
        };
        by_stage * by_noun * self.breadth(slot)
    }

    /// Higher for a general tool than for a narrow one: for `list_issues` than for `list_issue_types`.
    fn breadth(&self, slot: usize) -> f32 {
        let (own, other) = (&self.profiles[self.slot], &self.profiles[slot]);
        let further_nouns = other.nouns().iter().filter(|noun| !own.terms().contains(noun)).count();
        1.0 / (1.0 + NARROWNESS * (further_nouns + other.id_nouns.len()) as f32)
    }
}

fn heaviest_first(links: &mut Vec<Link>) {
    let mut weights = links.iter().map(|link| link.weight).enumerate().collect();
    keep_highest(&mut weights, usize::MAX);
    *links = weights.into_iter().map(|(position, _)| links[position]).collect();
}
