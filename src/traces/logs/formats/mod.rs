//! One file for each format. To add one, write its file, and give it a row in [`FORMATS`] and a name in
//! [`TraceFormat`].

mod claude_code;
mod codex;
mod gemini_cli;
pub mod har;
mod langfuse;
pub mod messages;
pub mod raw_calls;
pub mod raw_span;

use super::history::Events;
use super::log::Log;
use crate::record::canonical;
use crate::traces::TraceFormat;
use crate::traces::fields::{hash, instant};
use crate::value::Value;

/// The first format that recognizes an object reads it.
pub const FORMATS: [Format; 7] = [
    raw_calls::FORMAT,
    codex::FORMAT,
    gemini_cli::FORMAT,
    claude_code::FORMAT,
    langfuse::FORMAT,
    har::FORMAT,
    messages::FORMAT,
];

pub struct Format {
    pub name: TraceFormat,
    /// Tells an entry from its own keys.
    pub recognizes: fn(&Value<'_>) -> bool,
    pub reading: Reading,
    /// Whether each release of its writer adds kinds of entry, so that unknown objects after one are no fault.
    pub is_open_ended: bool,
}

#[derive(Clone, Copy)]
pub enum Reading {
    /// Each entry knows its conversation.
    Entries(fn(&Value<'_>, &mut Log)),
    /// Entries may leave their conversation to be told from their content.
    Transcript(Events),
    /// Requests and replies come in any order.
    Traffic,
}

/// The conversation that an object names in one of the usual ways.
pub fn conversation_named_by(object: &Value<'_>) -> Option<u64> {
    let name =
        object.first_of(&["session", "sessionId", "session_id", "conversationId", "conversation_id", "thread_id"]);
    (!name.is_null()).then(|| hash(canonical::encode(name)))
}

/// A log is still worth reading without its times. One with no offset, as Python and ClickHouse write it, is UTC.
fn time_of(value: &Value<'_>) -> Option<f64> {
    instant(value).ok().or_else(|| instant(&Value::Text([value.as_str()?, "Z"].concat().into())).ok())?
}

/// The text of a member, or none.
fn text<'v>(object: &'v Value<'_>, name: &str) -> &'v str {
    object.get(name).as_str().unwrap_or_default()
}

/// An identity made of parts that must all be there.
fn identity(parts: [&str; 2]) -> Option<u64> {
    (!parts.contains(&"")).then(|| hash(parts))
}
