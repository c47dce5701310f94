//! What a schema admits, reduced to the little that the default modes ask.

use rustc_hash::FxHashSet;

use crate::value::Value;

/// A closed set, as each member's canonical JSON.
pub type Members = FxHashSet<String>;

/// A set of JSON types. Null is never among them: a null argument gets no record.
pub type Types = u8;
pub const BOOLEAN: Types = 1;
pub const NUMBER: Types = 2;
pub const STRING: Types = 4;
pub const ARRAY: Types = 8;
pub const OBJECT: Types = 16;
pub const ANY: Types = 31;

/// A set of things that a schema says about its value, in any of its branches.
pub type Hints = u8;
pub const SECRET: Hints = 1;
pub const UUID: Hints = 2;
pub const EMAIL_FORMAT: Hints = 4;
pub const MENTIONS_EMAIL: Hints = 8;
pub const MENTIONS_CURSOR: Hints = 16;
pub const MENTIONS_SQL: Hints = 32;
pub const DESCRIBED_AS_ID: Hints = 64;
/// Some part could not be followed, and might have marked a secret.
pub const UNREADABLE: Hints = 128;

/// The default admits nothing.
#[derive(Clone, Default)]
pub struct Shape {
    /// The types admitted whatever their value.
    pub open: Types,
    /// The scalars admitted by name.
    pub members: Members,
    /// What an array holds, if that is stated.
    pub items: Option<Box<Shape>>,
    pub hints: Hints,
}

impl Shape {
    pub fn of_types(open: Types) -> Self {
        Self { open, ..Self::default() }
    }

    pub fn unreadable() -> Self {
        Self { hints: UNREADABLE, ..Self::of_types(ANY) }
    }

    pub fn array_of(items: Types) -> Self {
        Self { items: Some(Box::new(Self::of_types(items))), ..Self::of_types(ARRAY) }
    }

    /// Stands in for a schema where there is none.
    pub fn of_value(value: &Value<'_>) -> Self {
        match value {
            Value::Number(_) | Value::BigInt(_) => Self::of_types(NUMBER),
            Value::Array(items) if items.iter().all(|item| item.as_str().is_some()) => Self::array_of(STRING),
            Value::Array(_) | Value::Object(_) => Self::of_types(OBJECT),
            _ => Self::of_types(STRING),
        }
    }

    /// Whether the schema names this type. One that admits anything names none.
    pub fn names(&self, types: Types) -> bool {
        self.open != ANY && self.open & types != 0
    }

    pub fn hints(&self, hints: Hints) -> bool {
        self.hints & hints != 0
    }

    pub fn items_hint(&self, hints: Hints) -> bool {
        self.items.as_ref().is_some_and(|items| items.hints(hints))
    }

    /// Whether every value admitted is a boolean, a named member, or an array of those.
    pub fn is_closed(&self) -> bool {
        match self.open & !BOOLEAN {
            0 => self.open != 0 || !self.members.is_empty(),
            ARRAY => self.items.as_ref().is_some_and(|items| items.is_closed()),
            _ => false,
        }
    }

    /// The booleans and named members, an array's included.
    pub fn closed_set(&self) -> Members {
        let mut members = self.members.clone();
        if self.names(BOOLEAN) {
            members.extend(["true", "false"].map(String::from));
        }
        if let Some(items) = self.items.as_ref().filter(|items| items.is_closed()) {
            members.extend(items.closed_set());
        }
        members
    }

    /// What either admits.
    pub fn or(mut self, other: Self) -> Self {
        let (lists, other_lists) = (self.open & ARRAY != 0, other.open & ARRAY != 0);
        let unstated = || Box::new(Self::of_types(ANY));
        self.items = match (self.items, other.items) {
            (None, None) => None,
            (items, None) if !other_lists => items,
            (None, items) if !lists => items,
            (mine, theirs) => Some(Box::new(mine.unwrap_or_else(unstated).or(*theirs.unwrap_or_else(unstated)))),
        };
        self.open |= other.open;
        self.hints |= other.hints;
        self.members.extend(other.members);
        self
    }

    /// What both admit.
    pub fn and(self, other: Self) -> Self {
        let kept = |member: &&String| self.admits(member) && other.admits(member);
        let members = self.members.iter().chain(&other.members).filter(kept).cloned().collect();
        let items = match (self.items, other.items) {
            (Some(mine), Some(theirs)) => Some(Box::new(mine.and(*theirs))),
            (mine, theirs) => mine.or(theirs),
        };
        Self { open: self.open & other.open, members, items, hints: self.hints | other.hints }
    }

    fn admits(&self, member: &str) -> bool {
        let its_type = match member.as_bytes().first() {
            Some(b'"') => STRING,
            Some(b't' | b'f') => BOOLEAN,
            _ => NUMBER,
        };
        self.open & its_type != 0 || self.members.contains(member)
    }
}
