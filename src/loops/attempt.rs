//! A call as the rules see it: hashes, an outcome and a time.

use std::hash::Hash;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::allow::Role;
use crate::record::Bitset;
use crate::value;

/// Tracers round a start down to the millisecond, so calls in sequence can seem to overlap by that.
pub const CLOCK_STEP_MS: f64 = 1.0;

/// The hash of a text or a value. Two different ones collide with a chance of 2⁻⁶⁴.
pub type Hash64 = NonZeroU64;

/// A hash with no key. Use it only on what is public, or already hashed under a key.
pub fn hash(of: impl Hash) -> Hash64 {
    Hash64::new(value::hash(of)).unwrap_or(Hash64::MIN)
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It worked.
    Success,
    /// It ended in an error of any kind.
    Failure,
    /// It was cancelled, or no reply was seen. It may have had its effect.
    Unanswered,
}

impl Outcome {
    /// A call with no answer is `Unanswered`, even if its host marked it as failed.
    pub fn of(failed: bool, is_unanswered: bool) -> Self {
        match (is_unanswered, failed) {
            (true, _) => Outcome::Unanswered,
            (false, true) => Outcome::Failure,
            (false, false) => Outcome::Success,
        }
    }
}

/// One argument of an attempt.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
// A bitset would align it to 16 bytes, and the allocator leaves a gap before each such block.
#[repr(Rust, packed(8))]
pub struct Argument {
    /// Equal for equal names.
    pub name: u32,
    pub role: Role,
    /// Whether it was recorded in the clear, as an enum is. A guard has no schemas and cannot tell, so no loop rule may
    /// use this.
    pub is_choice: bool,
    /// `None` when only its presence is known.
    pub value: Option<Hash64>,
    /// Empty when there is none.
    pub fingerprint: Bitset,
    /// Whether the fingerprint is an `fpx`, which cannot be compared with an `fp`.
    pub is_wide: bool,
}

impl Argument {
    /// Whether it is a mere setting, so that changing it leaves the call much the same.
    pub fn is_minor(&self) -> bool {
        self.is_choice && self.role != Role::Target
    }
}

/// The arguments of a call that have no record.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unrecorded {
    /// How many the schema does not declare.
    pub undeclared: u32,
    /// One hash of all the undeclared arguments, if there is one.
    pub undeclared_hash: Option<Hash64>,
    /// How many were recorded and then lost or damaged.
    pub lost: u32,
}

/// A tool, and the server that has it. Each number is equal for equal ones.
#[derive(Clone, Copy, Debug)]
pub struct ToolId {
    pub server: u32,
    pub tool: u32,
}

/// One call. A shared guard stores this, so raise `VERSION` in `guard/shared.rs` when its fields change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub server: u32,
    pub tool: u32,
    /// In order of `name`.
    pub arguments: Box<[Argument]>,
    /// How many more arguments it had.
    pub unrecorded: u32,
    /// Equal for equal calls. A call with an unknown argument equals no other, and has none.
    pub identity: Option<Hash64>,
    /// Equal for calls that differ at most in commentary, or in what was never hashed. See
    /// [`Attempt::is_same_call`].
    pub gist: Option<Hash64>,
    pub outcome: Outcome,
    /// Equal for equal results or errors, of any tool. When unknown, it is taken to be as before.
    pub answer: Option<Hash64>,
    /// Equal for errors that differ only in what they quote of their calls, or in a traceback's lines.
    pub error: Option<Hash64>,
    /// A hash of the ids that were masked in the answer. Only a guard knows them.
    pub answer_ids: u16,
    /// Whether the guard's `exempt` names its tool. It is then in no loop, and its success is always progress.
    pub is_exempt: bool,
    /// Whether its history may be several chats', none of which saw the others' answers.
    pub is_approximate: bool,
    /// Whether it runs a command that sleeps. Records do not show that, so it may delay a block but never changes a
    /// finding.
    pub sleeps: bool,
    /// Equal for calls that the model sent together, where that is known.
    pub turn: Option<Hash64>,
    /// Milliseconds, or NaN when unknown: then no pause is too long and nothing overlaps.
    pub start: f64,
    pub end: f64,
}

impl Attempt {
    /// A successful call at an unknown time.
    pub fn new(ToolId { server, tool }: ToolId, mut arguments: Vec<Argument>, unrecorded: Unrecorded) -> Self {
        arguments.sort_unstable_by_key(|argument| argument.name);
        let described = if arguments.iter().any(|it| it.role.is_described()) { Role::Commentary } else { Role::Other };
        arguments.iter_mut().filter(|it| it.role == Role::Description).for_each(|it| it.role = described);
        let count = arguments.iter().filter(|it| it.role == Role::Commentary).count();
        let has_commentary = (1..arguments.len()).contains(&count);
        let Unrecorded { undeclared, undeclared_hash, lost } = unrecorded;
        let hash_of = |counts: &dyn Fn(&&Argument) -> bool| {
            let start = hash((tool, undeclared, undeclared_hash));
            arguments.iter().filter(counts).fold(start, |so_far, it| hash((so_far, it.name, it.value)))
        };
        let whole = hash_of(&|_| true);
        let gist = if has_commentary { hash_of(&|argument| argument.role != Role::Commentary) } else { whole };
        let is_known = arguments.iter().all(|it| it.value.is_some()) && (undeclared == 0 || undeclared_hash.is_some());
        Self {
            server,
            tool,
            arguments: arguments.into(),
            unrecorded: undeclared.saturating_add(lost),
            identity: (is_known && lost == 0).then_some(whole),
            gist: (lost == 0).then_some(gist),
            outcome: Outcome::Success,
            answer: None,
            error: None,
            answer_ids: 0,
            is_exempt: false,
            is_approximate: false,
            sleeps: false,
            turn: None,
            start: f64::NAN,
            end: f64::NAN,
        }
    }

    pub fn failed(&self) -> bool {
        self.outcome == Outcome::Failure
    }

    pub fn roles(&self) -> impl Iterator<Item = Role> {
        self.arguments.iter().map(|argument| argument.role)
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles().any(|it| it == role)
    }

    /// Whether this is `earlier` again, though perhaps with other commentary. A failure may also have an argument
    /// with no hash, since its error shows whether that made a difference.
    pub fn is_same_call(&self, earlier: &Self) -> bool {
        self.gist.is_some() && self.gist == earlier.gist && (self.failed() || self.identity.is_some())
    }

    /// Whether every argument is known to be equal.
    pub fn is_exactly(&self, other: &Self) -> bool {
        self.identity.is_some() && self.identity == other.identity
    }

    /// Whether the two had the same result or the same error, if both answers are known.
    pub fn same_answer(&self, other: &Self) -> Option<bool> {
        let (own, others) = (self.answer?, other.answer?);
        let same_error = self.failed() && self.error.unwrap_or(own) == other.error.unwrap_or(others);
        Some(self.failed() == other.failed() && (own == others || same_error))
    }

    /// Equal for equal arguments, whatever the tool, unless one is unknown.
    pub fn arguments_hash(&self) -> Option<Hash64> {
        let known = (self.unrecorded == 0).then_some(&self.arguments)?;
        known.iter().try_fold(Hash64::MIN, |so_far, it| Some(hash((so_far, it.name, it.value?))))
    }

    /// Whether this began no more than `window_ms` after `earlier` ended.
    pub fn is_within(&self, window_ms: f64, earlier: &Self) -> bool {
        let pause = self.start - earlier.end;
        pause.is_nan() || pause <= window_ms
    }

    pub fn shares_turn(&self, other: &Self) -> bool {
        self.turn.is_some() && self.turn == other.turn
    }

    pub fn starts_before(&self, time: f64) -> bool {
        time - self.start > CLOCK_STEP_MS
    }

    /// Whether this was sent before the model could see the answer to `earlier`.
    pub fn is_sent_with(&self, earlier: &Self) -> bool {
        self.shares_turn(earlier) || self.starts_before(earlier.end)
    }

    /// Whether this can be a reaction to a failure of `earlier`. A call of the same turn cannot: the model had not seen
    /// it.
    pub fn follows_failure(&self, window_ms: f64, earlier: &Self) -> bool {
        earlier.failed() && !self.is_sent_with(earlier) && self.is_within(window_ms, earlier)
    }
}
