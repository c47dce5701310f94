//! Secrets inside a value, for all that its schema leaves unsaid.

use super::{is_bundle, is_config, is_count, is_secret};
use crate::record::Name;
use crate::value::Value;

/// JSON text may hold JSON text, deeper than the stack. What lies past this counts as a secret.
const MAX_DEPTH: usize = 32;

/// Whether a value has a member named like a secret at any depth, is JSON text that has one, or is a
/// URL with a password.
pub fn holds_secret(value: &Value<'_>) -> bool {
    holds_within(value, MAX_DEPTH)
}

fn holds_within(value: &Value<'_>, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let holds = |inner: &Value<'_>| holds_within(inner, depth);
    match value {
        Value::Text(text) => {
            let may_be_json = text.trim_start().starts_with(['{', '[']);
            has_url_password(text) || may_be_json && Value::parse(text).is_ok_and(|parsed| holds(&parsed))
        }
        Value::Array(items) => items.iter().any(holds),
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

/// `scheme://user:password@host`, anywhere in the text.
fn has_url_password(text: &str) -> bool {
    let authority = |rest: &'_ str| rest.split(['/', ' ', '\n']).next().unwrap_or_default().rfind('@');
    text.contains('@')
        && text.split("://").skip(1).any(|rest| authority(rest).is_some_and(|at| rest[..at].contains(':')))
}
