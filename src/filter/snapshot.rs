//! A catalog's vectors, and what it learned, as bytes. Numbers are little-endian.
//!
//! ```text
//! "TSIX", version u32, model (length u32, UTF-8), dimensions u32
//! count u32, and for each vector:  content key u128, an i8 for each dimension
//! count u32, and for each history: id hash u64, uses u8, terms u8, has a direction u8,
//!                                  for each term its hash u64 and count u8, the direction if any
//! format 2 only:  runs in this epoch u32, the run counts of all runs,
//!                 count u32, and for each used tool: id hash u64, its run counts
//! the first 8 bytes of the SHA-256 of all before them
//! ```
//!
//! Run counts are runs f32, partners u8, and for each partner: id hash u64, together f32, next f32.
//! A snapshot that holds no runs is written in format 1, which earlier releases open too.

use sha2::{Digest, Sha256};

use super::Catalog;
use super::catalog::ContentKey;
use super::companions::{Partner, RunCounts, SavedUsage, Usage};
use super::history::{MAX_USES, Memory};
use super::limits::{MAX_DIMENSIONS, MAX_LEARNED_TERMS, MAX_PARTNERS};
use super::slots::SlotTable;
use super::vectors::Direction;
use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"TSIX";
const WITHOUT_USAGE: u32 = 1;
const WITH_USAGE: u32 = 2;
/// Counts decay before they reach this, so a higher one means that the snapshot is damaged.
const MAX_COUNT: f32 = 1024.0;

impl Catalog {
    /// The same tools give the same bytes in any order. `model` names what made the vectors.
    pub fn snapshot(&self, model: Option<&str>, with_history: bool) -> Result<Vec<u8>> {
        let learned_dimensions = if with_history { self.history.dimensions() } else { 0 };
        let dimensions = if self.dimensions() > 0 { self.dimensions() } else { learned_dimensions };
        if dimensions > 0 && model.is_none() {
            return Err(Error::invalid("model is required for a snapshot that holds vectors"));
        }
        let model = model.unwrap_or_default();
        let mut slots: Vec<usize> = SlotTable::new(&self.keys).slots().filter(|&slot| self.vectors.has(slot)).collect();
        slots.dedup_by_key(|slot| self.keys[*slot]);
        let memories: Vec<_> = self.history.memories().take_while(|_| with_history).collect();
        let usage = with_history.then(|| self.usage.save(&self.ids)).filter(|usage| !usage.by_tool.is_empty());

        let mut bytes = Vec::new();
        let size = 28 + model.len() + slots.len() * (size_of::<ContentKey>() + dimensions);
        bytes.try_reserve_exact(size).map_err(|_| Error::out_of_range("there is no memory for a snapshot"))?;
        bytes.extend(MAGIC);
        bytes.extend(if usage.is_some() { WITH_USAGE } else { WITHOUT_USAGE }.to_le_bytes());
        write_count(&mut bytes, model.len());
        bytes.extend(model.as_bytes());
        write_count(&mut bytes, dimensions);
        write_count(&mut bytes, slots.len());
        for slot in slots {
            bytes.extend(self.keys[slot].to_le_bytes());
            write_direction(&mut bytes, self.vectors.get(slot));
        }
        write_count(&mut bytes, memories.len());
        for (slot, memory) in memories {
            bytes.extend(self.ids[slot].to_le_bytes());
            write_memory(&mut bytes, memory, dimensions);
        }
        usage.iter().for_each(|usage| write_usage(&mut bytes, usage));
        bytes.extend(checksum(&bytes));
        Ok(bytes)
    }

    /// Takes from a snapshot whatever applies to these tools. One that is refused changes nothing.
    pub fn restore(&mut self, bytes: &[u8], model: Option<&str>) -> Result<()> {
        let snapshot = Snapshot::read(bytes)?;
        if snapshot.dimensions > 0 && model.map(str::as_bytes) != Some(snapshot.model) {
            let made_with = String::from_utf8_lossy(snapshot.model);
            return Err(Error::invalid(format!("the snapshot is for another model: {}", printable(&made_with))));
        }
        let by_key = SlotTable::new(&self.keys);
        for row in snapshot.rows.chunks_exact(size_of::<ContentKey>() + snapshot.dimensions) {
            let Some((key, numbers)) = row.split_first_chunk() else { continue };
            let key = ContentKey::from_le_bytes(*key);
            for slot in by_key.find(key) {
                self.vectors.set(slot, &direction_of(numbers), self.keys.len())?;
            }
        }
        let by_id = SlotTable::new(&self.ids);
        for (id, memory) in snapshot.memories {
            by_id.find(id).for_each(|slot| self.history.set(slot, memory.clone()));
        }
        self.usage = Usage::restore(&snapshot.usage, &by_id);
        Ok(())
    }
}

/// SHA-256 is linked already, while a fast CRC brings 16 kB of tables.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    Sha256::digest(bytes).first_chunk().copied().unwrap_or_default()
}

fn write_count(bytes: &mut Vec<u8>, count: usize) {
    bytes.extend((count as u32).to_le_bytes());
}

fn write_direction(bytes: &mut Vec<u8>, direction: Option<Direction>) {
    bytes.extend(direction.unwrap_or_default().0.iter().map(|&number| number as u8));
}

fn write_memory(bytes: &mut Vec<u8>, memory: Memory, dimensions: usize) {
    let direction = memory.direction.filter(|direction| direction.0.len() == dimensions);
    bytes.extend([memory.uses, memory.terms.len() as u8, direction.is_some().into()]);
    for (term, count) in memory.terms {
        bytes.extend(term.to_le_bytes());
        bytes.push(count);
    }
    write_direction(bytes, direction);
}

fn write_usage(bytes: &mut Vec<u8>, usage: &SavedUsage) {
    bytes.extend(usage.runs_in_epoch.to_le_bytes());
    write_run_counts(bytes, &usage.overall);
    write_count(bytes, usage.by_tool.len());
    for (id, counts) in &usage.by_tool {
        bytes.extend(id.to_le_bytes());
        write_run_counts(bytes, counts);
    }
}

fn write_run_counts(bytes: &mut Vec<u8>, counts: &RunCounts<u64>) {
    bytes.extend(counts.runs.to_le_bytes());
    bytes.push(counts.partners.len() as u8);
    for Partner { key, together, next } in &counts.partners {
        bytes.extend(key.to_le_bytes());
        bytes.extend([together, next].into_iter().flat_map(|count| count.to_le_bytes()));
    }
}

/// -128 is never written, and would overflow the SIMD kernel's factors.
fn direction_of(bytes: &[u8]) -> Direction {
    Direction(bytes.iter().map(|&byte| (byte as i8).max(-127)).collect())
}

fn printable(name: &str) -> String {
    name.chars().filter(|character| !character.is_control()).take(100).collect()
}

struct Snapshot<'a> {
    model: &'a [u8],
    dimensions: usize,
    rows: &'a [u8],
    memories: Vec<(u64, Memory)>,
    usage: SavedUsage,
}

impl<'a> Snapshot<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let damaged = || Error::invalid("the snapshot is truncated or damaged");
        let mut reader =
            Reader(bytes.strip_prefix(MAGIC).ok_or_else(|| Error::invalid("the snapshot is not toolsift's"))?);
        let version = reader.take().map(u32::from_le_bytes).ok_or_else(damaged)?;
        if !(WITHOUT_USAGE..=WITH_USAGE).contains(&version) {
            let problem = format!("the snapshot has format {version}, and this version reads up to {WITH_USAGE}");
            return Err(Error::invalid(problem));
        }
        let (body, stated) = reader.0.split_last_chunk().ok_or_else(damaged)?;
        if checksum(&bytes[..bytes.len() - stated.len()]) != *stated {
            return Err(damaged());
        }
        Reader(body).snapshot(version).ok_or_else(damaged)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    fn count(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.take()?) as usize)
    }

    fn snapshot(&mut self, version: u32) -> Option<Snapshot<'a>> {
        let model = self.count().and_then(|length| self.bytes(length))?;
        let dimensions = self.count().filter(|&dimensions| dimensions <= MAX_DIMENSIONS)?;
        let count = self.count().filter(|&count| count == 0 || dimensions > 0)?;
        let rows = self.bytes(count.checked_mul(size_of::<ContentKey>() + dimensions)?)?;
        let mut memories = Vec::new();
        for _ in 0..self.count()? {
            memories.push((u64::from_le_bytes(self.take()?), self.memory(dimensions)?));
        }
        let usage = if version == WITH_USAGE { self.usage()? } else { SavedUsage::default() };
        self.0.is_empty().then_some(Snapshot { model, dimensions, rows, memories, usage })
    }

    fn usage(&mut self) -> Option<SavedUsage> {
        let (runs_in_epoch, overall) = (u32::from_le_bytes(self.take()?), self.run_counts()?);
        let mut by_tool = Vec::new();
        for _ in 0..self.count()? {
            by_tool.push((u64::from_le_bytes(self.take()?), self.run_counts()?));
        }
        Some(SavedUsage { runs_in_epoch, overall, by_tool })
    }

    fn run_counts(&mut self) -> Option<RunCounts<u64>> {
        let runs = self.faded_count()?;
        let [count] = self.take().filter(|&[count]| usize::from(count) <= MAX_PARTNERS)?;
        let mut partner = || {
            let key = u64::from_le_bytes(self.take()?);
            Some(Partner { key, together: self.faded_count()?, next: self.faded_count()? })
        };
        Some(RunCounts { runs, partners: (0..count).map(|_| partner()).collect::<Option<_>>()? })
    }

    fn faded_count(&mut self) -> Option<f32> {
        self.take().map(f32::from_le_bytes).filter(|count| (0.0..=MAX_COUNT).contains(count))
    }

    fn memory(&mut self, dimensions: usize) -> Option<Memory> {
        let [uses, count, has_direction] = self.take()?;
        if uses > MAX_USES || usize::from(count) > MAX_LEARNED_TERMS || (has_direction != 0 && dimensions == 0) {
            return None;
        }
        let mut terms = Vec::new();
        for _ in 0..count {
            terms.push((u64::from_le_bytes(self.take()?), u8::from_le_bytes(self.take()?)));
        }
        let direction = if has_direction == 0 { None } else { Some(direction_of(self.bytes(dimensions)?)) };
        Some(Memory { uses, terms, direction })
    }
}
