//! What a guard tells the model. It quotes nothing from the call, so it cannot carry an injection.

use serde::Serialize;
use tsify::Tsify;

use crate::analysis::rules::{Episode, FindingKind, Severity};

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
    pub(super) fn warn(episode: &Episode) -> Self {
        let count = episode.calls.len();
        let message = match episode.kind {
            FindingKind::RetryLoop if episode.severity == Severity::Critical => format!(
                "This exact call has failed {count} times. Sending it again unchanged is unlikely to work. \
                 Read the error, then change the arguments, use another tool, or tell the user what is wrong."
            ),
            FindingKind::RetryLoop => format!(
                "This exact call has failed {count} times, despite the other calls in between. \
                 If the error has not changed, try another approach."
            ),
            FindingKind::NearDuplicateLoop => format!(
                "This tool has failed {count} times running on nearly the same arguments. Small changes are not \
                 helping. Read the error and the tool's description, then try another approach or ask the user."
            ),
            FindingKind::Cycle => format!(
                "The same {} calls have gone round {} times with the same results. \
                 Use the results you already have, or do something else.",
                episode.period,
                count / episode.period,
            ),
            FindingKind::Repeat => format!(
                "This exact call has succeeded {count} times with the same result. Use the result you already have. \
                 If you are waiting for a change, wait longer between calls."
            ),
            _ => format!(
                "This tool has failed {count} times running. Stop guessing: read the errors and the tool's \
                 description, look up valid values with another tool, or ask the user."
            ),
        };
        Verdict::Warn { kind: episode.kind, message }
    }

    pub(super) fn block(episode: &Episode, wait_ms: f64) -> Self {
        let retry_after_ms = wait_ms.ceil() as u64;
        let message = format!(
            "This call was not run, because the same call has already failed {} times. Change the arguments, fix \
             the cause with another tool, or tell the user what is wrong. It can be tried again unchanged in {} s.",
            episode.calls.len(),
            retry_after_ms.div_ceil(1000),
        );
        Verdict::Block { kind: episode.kind, message, retry_after_ms }
    }
}
