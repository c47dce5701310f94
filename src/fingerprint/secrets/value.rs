//! Finds secrets inside a value, where its schema does not mention them.

use super::text::{as_json, is_secret_name, spelled_out};
use super::{is_bundle, is_config, is_count, is_secret};
use crate::record::Name;
use crate::value::Value;

/// JSON text may hold JSON text, deeper than the stack. What lies past this counts as a secret.
const MAX_DEPTH: usize = 32;

/// Whether a value has a member named like a secret at any depth, is JSON text that has one, or spells
/// one out.
pub fn holds_secret(value: &Value<'_>) -> bool {
    holds_within(value, MAX_DEPTH)
}

fn holds_within(value: &Value<'_>, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let holds = |inner: &Value<'_>| holds_within(inner, depth);
    match value {
        Value::Text(text) => spelled_out(text).next().is_some() || as_json(text).is_some_and(|parsed| holds(&parsed)),
        Value::Array(items) => has_named_item(items) || items.iter().any(holds),
        Value::Object(members) => {
            is_labelled_secret(value)
                || members.iter().any(|(name, member)| is_secret_member(name, member) || holds(member))
        }
        _ => false,
    }
}

/// Forms and headers often come as pairs, such as `{ "name": "password", "value": … }`.
pub fn is_labelled_secret(object: &Value<'_>) -> bool {
    let member =
        |wanted: &'static str| object.entries().iter().filter(move |(name, _)| name.eq_ignore_ascii_case(wanted));
    let labels = ["name", "key", "label", "field", "type"].into_iter().flat_map(member);
    member("value").any(|(_, value)| !value.is_null())
        && labels.filter_map(|(_, label)| label.as_str()).any(|label| is_secret(&Name::new(label)))
}

fn is_secret_member(name: &str, member: &Value<'_>) -> bool {
    if matches!(member, Value::Null | Value::Bool(_)) {
        return false;
    }
    let name = Name::new(name);
    let is_container = !member.entries().is_empty() || !member.items().is_empty();
    is_secret(&name) && !(member.as_f64().is_some() && is_count(&name))
        || is_bundle(&name, is_container)
        || is_container && is_config(&name)
}

/// `["--password", "abc"]` among a command's arguments, or `["Authorization", "abc"]` in a list of pairs.
fn has_named_item(items: &[Value<'_>]) -> bool {
    let names_secret = |item: &Value<'_>| item.as_str().is_some_and(is_secret_name);
    let is_flag = |item: &Value<'_>| item.as_str().is_some_and(|text| text.starts_with('-'));
    items.windows(2).any(|pair| is_flag(&pair[0]) && !is_flag(&pair[1]) && names_secret(&pair[0]))
        || items.iter().any(|item| matches!(item.items(), [name, _] if names_secret(name)))
}
