//! OpenCode's parts of messages: in what `opencode export` prints, or one a line from `opencode run --format json`.

use super::{Format, ReadAs, code_of, identity, text, time_of};
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

/// Nothing in a part tells these from the tools of MCP servers and plugins.
const OWN_TOOLS: &str = "apply_patch bash codesearch edit glob grep list lsp multiedit patch question read shell \
    skill task todoread todowrite webfetch websearch write";
const REFUSALS: [&str; 3] = ["The user rejected permission", "The user dismissed", "Tool execution aborted"];

pub const FORMAT: Format = Format {
    name: TraceFormat::Opencode,
    title: "OpenCode",
    recognizes: |entry| {
        let is_export = entry.has("messages") && text(entry.get("info"), "id").starts_with("ses");
        let has_part = entry.has("sessionID") && (entry.has("part") || entry.has("messageID"));
        is_export || entry.get("info").has("sessionID") || has_part
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: false,
};

fn read(entry: &Value<'_>, log: &mut Log) {
    log.awaits_tokens = true;
    for message in entry.get("messages").items().iter().chain([entry]) {
        let holders = [message.get("info"), message, entry.get("info")];
        let session = holders.iter().find_map(|it| it.get("sessionID").as_str()).unwrap_or(text(holders[2], "id"));
        log.conversation = hash(session);
        session.clone_into(&mut log.session_name);
        for part in message.get("parts").items().iter().chain([message.get("part"), message]) {
            let message_id = hash((text(message.get("info"), "id"), text(part, "messageID")));
            match text(part, "type") {
                // Older versions keep several turns in one message.
                "step-start" => drop(log.memo.insert(message_id, hash((message_id, text(part, "id"))))),
                "step-finish" => log.set_usage(part.get("tokens")),
                "tool" if part.get("state").has("input") => {
                    let has_message = message.has("info") || part.has("messageID");
                    let turn = log.memo.get(&message_id).copied().unwrap_or(message_id);
                    read_call(part, if has_message { Sent::In(turn) } else { Sent::First }, log);
                }
                _ => {}
            }
        }
    }
}

/// OpenCode logs a call of an unknown tool, or with broken arguments, as a call of the tool `invalid`. This restores
/// the name that the model sent.
pub fn with_real_tool(request: Request<'_>) -> Request<'_> {
    let named = request.arguments.get("tool").as_str().filter(|_| request.tool == "invalid");
    named.map_or(request, |tool| Request::named(request.id, tool, &Value::Null))
}

fn read_call(part: &Value<'_>, sent: Sent, log: &mut Log) {
    let (state, id) = (part.get("state"), part.first_of(&["callID", "id"]));
    let (input, times) = (state.get("input"), state.get("time"));
    let given = Request::new(id, part.get("tool"), input);
    let request = with_real_tool(given);
    let is_invalid = request.tool != given.tool;
    log.has_built_in_tools = OWN_TOOLS.split(' ').any(|tool| tool == request.tool);
    let ignored = matches!(request.tool, "bash" | "shell" | "task").then_some("description");
    // A fork copies the parts under new ids, but with their times.
    let time = time_of(times.get("start"));
    let identity = time.map(|it| hash((request.id, it.to_bits()))).or(identity([request.id, text(part, "id")]));
    log.request(Request { ignored, time, identity, sent, ..request });

    let exit = state.get("metadata").entries().iter().find(|(name, _)| name == "exit").map(|(_, code)| code_of(code));
    let (output, error) = (text(state, "output"), text(state, "error"));
    let outcome = match (text(state, "status"), exit) {
        ("error", _) if REFUSALS.iter().any(|refusal| error.contains(refusal)) => Outcome::Cancelled,
        ("error", _) => Outcome::Failed,
        ("completed", _) if is_invalid => Outcome::Failed,
        ("completed", Some(Some(code))) => Outcome::Exited(code),
        // A command that was killed has no code.
        ("completed", Some(None)) if output.contains("User aborted the command") => Outcome::Cancelled,
        ("completed", Some(None)) => Outcome::Failed,
        ("completed", None) => Outcome::Returned,
        _ => return,
    };
    let content = if is_invalid { input.get("error") } else { state.first_of(&["error", "output"]) };
    log.answer(request.id, Answer { content, outcome, time: time_of(times.get("end")) });
}
