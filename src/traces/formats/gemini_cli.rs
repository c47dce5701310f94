//! Gemini CLI's chats: one document in older versions, and a heading with a line for each message in newer ones.
//! It prints other events as `stream-json`.

use super::{Format, ReadAs, identity, text, time_of};
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

pub const SHELL: &str = "run_shell_command";
/// Gemini CLI appends the calls of a turn with no text to the previous message. A turn's calls are stamped together,
/// and no model answers this fast, so a longer gap starts a new turn.
const TOGETHER_MS: f64 = 100.0;

pub const FORMAT: Format = Format {
    name: TraceFormat::GeminiCli,
    title: "Gemini CLI",
    recognizes: |entry| entry.has("projectHash") || text(entry, "type") == "gemini" || entry.has("$set"),
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: true,
};

pub const STREAM_FORMAT: Format = Format {
    recognizes: |event| match text(event, "type") {
        "init" => event.has("session_id") && event.has("model"),
        "message" => event.has("timestamp") && event.get("content").as_str().is_some() && is_bare_message(event),
        kind => kind.starts_with("tool_") && event.has("tool_id"),
    },
    read_as: ReadAs::Entries(read_streamed),
    ..FORMAT
};

fn read(entry: &Value<'_>, log: &mut Log) {
    if entry.has("projectHash") {
        // A sub-agent's file has its parent's session id.
        log.conversation = hash((text(entry, "sessionId"), text(entry, "startTime")));
    }
    let listed = [entry.get("messages"), entry.get("$set").get("messages")].map(Value::items);
    for message in listed.into_iter().flatten().chain([entry]) {
        let mut previous = None;
        for call in message.get("toolCalls").items() {
            let ended = time_of(call.get("timestamp")).unwrap_or_default();
            let before = previous.replace(ended);
            let is_together = before.is_some_and(|before| (ended - before).abs() <= TOGETHER_MS);
            let sent = if is_together { Sent::WithPrevious } else { Sent::First };
            read_call(call, message, sent, log);
            if before.is_none() {
                log.set_usage(message.get("tokens"));
            }
        }
    }
}

/// A message is written again whenever it changes, so a call may come several times.
fn read_call(call: &Value<'_>, message: &Value<'_>, sent: Sent, log: &mut Log) {
    let request = Request::new(call.get("id"), call.get("name"), call.get("args"));
    let request = with_server(request, text(call, "displayName"));
    log.name_if_unnamed(hash(request.id));
    let (time, identity) = (time_of(message.get("timestamp")), identity([request.id, text(message, "id")]));
    log.request(Request { time, identity, sent, ..request });

    let result = call.get("result");
    let response = result.items().first().map_or(result, |part| part.get("functionResponse").get("response"));
    let output = response.first_of(&["output", "error"]);
    // Further parts hold what was read, such as an image.
    let content = if result.items().len() > 1 || output.is_null() { result } else { output };
    if let Some(outcome) = outcome_of(text(call, "status"), response.has("error")) {
        read_answer(request.id, Answer { content, outcome, time: time_of(call.get("timestamp")) }, log);
    }
}

fn is_bare_message(event: &Value<'_>) -> bool {
    event.entries().iter().all(|(key, _)| ["type", "timestamp", "role", "content", "delta"].contains(&key.as_ref()))
}

/// The stream holds only what the user would see: no content for a file that was read, and no exit code for most
/// commands.
fn read_streamed(event: &Value<'_>, log: &mut Log) {
    let (id, timestamp) = (event.get("tool_id"), event.get("timestamp"));
    log.has_uncut_answers = true;
    match text(event, "type") {
        "init" => log.conversation = hash(text(event, "session_id")),
        "tool_use" => {
            let request = with_server(Request::new(id, event.get("tool_name"), event.get("parameters")), "");
            log.name_if_unnamed(hash(request.id));
            let identity = identity([request.id, text(event, "timestamp")]);
            log.request(Request { time: time_of(timestamp), identity, sent: Sent::First, ..request });
        }
        "tool_result" => {
            let id = id.as_str().unwrap_or_default();
            let is_shell = log.waiting_tool(id) == Some(SHELL);
            let shown = Some(event.get("output")).filter(|it| is_shell || it.as_str() != Some(""));
            let content = Some(event.get("error").get("message")).filter(|it| !it.is_null()).or(shown);
            let outcome = match outcome_of(text(event, "status"), event.has("error")) {
                Some(Outcome::Returned) if is_shell => Outcome::Unstated,
                Some(outcome) => outcome,
                None => return,
            };
            log.answer(id, Answer { content: content.unwrap_or(&Value::Null), outcome, time: time_of(timestamp) });
        }
        _ => {}
    }
}

/// MCP tools are named `mcp_server_tool`, and shown as "tool (server MCP Server)". Only the latter can tell a server
/// that has `_` in its name, or the server of an older version's bare name.
pub fn with_server<'a>(request: Request<'a>, shown_as: &'a str) -> Request<'a> {
    let shown = shown_as.strip_suffix(" MCP Server)").and_then(|it| it.split_once(" (")).map(|(tool, of)| (of, tool));
    match shown.or_else(|| request.tool.strip_prefix("mcp_")?.split_once('_').filter(|_| request.server.is_none())) {
        Some((server, tool)) => Request { server: Some(server), tool, ..request },
        None => Request { ignored: (request.tool == SHELL).then_some("description"), ..request },
    }
}

/// `None` for a call that has not ended.
pub fn outcome_of(status: &str, has_error: bool) -> Option<Outcome> {
    match status {
        "success" if !has_error => Some(Outcome::Returned),
        "success" | "error" => Some(Outcome::Failed),
        "cancelled" => Some(Outcome::Cancelled),
        _ => None,
    }
}

/// Gemini CLI gives a command that ran the status `success`, however it ended.
pub fn read_answer(id: &str, answer: Answer<'_>, log: &mut Log) {
    let is_shell = log.waiting_tool(id) == Some(SHELL) && answer.outcome != Outcome::Cancelled;
    let Some((printed, ending)) = answer.content.as_str().filter(|_| is_shell).map(shell_answer) else {
        return log.answer(id, answer);
    };
    let outcome =
        ending.unwrap_or(if answer.outcome == Outcome::Returned { Outcome::Succeeded } else { answer.outcome });
    log.answer(id, Answer { content: &printed.into(), outcome, ..answer });
}

/// A command's output without the fields around it, and its outcome unless it succeeded.
fn shell_answer(answer: &str) -> (&str, Option<Outcome>) {
    let answer =
        answer.trim().trim_start_matches("<untrusted_context>").trim_end_matches("</untrusted_context>").trim();
    if let Some(how) = answer.strip_prefix("Command was ") {
        return (answer, Some(if how.starts_with("cancelled") { Outcome::Cancelled } else { Outcome::Failed }));
    }
    // Above the output may stand the command, its folder, and a note that the output was cut.
    let below_heading = || Some(answer.split_once("\nOutput: ")?.1);
    let mut printed = answer.strip_prefix("Output: ").or_else(below_heading).unwrap_or(answer);
    let mut ending = None;
    while let Some((above, line)) = printed.rsplit_once('\n') {
        match line.split_once(": ") {
            Some((_, "(none)") | ("Exit Code" | "Signal", "0") | ("Background PIDs" | "Process Group PGID", _)) => {}
            Some(("Exit Code", code)) => ending = code.parse().ok().map(Outcome::Exited).or(ending),
            Some(("Signal", _)) => ending = Some(Outcome::Failed),
            _ => break,
        }
        printed = above;
    }
    (printed, ending)
}
