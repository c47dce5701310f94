//! Searches all that a schema contains for a secret, reading each part once.

use std::{ptr, slice};

use rustc_hash::FxHashSet;

use super::defaults;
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
            if !seen.insert(ptr::from_ref(schema)) {
                continue;
            }
            self.spend(schema.entries().len())?;
            let is_text = schema.get("type").as_str() == Some("string") && schema.get("enum").is_null();
            let secret_hints = if is_text { Hints::SECRET | Hints::DESCRIBED_AS_SECRET } else { Hints::SECRET };
            if self.hints(schema)?.intersects(secret_hints) || self.has_secret_property(schema)? {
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
            if defaults::withholds(&name, &shape) {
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
