//! Takes off what protocols and frameworks put around a tool's answer. Each may serialize the one before, so a text
//! block can hold the JSON of an MCP result, which holds another text block.

use super::notes;
use crate::failure::flag_of;
use crate::record::note::is_warning;
use crate::value::{Value, python, with_object_in};

/// No stack of frameworks is this deep.
const MAX_LAYERS: usize = 8;
/// Text is parsed only if one of these is among its first bytes: most JSON is the tool's own, and may be large.
const HINTS: [&str; 8] = ["text", "content", "result", "output", "isError", "meta", "kwargs", "tool"];
const HINT_BYTES: usize = 128;

/// The members that hold the answer where they are the only one, as Gemini, ADK and Bedrock write them.
const ONLY_MEMBERS: [&str; 4] = ["result", "output", "text", "json"];
const MCP_MEMBERS: [&str; 8] =
    ["content", "isError", "is_error", "structuredContent", "structured_content", "_meta", "meta", "resultType"];
/// LangChain's `ToolMessage` holds the call's id, so equal answers would differ if it were not unwrapped.
const CALL_ID: &str = "tool_call_id";
const PYTHON_BLOCK: &str = "TextContent(type='text', text=";

/// An answer without one or more of its wrappers.
pub struct Unwrapped {
    pub content: Value<'static>,
    /// The wrappers' error flag. It is true if any wrapper's flag is.
    pub is_error: Option<bool>,
}

/// What the tool itself answered. `None` if nothing is around it.
pub fn unwrap(content: &Value<'_>) -> Option<Unwrapped> {
    let mut answer = peel(content)?;
    for _ in 1..MAX_LAYERS {
        let Some(inner) = peel(&answer.content) else { break };
        answer = Unwrapped { content: inner.content, is_error: answer.is_error.max(inner.is_error) };
    }
    Some(answer)
}

fn peel(content: &Value<'_>) -> Option<Unwrapped> {
    match content {
        Value::Array(blocks) => of_blocks(blocks),
        Value::Object(_) => of_object(content),
        _ => of_text(content.as_str()?.trim()),
    }
}

fn unflagged(content: Value<'static>) -> Unwrapped {
    Unwrapped { content, is_error: None }
}

fn of_text(text: &str) -> Option<Unwrapped> {
    if let Some(unwrapped) = of_note(text) {
        return Some(unwrapped);
    }
    let start = &text[..text.floor_char_boundary(HINT_BYTES)];
    if !text.starts_with(['{', '[', '"']) || start.starts_with(&["[", PYTHON_BLOCK].concat()) {
        return of_python(text, start);
    }
    if !HINTS.iter().any(|hint| start.contains(hint)) {
        return None;
    }
    if text.starts_with('[') {
        return with_object_in(&["{\"list\":", text, "}"].concat(), &|it| of_blocks(it.get("list").items()))?;
    }
    with_object_in(text, &of_object)?
}

fn of_note(text: &str) -> Option<Unwrapped> {
    let owned = |text: &str| Value::Text(text.to_owned().into());
    let flagged = |content, failed| Unwrapped { content, is_error: Some(failed) };
    (notes::unmarked(text).map(|inner| unflagged(owned(inner))))
        .or_else(|| notes::of_script(text).map(|(output, failed)| flagged(owned(output), failed)))
        .or_else(|| notes::of_mcp_error(text).map(|content| flagged(content, true)))
}

fn block_text<'v>(block: &'v Value<'_>) -> Option<&'v str> {
    let is_block = block.get("type").as_str().map_or(block.entries().len() == 1, |kind| {
        matches!(kind, "text" | "input_text" | "output_text") && !block.has("id") && !block.has("plain_text")
    });
    block.get("text").as_str().filter(|_| is_block)
}

/// A list with an image in it stays as it is.
fn of_blocks(blocks: &[Value<'_>]) -> Option<Unwrapped> {
    if let [only] = blocks
        && only.has("json")
    {
        return of_object(only);
    }
    let texts: Vec<_> = blocks.iter().filter(|block| !is_warning(block)).map(block_text).collect::<Option<_>>()?;
    (!blocks.is_empty()).then(|| unflagged(Value::Text(texts.join("\n").into())))
}

fn of_object(object: &Value<'_>) -> Option<Unwrapped> {
    if let Some(message) = tool_message(object) {
        // LangChain sets `success` by default, so that status does not rule out a failure.
        let is_error = (message.get("status").as_str() == Some("error")).then_some(true);
        return Some(Unwrapped { content: message.get("content").to_static(), is_error });
    }
    match (block_text(object), object.entries()) {
        (Some(text), _) => Some(unflagged(Value::Text(text.to_owned().into()))),
        (_, [(name, only)]) if ONLY_MEMBERS.contains(&name.as_ref()) && !only.is_null() => {
            Some(unflagged(only.to_static()))
        }
        _ => of_mcp_result(object),
    }
}

/// LangChain's message, also where `message_to_dict`, `dumpd` and tracers put it.
fn tool_message<'v>(object: &'v Value<'v>) -> Option<&'v Value<'v>> {
    if object.has(CALL_ID) && object.has("content") {
        return Some(object);
    }
    ["data", "kwargs", "output"].iter().filter(|key| object.has(key)).find_map(|key| tool_message(object.get(key)))
}

fn of_mcp_result(result: &Value<'_>) -> Option<Unwrapped> {
    let (blocks, structured) = (result.get("content"), result.first_of(&["structuredContent", "structured_content"]));
    let is_known = |(name, member): &(_, Value<'_>)| member.is_null() || MCP_MEMBERS.contains(&AsRef::as_ref(name));
    (matches!(blocks, Value::Array(_)) && result.entries().iter().all(is_known)).then_some(())?;
    // Structured content mostly repeats the text. Where it does not, two answers may differ only there.
    let repeats = |text: &str| {
        let inner = if let [(_, only)] = structured.entries() { only } else { structured };
        inner.as_str() == Some(text) || Value::parse(text).is_ok_and(|it| it == *structured || it == *inner)
    };
    let content = match blocks.items() {
        _ if structured.is_null() => blocks.to_static(),
        [] => structured.to_static(),
        [only] if block_text(only).is_some_and(repeats) => blocks.to_static(),
        blocks => Value::Array(blocks.iter().chain([structured]).map(Value::to_static).collect()),
    };
    Some(Unwrapped { content, is_error: flag_of(result) })
}

/// The Python SDK's result or its blocks, as `str` gives them:
/// `meta=None content=[TextContent(type='text', text='…', annotations=None)] isError=False`.
fn of_python(repr: &str, start: &str) -> Option<Unwrapped> {
    let opening = start.split_once(PYTHON_BLOCK)?.0;
    let is_result = ["meta=", "content=", "CallToolResult("].iter().any(|it| opening.starts_with(it));
    (opening == "[" || is_result).then_some(())?;
    let (mut texts, mut rest) = (Vec::new(), repr);
    while let Some((between, block)) = rest.split_once(PYTHON_BLOCK) {
        (!between.contains("(type=")).then_some(())?;
        let (text, after) = python::split_string(block)?;
        texts.push(text);
        rest = after;
    }
    let flag = ["isError=", "is_error="].iter().find_map(|name| rest.rsplit_once(name));
    let is_error = flag.map(|(_, value)| value.starts_with("True"));
    (!rest.contains("(type=")).then(|| Unwrapped { content: Value::Text(texts.join("\n").into()), is_error })
}
