//! [`Value`] to a Rust type, with errors that name the option and never quote its value.

use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};

use super::{Value, whole};
use crate::{Error, Result};

impl Value<'_> {
    /// Converts to a type that derives `Deserialize`.
    ///
    /// ```
    /// use toolsift::value::Value;
    ///
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Options { limit: u32 }
    ///
    /// let error = Value::parse(r#"{"limit": "ten"}"#)?.typed::<Options>().unwrap_err();
    /// assert_eq!(error.to_string(), "limit must be a whole number, 0 or more, not text");
    /// # Ok::<(), toolsift::Error>(())
    /// ```
    pub fn typed<'v, T: de::Deserialize<'v>>(&'v self) -> Result<T> {
        T::deserialize(Source(self)).map_err(|mismatch| Error::invalid(mismatch.to_string()))
    }
}

#[derive(Debug)]
struct Mismatch {
    /// Innermost name first.
    path: Vec<String>,
    problem: String,
}

impl Mismatch {
    fn within(mut self, name: &dyn ToString) -> Self {
        self.path.push(name.to_string());
        self
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path: Vec<&str> = self.path.iter().rev().map(String::as_str).collect();
        let subject = if path.is_empty() { "the argument".into() } else { path.join(".") };
        write!(formatter, "{subject} {}", self.problem)
    }
}

impl std::error::Error for Mismatch {}

/// serde describes what it wanted in Rust's words.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    match expected.as_str() {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a string" | "a borrowed string" => "text",
        "a sequence" => "an array",
        other if other == "a map" || other.starts_with("struct ") => "an object",
        other if other.starts_with("enum ") => "the name of one of its choices",
        other => other,
    }
    .into()
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self { path: Vec::new(), problem: problem.to_string() }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(_) => "a boolean",
            Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => "that number",
            Unexpected::Str(_) => "text",
            Unexpected::Unit => "null",
            Unexpected::Seq => "an array",
            Unexpected::Map => "an object",
            _ => "a function, a cycle or an oversized value",
        };
        Self::custom(format!("must be {}, not {found}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::custom(format!("must be {expected}"))
    }

    fn unknown_variant(_: &str, choices: &'static [&'static str]) -> Self {
        Self::custom(format!("must be one of: {}", choices.join(", ")))
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Self {
        Self::custom("is not a known option")
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom("is required").within(&name)
    }
}

type Converted<T> = std::result::Result<T, Mismatch>;

#[derive(Clone, Copy)]
struct Source<'v>(&'v Value<'v>);

impl<'v> Source<'v> {
    fn refuse<T>(self, expected: &dyn Expected) -> Converted<T> {
        let found = match self.0 {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(_) | Value::BigInt(_) => Unexpected::Unsigned(0),
            Value::Text(_) | Value::BrokenText(_) => Unexpected::Str(""),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
            Value::Opaque => Unexpected::Other(""),
        };
        Err(de::Error::invalid_type(found, expected))
    }
}

impl<'v> de::Deserializer<'v> for Source<'v> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'v>>(self, visitor: V) -> Converted<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match whole(*number) {
                Some(integer) => visitor.visit_i64(integer),
                None => visitor.visit_f64(*number),
            },
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::BrokenText(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => visitor.visit_seq(Items { items, next: 0 }),
            Value::Object(_) => self.deserialize_map(visitor),
            Value::BigInt(_) | Value::Opaque => self.refuse(&visitor),
        }
    }

    fn deserialize_map<V: Visitor<'v>>(self, visitor: V) -> Converted<V::Value> {
        match self.0 {
            Value::Object(entries) => visitor.visit_map(Entries(entries)),
            _ => self.refuse(&visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'v>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Converted<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'v>>(
        self,
        _: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Converted<V::Value> {
        match self.0.as_str() {
            Some(name) => visitor.visit_enum(StrDeserializer::new(name)),
            None => Err(de::Error::unknown_variant("", choices)),
        }
    }

    fn deserialize_option<V: Visitor<'v>>(self, visitor: V) -> Converted<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'v>>(self, _: &'static str, visitor: V) -> Converted<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'v>>(self, visitor: V) -> Converted<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'v>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct identifier
    }
}

struct Items<'v> {
    items: &'v [Value<'v>],
    next: usize,
}

impl<'v> de::SeqAccess<'v> for Items<'v> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'v>>(&mut self, seed: T) -> Converted<Option<T::Value>> {
        let position = self.next;
        let Some(item) = self.items.get(position) else { return Ok(None) };
        self.next += 1;
        seed.deserialize(Source(item)).map(Some).map_err(|mismatch| mismatch.within(&position))
    }
}

struct Entries<'v>(&'v [(std::borrow::Cow<'v, str>, Value<'v>)]);

impl<'v> de::MapAccess<'v> for Entries<'v> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'v>>(&mut self, seed: K) -> Converted<Option<K::Value>> {
        let Some((key, _)) = self.0.first() else { return Ok(None) };
        let name = seed.deserialize(BorrowedStrDeserializer::<Mismatch>::new(key));
        name.map(Some).map_err(|mismatch| mismatch.within(key))
    }

    fn next_value_seed<V: DeserializeSeed<'v>>(&mut self, seed: V) -> Converted<V::Value> {
        let Some(((key, value), rest)) = self.0.split_first() else {
            return Err(de::Error::custom("ends too early"));
        };
        self.0 = rest;
        seed.deserialize(Source(value)).map_err(|mismatch| mismatch.within(key))
    }
}
