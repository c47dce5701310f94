//! Bindings for the guard of [`crate::loops`].

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::fingerprint::MasterKey;
use crate::loops::{
    AnalyzeOptions, Guard, GuardSettings, LIVE_BUDGET, LiveCall, Outcome, SharedGuard, StoreRequest, Stored, Verdict,
};
use crate::value::Value;
use crate::value::tape::{self, Budget};
use crate::wasm::{to_js, wipe};
use crate::{Error, Result};

/// The budget for each part of a live call.
#[wasm_bindgen(js_name = liveBudget)]
pub fn live_budget() -> Result<Ts<Budget>> {
    to_js(&LIVE_BUDGET)
}

/// A [`Guard`], whose options are checked before the host may draw its key.
#[wasm_bindgen]
pub struct CoreGuard {
    options: AnalyzeOptions,
    settings: GuardSettings,
    guard: Option<Guard>,
}

#[wasm_bindgen]
impl CoreGuard {
    /// Takes `AnalyzeOptions` and `GuardSettings`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8], settings: &[u8]) -> Result<Self> {
        wipe::freed_memory();
        let options = AnalyzeOptions::read(&tape::decode(options)?)?;
        Ok(Self { options, settings: GuardSettings::read(&tape::decode(settings)?)?, guard: None })
    }

    /// Takes 32 random bytes.
    pub fn start(&mut self, key: &[u8]) {
        self.guard = key.try_into().ok().map(|key| Guard::new(self.options.clone(), self.settings.clone(), key));
    }

    /// The verdict on a `GuardedCall` before it runs.
    pub fn check(&mut self, call: &[u8], now: f64) -> Result<Ts<Verdict>> {
        self.judge(call, now, |guard, call, _| guard.check(call))
    }

    /// The verdict on a `GuardedCall` that ran, with its `result` beside its other members.
    pub fn observe(&mut self, call: &[u8], now: f64, failed: bool, is_unanswered: bool) -> Result<Ts<Verdict>> {
        self.judge(call, now, |guard, call, result| guard.observe(call, Outcome::of(failed, is_unanswered), result))
    }

    /// The mistakes in the options that calls have shown.
    #[wasm_bindgen(js_name = takeProblems)]
    pub fn take_problems(&mut self) -> Vec<String> {
        self.guard.as_mut().map(Guard::take_problems).unwrap_or_default()
    }

    fn judge(
        &mut self,
        call: &[u8],
        now: f64,
        verdict: impl FnOnce(&mut Guard, LiveCall<'_>, Option<&Value<'_>>) -> Verdict,
    ) -> Result<Ts<Verdict>> {
        let guard = self.guard.as_mut().ok_or_else(|| Error::invalid("the guard has no key"))?;
        with_call(call, now, |call, result| to_js(&verdict(guard, call, result)))
    }
}

/// A [`SharedGuard`]. What the store gave is text, with a line for each entry: its time, a space and the entry.
#[wasm_bindgen]
pub struct CoreSharedGuard {
    options: AnalyzeOptions,
    settings: GuardSettings,
    key: MasterKey,
    guard: Option<SharedGuard>,
}

/// The verdict on a call that ran, and whether the store has that call.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SharedVerdict {
    verdict: Verdict,
    is_stored: bool,
}

#[wasm_bindgen]
impl CoreSharedGuard {
    /// Takes `AnalyzeOptions`, `GuardSettings` and the bytes of a master key.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8], settings: &[u8], key: &[u8]) -> Result<Self> {
        let CoreGuard { options, settings, .. } = CoreGuard::new(options, settings)?;
        Ok(Self { options, settings, key: MasterKey::from_bytes(key, true)?, guard: None })
    }

    /// Takes random bytes.
    pub fn start(&mut self, random: &[u8]) {
        let seed = random.first_chunk().copied().map(u64::from_le_bytes);
        self.guard = seed.map(|seed| SharedGuard::new(self.options.clone(), self.settings.clone(), &self.key, seed));
    }

    /// What to read before a call of this caller.
    pub fn reading(&mut self, caller: &str) -> Result<Ts<StoreRequest>> {
        to_js(&self.guard()?.reading(caller))
    }

    /// The verdict on a `GuardedCall` before it runs.
    pub fn check(&mut self, call: &[u8], now: f64, stored: Option<String>) -> Result<Ts<Verdict>> {
        let (guard, stored) = (self.guard()?, stored.as_deref().map(entries_in));
        with_call(call, now, |call, _| to_js(&guard.check(call, stored.as_deref())))
    }

    /// What to append for a `GuardedCall` that ran, with its `result` beside its other members.
    pub fn writing(
        &mut self,
        call: &[u8],
        now: f64,
        failed: bool,
        is_unanswered: bool,
        running_ms: f64,
        deadline: f64,
    ) -> Result<Ts<StoreRequest>> {
        let (guard, outcome) = (self.guard()?, Outcome::of(failed, is_unanswered));
        with_call(call, now, |call, result| to_js(&guard.writing(call, outcome, result, running_ms, deadline)))
    }

    /// The verdict on that call.
    pub fn observe(&mut self, caller: &str, entry: &str, stored: &str) -> Result<Ts<SharedVerdict>> {
        let (verdict, is_stored) = self.guard()?.observe(caller, entry, &entries_in(stored));
        to_js(&SharedVerdict { verdict, is_stored })
    }

    /// Whether the store has given an entry that could not be opened.
    #[wasm_bindgen(js_name = hasSeenForeignEntry)]
    pub fn has_seen_foreign_entry(&self) -> bool {
        self.guard.as_ref().is_some_and(|guard| guard.has_seen_foreign_entry)
    }

    /// The mistakes in the options that calls have shown.
    #[wasm_bindgen(js_name = takeProblems)]
    pub fn take_problems(&mut self) -> Vec<String> {
        self.guard.as_mut().map(SharedGuard::take_problems).unwrap_or_default()
    }

    fn guard(&mut self) -> Result<&mut SharedGuard> {
        self.guard.as_mut().ok_or_else(|| Error::invalid("the guard has not started"))
    }
}

fn entries_in(lines: &str) -> Vec<Stored<'_>> {
    let parts = lines.lines().map(|line| line.split_once(' ').unwrap_or_default());
    parts.map(|(time, entry)| Stored { entry, time: time.parse().unwrap_or(f64::NAN) }).collect()
}

fn with_call<T>(call: &[u8], now: f64, judge: impl FnOnce(LiveCall<'_>, Option<&Value<'_>>) -> Result<T>) -> Result<T> {
    wipe::stack_after(|| {
        let members = tape::decode(call)?;
        let call = LiveCall {
            server: Some(text(&members, "server")?).filter(|name| !name.is_empty()),
            tool: text(&members, "tool")?,
            caller: text(&members, "caller")?,
            is_approximate: members.get("approximate").is_true(),
            arguments: members.get("arguments"),
            turn: members.get("turn").as_str(),
            start: members.get("start").as_f64().unwrap_or(now),
            now,
        };
        let result = members.entries().iter().find(|(name, _)| name == "result");
        judge(call, result.map(|(_, result)| result))
    })
}

fn text<'a>(call: &'a Value<'_>, name: &str) -> Result<&'a str> {
    call.get(name).as_str().ok_or_else(|| Error::invalid(format!("{name} must be text")))
}
