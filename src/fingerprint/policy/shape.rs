//! What a schema admits, reduced to the little that the default modes ask.

use bitflags::bitflags;
use rustc_hash::FxHashSet;

use crate::value::Value;

/// A closed set, as each member's canonical JSON.
pub type Members = FxHashSet<String>;

bitflags! {
    /// A set of JSON types. Null is never among them: a null argument gets no record.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Types: u8 {
        const BOOLEAN = 1;
        const NUMBER = 1 << 1;
        const STRING = 1 << 2;
        const ARRAY = 1 << 3;
        const OBJECT = 1 << 4;
    }

    /// What a schema says about its value, in any of its branches.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Hints: u16 {
        const SECRET = 1;
        const DESCRIBED_AS_SECRET = 1 << 1;
        /// A member or an item, at any depth, is a secret.
        const HOLDS_SECRET = 1 << 2;
        /// Some part could not be followed, and might have marked a secret.
        const UNREADABLE = 1 << 3;
        const UUID = 1 << 4;
        const DESCRIBED_AS_ID = 1 << 5;
        const EMAIL_FORMAT = 1 << 6;
        const MENTIONS_EMAIL = 1 << 7;
        const MENTIONS_CURSOR = 1 << 8;
        const MENTIONS_SQL = 1 << 9;
        const MENTIONS_MONEY = 1 << 10;
        const MENTIONS_RESULTS = 1 << 11;
    }
}

/// The values that a schema admits. The default shape admits none.
#[derive(Clone, Default)]
pub struct Shape {
    /// The types admitted whatever their value.
    pub open: Types,
    /// The scalars that `enum` or `const` lists.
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
        Self { hints: Hints::UNREADABLE, ..Self::of_types(Types::all()) }
    }

    pub fn array_of(items: Types) -> Self {
        Self { items: Some(Box::new(Self::of_types(items))), ..Self::of_types(Types::ARRAY) }
    }

    /// Stands in for a schema where there is none.
    pub fn of_value(value: &Value<'_>) -> Self {
        match value {
            Value::Number(_) | Value::BigInt(_) => Self::of_types(Types::NUMBER),
            Value::Array(items) if items.iter().all(|item| item.as_str().is_some()) => Self::array_of(Types::STRING),
            Value::Array(_) | Value::Object(_) => Self::of_types(Types::OBJECT),
            _ => Self::of_types(Types::STRING),
        }
    }

    /// Whether the schema names this type. One that admits anything names none.
    pub fn names(&self, types: Types) -> bool {
        self.open != Types::all() && self.open.intersects(types)
    }

    pub fn hints(&self, hints: Hints) -> bool {
        self.hints.intersects(hints)
    }

    pub fn items_hint(&self, hints: Hints) -> bool {
        self.items.as_ref().is_some_and(|items| items.hints(hints))
    }

    /// Whether the schema, or that of its items, has one of these hints.
    pub fn or_items_hint(&self, hints: Hints) -> bool {
        self.hints(hints) || self.items_hint(hints)
    }

    pub fn is_list_of_strings(&self) -> bool {
        let are_strings =
            |items: &Self| items.open == Types::STRING || items.open.is_empty() && !items.members.is_empty();
        self.names(Types::ARRAY) && self.items.as_deref().is_some_and(are_strings)
    }

    /// Whether every value admitted is a boolean, a named member, or an array of those.
    pub fn is_closed(&self) -> bool {
        match self.open - Types::BOOLEAN {
            others if others.is_empty() => !self.open.is_empty() || !self.members.is_empty(),
            Types::ARRAY => self.items.as_ref().is_some_and(|items| items.is_closed()),
            _ => false,
        }
    }

    /// The booleans and named members, an array's included.
    pub fn closed_set(&self) -> Members {
        let mut members = self.members.clone();
        if self.names(Types::BOOLEAN) {
            members.extend(["true", "false"].map(String::from));
        }
        if let Some(items) = self.items.as_ref().filter(|items| items.is_closed()) {
            members.extend(items.closed_set());
        }
        members
    }

    /// What either admits.
    pub fn or(mut self, other: Self) -> Self {
        let (lists, other_lists) = (self.open.contains(Types::ARRAY), other.open.contains(Types::ARRAY));
        let unstated = || Box::new(Self::of_types(Types::all()));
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
            Some(b'"') => Types::STRING,
            Some(b't' | b'f') => Types::BOOLEAN,
            _ => Types::NUMBER,
        };
        self.open.contains(its_type) || self.members.contains(member)
    }
}
