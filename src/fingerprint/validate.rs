//! Checks attributes on their way out: only what `record` could have written may stay.

use serde::Serialize;
use tsify::Tsify;

use super::Fingerprinter;
use super::features::{LONGEST_LIST, LONGEST_TEXT, is_longer};
use super::policy::{MAX_INFERRED, Mode, Policy};
use crate::answer::rounded;
use crate::record::attributes::{self, LONGEST_RECORD, NO_SCOPE_KIND, SCOPE_KINDS, Status};
use crate::record::{Bitset, Record, canonical, is_hex};
use crate::value::{Value, whole};

/// What to do with a span's attributes.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Validation {
    /// The positions of the attributes to remove, ascending.
    pub remove: Vec<usize>,
    /// How many of them count as dropped: all but an earlier `arg_trace_dropped`.
    pub dropped: usize,
}

impl Fingerprinter {
    /// Checks a span's attributes, given as names and values. Those that the record format does not define are left
    /// alone.
    pub fn validate(&self, tool: &str, span: &[(Option<&str>, &Value<'_>)]) -> Validation {
        // A name that was too long to read could be a record's, so it is removed.
        let own = |name| Option::map_or(name, Some(""), |name| self.own_name(name));
        let status = span.iter().find(|(name, _)| own(*name) == Some(attributes::STATUS));
        let is_ok = status.and_then(|(_, status)| status.as_str()) == Some(Status::Ok.as_str());
        let has_undeclared =
            || span.iter().any(|(name, it)| own(*name) == Some(attributes::UNDECLARED) && is_count(it));

        let mut remove = Vec::new();
        let mut dropped = 0;
        let mut records = 0;
        for (position, (name, value)) in span.iter().enumerate() {
            let Some(name) = own(*name) else { continue };
            let text = value.as_str().unwrap_or_default();
            let is_valid = match name {
                attributes::STATUS => Status::parse(text).is_some(),
                attributes::SCOPE_KIND if is_ok => SCOPE_KINDS.contains(&text),
                attributes::SCOPE_KIND => text == NO_SCOPE_KIND,
                attributes::SCOPE_ID => is_ok && text.len() == 16 && is_hex(text),
                attributes::UNDECLARED => is_count(value),
                attributes::UNDECLARED_EQ => is_ok && is_digest(text) && has_undeclared(),
                _ if attributes::OF_ANSWER.contains(&name) => {
                    is_ok && is_of_answer(name, value) && self.catalog.records_results(tool)
                }
                _ => name.strip_prefix(attributes::ARGUMENT).is_some_and(|argument| {
                    let has_room = !self.catalog.infers(tool) || records < MAX_INFERRED;
                    let is_valid = has_room && self.is_record(tool, argument, text, is_ok);
                    records += usize::from(is_valid);
                    is_valid
                }),
            };
            if !is_valid {
                remove.push(position);
                // An incoming count is replaced, not counted: it may be an earlier validation's.
                dropped += usize::from(name != attributes::DROPPED);
            }
        }
        Validation { remove, dropped }
    }

    /// The name after the prefix, if the record format reserves it.
    fn own_name<'n>(&self, name: &'n str) -> Option<&'n str> {
        let name = name.strip_prefix(self.prefix.as_str())?.strip_prefix('.')?;
        (name == "arg" || name.starts_with("arg.") || name.starts_with("arg_") || attributes::OF_ANSWER.contains(&name))
            .then_some(name)
    }

    fn is_record(&self, tool: &str, attribute: &str, text: &str, is_ok: bool) -> bool {
        // Writing it again must give the same text, which leaves no room for anything extra.
        let record = (!is_longer(text, LONGEST_RECORD)).then(|| Record::parse(text)).flatten();
        record.filter(|record| record.to_json() == text).is_some_and(|record| {
            self.catalog.any_policy(tool, attribute, &|policy| could_write(policy, &record, is_ok))
        })
    }
}

fn could_write(policy: &Policy, record: &Record, has_keys: bool) -> bool {
    let has_bits = record.fp.is_some() || record.fpx.is_some();
    let is_counted = record.count.is_some();
    if record.count.is_some_and(|count| policy.mode != Mode::List || count as usize > canonical::LIMITS.items) {
        return false;
    }
    match (policy.mode, &record.value, record.eq) {
        (Mode::Omit, ..) => false,
        (_, None, None) => !(has_bits || is_counted && has_keys),
        (Mode::Presence, ..) => false,
        (_, Some(text), _) => {
            !has_bits && Value::parse(text).is_ok_and(|value| policy.approve(&value).as_ref() == Some(text))
        }
        (_, None, Some(_)) => has_keys && could_have_bits(policy, record),
    }
}

fn could_have_bits(policy: &Policy, record: &Record) -> bool {
    let most_bits = match (policy.mode, record.count) {
        (Mode::List, Some(count)) if count as usize <= LONGEST_LIST => count as usize,
        (Mode::List, _) => 0,
        _ => LONGEST_TEXT,
    };
    match (record.fp, record.fpx) {
        (None, None) => true,
        (Some(fp), None) => policy.fp && (1..=most_bits).contains(&(fp.count() as usize)),
        (None, Some(fpx)) => {
            policy.fpx && fpx != Bitset(0) && (policy.mode != Mode::List || record.count.is_some_and(|count| count > 0))
        }
        (Some(_), Some(_)) => false,
    }
}

fn is_of_answer(name: &str, value: &Value<'_>) -> bool {
    match name {
        attributes::RESULT_BYTES => value.as_f64().is_some_and(|bytes| bytes == f64::from(rounded(bytes as u32))),
        attributes::ERROR_KIND => value.as_str() == Some(attributes::UNKNOWN_TOOL),
        _ => value.as_str().is_some_and(is_digest),
    }
}

fn is_digest(text: &str) -> bool {
    text.len() == 32 && is_hex(text)
}

fn is_count(value: &Value<'_>) -> bool {
    value.as_f64().and_then(whole).is_some_and(|count| (1..=i64::from(u32::MAX)).contains(&count))
}
