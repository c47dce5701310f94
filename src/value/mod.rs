//! Data from the host, as it would look on the wire.

mod hash;
mod json;
mod pointer;
pub(crate) mod python;
pub mod search;
mod serialized;
pub mod tape;
mod typed;

use std::borrow::Cow;

pub(crate) use hash::{content_hash, hash};
pub use serialized::with_object_in;

/// A JSON value, plus the things a host can hand over that JSON cannot hold.
///
/// ```
/// use toolsift::value::Value;
///
/// let tool = Value::parse(r#"{"name": "search"}"#)?;
/// assert_eq!(tool.get("name").as_str(), Some("search"));
/// assert!(tool.get("inputSchema").get("properties").is_null());
/// # Ok::<(), toolsift::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'a> {
    /// `null`, or something absent.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// Any double, NaN and the infinities included.
    Number(f64),
    /// An integer as decimal digits, exact at any size.
    BigInt(Cow<'a, str>),
    /// Well-formed text.
    Text(Cow<'a, str>),
    /// Text that held lone surrogates, with U+FFFD in their place.
    BrokenText(String),
    /// Items in order.
    Array(Vec<Value<'a>>),
    /// Properties in the order given.
    Object(Vec<(Cow<'a, str>, Value<'a>)>),
    /// Something that was not read: a cycle, a getter that threw, or a part past its budget.
    Opaque,
}

impl<'a> Value<'a> {
    /// The property of that name, or [`Value::Null`].
    pub fn get(&self, name: &str) -> &Value<'a> {
        let found = self.entries().iter().rfind(|(key, _)| key == name);
        found.map_or(&Value::Null, |(_, value)| value)
    }

    /// The properties of an object; none for anything else.
    pub fn entries(&self) -> &[(Cow<'a, str>, Value<'a>)] {
        match self {
            Value::Object(entries) => entries,
            _ => &[],
        }
    }

    /// The items of an array; none for anything else.
    pub fn items(&self) -> &[Value<'a>] {
        match self {
            Value::Array(items) => items,
            _ => &[],
        }
    }

    /// The text, whether or not it had to be repaired.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Text(text) => Some(text),
            Value::BrokenText(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A copy that borrows nothing.
    pub fn to_static(&self) -> Value<'static> {
        let own = |text: &Cow<'_, str>| Cow::Owned(text.to_string());
        match self {
            Value::Null => Value::Null,
            Value::Bool(flag) => Value::Bool(*flag),
            Value::Number(number) => Value::Number(*number),
            Value::BigInt(digits) => Value::BigInt(own(digits)),
            Value::Text(text) => Value::Text(own(text)),
            Value::BrokenText(text) => Value::BrokenText(text.clone()),
            Value::Array(items) => Value::Array(items.iter().map(Value::to_static).collect()),
            Value::Object(entries) => {
                Value::Object(entries.iter().map(|(key, it)| (own(key), it.to_static())).collect())
            }
            Value::Opaque => Value::Opaque,
        }
    }

    /// About how many bytes [`Value::to_static`] takes.
    pub fn weight(&self) -> usize {
        let items: usize = self.items().iter().map(Value::weight).sum();
        let members: usize = self.entries().iter().map(|(key, member)| key.len() + member.weight()).sum();
        size_of::<Self>() + self.as_str().map_or(0, str::len) + items + members
    }

    /// The first of these properties that is there, or [`Value::Null`].
    pub fn first_of(&self, names: &[&str]) -> &Value<'a> {
        names.iter().map(|name| self.get(name)).find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    /// Whether there is a property of that name that is not null.
    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_null()
    }

    /// Whether this is `null` or absent.
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// Whether this is the boolean `true`.
    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Value::Text(Cow::Borrowed(text))
    }
}

/// Doubles hold every integer below this size exactly.
pub const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

/// The number as an integer, if it is whole and below [`EXACT_INTEGERS`] in size.
pub fn whole(number: f64) -> Option<i64> {
    (number.trunc() == number && number.abs() < EXACT_INTEGERS).then_some(number as i64)
}
