//! Qwen Code's chats: lines like Claude Code's, around the messages and tools of Gemini CLI, of which it is a fork.
//! Its `stream-json` has Claude Code's shape altogether.

use super::{Format, ReadAs, gemini_cli, identity, messages, text, time_of};
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Event, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

const CANCELLED: &str = "[Operation Cancelled]";

pub const FORMAT: Format = Format {
    name: TraceFormat::QwenCode,
    title: "Qwen Code",
    recognizes: |line| line.has("sessionId") && (line.get("message").has("parts") || line.has("systemPayload")),
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: true,
};

pub const STREAM_FORMAT: Format =
    Format { recognizes: |event| event.has("qwen_code_version"), read_as: ReadAs::Entries(read_streamed), ..FORMAT };

pub const STREAM_CONTINUATION: Format = Format {
    recognizes: |event| event.has("session_id") && event.has("uuid") && text(event, "subtype") != "init",
    ..STREAM_FORMAT
};

fn read(line: &Value<'_>, log: &mut Log) {
    log.conversation = hash((text(line, "sessionId"), text(line, "agentId")));
    if text(line, "type") == "system" {
        // Telemetry and summaries of the history.
        return log.ignore_entry();
    }
    let time = time_of(line.get("timestamp"));
    messages::events(line.get("message"), &mut |event| match event {
        Event::Request(request) => {
            let identity = identity([request.id, text(line, "uuid")]);
            log.request(Request { time, identity, ..with_real_tool(request) });
            log.set_usage(line.get("usageMetadata"));
        }
        Event::Answer(id, Answer { content: response, .. }) => {
            let status = line.get("toolCallResult").get("status").as_str().unwrap_or("success");
            let is_cancelled = text(response, "error").starts_with(CANCELLED);
            let status = if is_cancelled { "cancelled" } else { status };
            let Some(outcome) = gemini_cli::outcome_of(status, response.has("error")) else { return };
            let content = Some(response.first_of(&["error", "output"])).filter(|it| !it.is_null()).unwrap_or(response);
            gemini_cli::read_answer(id, Answer { content, outcome, time }, log);
        }
        _ => {}
    });
}

fn read_streamed(event: &Value<'_>, log: &mut Log) {
    log.conversation = hash((text(event, "session_id"), text(event, "parent_tool_use_id")));
    log.has_uncut_answers = true;
    let message = event.get("message");
    messages::events(message, &mut |event| match event {
        Event::Request(request) => {
            let (identity, sent) = (identity([request.id, text(message, "id")]), Sent::In(hash(text(message, "id"))));
            log.request(Request { identity, sent, ..with_real_tool(request) });
        }
        // A command that succeeded has only what it printed.
        Event::Answer(id, answer)
            if answer.outcome != Outcome::Failed && log.waiting_tool(id) == Some(gemini_cli::SHELL) =>
        {
            log.answer(id, Answer { outcome: Outcome::Succeeded, ..answer });
        }
        Event::Answer(id, answer) if answer.starts_with(&[CANCELLED]) => log.answer(id, Answer::cancelled()),
        Event::Answer(id, answer) => gemini_cli::read_answer(id, answer, log),
        event => log.take(event),
    });
}

/// The model is not shown the tools of MCP servers, and calls them by name through `tool_call`.
pub fn with_real_tool(request: Request<'_>) -> Request<'_> {
    let named =
        request.arguments.get("name").as_str().filter(|_| request.tool == "tool_call" && request.server.is_none());
    let inner = named.map(|name| Request {
        sent: request.sent,
        ..Request::named(request.id, name, request.arguments.get("arguments"))
    });
    gemini_cli::with_server(inner.unwrap_or(request), "")
}
