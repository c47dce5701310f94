//! A bounded cache of the tools that servers have listed. Many may share a name, since each server and user can have
//! their own.

use std::mem;

use rustc_hash::FxHashMap;

use super::tool::Tool;

/// Two generations of this many tools are kept. It is the length of OpenTelemetry's default export queue, so a span
/// that waits there can still be validated by the schema that it was recorded by.
const GENERATION: usize = 2048;

/// Identifies a listed tool until it is evicted. No id is given twice.
pub type ListedId = u32;

type Generation = FxHashMap<String, Vec<(ListedId, Tool)>>;

#[derive(Default)]
pub struct ListedTools {
    recent: Generation,
    older: Generation,
    recent_count: usize,
    last_id: ListedId,
}

impl ListedTools {
    /// The tool's id, and whether it is new. Equal tools share one, however many callers list them.
    pub fn intern(&mut self, tool: Tool) -> (ListedId, bool) {
        let known = self.entries(&tool.name).find(|(_, known)| *known == tool).map(|(id, _)| *id);
        if let Some(id) = known {
            self.touch(&tool.name, id);
            return (id, false);
        }
        self.last_id = self.last_id.wrapping_add(1).max(1);
        self.push((self.last_id, tool));
        (self.last_id, true)
    }

    /// Marks a tool as used. False if it has been evicted.
    pub fn touch(&mut self, name: &str, id: ListedId) -> bool {
        let is_it = |(known, _): &(ListedId, Tool)| *known == id;
        if self.recent.get(name).is_some_and(|namesakes| namesakes.iter().any(is_it)) {
            return true;
        }
        let older =
            self.older.get_mut(name).and_then(|namesakes| namesakes.extract_if(.., |entry| is_it(entry)).next());
        older.map(|entry| self.push(entry)).is_some()
    }

    pub fn get(&self, name: &str, id: ListedId) -> Option<&Tool> {
        self.entries(name).find(|(known, _)| *known == id).map(|(_, tool)| tool)
    }

    /// Every tool of this name, the newest first.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Tool> {
        self.entries(name).map(|(_, tool)| tool)
    }

    fn entries(&self, name: &str) -> impl Iterator<Item = &(ListedId, Tool)> + use<'_> {
        [self.recent.get(name), self.older.get(name)].into_iter().flatten().flat_map(|namesakes| namesakes.iter().rev())
    }

    fn push(&mut self, entry: (ListedId, Tool)) {
        if self.recent_count == GENERATION {
            self.older = mem::take(&mut self.recent);
            self.recent_count = 0;
        }
        self.recent_count += 1;
        self.recent.entry(entry.1.name.clone()).or_default().push(entry);
    }
}
