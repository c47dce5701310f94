//! What was learned from the queries that led to each tool.

use rustc_hash::FxHashMap;

use super::keywords::Posting;
use super::limits::MAX_LEARNED_TERMS;
use super::query::ParsedQuery;
use super::terms::Origin;
use super::text::Term;
use super::vectors::{Direction, Matrix};

/// When a tool has this many uses its counts are halved, so that new queries outweigh old ones.
pub const MAX_USES: u8 = 32;
/// How far a tool's cosine moves toward that of its past queries. More would be unfair to the tools with no history.
const PULL: f32 = 0.5;
/// What a learned term is worth at most, beside 1 for a word in a description.
const TERM_WEIGHT: f32 = 0.6;

/// What is remembered of one tool.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub uses: u8,
    /// Each term with the number of queries that held it, least recent first.
    pub terms: Vec<(Term, u8)>,
    /// Where its queries point, on average.
    pub direction: Option<Direction>,
}

impl Memory {
    fn absorb(&mut self, query: &ParsedQuery) {
        if self.uses >= MAX_USES {
            self.uses = MAX_USES / 2;
            self.terms.iter_mut().for_each(|(_, count)| *count /= 2);
            self.terms.retain(|&(_, count)| count > 0);
        }
        self.uses += 1;
        let own = query.terms.list.iter().filter(|found| found.origin != Origin::Synonym);
        own.take(MAX_LEARNED_TERMS / 2).for_each(|found| self.count(found.entry.term));
        if let Some(new) = &query.direction {
            let weight = 1.0 / f64::from(self.uses - 1).max(1.0);
            let moved = self.direction.as_ref().and_then(|old| old.toward(new, weight));
            self.direction = Some(moved.unwrap_or_else(|| new.clone()));
        }
    }

    fn count(&mut self, term: Term) {
        let known = self.terms.iter().position(|&(known, _)| known == term);
        let count = known.map_or(0, |position| self.terms.remove(position).1);
        if self.terms.len() >= MAX_LEARNED_TERMS {
            let weakest = (0..self.terms.len()).min_by_key(|&position| self.terms[position].1);
            self.terms.remove(weakest.unwrap_or_default());
        }
        self.terms.push((term, count.saturating_add(1)));
    }

    /// A term must keep coming up to keep its weight, or a busy tool would match every word.
    fn weight(&self, count: u8) -> f32 {
        TERM_WEIGHT * f32::from(count) / (f32::from(count) + 1.0 + f32::from(self.uses) / 4.0)
    }
}

/// At most one [`Memory`] for each tool, arranged for scoring.
#[derive(Debug, Default)]
pub struct History {
    /// By row. Their directions are in `directions`.
    memories: Vec<(usize, Memory)>,
    row_of_slot: FxHashMap<usize, usize>,
    directions: Matrix,
    lists: Vec<Vec<Posting>>,
    list_of_term: FxHashMap<Term, u32>,
    free_lists: Vec<u32>,
}

impl History {
    pub fn learn(&mut self, slot: usize, query: &ParsedQuery) {
        let row = self.row_of_slot.get(&slot);
        let mut memory = row.map(|&row| self.memory(row)).unwrap_or_default();
        memory.absorb(query);
        self.set(slot, memory);
    }

    pub fn set(&mut self, slot: usize, mut memory: Memory) {
        let row = *self.row_of_slot.entry(slot).or_insert(self.memories.len());
        if row == self.memories.len() {
            self.memories.push((slot, Memory::default()));
        }
        if let Some(direction) = memory.direction.take() {
            // A direction of another size cannot be compared with anything, so it is not kept.
            let _ = self.directions.set(row, &direction, 0);
        }
        for (term, _) in std::mem::take(&mut self.memories[row].1.terms) {
            self.unlist(term, slot as u32);
        }
        for &(term, count) in &memory.terms {
            self.list(term, Posting { slot: slot as u32, weight: memory.weight(count) });
        }
        self.memories[row].1 = memory;
    }

    /// Each slot that has a history, with that history.
    pub fn memories(&self) -> impl Iterator<Item = (usize, Memory)> {
        self.memories.iter().enumerate().map(|(row, (slot, _))| (*slot, self.memory(row)))
    }

    pub fn dimensions(&self) -> usize {
        self.directions.dimensions()
    }

    pub fn forget_directions(&mut self) {
        self.directions = Matrix::default();
    }

    /// In order of slot.
    pub fn postings(&self, term: Term) -> &[Posting] {
        self.list_of_term.get(&term).map_or(&[], |&list| &self.lists[list as usize])
    }

    /// `cosines`, moved toward those of each tool's queries. Nothing if no tool has any.
    pub fn pull(&self, query: &Direction, cosines: &[f32]) -> Option<Vec<f32>> {
        let learned = self.directions.cosines(query);
        let mut pulled = (!learned.is_empty()).then(|| cosines.to_vec())?;
        for ((slot, _), learned) in self.memories.iter().zip(learned).filter(|(_, learned)| !learned.is_nan()) {
            if let Some(cosine) = pulled.get_mut(*slot) {
                *cosine += PULL * (learned - *cosine);
            }
        }
        Some(pulled)
    }

    fn memory(&self, row: usize) -> Memory {
        Memory { direction: self.directions.get(row), ..self.memories[row].1.clone() }
    }

    fn list(&mut self, term: Term, posting: Posting) {
        let number = *self.list_of_term.entry(term).or_insert_with(|| {
            self.free_lists.pop().unwrap_or_else(|| {
                self.lists.push(Vec::new());
                self.lists.len() as u32 - 1
            })
        });
        let list = &mut self.lists[number as usize];
        list.insert(list.partition_point(|listed| listed.slot < posting.slot), posting);
    }

    fn unlist(&mut self, term: Term, slot: u32) {
        let Some(&number) = self.list_of_term.get(&term) else { return };
        let list = &mut self.lists[number as usize];
        if let Ok(position) = list.binary_search_by_key(&slot, |listed| listed.slot) {
            list.remove(position);
        }
        if list.is_empty() {
            *list = Vec::new();
            self.list_of_term.remove(&term);
            self.free_lists.push(number);
        }
    }
}
