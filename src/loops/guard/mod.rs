//! The rules, applied to calls as they happen.

mod advice;
mod callers;
mod hashing;
mod shared;
mod typos;

use serde::Deserialize;
use tsify::Tsify;

pub use advice::Verdict;
use callers::Callers;
use hashing::Hasher;
pub use hashing::LIVE_BUDGET;
pub use shared::{SharedGuard, StoreRequest, Stored};
use typos::Typos;

use super::block::{Block, DEFAULT_COOLDOWN_MS};
use super::label::Episode;
use super::options::require;
use super::stale::{Repetition, Seen, judge, streak_back};
use super::{AnalyzeOptions, Attempt, Outcome, allow};
use crate::Result;
use crate::value::Value;

/// The range of the memory for histories: room for one caller at least, and a quarter of an instance at most.
const MIN_BYTES: usize = 1 << 16;
const MAX_BYTES: usize = 1 << 30;

/// What a guard does about the loops that it finds.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GuardSettings {
    /// Whether to refuse a call that keeps getting the same answer, with no progress in between. Default: false.
    pub block: bool,
    /// How long after it last ran a blocked call may be tried again. Default: 30 seconds.
    pub cooldown_ms: f64,
    /// The names of tools that are always allowed.
    #[tsify(type = "readonly string[]")]
    pub exempt: Vec<String>,
    /// The memory for all histories. Past it, the callers seen longest ago are forgotten. Default: 16 MiB.
    pub max_bytes: usize,
}

impl Default for GuardSettings {
    fn default() -> Self {
        Self { block: false, cooldown_ms: DEFAULT_COOLDOWN_MS, exempt: Vec::new(), max_bytes: 16 << 20 }
    }
}

impl GuardSettings {
    /// Reads an options object, and refuses a value that is out of range.
    pub fn read(options: &Value<'_>) -> Result<Self> {
        let settings: Self = options.typed()?;
        require(settings.cooldown_ms > 0.0 && settings.cooldown_ms.is_finite(), "cooldownMs", "finite and above 0")?;
        require((MIN_BYTES..=MAX_BYTES).contains(&settings.max_bytes), "maxBytes", "from 64 KiB to 1 GiB")?;
        Ok(settings)
    }
}

/// A call as its tool receives it.
#[derive(Clone, Copy, Debug)]
pub struct LiveCall<'a> {
    /// The server that has the tool, where there are several.
    pub server: Option<&'a str>,
    /// The tool's name.
    pub tool: &'a str,
    /// Its arguments, raw.
    pub arguments: &'a Value<'a>,
    /// Whose history it belongs to.
    pub caller: &'a str,
    /// Whether that history may be several chats', none of which saw the others' answers.
    pub is_approximate: bool,
    /// Equal for calls that the model sent together, where that is known.
    pub turn: Option<&'a str>,
    /// When it was sent, in milliseconds.
    pub start: f64,
    /// The time now.
    pub now: f64,
}

impl<'a> LiveCall<'a> {
    /// A call with no server, caller or turn, which takes no time.
    pub fn new(tool: &'a str, arguments: &'a Value<'a>, now: f64) -> Self {
        Self { server: None, tool, arguments, caller: "", is_approximate: false, turn: None, start: now, now }
    }
}

/// Remembers each caller's recent calls, as keyed hashes, and says when one is stuck.
///
/// ```
/// use toolsift::loops::{AnalyzeOptions, Guard, GuardSettings, LiveCall, Outcome, Verdict};
/// use toolsift::value::Value;
///
/// let mut guard = Guard::new(AnalyzeOptions::default(), GuardSettings::default(), &[7; 32]);
/// let call = LiveCall::new("deploy", &Value::Null, 0.0);
/// for _ in 0..3 {
///     assert_eq!(guard.check(call), Verdict::Allow);
///     guard.observe(call, Outcome::Failure, Some(&"403 Forbidden".into()));
/// }
/// assert!(matches!(guard.check(call), Verdict::Warn { .. }));
/// ```
pub struct Guard {
    options: AnalyzeOptions,
    settings: GuardSettings,
    hasher: Hasher,
    callers: Callers,
    typos: Typos,
    /// Calls of any caller up to this time may be missing, because a store did not answer.
    incomplete_until: f64,
}

impl Guard {
    /// A guard that hashes under `key`, which should be random.
    pub fn new(options: AnalyzeOptions, settings: GuardSettings, key: &[u8; 32]) -> Self {
        let callers = Callers::new(settings.max_bytes, allow::memory(&options));
        let typos = Typos::new(&options);
        Self { options, settings, hasher: Hasher::new(key), callers, typos, incomplete_until: f64::NEG_INFINITY }
    }

    /// Whether a call that is about to run would prolong a loop. It remembers nothing.
    pub fn check(&self, call: LiveCall<'_>) -> Verdict {
        let history = self.callers.get(self.hasher.text(call.caller)).filter(|_| !self.is_exempt(call.tool));
        let mut seen = history.map(|history| history.seen()).unwrap_or_default();
        let Some(next) = self.predict(call, &seen) else { return Verdict::Allow };
        let at = seen.len();
        seen.push(judge(&seen, &next, &self.options));
        // A prediction must not create a loop, so the calls that really ran must already be one. For a cycle of
        // successes, it is enough that the previous call is in a loop.
        let Some(repetition) = seen[at].loops().next() else { return Verdict::Allow };
        let goes_round = repetition == Repetition::SameCall && !next.failed() && !seen[at - 1].call.failed();
        let mut earlier = streak_back(&seen, at, repetition).nth(1).into_iter().chain(goes_round.then_some(at - 1));
        let Some((last, repetition)) = earlier.find_map(|call| Some((call, seen[call].loops().next()?))) else {
            return Verdict::Allow;
        };
        let block = self.settings.block.then(|| Block::of_last(&seen, &self.options, self.settings.cooldown_ms));
        // A call that the history lacks may have fixed the cause, so a block must rest only on later calls.
        let incomplete_until =
            history.map_or(self.incomplete_until, |history| history.incomplete_until.max(self.incomplete_until));
        match block.flatten().filter(|block| block.since > incomplete_until) {
            Some(block) => Verdict::block(&block),
            None => self.warning(&seen, last, repetition),
        }
    }

    /// The call with the outcome that it had last time. A new call is predicted to fail if its tool's last call did.
    fn predict(&self, call: LiveCall<'_>, seen: &[Seen<'_>]) -> Option<Attempt> {
        let (tool, past) = (self.hasher.tool(call).tool, || seen.iter().rev().map(|it| it.call));
        let last_of_tool = past().find(|it| it.tool == tool)?;
        let attempt = self.hasher.attempt(call, last_of_tool.failed(), &self.options);
        let precedent = past().find(|it| attempt.is_exactly(it)).or(last_of_tool.failed().then_some(last_of_tool))?;
        let Attempt { outcome, answer, error, answer_ids, .. } = *precedent;
        Some(Attempt { outcome, answer, error, answer_ids, ..attempt })
    }

    fn warning(&self, seen: &[Seen<'_>], last: usize, repetition: Repetition) -> Verdict {
        let episode = Episode::of_streak(seen, last, repetition, &self.options);
        episode.map_or(Verdict::Allow, |episode| Verdict::warn(&episode, seen[last].streak(repetition).calls, seen))
    }

    /// Remembers a call that ran, and says whether it was part of a loop. With no `result`, a success is
    /// taken to have brought something new, and a failure to have met the same error as before.
    pub fn observe(&mut self, call: LiveCall<'_>, outcome: Outcome, result: Option<&Value<'_>>) -> Verdict {
        let (attempt, caller) = (self.attempt(call, outcome, result), self.hasher.text(call.caller));
        let mut history = self.callers.take(caller);
        history.push(attempt, None, &self.options);
        let verdict = self.verdict_on(&history.seen());
        self.callers.put(caller, history);
        verdict
    }

    fn attempt(&mut self, call: LiveCall<'_>, outcome: Outcome, result: Option<&Value<'_>>) -> Attempt {
        self.typos.look_in(call.arguments, &self.options);
        let (is_exempt, failed) = (self.is_exempt(call.tool), outcome == Outcome::Failure);
        let attempt = Attempt { outcome, is_exempt, ..self.hasher.attempt(call, failed, &self.options) };
        match (outcome, result) {
            (Outcome::Failure, _) if is_exempt || result.is_none() => attempt,
            (Outcome::Unanswered, _) => self.hasher.answered(attempt, call, None),
            _ => self.hasher.answered(attempt, call, result),
        }
    }

    /// The verdict on the last of these calls, which has run.
    fn verdict_on(&self, seen: &[Seen<'_>]) -> Verdict {
        let repetition =
            seen.last().filter(|it| it.call.outcome != Outcome::Unanswered).and_then(|it| it.loops().next());
        repetition.map_or(Verdict::Allow, |repetition| self.warning(seen, seen.len() - 1, repetition))
    }

    /// The mistakes in the options that calls have shown since this was last asked. Each is given once.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.typos.take_problems()
    }

    /// The bytes that the histories take, by the count that `max_bytes` bounds.
    pub fn bytes(&self) -> usize {
        self.callers.bytes()
    }

    fn is_exempt(&self, tool: &str) -> bool {
        self.settings.exempt.iter().any(|name| name == tool)
    }
}
