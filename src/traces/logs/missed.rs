//! Notices the calls that a format's reader has missed, because a later release of its program writes them otherwise.
//!
//! In any format, a call has arguments beside a tool's name, or has arguments or a failure under a label such as
//! `tool_call`. Such an object counts as missed unless one of its ids belongs to a call that was read.

use super::log::Log;
use crate::failure;
use crate::traces::summary::Place;
use crate::value::{Value, hash};

/// Deeper objects are data.
const MAX_DEPTH: usize = 7;

/// The endings of keys, in any case.
const NAMES: [&str; 3] = ["name", "tool", "function"];
const ARGUMENTS: [&str; 6] = ["arguments", "args", "input", "params", "parameters", "command"];
/// The parts of a type or a key under which calls stand.
const LABELS: [&str; 6] = ["tool", "call", "function", "exec", "command", "item"];

/// The objects that look like calls, each with the hashes of its ids. The call may yet be read from a later entry.
#[derive(Default)]
pub struct MissedCalls(Vec<(Place, Vec<u64>)>);

impl MissedCalls {
    pub fn look_in(&mut self, entry: &Value<'_>, place: Place, log: &Log) {
        visit(entry, false, 0, log, &mut |ids| {
            // A stream tells of one call in many events.
            if ids.is_empty() || self.0.last().is_none_or(|(_, last)| *last != ids) {
                self.0.push((place, ids));
            }
        });
    }

    /// Where the calls stand that were never read.
    pub fn places(&self, log: &Log) -> impl Iterator<Item = Place> {
        let is_read = |ids: &[u64]| ids.iter().any(|id| log.ids.contains(id)) || ids.is_empty() && log.has_seen("");
        self.0.iter().filter(move |(_, ids)| !is_read(ids)).map(|(place, _)| *place)
    }
}

fn visit(value: &Value<'_>, is_labelled: bool, depth: usize, log: &Log, found: &mut dyn FnMut(Vec<u64>)) {
    let ids = || members(value, &["id"]).filter_map(Value::as_str).map(hash);
    if depth > MAX_DEPTH || is_schema(value) || ids().any(|id| log.ids.contains(&id)) {
        return;
    }
    let is_labelled =
        is_labelled || value.get("type").as_str().is_some_and(is_label) || value.get("tool").as_str().is_some();
    let has_name = || members(value, &NAMES).any(|name| name.as_str().is_some());
    if (is_labelled || has_name()) && has_arguments(value) || is_labelled && has_failed(value) {
        return found(ids().collect());
    }
    value.items().iter().for_each(|item| visit(item, is_labelled, depth + 1, log, found));
    for (key, member) in value.entries().iter().filter(|(_, it)| matches!(it, Value::Array(_) | Value::Object(_))) {
        // Details of a call may stand under its id.
        if !log.has_seen(key) {
            visit(member, is_labelled || is_label(key), depth + 1, log, found);
        }
    }
}

fn members<'v>(object: &'v Value<'v>, endings: &'v [&str]) -> impl Iterator<Item = &'v Value<'v>> {
    let ends = |key: &[u8], ending: &str| {
        key[key.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
    };
    object.entries().iter().filter(move |(key, _)| endings.iter().any(|it| ends(key.as_bytes(), it))).map(|it| &it.1)
}

fn is_label(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    LABELS.iter().any(|label| word.contains(label))
}

/// A number is a count of tokens, and a schema belongs to a tool's definition.
fn has_arguments(object: &Value<'_>) -> bool {
    let is_given = |it: &Value<'_>| matches!(it, Value::Text(_) | Value::Array(_) | Value::Object(_)) && !is_schema(it);
    members(object, &ARGUMENTS).any(is_given)
}

fn is_schema(value: &Value<'_>) -> bool {
    value.has("properties") || value.get("type").as_str() == Some("object")
}

fn has_failed(object: &Value<'_>) -> bool {
    matches!(object.get("status").as_str(), Some("failed" | "error")) || failure::shows_in(object, false)
}
