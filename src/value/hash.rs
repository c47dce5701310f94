//! Fast hashes with no key. Anyone could test a guess against one, so none may leave the core.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Value;

/// 64 bits even in WebAssembly, so collisions are rare enough to use the hash in place of the value.
pub fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

/// [`hash`], equal for values that differ only in the order of their members.
pub fn content_hash(value: &Value<'_>) -> u64 {
    match value {
        Value::Null | Value::Opaque => 0,
        Value::Bool(flag) => hash(flag),
        // Adding zero turns -0 into 0, as `JSON.stringify` does when a host sends a message again.
        Value::Number(number) => hash((number + 0.0).to_bits()),
        Value::BigInt(digits) => hash((digits, 0)),
        Value::Text(_) | Value::BrokenText(_) => hash(value.as_str()),
        Value::Array(items) => items.iter().fold(1, |earlier, item| hash((earlier, content_hash(item)))),
        Value::Object(members) => {
            members.iter().fold(2, |sum, (name, it)| sum.wrapping_add(hash((name, content_hash(it)))))
        }
    }
}
