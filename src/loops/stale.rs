//! Finds the stretches in which an agent learned nothing. The guard and the report both call [`judge`] for each call.
//!
//! - A *turn* is the calls that a model sent before it saw any of their answers.
//! - [`Progress`] is a new success, or a new answer to an old call.
//! - A *streak* is a [`Repetition`] that goes on. Each call is linked to the earlier one that it repeats.
//! - A *loop* is a streak with as many turns as [`allow`] permits, or more.
//!
//! Each streak is counted by itself, so none depends on the order of the others.

use super::allow::{self, Role};
use super::{AnalyzeOptions, Attempt, Severity};

/// The ways in which a call can repeat an earlier one. Both calls succeeded or both failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repetition {
    /// The same call and answer, with no progress in between. The first round of a cycle counts as progress, so the
    /// streak of its last call starts first.
    SameCall,
    /// The same call and answer, with or without progress in between.
    SameCallAmidWork,
    /// The tool's last call had the same answer, though its arguments may differ.
    SameAnswer,
    /// The same error from any tool of the server, with no progress in between.
    SameError,
    /// The tool's last call failed too, with any error.
    ToolFails,
    /// The same call succeeded with any answer, with no more than [`Progress::Thought`] in between.
    SameCallAnyAnswer,
}

impl Repetition {
    /// The most specific first.
    pub const ALL: [Self; 6] = [
        Self::SameCall,
        Self::SameCallAmidWork,
        Self::SameAnswer,
        Self::SameError,
        Self::ToolFails,
        Self::SameCallAnyAnswer,
    ];

    /// The link to the call that `call` repeats in this way, if it does.
    pub fn link<'a>(self, recent: &'a [Seen<'a>], call: &'a Attempt, options: &AnalyzeOptions) -> Option<Link<'a>> {
        let is_candidate = |earlier: &Attempt| match self {
            Self::SameCall | Self::SameCallAmidWork | Self::SameCallAnyAnswer => call.is_same_call(earlier),
            Self::SameAnswer | Self::ToolFails => call.tool == earlier.tool,
            Self::SameError => call.server == earlier.server && call.same_answer(earlier) == Some(true),
        };
        let (earlier, between) = recent[recent.iter().rposition(|it| is_candidate(it.call))?..].split_first()?;
        let link = Link { earlier, between, call };
        // An answer that was not recorded is taken to be as before. Calls that are not exactly equal are one call only
        // if their answers show it.
        let same_answer =
            call.same_answer(earlier.call).unwrap_or(call.is_exactly(earlier.call) || self == Self::SameAnswer);
        let holds = match self {
            // Calls that succeed during a loop of failures are attempts to fix it, and not a loop of their own.
            Self::SameCall | Self::SameCallAmidWork if !call.failed() && link.spans_failing_loop() => false,
            Self::SameCall => same_answer && link.progress() == Progress::None,
            Self::SameCallAmidWork | Self::SameAnswer => same_answer,
            Self::SameError => call.failed() && link.progress() == Progress::None,
            Self::ToolFails => call.failed(),
            Self::SameCallAnyAnswer => !call.failed() && link.progress() <= Progress::Thought,
        };
        (holds && call.failed() == earlier.call.failed() && link.is_recent(options)).then_some(link)
    }
}

/// How much a call advanced the task, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// A success that the agent has had before, or any failure that is not a `Change`.
    None,
    /// A new success that holds only the model's own commentary.
    Thought,
    /// A new success with nothing to write or run, or no place to write to.
    Reading,
    /// A new success that may have changed something: see [`allow::may_write`].
    Action,
    /// An answer that the same call never got before, such as "7 failed" after "9 failed".
    Change,
}

impl Progress {
    fn of(recent: &[Seen<'_>], call: &Attempt) -> Self {
        let earlier = || recent.iter().rev().map(|it| it.call).filter(|it| call.is_same_call(it));
        let last = earlier().next();
        let differs = last.is_some_and(|last| call.same_answer(last) == Some(false));
        if differs && earlier().all(|it| call.same_answer(it) != Some(true)) {
            Progress::Change
        } else if call.failed() || !call.is_exempt && last.is_some_and(|last| !last.failed()) {
            Progress::None
        } else if !call.arguments.is_empty() && call.roles().all(|role| role == Role::Commentary) {
            Progress::Thought
        } else if allow::may_write(call) {
            Progress::Action
        } else {
            Progress::Reading
        }
    }
}

/// A call, and what [`judge`] made of it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub call: &'a Attempt,
    pub judged: Judgement,
}

#[derive(Clone, Copy)]
pub struct Judgement {
    pub progress: Progress,
    /// Whether it failed with an error that no recent call got.
    pub is_new_error: bool,
    /// Counts up through the conversation.
    pub turn: u32,
    /// When the first answer of that turn came.
    turn_end: f64,
    streaks: [Streak; Repetition::ALL.len()],
}

/// A streak, up to and including one call.
#[derive(Clone, Copy)]
pub struct Streak {
    pub turns: u32,
    pub calls: u32,
    /// How far back its previous call is. Zero if this is its first.
    pub distance: u16,
    /// Above `Info`, it is a loop.
    pub severity: Option<Severity>,
}

impl Seen<'_> {
    pub fn streak(&self, repetition: Repetition) -> Streak {
        self.judged.streaks[repetition as usize]
    }

    /// The streaks that are loops at this call.
    pub fn loops(&self) -> impl Iterator<Item = Repetition> {
        Repetition::ALL.into_iter().filter(|&it| self.streak(it).severity > Some(Severity::Info))
    }
}

/// Judges a call by the last [`allow::memory`] calls of its conversation, which come oldest first.
pub fn judge<'a>(past: &[Seen<'_>], call: &'a Attempt, options: &AnalyzeOptions) -> Seen<'a> {
    let recent = &past[past.len().saturating_sub(allow::memory(options))..];
    let (turn, turn_end) = match recent.last() {
        Some(Seen { call: last, judged }) if call.shares_turn(last) || call.starts_before(judged.turn_end) => {
            (judged.turn, judged.turn_end.min(call.end))
        }
        last => (last.map_or(0, |last| last.judged.turn.wrapping_add(1)), call.end),
    };
    let is_new_error = call.failed() && recent.iter().all(|it| call.same_answer(it.call) != Some(true));
    let first = Streak { turns: 1, calls: 1, distance: 0, severity: None };
    let mut judged = Judgement {
        progress: Progress::of(recent, call),
        is_new_error: is_new_error && call.answer.is_some(),
        turn,
        turn_end,
        streaks: [first; Repetition::ALL.len()],
    };
    if call.is_exempt || call.failed() && judged.progress == Progress::Change {
        return Seen { call, judged };
    }
    for repetition in Repetition::ALL {
        let Some(link) = repetition.link(recent, call, options) else { continue };
        let Some(allowance) = allow::allowance(repetition, &link, judged.is_new_error, options) else { continue };
        let before = link.earlier.streak(repetition);
        let turns = before.turns.saturating_add(u32::from(link.earlier.judged.turn != turn));
        let calls = before.calls.saturating_add(1);
        let severity = allowance.severity(calls as usize, turns as usize);
        judged.streaks[repetition as usize] =
            Streak { turns, calls, distance: link.between.len() as u16 + 1, severity };
    }
    Seen { call, judged }
}

/// The positions of the calls in the streak that ends at `last`, the latest first.
pub fn streak_back(seen: &[Seen<'_>], last: usize, repetition: Repetition) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(last), move |&call| {
        let distance = usize::from(seen[call].streak(repetition).distance);
        call.checked_sub(distance).filter(|_| distance > 0)
    })
}

/// A call, the earlier one that it repeats, and the calls between them.
pub struct Link<'a> {
    pub earlier: &'a Seen<'a>,
    pub between: &'a [Seen<'a>],
    pub call: &'a Attempt,
}

impl Link<'_> {
    /// The most progress that any call in between made.
    pub fn progress(&self) -> Progress {
        self.between.iter().map(|it| it.judged.progress).max().unwrap_or(Progress::None)
    }

    /// Each call from the earlier to the later, with the one after it.
    pub fn steps(&self) -> impl Iterator<Item = (&Attempt, &Attempt)> {
        let between = self.between.iter().map(|it| it.call);
        [self.earlier.call].into_iter().chain(between.clone()).zip(between.chain([self.call]))
    }

    fn spans_failing_loop(&self) -> bool {
        self.between.iter().any(|it| it.call.failed() && it.loops().next().is_some())
    }

    fn is_recent(&self, options: &AnalyzeOptions) -> bool {
        let window = if self.call.failed() { options.failure_window_ms } else { options.repeat_window_ms };
        // One round of a slow cycle may outlast the window. It is still recent if no single pause did.
        let goes_round = !self.call.failed() && self.progress() == Progress::None;
        self.call.is_within(window, self.earlier.call)
            || goes_round && self.steps().all(|(earlier, later)| later.is_within(window, earlier))
    }
}
