//! A guard whose histories are in a store, so that every replica sees every call.
//!
//! The store keeps each caller's latest attempts in order, and knows nothing else of them. A replica judges each
//! attempt that it has not seen, just as it judges its own, and keeps the result in a [`Guard`] of its own. That guard
//! is a cache while the store answers, and takes over when it does not.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::callers::History;
use super::{Guard, GuardSettings, LiveCall, Verdict};
use crate::fingerprint::MasterKey;
use crate::fingerprint::mac::MacKey;
use crate::loops::attempt::{CLOCK_STEP_MS, hash};
use crate::loops::{AnalyzeOptions, Attempt, Outcome, allow};
use crate::value::Value;

/// It is part of each history's name, so replicas of two versions never meet. Raise it if an [`Entry`] changes.
const VERSION: u8 = 1;
const NONCE_BYTES: usize = 12;
/// An entry starts with its nonce, in Base64, which also serves as its id.
const ID_CHARACTERS: usize = NONCE_BYTES / 3 * 4;
const MAX_TTL_MS: f64 = 24.0 * 3_600_000.0;

/// What the host is to ask of the store.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StoreRequest {
    /// The history's name: a keyed hash of its caller.
    pub name: String,
    /// The id of the last entry that this replica has. The store may leave out the entries before it.
    pub since: String,
    /// The entry to append, or nothing to read.
    pub entry: String,
    /// How many entries to keep.
    pub keep: usize,
    /// How long to keep them after the last append.
    pub ttl_ms: f64,
}

/// An entry as the store gives it back.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    /// As it was appended.
    pub entry: &'a str,
    /// When that was, in milliseconds by the store's clock.
    pub time: f64,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    attempt: Attempt,
    /// How long the call really ran, whatever times its host gave it.
    running_ms: f64,
    /// When its writer stops waiting for the store, by the store's clock.
    deadline: f64,
    /// Makes it differ from every other entry.
    serial: u64,
}

/// A [`Guard`] that shares its histories. It does no I/O: the host sends each [`StoreRequest`] and passes the reply in.
pub struct SharedGuard {
    guard: Guard,
    names: MacKey,
    /// An attempt's fingerprints have no key, so whoever reads the store could test a guess. Entries are therefore
    /// encrypted.
    cipher: ChaCha20Poly1305,
    nonces: MacKey,
    serial: u64,
    /// Whether the store has given an entry that could not be opened.
    pub has_seen_foreign_entry: bool,
}

impl SharedGuard {
    /// Replicas have the same `key`, and each a random `seed` of its own.
    pub fn new(options: AnalyzeOptions, settings: GuardSettings, key: &MasterKey, seed: u64) -> Self {
        let derived =
            |purpose: &str| MacKey::new(key.bytes()).sign(format!("loop guard|{VERSION}|{purpose}").as_bytes());
        let mut guard = Guard::new(options, settings, &derived("calls"));
        guard.hasher.unknown_answers = seed;
        Self {
            guard,
            names: MacKey::new(&derived("names")),
            cipher: ChaCha20Poly1305::new(&derived("entries").into()),
            nonces: MacKey::new(&derived("nonces")),
            serial: seed,
            has_seen_foreign_entry: false,
        }
    }

    /// What to read before a call.
    pub fn reading(&self, caller: &str) -> StoreRequest {
        let Guard { options, settings, hasher, callers, .. } = &self.guard;
        let longest_window = options.failure_window_ms.max(options.repeat_window_ms).max(settings.cooldown_ms);
        let since = callers.get(hasher.text(caller)).and_then(|history| history.last_id);
        StoreRequest {
            name: format!("{VERSION}:{}", hex::encode(self.names.digest(caller.as_bytes()))),
            since: since.map(|id| URL_SAFE_NO_PAD.encode(id)).unwrap_or_default(),
            entry: String::new(),
            // A replica that meets a caller for the first time must judge the calls that the rules look back on.
            keep: 2 * allow::memory(options),
            ttl_ms: (2.0 * longest_window).ceil().min(MAX_TTL_MS),
        }
    }

    /// What to append after a call that ran for `running_ms`. The host waits for the store until `deadline`.
    pub fn writing(
        &mut self,
        call: LiveCall<'_>,
        outcome: Outcome,
        result: Option<&Value<'_>>,
        running_ms: f64,
        deadline: f64,
    ) -> StoreRequest {
        self.serial = self.serial.wrapping_add(1);
        let attempt = self.guard.attempt(call, outcome, result);
        let entry = Entry { attempt, running_ms, deadline, serial: self.serial };
        let request = self.reading(call.caller);
        StoreRequest { entry: self.seal(&entry, &request.name).unwrap_or_default(), ..request }
    }

    /// As [`Guard::check`], once the store has given these entries. Without them, nothing is blocked.
    pub fn check(&mut self, call: LiveCall<'_>, stored: Option<&[Stored<'_>]>) -> Verdict {
        let caller = self.guard.hasher.text(call.caller);
        let mut history = self.guard.callers.take(caller);
        match stored {
            Some(stored) => self.catch_up(&mut history, call.caller, stored),
            None => self.guard.incomplete_until = call.now,
        }
        // The call comes after all that the store had, whatever another replica's clock said.
        let start = history.last_end().map_or(call.start, |end| end.max(call.start));
        self.guard.callers.put(caller, history);
        self.guard.check(LiveCall { start, now: start, ..call })
    }

    /// As [`Guard::observe`], for the entry that [`SharedGuard::writing`] gave. Also says whether the store has it.
    pub fn observe(&mut self, caller_text: &str, entry: &str, stored: &[Stored<'_>]) -> (Verdict, bool) {
        let caller = self.guard.hasher.text(caller_text);
        let mut history = self.guard.callers.take(caller);
        self.catch_up(&mut history, caller_text, stored);
        let id = id_of(entry).map(hash);
        let is_stored = id.and_then(|id| history.position_of(id)).is_some();
        if !is_stored && let Some(Entry { attempt, .. }) = self.open(entry, &self.reading(caller_text).name) {
            self.guard.incomplete_until = attempt.end;
            history.push(attempt, id, &self.guard.options);
        }
        let verdict = id.and_then(|id| history.position_of(id)).map(|at| self.guard.verdict_on(&history.seen()[..=at]));
        self.guard.callers.put(caller, history);
        (verdict.unwrap_or(Verdict::Allow), is_stored)
    }

    /// As [`Guard::take_problems`].
    pub fn take_problems(&mut self) -> Vec<String> {
        self.guard.take_problems()
    }

    /// Judges the entries that follow the last one that came from the store.
    fn catch_up(&mut self, history: &mut History, caller: &str, stored: &[Stored<'_>]) {
        let StoreRequest { name, keep, .. } = self.reading(caller);
        let stored = &stored[stored.len().saturating_sub(keep)..];
        let is_known =
            |history: &History, entry| id_of(entry).is_some_and(|id| history.position_of(hash(id)).is_some());
        let last = history.last_id.and_then(|id| stored.iter().position(|it| id_of(it.entry) == Some(id)));
        if last.is_none() {
            // Calls may be missing between this replica's last and the store's first, and one may have fixed the cause.
            history.note_gap();
        }
        let known = last.or_else(|| stored.iter().rposition(|it| is_known(history, it.entry)));
        for &Stored { entry, time } in &stored[known.map_or(0, |known| known + 1)..] {
            // A client that reconnects may send a command again, so the store may hold one call twice.
            if is_known(history, entry) {
                continue;
            }
            let (Some(id), Some(Entry { attempt, running_ms, deadline, .. })) = (id_of(entry), self.open(entry, &name))
            else {
                self.has_seen_foreign_entry = true;
                history.note_gap();
                continue;
            };
            let pause_in_store = time - running_ms - history.last_stored_at;
            history.push(in_order(attempt, history.last_end(), pause_in_store), Some(hash(id)), &self.guard.options);
            (history.last_id, history.last_stored_at) = (Some(id), time);
            if time > deadline {
                // It arrived late, as from a client's offline queue, so a later call that fixed the cause may be stored
                // before it.
                history.note_gap();
            }
        }
    }

    /// Encrypts an entry. Its nonce is a keyed hash of it, so no two share one. It opens only under this `name`.
    fn seal(&self, entry: &Entry, name: &str) -> Option<String> {
        let plain = postcard::to_allocvec(entry).ok()?;
        let nonce = *self.nonces.digest(&[name.as_bytes(), &plain].concat()).first_chunk::<NONCE_BYTES>()?;
        let sealed = self.cipher.encrypt(&nonce.into(), Payload { msg: &plain, aad: name.as_bytes() }).ok()?;
        Some(URL_SAFE_NO_PAD.encode([&nonce[..], &sealed].concat()))
    }

    fn open(&self, entry: &str, name: &str) -> Option<Entry> {
        let bytes = URL_SAFE_NO_PAD.decode(entry).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        postcard::from_bytes(
            &self.cipher.decrypt(&(*nonce).into(), Payload { msg: sealed, aad: name.as_bytes() }).ok()?,
        )
        .ok()
    }
}

pub(super) type EntryId = [u8; NONCE_BYTES];

fn id_of(entry: &str) -> Option<EntryId> {
    URL_SAFE_NO_PAD.decode(entry.get(..ID_CHARACTERS)?).ok()?.try_into().ok()
}

/// Corrects for replicas' clocks, since calls that overlap in time count as one turn. If those clocks and the store's
/// disagree on whether a call began before the last one ended, the call is moved to where the store saw it.
fn in_order(attempt: Attempt, last_end: Option<f64>, pause_in_store: f64) -> Attempt {
    let Some(last_end) = last_end.filter(|_| pause_in_store.is_finite()) else { return attempt };
    let shift = match (attempt.starts_before(last_end), pause_in_store < 0.0) {
        (true, false) => last_end + pause_in_store - attempt.start,
        (false, true) => last_end + pause_in_store - 2.0 * CLOCK_STEP_MS - attempt.start,
        _ => 0.0,
    };
    Attempt { start: attempt.start + shift, end: attempt.end + shift, ..attempt }
}
