//! Claude Code's session files, and what it prints as `stream-json`: Anthropic's messages, one block a line.

use super::{Format, Reading, identity, messages, text, time_of};
use crate::traces::TraceFormat;
use crate::traces::fields::hash;
use crate::traces::logs::event::{Answer, Event, Request};
use crate::traces::logs::log::Log;
use crate::value::Value;

/// How the answer begins when the tool did not get to run.
const REFUSALS: [&str; 4] = [
    "The user doesn't want to",
    "[Request interrupted by user",
    "<tool_use_error>Sibling tool call errored",
    "<tool_use_error>Cancelled",
];

pub const FORMAT: Format = Format {
    name: TraceFormat::ClaudeCode,
    recognizes: |entry| {
        let is_streamed = entry.has("session_id") && (entry.get("message").has("role") || entry.has("subtype"));
        let is_filed =
            entry.has("sessionId") && !entry.has("traceId") && !entry.has("trace_id") && !messages::is_message(entry);
        entry.has("type") && (is_filed || is_streamed || entry.has("leafUuid") || entry.has("isSnapshotUpdate"))
    },
    reading: Reading::Entries(read),
    is_open_ended: true,
};

fn read(entry: &Value<'_>, log: &mut Log) {
    let (message, time) = (entry.get("message"), time_of(entry.get("timestamp")));
    let session = entry.first_of(&["sessionId", "session_id"]).as_str();
    let agent = entry.first_of(&["agentId", "parent_tool_use_id"]).as_str();
    log.conversation = hash((session, agent, entry.get("isSidechain").is_true()));

    let was_stopped = entry.has("toolDenialKind") || entry.get("toolUseResult").get("interrupted").is_true();
    messages::events(message, &mut |event| match event {
        Event::Request(request) => {
            let remark = matches!(request.tool, "Bash" | "PowerShell" | "Task" | "Agent").then_some("description");
            // A resumed session's file begins with a copy of the earlier one's lines.
            let identity = identity([request.id, message.get("id").as_str().unwrap_or(text(entry, "uuid"))]);
            log.request(Request { remark: remark.filter(|_| request.server.is_none()), time, identity, ..request });
        }
        Event::Answer(id, answer) => {
            // Every failure has the flag, and a success often has none.
            let answer = Answer::new(answer.content, answer.is_error.or(Some(false)));
            let answer = if was_stopped || answer.starts_with(&REFUSALS) { Answer::cancelled() } else { answer };
            log.answer(id, Answer { time, ..answer });
        }
        Event::Said(_) | Event::NoAnswer => {}
    });
}
