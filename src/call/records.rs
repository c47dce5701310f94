//! What a fingerprinter recorded of one call, read from its attributes and written as them again.

use serde::Serializer;
use serde::ser::SerializeMap;

use super::{count, text};
use crate::record::attributes::{
    ARGUMENT, DROPPED, ERROR_EQ, OTHER_STATUS, RESULT_EQ, SCOPE_ID, SCOPE_KIND, STATUS, Status, UNDECLARED,
    UNDECLARED_EQ,
};
use crate::record::{Digest, Record, find_prefix};
use crate::value::Value;

/// The attributes that `record()` and `recordResult()` gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Records {
    /// What their names start with, without its dot.
    pub prefix: String,
    /// The status attribute's text, which may be no known [`Status`].
    pub status: Option<String>,
    /// What the scope was derived from.
    pub scope_kind: Option<String>,
    /// Records compare only where this is equal.
    pub scope_id: Option<String>,
    /// Each argument's name and record.
    pub arguments: Vec<(String, Record)>,
    /// How many arguments the schema does not declare.
    pub undeclared: u32,
    /// One digest of all undeclared arguments.
    pub undeclared_eq: Option<Digest>,
    /// How many attributes validation removed.
    pub removed: u32,
    /// The digest of the call's result or error.
    pub answer: Option<Digest>,
    /// The digest of the error with the arguments that it quotes masked, if that differs from `answer`.
    pub error: Option<Digest>,
}

impl Records {
    /// Empty records under the prefix that these attributes have, if a fingerprinter wrote any of them.
    pub(super) fn find<'a, 'v: 'a>(attributes: impl Iterator<Item = (&'a str, &'v Value<'v>)> + Clone) -> Option<Self> {
        Some(Self { prefix: find_prefix(attributes)?.strip_suffix('.')?.to_owned(), ..Self::default() })
    }

    /// Takes an attribute by its name after the prefix. Returns false for a damaged record, which then shows only that
    /// the argument was given.
    pub(super) fn add(&mut self, name: &str, value: &Value<'_>) -> bool {
        if let Some(argument) = name.strip_prefix(ARGUMENT) {
            let record = Record::read(value);
            let is_whole = record.is_some();
            self.arguments.push((argument.to_owned(), record.unwrap_or_default()));
            return is_whole;
        }
        let digest = || hex::FromHex::from_hex(value.as_str()?).ok();
        match name {
            STATUS => self.status = text(value),
            OTHER_STATUS if self.status.is_none() => self.status = text(value),
            SCOPE_KIND => self.scope_kind = text(value),
            SCOPE_ID => self.scope_id = text(value),
            // These are written only when there is at least one.
            UNDECLARED => self.undeclared = count(value).unwrap_or(1),
            DROPPED => self.removed = count(value).unwrap_or(1),
            UNDECLARED_EQ => self.undeclared_eq = digest(),
            RESULT_EQ => self.answer = digest(),
            ERROR_EQ => self.error = digest(),
            _ => {}
        }
        true
    }

    /// The status, if it is one that a fingerprinter writes.
    pub fn known_status(&self) -> Option<Status> {
        Status::parse(self.status.as_deref()?)
    }
}

pub(super) fn as_attributes<S: Serializer>(records: &Option<Records>, out: S) -> Result<S::Ok, S::Error> {
    let mut map = out.serialize_map(None)?;
    let Some(records) = records else { return map.end() };
    let named = |kind: &str, name: &str| [&records.prefix, ".", kind, name].concat();
    for (kind, text) in [(STATUS, &records.status), (SCOPE_KIND, &records.scope_kind), (SCOPE_ID, &records.scope_id)] {
        text.iter().try_for_each(|text| map.serialize_entry(&named(kind, ""), text))?;
    }
    for (name, record) in &records.arguments {
        map.serialize_entry(&named(ARGUMENT, name), &record.to_json())?;
    }
    for (kind, count) in [(UNDECLARED, records.undeclared), (DROPPED, records.removed)] {
        if count > 0 {
            map.serialize_entry(&named(kind, ""), &count)?;
        }
    }
    for (kind, digest) in
        [(UNDECLARED_EQ, records.undeclared_eq), (RESULT_EQ, records.answer), (ERROR_EQ, records.error)]
    {
        digest.iter().try_for_each(|digest| map.serialize_entry(&named(kind, ""), &hex::encode(digest)))?;
    }
    map.end()
}
