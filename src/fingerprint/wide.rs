//! The features of a small nested value: one `path=value` for each leaf that is not a secret.

use super::features::Features;
use crate::record::{Name, canonical};
use crate::value::Value;

/// Text gets an `fpx` up to this many characters, once normalized.
pub const LONGEST_TEXT: usize = 256;
const MOST_LEAVES: usize = 64;

pub fn leaves(value: &Value<'_>) -> Option<Features> {
    if value.items().is_empty() && value.entries().is_empty() {
        return None;
    }
    let mut features = Features::default();
    visit(value, "", &mut features)?;
    features.unless_empty()
}

fn visit(value: &Value<'_>, path: &str, features: &mut Features) -> Option<()> {
    if value.items().is_empty() && value.entries().is_empty() {
        features.push(&[path, "=", &canonical::encode(value)?]);
        return (features.count() <= MOST_LEAVES).then_some(());
    }
    // Paths hold no positions, so that inserting an item does not change every later one.
    for item in value.items() {
        visit(item, &[path, "[]"].concat(), features)?;
    }
    if !labels_a_secret(value) {
        for (name, member) in value.entries().iter().filter(|(name, _)| !Name::new(name).may_hold_secrets()) {
            visit(member, &[path, ".", name].concat(), features)?;
        }
    }
    Some(())
}

/// Forms and headers often come as pairs, such as `{ "name": "password", "value": … }`.
fn labels_a_secret(object: &Value<'_>) -> bool {
    let labels = ["name", "key", "label", "field", "type"].into_iter().filter_map(|name| object.get(name).as_str());
    !object.get("value").is_null() && labels.map(Name::new).any(|label| label.is_secret())
}
