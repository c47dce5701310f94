//! Recognizes a call that fetches the next item, as from a queue. A new id in its answer means a new item, which is
//! progress. A call that sends something also gets a new id each time, but that is not progress.

use crate::record::Name;
use crate::value::Value;

/// Words of the arguments that say where to take from, how much, and how long to wait.
const FETCH_WORDS: &[&str] = &["queue", "consumer", "worker", "batch", "limit", "max", "timeout", "wait", "ack"];

/// Whether a call with arguments of these names gives its tool nothing to send or look for.
pub fn takes_no_content<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    names.all(|name| Name::new(name).has(FETCH_WORDS))
}

/// [`takes_no_content`], for a call's arguments. Null stands for no arguments.
pub fn has_no_content(arguments: &Value<'_>) -> bool {
    let given = arguments.entries().iter().filter(|(_, value)| !value.is_null());
    matches!(arguments, Value::Null | Value::Object(_)) && takes_no_content(given.map(|(name, _)| name.as_ref()))
}
