//! Reduces raw calls to attempts under a guard's key, so that no text is kept.

use super::LiveCall;
use crate::analysis::rules::{Argument, Attempt, Hash64, Role, hash, names_a_target};
use crate::fingerprint::features::Features;
use crate::fingerprint::mac::{Batch, MacKey};
use crate::record::Bitset;
use crate::record::canonical::{self, Limits};
use crate::value::Value;
use crate::value::tape::Budget;

/// How much of a call's arguments, and of its result, is read.
pub const LIVE_BUDGET: Budget = Budget { depth: 20, values: 1 << 17, text: 1 << 22, total: 1 << 24 };

/// The budget has bounded the value already.
const NO_LIMITS: Limits = Limits { bytes: usize::MAX, depth: LIVE_BUDGET.depth, values: usize::MAX, items: usize::MAX };

/// A call with more is hashed as one argument.
const MAX_ARGUMENTS: usize = 32;

/// Holds the key.
pub struct Hasher(MacKey);

impl Hasher {
    pub fn new(key: &[u8; 32]) -> Self {
        Self(MacKey::new(key))
    }

    pub fn text(&self, text: &str) -> Hash64 {
        hash(self.0.sign(text.as_bytes()))
    }

    pub fn name(&self, name: &str) -> u32 {
        self.text(name).get() as u32
    }

    pub fn tool(&self, call: LiveCall<'_>) -> u32 {
        hash((call.server.map(|server| self.text(server)), self.text(call.tool))).get() as u32
    }

    /// `None` if some of the value was not read.
    pub fn value(&self, value: &Value<'_>) -> Option<Hash64> {
        canonical::encode_within(value, NO_LIMITS).map(|text| self.text(&text))
    }

    /// Fingerprints cost far more than hashes, and the guard compares only those of failures.
    pub fn attempt(&self, call: LiveCall<'_>, with_fingerprints: bool) -> Attempt {
        let argument = |name: &str, value: &Value<'_>| Argument {
            name: self.name(name),
            role: Role::of(names_a_target(name), matches!(value, Value::Bool(_) | Value::Number(_))),
            value: self.value(value),
            fingerprint: if with_fingerprints { self.fingerprint(value) } else { Bitset::default() },
            is_wide: false,
        };
        let arguments = match call.arguments {
            Value::Null => Vec::new(),
            Value::Object(entries) if entries.len() <= MAX_ARGUMENTS => {
                entries.iter().map(|(name, value)| argument(name, value)).collect()
            }
            whole => vec![argument("", whole)],
        };
        Attempt { start: call.now, end: call.now, ..Attempt::new(self.tool(call), arguments, 0) }
    }

    /// An attempt that equals no other.
    pub fn unread_attempt(&self, call: LiveCall<'_>) -> Attempt {
        Attempt { start: call.now, end: call.now, ..Attempt::new(self.tool(call), Vec::new(), 1) }
    }

    /// What `wide` would record, but with text in one form at every length, so that all of it compares.
    fn fingerprint(&self, value: &Value<'_>) -> Bitset {
        let Some(features) = Features::of_list(value.items()).or_else(|| Features::of_wide(value)) else {
            return Bitset::default();
        };
        let mut batch = Batch::default();
        for feature in features.iter() {
            batch.push(&self.0, feature.as_bytes());
        }
        Bitset::from_hashes(batch.finish())
    }
}
