//! The bytes in which the host sends a [`Value`]; `js/core/tape.ts` writes them.
//!
//! A value is a tag byte and its body. Lengths and counts are little-endian `u32`, and text is
//! WTF-8, so that a lone surrogate arrives as invalid UTF-8 and not as an ordinary U+FFFD.

use std::borrow::Cow;

use serde::Serialize;
use tsify::Tsify;

use super::Value;
use crate::{Error, Result};

/// How much of a value the host reads. What lies beyond arrives as [`Value::Opaque`].
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Budget {
    /// Containers nested in one value.
    pub depth: usize,
    /// Items and properties in one value, at any depth.
    pub values: usize,
    /// UTF-16 units of text in one value, property names included.
    pub text: usize,
    /// All that one call sends, counting 1 for a unit of text and 16 for a value.
    pub total: usize,
}

/// The budget for an options object.
pub const OPTIONS_BUDGET: Budget = Budget { depth: 8, values: 1 << 20, text: 1 << 25, total: 1 << 26 };

/// No budget may nest deeper: it keeps every recursion over a value inside the stack.
pub const MAX_DEPTH: usize = 128;

/// Reads one value, borrowing its text.
pub fn decode(bytes: &[u8]) -> Result<Value<'_>> {
    Decoder(bytes).value(0).ok_or_else(|| Error::invalid("the value could not be read"))
}

struct Decoder<'a>(&'a [u8]);

impl<'a> Decoder<'a> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*head)
    }

    /// Every item takes a byte at least, so a count can be checked before anything is allocated.
    fn length(&mut self) -> Option<usize> {
        let length = u32::from_le_bytes(self.take()?) as usize;
        (length <= self.0.len()).then_some(length)
    }

    /// Owned only when the text had to be repaired.
    fn text(&mut self) -> Option<Cow<'a, str>> {
        let length = self.length()?;
        let (bytes, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }

    fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        Some(match self.take()? {
            [0] => Value::Null,
            [1] => Value::Bool(false),
            [2] => Value::Bool(true),
            [3] => Value::Number(f64::from_le_bytes(self.take()?)),
            [4] => Value::BigInt(self.text()?),
            [5] => match self.text()? {
                Cow::Owned(repaired) => Value::BrokenText(repaired),
                text => Value::Text(text),
            },
            [6] if depth < MAX_DEPTH => self.array(depth + 1)?,
            [7] if depth < MAX_DEPTH => self.object(depth + 1)?,
            [8] => Value::Opaque,
            _ => return None,
        })
    }

    fn array(&mut self, depth: usize) -> Option<Value<'a>> {
        let count = self.length()?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(self.value(depth)?);
        }
        Some(Value::Array(items))
    }

    fn object(&mut self, depth: usize) -> Option<Value<'a>> {
        let count = self.length()?;
        let mut entries = Vec::with_capacity(count);
        for _ in 0..count {
            let (key, value) = (self.text()?, self.value(depth)?);
            // Two different broken names would otherwise pass for one.
            let is_repaired = matches!(key, Cow::Owned(_));
            entries.push((key, if is_repaired { Value::Opaque } else { value }));
        }
        Some(Value::Object(entries))
    }
}
