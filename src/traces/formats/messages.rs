//! The messages of OpenAI's Chat and Responses APIs, of Anthropic's, Gemini's and Bedrock's, and of the `ai` package
//! and LangChain. Selection has a reader of its own, and `tests/node/messages.test.js` holds both to one table.

use std::borrow::Cow;

use super::{Format, ReadAs, text};
use crate::traces::TraceFormat;
use crate::traces::fields::flag;
use crate::traces::logs::event::{Answer, Emit, Event, Request, Sent};
use crate::value::Value;

const EMPTY: &Value<'_> = &Value::Text(Cow::Borrowed(""));

pub const FORMAT: Format = Format {
    name: TraceFormat::Messages,
    title: "messages",
    recognizes: is_message,
    read_as: ReadAs::Transcript(events),
    is_open_ended: false,
    has_built_in_tools: false,
};

const ROLES: [&str; 8] = ["system", "developer", "user", "assistant", "model", "tool", "function", "toolResult"];
/// The Responses API's items that have neither a role nor a `call_id`.
const ITEMS: [&str; 7] = [
    "reasoning",
    "item_reference",
    "mcp_call",
    "web_search_call",
    "file_search_call",
    "code_interpreter_call",
    "image_generation_call",
];
/// The keys of Gemini's parts, as its JavaScript and Python SDKs write them, and of Bedrock's blocks.
const KEYED_CALLS: &[&str] = &["functionCall", "function_call", "toolUse"];
const KEYED_ANSWERS: &[&str] = &["functionResponse", "function_response", "toolResult"];
/// A tool further down a request's list is recorded as if it had no schema.
const MAX_TOOLS: usize = 1024;

pub fn is_message(object: &Value<'_>) -> bool {
    let has_call_id = object.has("type") && call_id(object).as_str().is_some();
    has_call_id || ROLES.contains(&unwrap(object).0) || ITEMS.contains(&text(object, "type"))
}

/// A message's role, and the object that has its content.
pub fn unwrap<'v>(message: &'v Value<'v>) -> (&'v str, &'v Value<'v>) {
    if message.has("role") {
        return (text(message, "role"), message);
    }
    // LangChain gives a type in place of a role. Serialized, its id ends in the name of its class.
    let (kind, body) = match text(message, "type") {
        "constructor" => {
            let class = message.get("id").items().last().and_then(Value::as_str).unwrap_or_default();
            (class.trim_end_matches("Chunk"), message.get("kwargs"))
        }
        kind => (kind, if message.has("content") { message } else { message.get("data") }),
    };
    match kind {
        "human" | "HumanMessage" if body.has("content") => ("user", body),
        "ai" | "AIMessage" if body.has("content") => ("assistant", body),
        "tool" | "ToolMessage" if body.has("tool_call_id") => ("tool", body),
        // To Gemini, content with no role is the user's.
        "" if !message.get("parts").items().is_empty() => ("user", message),
        _ => ("", message),
    }
}

/// The schema of a tool in a request's list, or null.
pub fn schema_of<'v>(tools: &'v Value<'v>, name: &str) -> &'v Value<'v> {
    let definitions = tools.items().iter().map(|tool| if tool.has("function") { tool.get("function") } else { tool });
    let definition = definitions.take(MAX_TOOLS).find(|definition| text(definition, "name") == name);
    definition.map_or(&Value::Null, |it| it.first_of(&["inputSchema", "input_schema", "parameters"]))
}

/// A message's calls are one turn, unless it holds their answers too, as it does for tools that the provider runs.
pub fn events(message: &Value<'_>, emit: Emit<'_>) {
    // A message for a user interface has each answer beside its call, and marks where a turn starts.
    let marks_turns = message.get("parts").items().iter().any(starts_turn);
    let usage = unwrap(message).1.first_of(&["usage", "usage_metadata"]);
    in_turns(marks_turns, usage, emit, &|emit| events_by_role(message, emit));
}

/// [`events`], for a message's content alone.
pub fn events_of_parts(parts: &Value<'_>, emit: Emit<'_>) {
    in_turns(false, &Value::Null, emit, &|emit| parts.items().iter().for_each(|part| content_part(part, emit)));
}

fn in_turns(marks_turns: bool, usage: &Value<'_>, emit: Emit<'_>, events: &dyn Fn(Emit<'_>)) {
    let mut next = Sent::First;
    events(&mut |event| match event {
        Event::Request(request) => {
            emit(Event::Request(Request { sent: next, ..request }));
            emit(Event::Usage(usage));
            next = Sent::WithPrevious;
        }
        Event::Answer(..) if marks_turns => emit(event),
        Event::Answer(..) | Event::TurnStart => {
            next = Sent::First;
            emit(event);
        }
        _ => emit(event),
    });
}

fn starts_turn(part: &Value<'_>) -> bool {
    text(part, "type") == "step-start"
}

fn events_by_role(message: &Value<'_>, emit: Emit<'_>) {
    let (role, message) = unwrap(message);
    let content = message.first_of(&["parts", "content"]);
    let is_own_answer = |part: &Value<'_>| part.has("toolCallId") || !part.first_of(KEYED_ANSWERS).is_null();
    match role {
        // Hosts put the time and other changing state in these messages, so they cannot identify a conversation.
        "system" | "developer" => {}
        "" => response_item(message, emit),
        "toolResult" => {
            emit(Event::Answer(text(message, "toolCallId"), Answer::new(content, flag(message.get("isError")))))
        }
        "tool" | "function" if !content.items().iter().any(is_own_answer) => {
            let is_error = flag(message.get("is_error")).or((text(message, "status") == "error").then_some(true));
            // SWE-agent gives a list of ids.
            let id = message.get("tool_call_ids").items().first().unwrap_or(message.get("tool_call_id"));
            emit(Event::Answer(id.as_str().unwrap_or_default(), Answer::new(content, is_error)));
        }
        _ => {
            emit_text(content, emit);
            content.items().iter().for_each(|part| content_part(part, emit));
            let calls = message.get("tool_calls").items().iter().chain([message.get("function_call")]);
            calls.filter(|call| !call.entries().is_empty()).for_each(|call| chat_call(call, emit));
        }
    }
}

fn emit_text(text: &Value<'_>, emit: Emit<'_>) {
    if let Some(text) = text.as_str().filter(|text| !text.is_empty()) {
        emit(Event::Text(text));
    }
}

fn emit_request(request: Request<'_>, server: Option<&str>, emit: Emit<'_>) {
    emit(Event::Request(Request { server: server.or(request.server), ..request }));
}

fn chat_call(call: &Value<'_>, emit: Emit<'_>) {
    let inner = Some(call.first_of(&["function", "custom"])).filter(|inner| inner.has("name")).unwrap_or(call);
    let arguments = inner.first_of(&["arguments", "input", "args"]);
    emit_request(Request::new(call.get("id"), inner.get("name"), arguments), None, emit);
}

fn call_id<'v>(item: &'v Value<'v>) -> &'v Value<'v> {
    item.first_of(&["call_id", "callId"])
}

/// An item of the Responses API. Its built-in tools go by their item's type, as `shell_call` does.
fn response_item(item: &Value<'_>, emit: Emit<'_>) {
    let (kind, id) = (text(item, "type"), call_id(item).as_str());
    let arguments = item.first_of(&["arguments", "input", "action", "operation"]);
    if kind == "mcp_call" {
        emit_request(
            Request::new(item.get("id"), item.get("name"), arguments),
            item.get("server_label").as_str(),
            emit,
        );
        if item.has("error") || item.has("output") {
            let answer = Answer::new(item.first_of(&["error", "output"]), Some(item.has("error")));
            emit(Event::Answer(text(item, "id"), answer));
        }
    } else if let (Some(id), Some(built_in)) = (id, kind.strip_suffix("_call")) {
        let server = item.get("namespace").as_str().map(|it| it.trim_start_matches("mcp__").trim_end_matches("__"));
        let name = if matches!(built_in, "function" | "custom_tool") { text(item, "name") } else { built_in };
        emit_request(Request::named(id, item.get("name").as_str().unwrap_or(name), arguments), server, emit);
    } else if let Some(id) = id {
        let is_error = (text(item, "status") == "failed").then_some(true);
        emit(Event::Answer(id, Answer::new(item.first_of(&["output", "tools"]), is_error)));
    }
}

/// A block of Anthropic's or pi's, or a part of the `ai` package's.
fn content_part(part: &Value<'_>, emit: Emit<'_>) {
    let (id, arguments) = (part.first_of(&["toolCallId", "id"]), part.first_of(&["input", "args", "arguments"]));
    match text(part, "type") {
        "text" | "input_text" | "output_text" => emit_text(part.get("text"), emit),
        "tool_use" | "server_tool_use" | "mcp_tool_use" | "toolCall" => {
            emit_request(Request::new(id, part.get("name"), arguments), part.get("server_name").as_str(), emit);
        }
        kind if kind.ends_with("tool_result") => {
            let content = Some(part.get("content")).filter(|it| !it.is_null()).unwrap_or(EMPTY);
            let is_error = flag(part.get("is_error")).or(text(content, "type").ends_with("_error").then_some(true));
            emit(Event::Answer(text(part, "tool_use_id"), Answer::new(content, is_error)));
        }
        "tool-call" => emit_request(Request::new(id, part.get("toolName"), arguments), None, emit),
        "tool-result" | "tool-error" => emit(Event::Answer(text(part, "toolCallId"), model_answer(part))),
        "tool-invocation" => interface_part(part.get("toolInvocation"), emit),
        "" => keyed_part(part, emit),
        _ if starts_turn(part) => emit(Event::TurnStart),
        _ if part.has("toolCallId") && part.has("state") => interface_part(part, emit),
        _ => {}
    }
}

/// A part of Gemini's or a block of Bedrock's, which has its kind as its one key.
fn keyed_part(part: &Value<'_>, emit: Emit<'_>) {
    emit_text(part.get("text"), emit);
    let (call, answer) = (part.first_of(KEYED_CALLS), part.first_of(KEYED_ANSWERS));
    let id = ["id", "toolUseId", "name"];
    if !call.is_null() {
        emit_request(Request::new(call.first_of(&id), call.get("name"), call.first_of(&["args", "input"])), None, emit);
    }
    if let Some(id) = answer.first_of(&id).as_str() {
        let is_error = (text(answer, "status") == "error").then_some(true);
        emit(Event::Answer(id, Answer::new(answer.first_of(&["response", "content"]), is_error)));
    }
}

fn model_answer<'v>(part: &'v Value<'v>) -> Answer<'v> {
    let output = part.first_of(&["output", "result", "error"]);
    match text(output, "type") {
        "execution-denied" => Answer::cancelled(),
        "error-text" | "error-json" => Answer::new(output.get("value"), Some(true)),
        "text" | "json" | "content" if output.has("value") => Answer::new(output.get("value"), None),
        _ => Answer::new(output, flag(part.get("isError")).or((text(part, "type") == "tool-error").then_some(true))),
    }
}

/// The `ai` package's messages for a user interface keep a call and its answer in one part.
fn interface_part(part: &Value<'_>, emit: Emit<'_>) {
    let name = part.get("toolName").as_str().or(text(part, "type").strip_prefix("tool-")).unwrap_or_default();
    let id = text(part, "toolCallId");
    emit_request(Request::named(id, name, part.first_of(&["input", "args", "rawInput"])), None, emit);
    let answer = match text(part, "state") {
        "output-available" | "result" => Answer::new(part.first_of(&["output", "result"]), None),
        "output-error" => Answer::new(part.get("errorText"), Some(true)),
        "output-denied" => Answer::cancelled(),
        _ => return,
    };
    emit(Event::Answer(id, answer));
}
