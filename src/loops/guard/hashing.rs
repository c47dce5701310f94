//! Reduces raw calls to attempts under a guard's key, so that no text is kept.

use std::borrow::Cow;

use super::LiveCall;
use crate::fingerprint::features::{Features, changes_data};
use crate::fingerprint::mac::MacKey;
use crate::fingerprint::policy::{Catalog, Rules, Source};
use crate::fingerprint::public_bits::public_bits;
use crate::fingerprint::results::{Echoes, Masked, Quotes, has_no_content};
use crate::loops::allow::Role;
use crate::loops::attempt::{ToolId, Unrecorded, hash};
use crate::loops::{AnalyzeOptions, Argument, Attempt, Hash64};
use crate::record::Bitset;
use crate::record::canonical::{self, Limits};
use crate::value::Value;
use crate::value::tape::Budget;

/// How much of a call's arguments, and of its result, is read.
pub const LIVE_BUDGET: Budget = Budget { depth: 20, values: 1 << 17, text: 1 << 22, total: 1 << 24 };

/// The budget has bounded the value already.
const NO_LIMITS: Limits = Limits { bytes: usize::MAX, depth: LIVE_BUDGET.depth, values: usize::MAX, items: usize::MAX };

/// A call with more is hashed as one argument, which bounds what its history holds.
const MAX_ARGUMENTS: usize = 32;

pub struct Hasher {
    key: MacKey,
    /// Has no tools, so it goes by names and types, as the reader of a log does.
    policies: Catalog,
    /// A counter that gives each unread answer a hash of its own.
    pub unknown_answers: u64,
}

impl Hasher {
    pub fn new(key: &[u8; 32]) -> Self {
        Self { key: MacKey::new(key), policies: Catalog::new(Rules::default(), false), unknown_answers: 0 }
    }

    pub fn text(&self, text: &str) -> Hash64 {
        hash(self.key.sign(text.as_bytes()))
    }

    pub fn tool(&self, call: LiveCall<'_>) -> ToolId {
        let server = call.server.map_or(0, |server| self.name(server));
        ToolId { server, tool: hash((server, self.text(call.tool))).get() as u32 }
    }

    /// A result that is missing, or was not read whole, equals no other.
    pub fn answered(&mut self, attempt: Attempt, call: LiveCall<'_>, result: Option<&Value<'_>>) -> Attempt {
        let is_fetched = !attempt.failed() && has_no_content(call.arguments);
        let Some(masked) = result.and_then(|result| Masked::new(result, &Echoes::default(), is_fetched)) else {
            self.unknown_answers = self.unknown_answers.wrapping_add(1);
            return Attempt { answer: Some(hash(self.unknown_answers)), ..attempt };
        };
        let answer = masked.digest(&self.key);
        let error = (attempt.failed() && masked.is_error_sized()).then(|| {
            let mut quotes = Quotes::new(call.tool);
            quotes.add(call.arguments);
            hash(self.key.digest(&masked.error_pattern(&quotes)))
        });
        Attempt { answer: Some(hash(answer)), error, answer_ids: hash((answer, masked.ids)).get() as u16, ..attempt }
    }

    /// Fingerprints cost far more than hashes, and the guard compares only those of failures.
    pub fn attempt(&self, call: LiveCall<'_>, with_fingerprints: bool, options: &AnalyzeOptions) -> Attempt {
        let with_role = |name, value| (name, value, Role::named(name));
        let given: Vec<(&str, &Value<'_>, Role)> = match call.arguments {
            Value::Null => Vec::new(),
            Value::Object(entries) if entries.len() <= MAX_ARGUMENTS => {
                let kept = entries.iter().filter(|(name, value)| !options.ignores(name) && !value.is_null());
                kept.map(|(name, value)| with_role(name.as_ref(), value)).collect()
            }
            whole => vec![with_role("", whole)],
        };
        // The guard finds values alike only where their records would be, so that both give one verdict.
        let mut comparable = Vec::new();
        if with_fingerprints || given.iter().any(|&(.., role)| role == Role::Query) {
            self.policies.each_argument(call.tool, Source::Own, call.arguments, &mut |it| {
                if it.policy.fp && !it.policy.withholds(it.value) && !it.value.as_str().is_some_and(changes_data) {
                    comparable.push(self.name(it.name));
                }
            });
        }
        let argument = |(text, value, role): (&str, &Value<'_>, Role)| {
            let name = self.name(text);
            let is_comparable = comparable.contains(&name);
            Argument {
                name,
                role: role.given(is_comparable),
                is_choice: false,
                value: canonical::encode_within(value, NO_LIMITS).map(|text| self.text(&text)),
                fingerprint: if with_fingerprints && is_comparable { fingerprint(value) } else { Bitset::default() },
                is_wide: false,
            }
        };
        let arguments: Vec<_> = given.into_iter().map(argument).collect();
        let lost = arguments.iter().filter(|argument| argument.value.is_none()).count() as u32;
        let attempt = Attempt::new(self.tool(call), arguments, Unrecorded { lost, ..Unrecorded::default() });
        let runs_sleep =
            |(name, value): &(Cow<'_, str>, Value<'_>)| sleeps(value) && Role::named(name) == Role::Command;
        Attempt {
            is_approximate: call.is_approximate,
            sleeps: call.arguments.entries().iter().any(runs_sleep),
            turn: call.turn.map(|turn| self.text(turn)),
            start: call.start,
            end: call.now,
            ..attempt
        }
    }

    fn name(&self, name: &str) -> u32 {
        self.text(name).get() as u32
    }
}

/// Which bit a feature sets does not depend on the guard's key, so neither does a verdict.
fn fingerprint(value: &Value<'_>) -> Bitset {
    let features = Features::of_list(value.items()).or_else(|| Features::of_short_text(value));
    features.as_ref().map(public_bits).unwrap_or_default()
}

/// Whether a shell command begins with a wait. It may be an item of a list, as in `["bash", "-c", "sleep 5"]`.
fn sleeps(command: &Value<'_>) -> bool {
    let program = command.as_str().and_then(|text| text.split_whitespace().next()).unwrap_or_default();
    ["sleep", "start-sleep"].iter().any(|it| program.eq_ignore_ascii_case(it)) || command.items().iter().any(sleeps)
}
