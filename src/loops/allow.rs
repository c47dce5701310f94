//! How often a call may repeat before that is a loop. Every number that decides a verdict is here or in the options.
//!
//! By default `thrashing_failures` and `max_cycle_period` are 5, and the other counts 3.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::compare::{ArgumentChangeKind as Change, Difference, differences};
use super::stale::{Link, Progress, Repetition};
use super::{AnalyzeOptions, Attempt, Hash64, Severity};
use crate::names::singular;
use crate::record::Name;

/// The turns allowed for a pattern that normal work also shows for a while, such as rewording a search.
const LONG: usize = 8;
/// The turns allowed for a pattern that a batch job shows, such as adding fifty rows to one file.
const BATCH: usize = 56;
/// The turns before a call that works, or that follows a wait, is blocked. Warnings come long before.
const BEFORE_BLOCK: usize = 40;
/// Calls that start this far apart are taken to be waiting for something.
const WAIT_MS: f64 = 10_000.0;
/// If more calls than this make progress between two failures of a tool, the failures are unrelated.
const MAX_PROGRESS_BETWEEN_FAILURES: usize = 3;

/// How many calls back a repetition is looked for.
pub fn memory(options: &AnalyzeOptions) -> usize {
    // To block a call, the guard must see each of its failures, and an attempted fix after each.
    64.max(2 * options.retry_failures)
}

/// When a streak is reported.
pub struct Allowance {
    /// From this many calls it is `Info`, even if they were sent together.
    info_calls: Option<usize>,
    /// From this many turns it is a loop of this severity.
    loop_turns: usize,
    severity: Severity,
}

impl Allowance {
    pub fn severity(&self, calls: usize, turns: usize) -> Option<Severity> {
        let info = self.info_calls.filter(|&info_calls| calls >= info_calls).map(|_| Severity::Info);
        // Copies that were sent together are one turn, but no real batch holds this many equal calls.
        let is_flood = self.info_calls.is_some() && calls >= self.loop_turns.max(BATCH);
        if turns >= self.loop_turns || is_flood { Some(self.severity) } else { info }
    }
}

/// When the streak that this link extends is reported. `None` if the link is normal work, which ends the streak.
pub fn allowance(
    repetition: Repetition,
    link: &Link<'_>,
    is_new_error: bool,
    options: &AnalyzeOptions,
) -> Option<Allowance> {
    let is_same_call = repetition == Repetition::SameCall;
    let (info_calls, loop_turns, severity) = if link.call.failed() {
        let loop_turns = for_failures(repetition, link, is_new_error, options)?;
        (loop_turns, loop_turns, if is_same_call { Severity::Critical } else { Severity::Warning })
    } else {
        (rounds(link, options), for_successes(repetition, link, options)?, Severity::Warning)
    };
    Some(Allowance { info_calls: is_same_call.then_some(info_calls), loop_turns, severity })
}

fn for_failures(
    repetition: Repetition,
    link: &Link<'_>,
    is_new_error: bool,
    options: &AnalyzeOptions,
) -> Option<usize> {
    let call = link.call;
    match repetition {
        // An argument with no hash, such as a password, may have changed.
        Repetition::SameCall => call.identity.is_some().then_some(options.retry_failures),
        // An agent that edits and tests often sees one error three times, but seldom four.
        Repetition::SameCallAmidWork => Some(options.retry_failures + usize::from(call.answer.is_some())),
        Repetition::SameError => Some(options.thrashing_failures),
        _ if is_unrelated_failure(link) => None,
        Repetition::SameAnswer => is_small_change(link, options).then_some(options.near_duplicate_failures),
        // A new error may teach something. Two old ones in a row show that the agent has run out of ideas.
        _ if !is_new_error && !link.earlier.judged.is_new_error => Some(options.thrashing_failures),
        _ if link.progress() == Progress::None => Some(2 * options.thrashing_failures),
        _ => Some(BATCH.max(2 * options.thrashing_failures)),
    }
}

fn for_successes(repetition: Repetition, link: &Link<'_>, options: &AnalyzeOptions) -> Option<usize> {
    let call = link.call;
    let (long, batch) = (LONG.max(options.repeat_calls), BATCH.max(options.repeat_calls));
    match repetition {
        // With no digests, one repeated call may be getting the next page each time. A cycle of several calls is still
        // reported.
        Repetition::SameCall if call.answer.is_none() && !is_cycle(link, options) => Some(usize::MAX),
        // Allow more if the calls may come from different chats, or differ in commentary, which may be their real
        // content.
        Repetition::SameCall if call.is_approximate || !call.is_exactly(link.earlier.call) => {
            Some(long.max(rounds(link, options)))
        }
        // A poll is meant to be repeated. A click's answer never shows its effect, so allow more clicks too, unless a
        // call in between, such as a snapshot, shows that the page did not change.
        Repetition::SameCall if call.answer.is_some() && (only_moves(link) || waits(link)) => {
            Some(2 * rounds(link, options))
        }
        Repetition::SameCall => Some(rounds(link, options)),
        // A check after each edit is no repetition.
        _ if call.answer.is_none() || call.is_approximate || link.progress() >= Progress::Action => None,
        Repetition::SameCallAmidWork => {
            let is_routine =
                call.arguments.is_empty() || [Role::Command, Role::Move, Role::Wait].iter().any(|&it| call.has(it));
            Some(if is_routine && link.progress() == Progress::Reading { batch } else { long })
        }
        Repetition::SameAnswer => {
            let all = differences(link.earlier.call, call, options);
            let (changed, kept): (Vec<_>, Vec<_>) = all.partition(|it| it.change != Change::Same);
            let changed = Vec::from_iter(changed.iter().map(|it| it.argument.role));
            let keeps = |roles: &[Role]| kept.iter().any(|it| roles.contains(&{ it.argument.role }));
            let is_wording =
                |role: &Role| matches!(role, Role::Query | Role::Place | Role::Quantity | Role::Commentary);
            match changed[..] {
                // Nothing that matters changed. Keep the streak, but leave it to `SameCall` to report.
                [] | [Role::Commentary] if call.is_same_call(link.earlier.call) => Some(usize::MAX),
                // A search in other words, or in other places.
                _ if changed.contains(&Role::Query) && changed.iter().all(is_wording) => Some(long),
                _ if link.progress() > Progress::Thought => None,
                // One file, page or command again and again, and the one argument that changes has no effect.
                [Role::Other] if keeps(&[Role::Place, Role::Query, Role::Command]) => Some(2 * long),
                // Filling one file or list looks the same, so allow a whole batch.
                [Role::Other | Role::Content] if keeps(&[Role::Place, Role::Target]) => Some(batch),
                _ => None,
            }
        }
        // Each copy of a message gets a new id, and a question may be answered in new words. So a new answer is not
        // progress here.
        _ if call.has(Role::Content) && !call.has(Role::Move) => Some(long),
        _ => (call.has(Role::Content) || call.has(Role::Query)).then_some(batch),
    }
}

/// Whether a call may change something: it has content, a command or a click, or it gives a path or an id some other
/// value and is not a search.
pub fn may_write(call: &Attempt) -> bool {
    [Role::Content, Role::Command, Role::Move].into_iter().any(|role| call.has(role))
        || (call.has(Role::Place) || call.has(Role::Target)) && call.has(Role::Other) && !call.has(Role::Query)
}

/// After how many turns of [`Repetition::SameCall`] a guard may refuse the call.
pub fn before_block(link: &Link<'_>, options: &AnalyzeOptions) -> usize {
    let mut calls = link.between.iter().map(|it| it.call).filter(|call| !call.failed()).chain([link.call]);
    let has_waited = calls.any(|call| call.has(Role::Wait) || call.sleeps);
    match (link.call.failed(), has_waited) {
        (true, false) => options.retry_failures,
        (true, true) | (false, false) => BEFORE_BLOCK.max(options.retry_failures),
        (false, true) => 2 * BEFORE_BLOCK,
    }
}

/// Whether these pauses, oldest first, show exponential backoff. The model's own delay is added to each, so less than
/// doubling is enough. Pauses under 200 ms vary too much to tell.
pub fn is_backing_off(pauses_ms: [f64; 3]) -> bool {
    pauses_ms[0] >= 200.0 && pauses_ms.windows(2).all(|pair| pair[1] >= pair[0] * 1.2)
}

fn is_cycle(link: &Link<'_>, options: &AnalyzeOptions) -> bool {
    (1..options.max_cycle_period).contains(&link.between.len())
}

fn rounds(link: &Link<'_>, options: &AnalyzeOptions) -> usize {
    if is_cycle(link, options) { options.cycle_rounds } else { options.repeat_calls }
}

fn only_moves(link: &Link<'_>) -> bool {
    link.steps().all(|(call, _)| call.has(Role::Move))
}

fn waits(link: &Link<'_>) -> bool {
    link.steps().any(|(earlier, later)| earlier.has(Role::Wait) || later.start - earlier.start >= WAIT_MS)
}

/// Whether the agent moved on between two failures. It did if much else succeeded, or if it wrote something and the
/// error's text then changed. It also did if a success used a value that only the first failure has, as when each of
/// many files is looked for, missed and created.
fn is_unrelated_failure(link: &Link<'_>) -> bool {
    let values = |call: &Attempt| FxHashSet::<Hash64>::from_iter(call.arguments.iter().filter_map(|it| it.value));
    let mut advances = link.between.iter().filter(|it| it.judged.progress != Progress::None);
    advances.clone().count() > MAX_PROGRESS_BETWEEN_FAILURES
        || link.progress() == Progress::Action && link.call.answer != link.earlier.call.answer
        || advances.any(|it| !(&values(link.earlier.call) - &values(link.call)).is_disjoint(&values(it.call)))
}

/// Whether something changed, and nothing by more than a typo, a short word or a number. Where errors are known,
/// paths that look alike are taken for different things.
fn is_small_change(link: &Link<'_>, options: &AnalyzeOptions) -> bool {
    let is_small = |it: Difference<'_>| match (it.change, it.argument.role, it.comparison) {
        (Change::Added | Change::Removed, ..) | (_, Role::Quantity | Role::Wait | Role::Commentary, _) => true,
        (_, Role::Target, _) => false,
        (_, Role::Place, _) if link.call.answer.is_some() => false,
        // A new letter replaces three trigrams, and an added word breaks two. Collisions can only lower these counts,
        // so such an edit is small under every key. The bits of long text are too crowded to show an edit.
        (Change::Similar, _, Some(bits)) if !it.argument.is_wide => {
            matches!((bits.only_a.min(bits.only_b), bits.only_a.max(bits.only_b)), (..=3, ..=3) | (..=2, ..=12))
        }
        _ => false,
    };
    let mut changes = differences(link.earlier.call, link.call, options).filter(Difference::is_change).peekable();
    changes.peek().is_some() && changes.all(is_small)
}

/// What an argument is for. Records hide values, so the role is guessed from the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// An identifier, or a place in a listing.
    Target,
    /// A path or an address.
    Place,
    /// Words to search for.
    Query,
    /// Something to run, such as a shell command or SQL.
    Command,
    /// Something to send or write.
    Content,
    /// A click, a key press or a scroll, or input to a running program.
    Move,
    /// How long to wait.
    Wait,
    /// Another number.
    Quantity,
    /// What the model says of its own call, in new words each time.
    Commentary,
    /// A `description` or `reason`. Beside a path, query, command or click it becomes `Commentary`. Otherwise it is
    /// probably the text being saved, and becomes `Other`.
    Description,
    Other,
}

/// Each role, the last words that give it, and the words that give it only as the whole name:
/// `zip_code` is not run, nor is `sort_key` pressed.
#[rustfmt::skip]
const ROLES: [(Role, &str, &str); 10] = [
    (Role::Target, "", "number sku page offset"),
    (Role::Place, "path pathname file filename filepath dir directory folder url uri link href", "source src destination dest target"),
    (Role::Query, "query queries q search keyword term phrase question pattern regex", "querystring querytext searchstring searchtext"),
    (Role::Command, "command cmd script sql", "code sourcecode pythoncode"),
    (Role::Content, "message msg body text content comment note subject diff patch edit", ""),
    (Role::Move, "element ref selector button coordinate direction delta step", "x y dx dy deltax deltay key hotkey keycode keyname action pid"),
    (Role::Wait, "second millisecond ms duration delay", "time waittime sleeptime"),
    (Role::Quantity, "timeout limit count size depth retries attempt amount quantity", ""),
    (Role::Commentary, "explanation reasoning rationale thought intent justification purpose", ""),
    (Role::Description, "description reason", ""),
];

impl Role {
    pub fn named(name: &str) -> Self {
        let words = Name::new(singular(name));
        if words.is_identifier() || words.is_cursor() {
            return Role::Target;
        }
        let (last, whole) = (words.words().next_back().unwrap_or_default(), String::from_iter(words.words()));
        let has = |list: &str, word: &str| list.split_whitespace().any(|it| singular(it) == word);
        let by_whole = ROLES.iter().find(|(_, _, names)| has(names, &whole));
        by_whole.or_else(|| ROLES.iter().find(|(_, words, _)| has(words, last))).map_or(Role::Other, |it| it.0)
    }

    /// An argument named `query` may be SQL, which can write. SQL gets no fingerprint, so a query without one is a
    /// command.
    pub fn given(self, has_fingerprint: bool) -> Self {
        if self == Role::Query && !has_fingerprint { Role::Command } else { self }
    }

    /// Whether a [`Role::Description`] beside this is commentary.
    pub fn is_described(self) -> bool {
        matches!(self, Role::Place | Role::Query | Role::Command | Role::Move)
    }
}
