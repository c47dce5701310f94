//! Roughly what a tool's definition costs in a prompt.

use super::limits::HOST_LIMITS;
use crate::value::Value;

/// Costs are counted in quarters of a token, which is what one ASCII character takes.
const QUARTERS: usize = 4;
/// A number, a boolean or a null.
const SCALAR: usize = 4;

/// The host's own count if the tool carries one. Otherwise an estimate from the compact JSON of
/// its name, description and input schema: four ASCII characters, or one other character, to a token.
pub fn count(tool: &Value) -> u32 {
    if let Some(counted) = tool.get("tokens").as_f64() {
        return counted.ceil() as u32;
    }
    let sent = ["name", "description", "inputSchema"].into_iter().filter(|key| !tool.get(key).is_null());
    let read: usize = sent.map(|key| property(key, tool.get(key))).sum();
    let unread = tool.get("unread").as_f64().unwrap_or_default() as usize;
    // A schema that was too large to read whole has no known size. It counts as large, so `maxTokens` still holds.
    let least = if is_whole(tool.get("inputSchema")) { 0 } else { HOST_LIMITS.tool.text };
    (read + 1).saturating_add(unread).max(least).div_ceil(QUARTERS) as u32
}

fn is_whole(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_whole),
        Value::Object(entries) => entries.iter().all(|(_, value)| is_whole(value)),
        _ => !matches!(value, Value::Opaque),
    }
}

fn quarters(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(|item| quarters(item) + 1).sum::<usize>().max(1),
        Value::Object(entries) => 1 + entries.iter().map(|(key, value)| property(key, value)).sum::<usize>().max(1),
        _ => value.as_str().map_or(SCALAR, quoted),
    }
}

/// With its colon and its comma.
fn property(key: &str, value: &Value) -> usize {
    quoted(key) + quarters(value) + 2
}

fn quoted(text: &str) -> usize {
    if text.is_ascii() {
        return text.len() + 2;
    }
    text.chars().map(|character| if character.is_ascii() { 1 } else { QUARTERS }).sum::<usize>() + 2
}
