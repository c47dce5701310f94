//! JSON text to [`Value`].

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Value, whole};
use crate::{Error, Result};

impl<'a> Value<'a> {
    /// Reads JSON text, borrowing its strings where they have no escapes.
    /// An integer that fits 64 bits but not a double becomes a [`Value::BigInt`].
    pub fn parse(json: &'a str) -> Result<Self> {
        serde_json::from_str(json).map_err(|error| Error::invalid(error.to_string()))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Value<'a> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Parsed<'a, D::Error> {
        source.deserialize_any(ValueVisitor)
    }
}

type Parsed<'de, E> = std::result::Result<Value<'de>, E>;

struct ValueVisitor;

fn integer(number: f64, digits: &dyn ToString) -> Value<'static> {
    match whole(number) {
        Some(_) => Value::Number(number),
        None => Value::BigInt(digits.to_string().into()),
    }
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Parsed<'de, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Parsed<'de, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Parsed<'de, E> {
        Ok(integer(number as f64, &number))
    }

    fn visit_u64<E>(self, number: u64) -> Parsed<'de, E> {
        Ok(integer(number as f64, &number))
    }

    fn visit_f64<E>(self, number: f64) -> Parsed<'de, E> {
        Ok(Value::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Parsed<'de, E> {
        Ok(text.into())
    }

    fn visit_str<E>(self, text: &str) -> Parsed<'de, E> {
        Ok(Value::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Parsed<'de, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element()? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Parsed<'de, A::Error> {
        let mut entries = Vec::new();
        while let Some((Value::Text(key), value)) = source.next_entry()? {
            entries.push((key, value));
        }
        Ok(Value::Object(entries))
    }
}
