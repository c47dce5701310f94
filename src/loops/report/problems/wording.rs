//! A problem in words: what happened, and what to do next.

use super::{Group, ProblemKind, Survey};
use crate::loops::allow::Role;
use crate::loops::report::sentences;
use crate::near_name::near_name;

/// Each name that does not exist is compared with this many that do.
const MAX_NAMES_COMPARED: usize = 1000;

impl Survey<'_> {
    /// The message and the advice.
    pub(super) fn describe(&self, group: &Group, scopes: usize) -> (String, String) {
        let table = &self.report.table;
        let (tool, example) = (table.tool_of(group.example), table.attempt(group.example));
        let (name, count) = (&tool.name, group.calls.len());
        // "Scope" is the API's word. Nearly every scope is what its reader calls a session.
        let within = if scopes > 1 { format!(" in {scopes} sessions") } else { String::new() };
        // Nobody can change a host's built-in tool, or what a shell's commands print. There the advice is for whoever
        // instructs the agent, and elsewhere for the tool's author.
        let runs_commands = example.arguments.iter().any(|it| table.arguments[it.name].role == Role::Command);
        let advise =
            |author: &str, user: &str| if tool.is_built_in || runs_commands { user } else { author }.to_owned();

        let lacks_arguments = group.calls.iter().all(|&call| table.lacks_arguments(call));
        let no_arguments = if lacks_arguments { " It was called with no arguments." } else { "" };
        let for_failures = |author: &str, user: &str| match lacks_arguments && tool.takes_arguments {
            true => advise(
                "Mark the arguments that it needs as required in its schema, and check that the host passes them on.",
                "Check that the host passes the arguments on, and does not cut the model's reply short.",
            ),
            false => advise(author, user),
        };

        match group.kind {
            ProblemKind::Loop => {
                let (loops, calls) = (counted(group.episodes, "loop"), counted(count, "call"));
                let mut advice = match example.failed() {
                    true => for_failures(
                        "Make the tool's error say what the agent should do instead of retrying.",
                        "Fix what makes the call fail, or say in the agent's instructions what to do instead.",
                    ),
                    false => advise(
                        "Make the tool's result say what the agent should do next.",
                        "Say in the agent's instructions when to stop repeating a call, or how long to wait.",
                    ),
                };
                // A guard cannot be put in front of a host's own tools.
                if group.blocking_helps && !tool.is_built_in {
                    advice += " With `block` on, toolsift's loop guard would have refused some of these calls.";
                }
                (format!("{loops} on {name}{within} wasted {calls}.{no_arguments}"), advice)
            }
            ProblemKind::RecurringError => {
                let error = table.error_of(group.example);
                let how = match error {
                    Some(error) if error.is_text => " with the same error".into(),
                    Some(error) => format!(" with the error type {}", error.name),
                    None => String::new(),
                };
                let look_up = "The input does not have the error's text. Look up the example in the tool's own log.";
                let advice = match error.is_some_and(|error| error.is_text) {
                    true => for_failures(
                        "If the error is a bug, fix the tool. If not, say in its description how to avoid the error.",
                        "Fix what causes the error, or say in the agent's instructions how to avoid it.",
                    ),
                    false => for_failures(look_up, look_up),
                };
                (
                    format!(
                        "{} failed {count} times{within}{how}.{no_arguments}",
                        sentences::tools(&group.calls, table)
                    ),
                    advice,
                )
            }
            ProblemKind::LargeResults => {
                let size = |&call: &usize| u64::from(self.rows[call].result_bytes.unwrap_or(0));
                let (largest, answers) = (bytes(size(&group.example)), counted(count, "large result"));
                let share = percent(group.calls.iter().map(size).sum(), self.answer_bytes);
                let up_to = if count > 1 { "up to" } else { "about" };
                (
                    format!("{name} returned {answers}{within}, of {up_to} {largest}: {share} of all results by size."),
                    advise(
                        "Add paging or a filter, or return less by default. The model rereads a result in every turn.",
                        "Tell the agent to ask for less at a time. The model rereads a result in every turn.",
                    ),
                )
            }
            ProblemKind::UnknownTool => {
                let known = table.tools.items.iter().filter(|tool| tool.has_worked).take(MAX_NAMES_COMPARED);
                let meant = near_name(name, known.map(|tool| &*tool.name));
                let instead =
                    meant.map_or(", or add such a tool".into(), |it| format!(". The agent may have meant {it}"));
                (
                    format!("{name} does not exist, but was called {}{within}.", counted(count, "time")),
                    format!("Remove that name from prompts and tool descriptions{instead}."),
                )
            }
            ProblemKind::CorrectedArgument => {
                let argument = sentences::arguments(&mut group.arguments.iter().copied(), table);
                let times = group.episodes;
                let (noun, it_takes, role) = match group.arguments[..] {
                    [one] => ("argument", "it takes", Some(table.arguments[one].role)),
                    _ => ("arguments", "they take", None),
                };
                // A wrong id or path is seldom in the wrong format, so an example would not help the agent.
                let is_guessed = matches!(role, Some(Role::Target | Role::Place));
                let help = if is_guessed { "and where to find them" } else { "with an example" };
                (
                    format!("{name} failed until the agent changed the {noun} {argument} ({times} times{within})."),
                    match tool.is_built_in {
                        true => format!("Say in the agent's instructions how to choose {argument}."),
                        false => format!("Say in the description of {argument} which values {it_takes}, {help}."),
                    },
                )
            }
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn bytes(count: u64) -> String {
    if count < 1_000_000 { format!("{} kB", count / 1000) } else { format!("{} MB", (count + 500_000) / 1_000_000) }
}

fn percent(part: u64, whole: u64) -> String {
    match 100 * part / whole.max(1) {
        0 => "under 1%".into(),
        99 => "over 99%".into(),
        share => format!("{share}%"),
    }
}
