//! Decides how much of each argument may be recorded.

mod catalog;
mod defaults;
mod forwarded;
mod listed;
mod nested;
mod personal;
mod rules;
mod schema;
mod shape;
mod tool;
mod withheld;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use catalog::{Argument, Catalog, MAX_INFERRED, PlanEntry, Source, TOOL_BUDGET};
pub use listed::ListedId;
pub use rules::{Coverage, Rules};
use shape::Members;

use super::features::{is_longer, is_space};
use super::secrets::holds_secret;
use crate::record::canonical;
use crate::unicode::is_printable;
use crate::value::{Value, whole};

const LONGEST_VALUE_LIST: usize = 16;
const LONGEST_ENTITY: usize = 256;

/// How much of an argument is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Nothing is recorded.
    Omit,
    /// Only that the argument was given.
    Presence,
    /// A keyed hash.
    Equality,
    /// A keyed hash, and a fingerprint of short text.
    Fingerprint,
    /// A count, a keyed hash that ignores order, and a fingerprint of a short list of strings.
    List,
    /// The value itself, if it is in a known set or range. Any other value is recorded as by `fingerprint`.
    Value,
    /// The value itself, if it is short printable text. Any other value is recorded as by `equality`.
    Entity,
}

/// A mode and its details, for one argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// How much is recorded.
    pub mode: Mode,
    /// Why, for a privacy review.
    pub reason: &'static str,
    /// Whether a short value gets `fp`.
    pub fp: bool,
    /// Whether a value with no `fp` gets `fpx`.
    pub fpx: bool,
    /// In `list` mode, whether text is read as a list.
    pub text_is_list: bool,
    /// Whether a value is searched for secrets, and withheld if it holds one. False if an operator's rule set the mode.
    looks_inside: bool,
    /// In `value` mode, what may be recorded: these members, lists of them, and integers in a range.
    members: Members,
    lists_members: bool,
    range: Option<(i64, i64)>,
}

impl Policy {
    fn new(mode: Mode, reason: &'static str) -> Self {
        let fp = matches!(mode, Mode::Fingerprint | Mode::List | Mode::Value);
        let members = Members::default();
        Self {
            mode,
            reason,
            fp,
            fpx: fp,
            text_is_list: false,
            looks_inside: false,
            members,
            lists_members: false,
            range: None,
        }
    }

    /// Whether nothing may be derived from this value.
    pub fn withholds(&self, value: &Value<'_>) -> bool {
        matches!(self.mode, Mode::Omit | Mode::Presence) || self.looks_inside && holds_secret(value)
    }

    /// The value as canonical JSON, if it may be recorded as it is.
    pub fn approve(&self, value: &Value<'_>) -> Option<String> {
        let member = |value| canonical::encode(value).filter(|text| self.members.contains(text));
        let is_in_range = |number| self.range.is_some_and(|(low, high)| (low..=high).contains(&number));
        match (self.mode, value) {
            (Mode::Entity, Value::Text(text)) if is_entity(text) => canonical::encode(value),
            (Mode::Value, Value::Array(items)) => {
                let fits = self.lists_members && items.len() <= LONGEST_VALUE_LIST;
                (fits && items.iter().all(|item| member(item).is_some())).then(|| canonical::encode_unordered(items))?
            }
            (Mode::Value, Value::Number(number)) if whole(*number).is_some_and(is_in_range) => canonical::encode(value),
            (Mode::Value, _) => member(value),
            _ => None,
        }
    }
}

fn is_entity(text: &str) -> bool {
    !text.is_empty()
        && !is_longer(text, LONGEST_ENTITY)
        && text.trim_matches(is_space) == text
        && text.chars().all(is_printable)
}
