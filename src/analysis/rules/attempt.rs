//! A call as the rules see it: hashes, an outcome and a time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;

use crate::record::{Bitset, Name};

/// Tracers round a start down to the millisecond, so calls in sequence can seem to overlap by that.
const CLOCK_STEP_MS: f64 = 1.0;

/// Whole names that say what a call is aimed at, besides those of identifiers and cursors.
const OTHER_TARGETS: [&str; 4] = ["number", "sku", "page", "offset"];

/// Stands for a text or a value. Two that differ share one with a chance of 2⁻⁶⁴.
pub type Hash64 = NonZeroU64;

/// The [`Hash64`] of something public, or already hashed under a key.
pub fn hash(of: impl Hash) -> Hash64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    Hash64::new(hasher.finish()).unwrap_or(Hash64::MIN)
}

/// What an argument is to its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An identifier or a place in a listing. Changing it makes another call, however much stays.
    Target,
    /// One of a few choices, which says little about what the call is for.
    Setting,
    /// Anything else.
    Content,
}

impl Role {
    pub fn of(is_target: bool, is_setting: bool) -> Self {
        match (is_target, is_setting) {
            (true, _) => Role::Target,
            (false, true) => Role::Setting,
            (false, false) => Role::Content,
        }
    }
}

/// Whether an argument of this name is a [`Role::Target`]. Only the name can tell: the record of
/// an identifier looks like that of any value too long for a fingerprint.
pub fn names_a_target(name: &str) -> bool {
    let singular = Name::new(name.strip_suffix('s').unwrap_or(name));
    singular.is_identifier() || singular.is_cursor() || OTHER_TARGETS.iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// One argument of an attempt.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Equal for equal names.
    pub name: u32,
    pub role: Role,
    /// `None` when only its presence is known.
    pub value: Option<Hash64>,
    /// Empty when there is none.
    pub fingerprint: Bitset,
    /// Whether that is an `fpx`, which cannot be compared with an `fp`.
    pub is_wide: bool,
}

/// One call.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// Equal for equal tools.
    pub tool: u32,
    /// In order of `name`.
    pub arguments: Box<[Argument]>,
    /// How many more arguments it had, of which nothing is known.
    pub unrecorded: u32,
    /// Equal for equal calls. A call with an unknown argument equals no other, and has none.
    pub identity: Option<Hash64>,
    pub failed: bool,
    /// Whether it is known, or must be assumed, to have returned what the last equal call did.
    pub same_result: bool,
    /// Milliseconds, or NaN when unknown: then no pause is too long and nothing overlaps.
    pub start: f64,
    pub end: f64,
}

impl Attempt {
    /// A successful call at an unknown time.
    pub fn new(tool: u32, mut arguments: Vec<Argument>, unrecorded: u32) -> Self {
        arguments.sort_by_key(|argument| argument.name);
        let attempt = Self {
            tool,
            arguments: arguments.into(),
            unrecorded,
            identity: None,
            failed: false,
            same_result: true,
            start: f64::NAN,
            end: f64::NAN,
        };
        Self { identity: attempt.arguments_hash().map(|arguments| hash((tool, arguments))), ..attempt }
    }

    /// Equal for equal arguments, unless one is unknown.
    pub fn arguments_hash(&self) -> Option<Hash64> {
        let known = (self.unrecorded == 0).then_some(&self.arguments)?;
        known.iter().try_fold(Hash64::MIN, |so_far, it| Some(hash((so_far, it.name, it.value?))))
    }

    /// Whether this began no more than `window_ms` after `earlier` ended.
    pub fn is_within(&self, window_ms: f64, earlier: &Self) -> bool {
        let pause = self.start - earlier.end;
        pause.is_nan() || pause <= window_ms
    }

    /// Whether this can be an answer to a failure of `earlier`: one made in parallel cannot.
    pub fn follows_failure(&self, window_ms: f64, earlier: &Self) -> bool {
        let overlaps = earlier.end - self.start > CLOCK_STEP_MS;
        earlier.failed && !overlaps && self.is_within(window_ms, earlier)
    }
}
