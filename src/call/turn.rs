//! The calls that a model sent before it saw any of their answers.

use std::borrow::Cow;

use serde::Serialize;

use crate::value::{Value, whole};

/// The name of a turn. A number is the same name as its digits, since some backends turn every value into text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Turn {
    /// The log readers number their turns.
    Number(i64),
    /// Such as the id of a model's message.
    Text(String),
}

impl Turn {
    /// Reads a number, or text that is not empty.
    pub fn read(value: &Value<'_>) -> Option<Self> {
        match value {
            Value::Number(number) if number.is_finite() => {
                Some(whole(*number).map_or_else(|| Self::Text(number.to_string()), Self::Number))
            }
            Value::BigInt(digits) => Some(Self::Text(digits.to_string())),
            _ => value.as_str().filter(|text| !text.is_empty()).map(|text| Self::Text(text.to_owned())),
        }
    }

    /// Keeps the 53 bits that a JavaScript number holds exactly.
    pub(crate) fn from_hash(hash: u64) -> Self {
        Self::Number((hash >> 11) as i64)
    }

    /// Equal for equal turns.
    pub fn as_text(&self) -> Cow<'_, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text.into(),
        }
    }
}
