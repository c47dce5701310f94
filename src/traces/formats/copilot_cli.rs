//! The events of GitHub Copilot CLI: a session's `events.jsonl`, or what it prints with `--output-format json`.

use super::{Format, ReadAs, identity, text, time_of};
use crate::failure::exit_code;
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

const SUBJECTS: [&str; 6] = ["session", "user", "assistant", "tool", "subagent", "permission"];
const SHELLS: [&str; 2] = ["bash", "powershell"];

pub const FORMAT: Format = Format {
    name: TraceFormat::CopilotCli,
    title: "Copilot CLI",
    recognizes: |event| {
        let is_last = text(event, "type") == "result" && event.has("sessionId") && event.has("exitCode");
        is_last
            || event.has("data") && text(event, "type").split_once('.').is_some_and(|(it, _)| SUBJECTS.contains(&it))
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: true,
};

/// A call is in the model's message, which shows its turn. It is there again when it starts, with its server.
fn read(event: &Value<'_>, log: &mut Log) {
    let data = event.get("data");
    if let ("session.start", Some(session)) = (text(event, "type"), data.get("sessionId").as_str()) {
        log.parent = Some(hash(session));
        session.clone_into(&mut log.session_name);
    }
    // The events of sub-agents stand among those of their parent.
    let agent = data.get("parentToolCallId").as_str().or(event.get("agentId").as_str());
    log.conversation = hash((log.parent.unwrap_or(log.input_number.into()), agent));
    let time = time_of(event.get("timestamp"));
    match text(event, "type") {
        "assistant.message" => {
            for (place, call) in data.get("toolRequests").items().iter().enumerate() {
                request(call, event, if place == 0 { Sent::First } else { Sent::WithPrevious }, log);
            }
        }
        "assistant.usage" if log.is_any_waiting() => log.set_usage(data),
        "session.usage_record" => log.set_next_usage(data.get("usage")),
        "tool.execution_start" if log.is_waiting(text(data, "toolCallId")) => {
            if let Some(server) = data.get("mcpServerName").as_str() {
                log.rename_waiting(text(data, "toolCallId"), server, tool_in(data));
            }
        }
        "tool.execution_start" if !log.has_seen(text(data, "toolCallId")) => request(data, event, Sent::First, log),
        "tool.execution_complete" => read_ending(data, time, log),
        "tool.user_requested" => log.note_id(text(data, "toolCallId")),
        // They describe commands, and do not always name the call.
        kind if kind.starts_with("permission.") => log.ignore_entry(),
        _ => {}
    }
}

/// An MCP tool is offered as `server-tool`.
fn tool_in<'v>(call: &'v Value<'_>) -> &'v str {
    let name = call.first_of(&["mcpToolName", "toolName", "name"]).as_str().unwrap_or_default();
    let unprefixed = || name.strip_prefix(call.get("mcpServerName").as_str()?)?.strip_prefix('-');
    unprefixed().filter(|_| !call.has("mcpToolName")).unwrap_or(name)
}

fn request(call: &Value<'_>, event: &Value<'_>, sent: Sent, log: &mut Log) {
    let request = Request::named(text(call, "toolCallId"), tool_in(call), call.first_of(&["arguments", "input"]));
    let server = call.get("mcpServerName").as_str().filter(|name| !name.is_empty()).or(request.server);
    let ignored = (SHELLS.contains(&request.tool) || request.tool == "task").then_some("description");
    let (time, identity) = (time_of(event.get("timestamp")), identity([request.id, text(event, "id")]));
    log.request(Request { server, ignored, time, identity, sent, ..request });
}

fn read_ending(data: &Value<'_>, time: Option<f64>, log: &mut Log) {
    let (id, error, result) = (text(data, "toolCallId"), data.get("error"), data.get("result"));
    let Some(outcome) = Outcome::of_success(data.get("success")) else { return };
    if outcome == Outcome::Failed && text(error, "code") == "rejected" {
        return log.answer(id, Answer { time, ..Answer::cancelled() });
    }
    let contents = [error.get("message"), error, result.get("content"), result];
    let content = contents.into_iter().find(|it| !it.is_null()).unwrap_or(&Value::Null);
    read_answer(id, Answer { content, outcome, time }, log);
}

/// A command that ran is a `success`. Its last line is `<shellId: 3 completed with exit code 1>`, or the like.
pub fn read_answer(id: &str, answer: Answer<'_>, log: &mut Log) {
    let ending = || {
        let (printed, note) = answer.content.as_str()?.trim_end().strip_suffix('>')?.rsplit_once('<')?;
        Some((printed.trim_end(), exit_code(note.split_once(" with ")?.1)?))
    };
    let is_refused = answer.outcome == Outcome::Failed && answer.starts_with(&["The user rejected"]);
    match ending() {
        Some((printed, code)) => {
            log.answer(id, Answer { content: &printed.into(), outcome: Outcome::Exited(code), ..answer })
        }
        None if is_refused => log.answer(id, Answer { time: answer.time, ..Answer::cancelled() }),
        None => log.answer(id, answer),
    }
}
