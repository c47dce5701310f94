//! Searches all that a schema contains for a secret, reading each part once.

use std::{ptr, slice};

use rustc_hash::FxHashSet;

use super::defaults::{is_cursor, secrecy};
use super::schema::Reader;
use super::shape::Hints;
use crate::record::Name;
use crate::value::Value;

impl<'s> Reader<'s> {
    /// Whether any member, item or alternative at any depth is a secret. `None` if one could not be read.
    pub(super) fn holds_secret(&mut self, schema: &'s Value<'s>) -> Option<bool> {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![schema];
        while let Some(schema) = waiting.pop() {
            if matches!(schema, Value::Opaque) || !seen.insert(ptr::from_ref(schema)) {
                continue;
            }
            self.spend(schema.entries().len())?;
            if marks(schema)?.contains(Hints::SECRET) || self.has_secret_property(schema)? {
                return Some(true);
            }
            for (keyword, value) in schema.entries() {
                let count = waiting.len();
                self.push_parts(keyword, value, &mut waiting)?;
                self.spend(waiting.len() - count)?;
            }
        }
        Some(false)
    }

    fn has_secret_property(&mut self, schema: &'s Value<'s>) -> Option<bool> {
        for (name, declaration) in schema.get("properties").entries() {
            self.spend(name.len() / 8)?;
            let (name, shape) = (Name::new(name), self.shape(declaration, true));
            if !is_cursor(&name, &shape) && secrecy(&name, &shape).is_some() {
                return Some(true);
            }
        }
        Some(false)
    }

    fn push_parts(&mut self, keyword: &str, value: &'s Value<'s>, parts: &mut Vec<&'s Value<'s>>) -> Option<()> {
        match (keyword, value) {
            ("$ref", _) => parts.push(self.resolve(value)?),
            ("$dynamicRef" | "$recursiveRef", _) => return None,
            ("properties" | "patternProperties" | "dependentSchemas" | "dependencies", _) => match value {
                Value::Opaque => return None,
                _ => parts.extend(value.entries().iter().map(|(_, part)| part)),
            },
            (
                "allOf"
                | "anyOf"
                | "oneOf"
                | "then"
                | "else"
                | "items"
                | "prefixItems"
                | "additionalItems"
                | "contains"
                | "unevaluatedItems"
                | "additionalProperties"
                | "unevaluatedProperties"
                | "contentSchema",
                _,
            ) => parts.extend(if let Value::Array(items) = value { items } else { slice::from_ref(value) }),
            _ => {}
        }
        Some(())
    }
}

/// What a schema's own keywords say outright. `None` if one was not read.
pub(super) fn marks(schema: &Value<'_>) -> Option<Hints> {
    let mut hints = (!matches!(schema, Value::Opaque)).then(Hints::empty)?;
    for (keyword, value) in schema.entries() {
        let is_flag = matches!(
            keyword.as_ref(),
            "writeOnly" | "secret" | "sensitive" | "x-secret" | "x-sensitive" | "airbyte_secret"
        );
        hints |= match (keyword.as_ref(), value, value.as_str()) {
            ("format" | "writeOnly" | "description", Value::Opaque, _) => return None,
            ("format", _, Some("password" | "secret")) => Hints::SECRET,
            ("format", _, Some("uuid")) => Hints::UUID,
            ("format", _, Some("email" | "idn-email")) => Hints::EMAIL_FORMAT,
            (_, Value::Bool(true), _) if is_flag => Hints::SECRET,
            _ => continue,
        };
    }
    Some(hints)
}
