//! What one argument's policy lets its record hold, worked out before anything is hashed.

use super::features::{Features, Field, is_space};
use super::policy::{Mode, Policy};
use crate::record::{Record, canonical};
use crate::value::Value;

#[derive(Default)]
pub struct Draft {
    /// The record as it stands with no keys.
    pub record: Record,
    /// The text that `eq` hashes.
    pub canonical: Option<String>,
    pub features: Option<(Field, Features)>,
}

impl Draft {
    /// A value that is withheld or cannot be encoded gets the default draft, which records only its presence.
    pub fn new(policy: &Policy, value: &Value<'_>) -> Self {
        let draft = match (policy.mode, value) {
            _ if policy.withholds(value) => None,
            (Mode::List, Value::Array(_)) => Self::of_list(policy, value),
            (Mode::List, Value::Text(text)) if policy.text_is_list => Self::of_list(policy, &as_list(text)),
            _ => Self::of_whole(policy, value),
        };
        draft.unwrap_or_default()
    }

    fn of_list(policy: &Policy, list: &Value<'_>) -> Option<Self> {
        let items = list.items();
        let canonical = canonical::encode_unordered(items)?;
        let short = policy.fp.then(|| Features::of_list(items)).flatten();
        Some(Self {
            record: Record { count: Some(items.len() as u32), ..Record::default() },
            canonical: Some(canonical),
            features: or_wide(short, policy, list),
        })
    }

    fn of_whole(policy: &Policy, value: &Value<'_>) -> Option<Self> {
        let canonical = canonical::encode(value)?;
        if let Some(approved) = policy.approve(value) {
            return Some(Self { record: Record { value: Some(approved), ..Record::default() }, ..Self::default() });
        }
        let features = match policy.mode {
            Mode::List => None,
            _ => or_wide(policy.fp.then(|| Features::of_short_text(value)).flatten(), policy, value),
        };
        Some(Self { record: Record::default(), canonical: Some(canonical), features })
    }
}

fn or_wide(short: Option<Features>, policy: &Policy, value: &Value<'_>) -> Option<(Field, Features)> {
    match short {
        Some(features) => Some((Field::Fp, features)),
        None if policy.fpx => Some((Field::Fpx, Features::of_wide(value)?)),
        None => None,
    }
}

/// JSON array text, or else comma-separated items.
fn as_list(text: &str) -> Value<'_> {
    match Value::parse(text.trim_matches(is_space)) {
        Ok(list @ Value::Array(_)) => list,
        _ => {
            let items = text.split(',').map(|item| item.trim_matches(is_space)).filter(|item| !item.is_empty());
            Value::Array(items.map(Value::from).collect())
        }
    }
}
