//! Data from the host, as it would look on the wire.

mod json;
mod pointer;
pub mod tape;
mod typed;

use std::borrow::Cow;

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
