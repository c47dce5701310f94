//! The session files of pi and of OpenClaw, which is built on it, and what `pi --mode json` prints.

use super::{Format, ReadAs, code_of, messages, text, time_of};
use crate::failure;
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Event, Outcome, Request};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash, with_object_in};

/// pi's, then OpenClaw's. Nothing in a call tells these from the tools of extensions.
const OWN_TOOLS: &str = "bash codemode edit find grep ls read write apply_patch browser canvas cron exec gateway image \
    memory_get memory_search message nodes process session_status sessions_history sessions_list sessions_send \
    sessions_spawn tts web_fetch web_search";
/// How the answer ends when the user has stopped the tool, or begins when it did not get to run.
const ABORTED: [&str; 2] = ["Command aborted", "Operation aborted"];
const SKIPPED: &str = "Skipped due to queued user message";

pub const FORMAT: Format = Format {
    name: TraceFormat::Pi,
    title: "pi or OpenClaw",
    recognizes: |entry| match text(entry, "type") {
        "session" => entry.has("id") && entry.has("timestamp"),
        "message" | "message_end" => entry.get("message").has("role") && !entry.has("sessionId"),
        // These repeat what `message_end` has, and would pass for lists of messages.
        "turn_end" | "agent_end" => entry.has("toolResults") || entry.has("messages"),
        _ => false,
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: false,
};

fn read(entry: &Value<'_>, log: &mut Log) {
    let message = entry.get("message");
    match text(entry, "type") {
        "session" => {
            log.conversation = hash(text(entry, "id"));
            text(entry, "id").clone_into(&mut log.session_name);
        }
        // A command that the user ran.
        _ if text(message, "role") == "bashExecution" => log.ignore_entry(),
        "message" | "message_end" => read_message(entry, message, log),
        _ => {}
    }
}

fn read_message(entry: &Value<'_>, message: &Value<'_>, log: &mut Log) {
    let time = time_of(entry.get("timestamp")).or_else(|| time_of(message.get("timestamp")));
    messages::events(message, &mut |event| match event {
        Event::Request(request) => {
            log.name_if_unnamed(hash(request.id));
            log.has_built_in_tools = is_own(request.tool);
            // A fork copies its parent's entries as they are.
            let stamp = time_of(message.get("timestamp")).or(time).map(f64::to_bits);
            let identity = stamp.filter(|_| !request.id.is_empty()).map(|it| hash((request.id, text(entry, "id"), it)));
            log.request(Request { time, identity, ..request });
        }
        Event::Answer(id, answer) => {
            read_script_calls(entry, message, Answer { time, ..answer }, log);
            read_answer(id, Answer { time, ..answer }, message.get("details"), log);
        }
        event => log.take(event),
    });
}

fn is_own(tool: &str) -> bool {
    OWN_TOOLS.split(' ').any(|own| own == tool)
}

/// A script's answer lists its calls, with their errors but not their answers. The last gets what the script gave out.
fn read_script_calls(entry: &Value<'_>, message: &Value<'_>, output: Answer<'_>, log: &mut Log) {
    let calls = message.get("nestedCalls").get("calls").items();
    // Large arguments are left out, and calls without them would pass for equal.
    if calls.is_empty()
        || !calls.iter().all(|call| call.has("arguments"))
        || !log.is_waiting(text(message, "toolCallId"))
    {
        return calls.iter().for_each(|call| log.note_id(text(call, "id")));
    }
    for (place, call) in calls.iter().enumerate() {
        let request = Request::new(call.get("id"), call.get("name"), call.get("arguments"));
        log.has_built_in_tools = is_own(request.tool);
        let identity = output.time.map(|time| hash((request.id, text(entry, "id"), time.to_bits())));
        log.request_by_script(text(message, "toolName"), Request { time: output.time, identity, ..request });
        let is_last = place + 1 == calls.len() && output.outcome != Outcome::Failed;
        let (content, outcome) = match text(call, "status") {
            "ok" => (if is_last { output.content } else { &Value::Null }, Outcome::Succeeded),
            "error" => (call.get("error"), Outcome::Failed),
            _ => (&Value::Null, Outcome::Cancelled),
        };
        read_answer(request.id, Answer { content, outcome, ..output }, &Value::Null, log);
    }
}

/// OpenClaw leaves `isError` false, and tells of a failure in the `details` or in the text.
pub fn read_answer(id: &str, answer: Answer<'_>, details: &Value<'_>, log: &mut Log) {
    let said = failure::text_of(answer.content).unwrap_or_default();
    let is_stopped = said.starts_with(SKIPPED) || ABORTED.iter().any(|ending| said.ends_with(ending));
    let footer =
        said.rsplit_once("\n\nCommand exited with code ").and_then(|(above, it)| Some((above, it.parse().ok()?)));
    // pi sets the flag for every code but 0, even for a search with no match. So the code decides.
    if let Some((printed, code)) = footer.filter(|_| answer.outcome == Outcome::Failed) {
        return log.answer(id, Answer { content: &printed.into(), outcome: Outcome::Exited(code), ..answer });
    }
    let outcome = match (answer.outcome, code_of(details.get("exitCode"))) {
        (Outcome::Failed, _) if is_stopped => Outcome::Cancelled,
        (Outcome::Failed, _) => Outcome::Failed,
        (_, Some(code)) => Outcome::Exited(code),
        (_, None) if failure::shows_in(details, true) || is_error_report(said) => Outcome::Failed,
        // pi's shell flags every code but 0, so a code in what it printed is another command's.
        (Outcome::Returned, None) if log.waiting_tool(id) == Some("bash") => Outcome::Succeeded,
        (outcome, None) => outcome,
    };
    log.answer(id, Answer { outcome, ..answer });
}

/// `{ status: "error", tool, error }`, which OpenClaw answers for a tool that threw.
fn is_error_report(text: &str) -> bool {
    let is_report = |it: &Value<'_>| it.get("status").as_str() == Some("error") && it.has("tool") && it.has("error");
    text.contains("error") && with_object_in(text, &is_report) == Some(true)
}
