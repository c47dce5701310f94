//! What a guard tells the model. It quotes nothing from the call, so it cannot carry an injection. Each message has the
//! form of a [`note`](crate::record::note), so that it can be left out of an answer's digest.

use serde::Serialize;
use tsify::Tsify;

use crate::loops::block::Block;
use crate::loops::label::Episode;
use crate::loops::stale::{Repetition, Seen};
use crate::loops::{FindingKind, Severity};
use crate::record::note::{NOT_RUN, OPENING};

/// A guard's answer.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "action", rename_all = "camelCase")]
pub enum Verdict {
    /// Nothing is wrong.
    Allow,
    /// The caller is in a loop. Run the call, and show the model the message.
    Warn {
        /// The loop.
        kind: FindingKind,
        /// What is happening and what to do, for the model.
        message: String,
    },
    /// Do not run the call. Show the model the message instead.
    #[serde(rename_all = "camelCase")]
    Block {
        /// The loop.
        kind: FindingKind,
        /// What is happening and what to do, for the model.
        message: String,
        /// How long until the same call is let through again.
        retry_after_ms: u64,
    },
}

impl Verdict {
    /// `count` is the length of the whole streak. `episode` has only those of its calls that are still remembered.
    pub(super) fn warn(episode: &Episode, count: u32, seen: &[Seen<'_>]) -> Self {
        let (observation, remedy) = advice(episode, count, seen);
        Verdict::Warn { kind: episode.kind, message: format!("{OPENING}{observation} {remedy}") }
    }

    pub(super) fn block(&Block { has_failed, times, wait_ms, .. }: &Block) -> Self {
        let retry_after_ms = wait_ms.ceil() as u64;
        let (kind, past, remedy) = if has_failed {
            let remedy = "Change the arguments, fix the cause with another tool, or tell the user what is wrong.";
            (FindingKind::RetryLoop, "failed", remedy)
        } else {
            let remedy = "Use that result, do something else, or tell the user what you are waiting for.";
            (FindingKind::Repeat, "had the same result", remedy)
        };
        let message = format!(
            "{OPENING}{NOT_RUN}, because the same call has already {past} {times} times. {remedy} \
             It can be tried again unchanged in {} s.",
            retry_after_ms.div_ceil(1000),
        );
        Verdict::Block { kind, message, retry_after_ms }
    }
}

/// What the guard saw, and what else the model could try.
fn advice(episode: &Episode, count: u32, seen: &[Seen<'_>]) -> (String, &'static str) {
    let (first, calls) = (seen[episode.calls[0]].call, || episode.calls.iter().map(|&call| seen[call].call));
    let error = if calls().all(|it| it.same_answer(first) == Some(true)) { " with the same error" } else { "" };
    let is_exact = calls().all(|it| it.identity == first.identity);
    let failed = if is_exact { "This exact call has failed" } else { "This call has failed" };
    let unless_shared = |remedy| match first.is_approximate {
        true => "Some of those calls may be from other conversations. If they were yours, try something else.",
        false => remedy,
    };
    match (episode.kind, episode.repetition) {
        (FindingKind::RetryLoop, _) if episode.severity == Severity::Critical => (
            format!("{failed} {count} times{error}."),
            "Sending it again unchanged is unlikely to work. Read the error, then change the arguments, use another \
             tool, or tell the user what is wrong.",
        ),
        (FindingKind::RetryLoop, _) => (
            format!("{failed} {count} times{error}, despite the other calls in between."),
            "If the error has not changed, what you are doing does not reach its cause: try another approach, or \
             tell the user what is wrong.",
        ),
        (FindingKind::NearDuplicateLoop, _) if first.failed() => (
            format!("This tool has failed {count} times in a row{error}, on nearly the same arguments."),
            "Small changes are not helping. Read the error and the tool's description, then try another approach or \
             ask the user.",
        ),
        (FindingKind::NearDuplicateLoop, _) => (
            format!("This tool has given the same result for {count} queries in a row."),
            "Rewording is not helping. Use that result, try another tool, or tell the user.",
        ),
        (FindingKind::Thrashing, _) if calls().any(|it| it.tool != first.tool) => (
            format!("{count} calls to several tools have failed with the same error."),
            "Read the error, and fix what it names. If the tools do not exist, use one from your list, or tell the user.",
        ),
        (FindingKind::Thrashing, repetition) => (
            format!(
                "This tool has failed {count} times{}{error}.",
                if repetition == Some(Repetition::ToolFails) { " in a row" } else { "" }
            ),
            "Read the errors and the tool's description, look up valid values with another tool, or ask the user.",
        ),
        (FindingKind::Cycle, _) => (
            format!("The same {} calls have gone round {count} times with the same results.", episode.period),
            unless_shared(
                "Use the results you already have, or do something else. If you are waiting for a change, wait longer.",
            ),
        ),
        (_, Some(Repetition::SameCallAnyAnswer)) => (
            format!("This exact call has succeeded {count} times, with the same content."),
            "If it sends or creates something, that has been done each time. If it asks something, use an answer \
             that you already have.",
        ),
        _ => (
            format!(
                "This {}call has succeeded {count} times with the same result.",
                if is_exact { "exact " } else { "" }
            ),
            unless_shared(
                "Use the result you already have. If you expected an effect, check for it another way. If you are \
                 waiting for a change, wait longer between calls.",
            ),
        ),
    }
}
