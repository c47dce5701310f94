//! The features of a small nested value: one `path=value` for each leaf that is not a secret.

use super::features::Features;
use super::secrets;
use crate::record::{Name, canonical};
use crate::value::Value;

/// Text gets an `fpx` up to this many characters, once normalized.
pub const LONGEST_TEXT: usize = 256;
const MAX_LEAVES: usize = 64;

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
        return (features.count() <= MAX_LEAVES).then_some(());
    }
    // Paths hold no positions, so that inserting an item does not change every later one.
    for item in value.items() {
        visit(item, &[path, "[]"].concat(), features)?;
    }
    if !secrets::is_labelled_secret(value) {
        for (name, member) in value.entries().iter().filter(|(name, _)| !secrets::may_hold_secrets(&Name::new(name))) {
            visit(member, &[path, ".", name].concat(), features)?;
        }
    }
    Some(())
}
