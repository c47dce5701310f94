use sha2::{Digest, Sha256};

use super::companions::{Links, Profile, Requirements, Usage};
use super::deprecation::{Deprecated, Deprecations};
use super::hints::{Hints, HintsBuilder};
use super::history::History;
use super::keywords::{Keywords, KeywordsBuilder};
use super::limits::MAX_TOOLS;
use super::name_nouns::NameNouns;
use super::names::{Names, NamesBuilder, split_prefix};
use super::options::Rules;
use super::query::{ParsedQuery, Query};
use super::shapes::Shapes;
use super::slots::SlotTable;
use super::text::{Effects, hash};
use super::tokens;
use super::tool::Tool;
use super::vectors::{Direction, Matrix};
use crate::value::Value;
use crate::{Error, Result};

/// How much a tool's name, and its summary, add to the vector of its whole text.
const NAME_WEIGHT: f64 = 0.5;
const SUMMARY_WEIGHT: f64 = 1.0;

/// The start of a digest of the texts that a tool's vector is made from.
pub type ContentKey = u128;

/// Takes tools one at a time, keeping none of their text.
#[derive(Debug, Default)]
pub struct CatalogBuilder {
    embeds: bool,
    catalog: Catalog,
    keywords: KeywordsBuilder,
    hints: HintsBuilder,
    names: NamesBuilder,
    profiles: Vec<Profile>,
    deprecations: Deprecations,
}

impl CatalogBuilder {
    /// `embeds` says that vectors will follow, so that each tool needs a key to file its vector under.
    pub fn new(embeds: bool) -> Self {
        Self { embeds, ..Self::default() }
    }

    /// Adds a tool in MCP's shape, which may also carry its `id`, the host's count of its `tokens`, a list of
    /// `hints`, and a text `aboutServer`.
    pub fn add(&mut self, value: &Value) -> Result<()> {
        if self.catalog.size() >= MAX_TOOLS {
            return Err(Error::out_of_range(format!("there may be at most {MAX_TOOLS} tools")));
        }
        let tool = Tool::read(value);
        self.keywords.add(&|visit| tool.each_text(visit))?;
        self.hints.add(self.catalog.size(), value, self.embeds)?;
        let id = value.get("id").as_str().unwrap_or(tool.name);
        self.profiles.push(Profile::of(&tool, id, value.get("aboutServer").as_str().unwrap_or_default(), &|word| {
            self.keywords.number(word)
        }));
        self.names.add(tool.name);
        self.catalog.effects.push(Effects::of_tool(&tool));
        self.deprecations.add(self.catalog.size(), &tool);
        self.catalog.shapes.add(self.catalog.size(), &tool);
        self.catalog.precedence.push(precedence(id, tool.description));
        self.catalog.ids.push(hash(id));
        self.catalog.tokens.push(tokens::count(value));
        self.catalog.keys.push(if self.embeds { content_key(&tool.embedded_texts()) } else { 0 });
        Ok(())
    }

    /// The catalog, with no vectors yet.
    pub fn finish(mut self) -> Catalog {
        let name_nouns = NameNouns::new(&self.profiles);
        let (keywords, names, links) = (self.keywords.finish(), self.names.finish(), Links::new(self.profiles));
        let hints = self.hints.finish(&keywords);
        self.catalog
            .keys
            .extend(hints.texts.iter().map(|text| content_key(&[text.clone(), String::new(), String::new()])));
        let deprecated = self.deprecations.finish(&names, &links);
        Catalog { keywords, hints, deprecated, names, name_nouns, links, ..self.catalog }
    }
}

/// The key that breaks ties between equal scores. A server's prefix counts only between tools that are otherwise the
/// same.
fn precedence(id: &str, description: &str) -> (u64, u64) {
    (hash(split_prefix(id).1) ^ hash(description).rotate_left(1), hash(id))
}

/// Leaves out the summary, which the whole text contains. Snapshots store these keys, so this function must not change.
fn content_key([whole, name, _]: &[String; 3]) -> ContentKey {
    let digest = Sha256::new().chain_update((whole.len() as u32).to_le_bytes()).chain_update(whole).chain_update(name);
    digest.finalize().first_chunk().copied().map_or(0, ContentKey::from_le_bytes)
}

/// A fixed list of tools, ready to be ranked. A tool's slot is its position in that list.
#[derive(Debug, Default)]
pub struct Catalog {
    pub(super) ids: Vec<u64>,
    /// For each row of `vectors`: the tools, then the distinct hints.
    pub(super) keys: Vec<ContentKey>,
    pub(super) tokens: Vec<u32>,
    pub(super) effects: Vec<Effects>,
    pub(super) names: Names,
    pub(super) name_nouns: NameNouns,
    /// Breaks ties in a way that does not depend on the order of the list.
    pub(super) precedence: Vec<(u64, u64)>,
    pub(super) keywords: Keywords,
    pub(super) hints: Hints,
    pub(super) shapes: Shapes,
    pub(super) deprecated: Vec<Deprecated>,
    pub(super) vectors: Matrix,
    pub(super) history: History,
    pub(super) links: Links,
    pub(super) requirements: Requirements,
    pub(super) usage: Usage,
}

impl Catalog {
    pub(super) fn size(&self) -> usize {
        self.ids.len()
    }

    /// The size of the tools' vectors, or zero while there are none.
    pub fn dimensions(&self) -> usize {
        self.vectors.dimensions()
    }

    /// The rows that have no vector. A tool's row is its slot, and those of the hints follow.
    pub fn unembedded(&self) -> Vec<u32> {
        (0..self.keys.len()).filter(|&row| !self.vectors.has(row)).map(|row| row as u32).collect()
    }

    /// The texts to embed for a row: those of its `tool`, or else its hint alone.
    pub fn texts_to_embed(&mut self, row: usize, tool: &Value) -> [String; 3] {
        if let Some(hint) = row.checked_sub(self.size()).and_then(|position| self.hints.texts.get(position)) {
            return [hint.clone(), String::new(), String::new()];
        }
        let texts = Tool::read(tool).embedded_texts();
        // The host's object may have changed since it was added, and a key must describe its vector.
        if let Some(key) = self.keys.get_mut(row) {
            *key = content_key(&texts);
        }
        texts
    }

    /// Takes the vectors of [`Catalog::texts_to_embed`]. All but one may be empty.
    pub fn set_vector(&mut self, row: usize, whole: &[f64], name: &[f64], summary: &[f64]) -> Result<()> {
        if row >= self.keys.len() {
            return Err(Error::out_of_range("there is no such tool"));
        }
        self.vectors.set(
            row,
            &Direction::of_sum(&[(whole, 1.0), (name, NAME_WEIGHT), (summary, SUMMARY_WEIGHT)])?,
            self.keys.len(),
        )
    }

    /// Drops every vector, for when they turn out to be another model's.
    pub fn forget_vectors(&mut self) {
        self.vectors = Matrix::default();
        self.history.forget_directions();
    }

    /// Copies the vectors of the tools that have not changed.
    pub fn reuse_vectors(&mut self, earlier: &Self) -> Result<()> {
        let by_key = SlotTable::new(&earlier.keys);
        for row in 0..self.keys.len() {
            if let Some(direction) = by_key.find(self.keys[row]).find_map(|old| earlier.vectors.get(old)) {
                self.vectors.set(row, &direction, self.keys.len())?;
            }
        }
        Ok(())
    }

    /// Copies what was learned about the tools that remain, by id, so that it outlives a new description.
    pub fn reuse_history(&mut self, earlier: &Self) {
        let by_id = SlotTable::new(&self.ids);
        for (old, memory) in earlier.history.memories() {
            by_id.find(earlier.ids[old]).for_each(|slot| self.history.set(slot, memory.clone()));
        }
        self.usage = Usage::restore(&earlier.usage.save(&earlier.ids), &by_id);
    }

    /// Learns that this query led to the use of these tools, so that they rank higher for similar queries.
    pub fn learn(&mut self, query: &Query, slots: &[u32]) {
        let parsed = ParsedQuery::of(query, self, &Rules::default());
        for slot in self.known(slots) {
            self.history.learn(slot, &parsed);
        }
    }

    /// Learns which tools go together from one run: the slots of its calls, in order.
    pub fn learn_from(&mut self, run: &[u32]) {
        self.usage.learn(&self.known(run));
    }

    /// Declares that each of `dependents` is no use without all of `required`.
    pub fn require(&mut self, dependents: &[u32], required: &[u32]) {
        self.requirements.add(self.known(dependents), self.known(required));
    }

    /// The slots that exist.
    pub(super) fn known(&self, slots: &[u32]) -> Vec<usize> {
        slots.iter().map(|&slot| slot as usize).filter(|&slot| slot < self.size()).collect()
    }
}
