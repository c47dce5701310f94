//! Claude Code's session files, and what it prints as `stream-json`: Anthropic's messages, one block a line.

use super::{Format, ReadAs, identity, messages, text, time_of};
use crate::failure::text_of;
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Event, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

/// How the answer begins when the tool did not get to run.
const REFUSALS: [&str; 4] = [
    "The user doesn't want to",
    "[Request interrupted by user",
    "<tool_use_error>Sibling tool call errored",
    "<tool_use_error>Cancelled",
];

const INTERRUPTED: &str = "[Request interrupted by user for tool use]";
/// Only these denials cancel a call. The others come from a rule, a hook or a classifier, and count as errors.
const USERS_DENIALS: [&str; 2] = ["user-rejected", "interrupted"];

pub const FORMAT: Format = Format {
    name: TraceFormat::ClaudeCode,
    title: "Claude Code",
    recognizes: |entry| {
        let is_streamed = entry.has("session_id") && (entry.get("message").has("role") || entry.has("subtype"));
        let is_filed =
            entry.has("sessionId") && !entry.has("traceId") && !entry.has("trace_id") && !messages::is_message(entry);
        entry.has("type") && (is_filed || is_streamed || entry.has("leafUuid") || entry.has("isSnapshotUpdate"))
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: true,
};

fn read(entry: &Value<'_>, log: &mut Log) {
    let (message, time) = (entry.get("message"), time_of(entry.get("timestamp")));
    let session = entry.first_of(&["sessionId", "session_id"]).as_str();
    let agent = entry.first_of(&["agentId", "parent_tool_use_id"]).as_str();
    let is_sub_agent = entry.get("isSidechain").is_true();
    let chain = (is_sub_agent && agent.is_none()).then(|| chain_of(entry, log));
    log.conversation = hash((session, agent, is_sub_agent, chain));

    if matches!(text(entry, "type"), "progress" | "attachment") {
        // Hooks' commands, and copies of what a sub-agent's own file has.
        return log.ignore_entry();
    }
    let was_stopped = USERS_DENIALS.contains(&text(entry, "toolDenialKind"))
        || entry.first_of(&["toolUseResult", "tool_use_result"]).get("interrupted").is_true();
    messages::events(message, &mut |event| match event {
        Event::Request(request) => {
            let ignored = matches!(request.tool, "Bash" | "PowerShell" | "Task" | "Agent").then_some("description");
            // A resumed session's file begins with a copy of the earlier one's lines.
            let identity = identity([request.id, message.get("id").as_str().unwrap_or(text(entry, "uuid"))]);
            let message_id = message.get("id").as_str().filter(|id| !id.is_empty());
            let sent = message_id.map_or(request.sent, |id| Sent::In(hash(id)));
            let ignored = ignored.filter(|_| request.server.is_none());
            log.request(Request { ignored, time, identity, sent, ..request });
        }
        Event::Answer(id, answer) => {
            let said = text_of(answer.content).unwrap_or_default();
            let is_refusal = answer.starts_with(&REFUSALS) || said.trim_end().ends_with(INTERRUPTED);
            let outcome = match answer.outcome {
                _ if was_stopped || is_refusal => Outcome::Cancelled,
                // The shell flags every exit code but 0, so a code in what it printed is another command's.
                Outcome::Returned if matches!(log.waiting_tool(id), Some("Bash" | "PowerShell")) => Outcome::Succeeded,
                // Every failure has the flag, and a success often has none.
                Outcome::Unstated => Outcome::Returned,
                stated => stated,
            };
            log.answer(id, Answer { outcome, time, ..answer });
        }
        event => log.take(event),
    });
}

/// Version 1 gives a sub-agent no id, but its lines lead back to its prompt by their `parentUuid`.
fn chain_of(entry: &Value<'_>, log: &mut Log) -> u64 {
    let own = hash(text(entry, "uuid"));
    let parent = entry.get("parentUuid").as_str().map(hash);
    // If the file has lost the prompt, the chain is named after the missing parent.
    let chain = parent.map_or(own, |parent| log.memo.get(&parent).copied().unwrap_or(parent));
    log.memo.insert(own, chain);
    chain
}
