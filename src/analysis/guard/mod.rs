//! The rules, applied to calls as they happen.

mod advice;
mod callers;
mod hashing;

use serde::Deserialize;
use tsify::Tsify;

pub use advice::Verdict;
use callers::{Callers, History};
use hashing::Hasher;
pub use hashing::LIVE_BUDGET;

use super::rules::{self, AnalyzeOptions, Attempt, Episode, FindingKind, Severity, Timeline, require};
use crate::Result;
use crate::value::Value;

/// A caller's history holds this many calls, or twice the longest pattern if that is more.
const HISTORY_CALLS: usize = 64;
const MIN_BYTES: usize = 1 << 16;
const MAX_BYTES: usize = 1 << 30;

/// What a guard does about the loops that it finds.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GuardSettings {
    /// Whether to refuse a call that has kept failing with nothing new in between. Default: false.
    pub block: bool,
    /// How long after its last failure a blocked call may be tried again. Default: 30 seconds.
    pub cooldown_ms: f64,
    /// The names of tools that are always allowed.
    #[tsify(type = "readonly string[]")]
    pub exempt: Vec<String>,
    /// The memory for all histories. Past it, the callers seen longest ago are forgotten. Default: 16 MiB.
    pub max_bytes: usize,
}

impl Default for GuardSettings {
    fn default() -> Self {
        Self { block: false, cooldown_ms: 30_000.0, exempt: Vec::new(), max_bytes: 16 << 20 }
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
    /// Milliseconds.
    pub now: f64,
}

/// Remembers each caller's recent calls, as keyed hashes, and says when one is stuck.
///
/// ```
/// use toolsift::analysis::{AnalyzeOptions, Guard, GuardSettings, LiveCall, Verdict};
/// use toolsift::value::Value;
///
/// let mut guard = Guard::new(AnalyzeOptions::default(), GuardSettings::default(), &[7; 32]);
/// let call = LiveCall { server: None, tool: "deploy", arguments: &Value::Null, caller: "", now: 0.0 };
/// for _ in 0..3 {
///     assert_eq!(guard.check(call), Verdict::Allow);
///     guard.observe(call, true, None);
/// }
/// assert!(matches!(guard.check(call), Verdict::Warn { .. }));
/// ```
pub struct Guard {
    options: AnalyzeOptions,
    settings: GuardSettings,
    hasher: Hasher,
    callers: Callers,
}

impl Guard {
    /// A guard that hashes under `key`, which should be random.
    pub fn new(options: AnalyzeOptions, settings: GuardSettings, key: &[u8; 32]) -> Self {
        let callers = Callers::new(settings.max_bytes, HISTORY_CALLS.max(2 * options.longest_pattern()));
        Self { options, settings, hasher: Hasher::new(key), callers }
    }

    /// Whether a call that is about to run would prolong a loop. It remembers nothing.
    pub fn check(&mut self, call: LiveCall<'_>) -> Verdict {
        if self.is_exempt(call.tool) {
            return Verdict::Allow;
        }
        let Some(History { calls, .. }) = self.callers.get(self.hasher.text(call.caller)) else {
            return Verdict::Allow;
        };
        let tool = self.hasher.tool(call);
        let Some(&Attempt { failed, .. }) = calls.iter().rfind(|it| it.tool == tool) else { return Verdict::Allow };

        // Suppose that it goes as it did last time, or else as its tool's last call did.
        let attempt = self.hasher.attempt(call, failed);
        let failed = match last_equal(calls, &attempt) {
            Some(position) => calls[position].failed,
            None if failed => true,
            None => return Verdict::Allow,
        };
        calls.push(Attempt { failed, ..attempt });
        let verdict = judge_next(calls, &self.options, &self.settings);
        calls.pop();
        verdict
    }

    /// Remembers a call that ran, and says whether it was part of a loop. A call with no `result`,
    /// or one too large to hash, is taken to have returned something new.
    pub fn observe(&mut self, call: LiveCall<'_>, failed: bool, result: Option<&Value<'_>>) -> Verdict {
        let is_exempt = self.is_exempt(call.tool);
        let (attempt, result) = if is_exempt {
            (self.hasher.unread_attempt(call), None)
        } else {
            (self.hasher.attempt(call, failed), result.filter(|_| !failed).and_then(|it| self.hasher.value(it)))
        };
        let caller = self.hasher.text(call.caller);
        let mut history = self.callers.take(caller);
        let same_result = last_equal(&history.calls, &attempt).is_some_and(|it| history.results[it] == result);
        history.push(Attempt { failed, same_result: same_result && result.is_some(), ..attempt }, result);

        let episode = if is_exempt { None } else { loop_at(&history.calls, &self.options, history.calls.len() - 1) };
        self.callers.put(caller, history);
        episode.map_or(Verdict::Allow, |episode| Verdict::warn(&episode))
    }

    /// The bytes that the histories take, by the count that `max_bytes` bounds.
    pub fn bytes(&self) -> usize {
        self.callers.bytes()
    }

    fn is_exempt(&self, tool: &str) -> bool {
        self.settings.exempt.iter().any(|name| name == tool)
    }
}

fn last_equal(calls: &[Attempt], attempt: &Attempt) -> Option<usize> {
    calls.iter().rposition(|call| call.identity.is_some() && call.identity == attempt.identity)
}

/// The loop that a call is part of. Unlike an analysis, a guard knows that a `repeat` brought
/// nothing new, so that is one too.
fn loop_at(calls: &[Attempt], options: &AnalyzeOptions, call: usize) -> Option<Episode> {
    let is_loop = |episode: &Episode| episode.severity > Severity::Info || episode.kind == FindingKind::Repeat;
    let mut episodes = rules::episodes(&Timeline::new(calls, options)).into_iter();
    episodes.find(|episode| is_loop(episode) && episode.calls.contains(&call))
}

/// Judges the last of `calls`, which has not run. It counts only against a loop that stands without it.
fn judge_next(calls: &[Attempt], options: &AnalyzeOptions, settings: &GuardSettings) -> Verdict {
    let next = calls.len() - 1;
    let previous = loop_at(calls, options, next).and_then(|episode| episode.calls.iter().copied().nth_back(1));
    let Some(episode) = previous.and_then(|previous| loop_at(&calls[..next], options, previous)) else {
        return Verdict::Allow;
    };
    if settings.block
        && let (FindingKind::RetryLoop, Some(previous)) = (episode.kind, previous)
        && let Some(&first) = episode.calls.iter().nth_back(options.retry_failures - 1)
        && calls[previous].identity == calls[next].identity
        && Timeline::new(calls, options).progress(first, next) == 0
    {
        // A clock that was set back must not prolong the block.
        let wait_ms = settings.cooldown_ms - (calls[next].start - calls[previous].end).abs();
        if wait_ms > 0.0 {
            return Verdict::block(&episode, wait_ms);
        }
    }
    Verdict::warn(&episode)
}
