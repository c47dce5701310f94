//! Finds the prefix that a call's records were written under.

use super::argument::Member;
use super::attributes::{ARGUMENT, OTHER_STATUS, SCOPE_ID, STATUS};
use crate::value::Value;

/// The prefix with its dot. An argument may be named like a status attribute, so the values are checked too.
pub fn find_prefix<'a, 'v: 'a>(attributes: impl Iterator<Item = (&'a str, &'v Value<'v>)> + Clone) -> Option<&'a str> {
    let before = |suffix: &str| {
        let mut plain = attributes
            .clone()
            .filter(|(_, value)| value.as_str().is_some_and(|it| !it.is_empty() && !it.starts_with('{')));
        plain.find_map(|(name, _)| name.strip_suffix(suffix).filter(|prefix| prefix.ends_with('.')))
    };
    [SCOPE_ID, STATUS, OTHER_STATUS].into_iter().find_map(before).or_else(|| {
        attributes.clone().find_map(|(name, value)| {
            argument_prefix(name).filter(|_| is_record_text(value) || has_record_shape(value))
        })
    })
}

/// What comes before `arg.`, if this could name an argument's record.
fn argument_prefix(name: &str) -> Option<&str> {
    let mut after_dots = name.bytes().zip(1..).filter(|(byte, _)| *byte == b'.');
    after_dots.find_map(|(_, at)| name.split_at_checked(at).filter(|it| it.1.starts_with(ARGUMENT)).map(|it| it.0))
}

/// Whether this object is a record that a backend parsed. Backends also make objects by nesting dotted names.
pub fn is_parsed_record(name: &str, value: &Value<'_>) -> bool {
    argument_prefix(name).is_some() && has_record_shape(value)
}

fn has_record_shape(value: &Value<'_>) -> bool {
    let is_member = |name: &str, member: &Value<'_>| {
        Member::named(name).is_some() && member.entries().is_empty() && !is_record_text(member)
    };
    value.entries().iter().any(|(name, member)| is_member(name, member))
}

fn is_record_text(value: &Value<'_>) -> bool {
    let parsed = value.as_str().filter(|text| text.starts_with('{')).and_then(|text| Value::parse(text).ok());
    parsed.is_some_and(|parsed| parsed.entries().iter().any(|(name, _)| Member::named(name).is_some()))
}
