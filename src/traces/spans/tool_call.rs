//! Decides whether a span stands for a tool call, and reads the call.

use super::records::{Evidence, Records};
use super::span::{Attributes, Span};
use crate::traces::TraceCall;
use crate::traces::fields::{flag, millis};
use crate::traces::summary::Reason;

/// Where tracers put a tool's name: OpenTelemetry's conventions first, then older and other ones.
const TOOL_NAMES: [&str; 4] = ["gen_ai.tool.name", "mcp.tool.name", "ai.toolCall.name", "tool.name"];

/// The call in a span, with what its records are good for; `None` for any other span.
pub type Found = Result<Option<(TraceCall, Evidence)>, Reason>;

pub fn from_span(span: Span<'_>) -> Found {
    let attributes = &span.attributes;
    let records = Records::of(attributes);
    let name = span.name.as_str().unwrap_or_default();
    let (verb, target) = name.split_once(' ').unwrap_or((name, ""));
    let tool = TOOL_NAMES.into_iter().find_map(|name| attributes.text(name));

    let is_tool_verb = |verb: &str| matches!(verb, "tools/call" | "execute_tool");
    let stated_verb = attributes.text("mcp.method.name").or_else(|| attributes.text("gen_ai.operation.name"));
    let is_call = stated_verb.map_or(is_tool_verb(verb) || tool.is_some(), is_tool_verb);
    if !is_call && records.evidence == Evidence::Nothing || awaits_input(attributes) {
        return Ok(None);
    }

    let tool = tool.unwrap_or(if is_tool_verb(verb) && !target.is_empty() { target } else { name });
    if tool.is_empty() {
        return Err(Reason::NoToolName);
    }
    let call = TraceCall {
        tool: tool.to_owned(),
        attributes: records.attributes,
        failed: span.failed || marks_failure(attributes),
        time: millis(span.start)?,
        end_time: millis(span.end)?,
        trace_id: span.trace_id,
        span_id: span.span_id,
        parent_span_id: span.parent_id,
    };
    Ok(Some((call, records.evidence)))
}

/// After `input_required` the client sends the same call again, and only that round counts.
fn awaits_input(attributes: &Attributes<'_>) -> bool {
    attributes.iter().any(|(name, value)| name.ends_with(".outcome") && value.as_str() == Some("input_required"))
}

/// The marks that survive a conversion from one format to another.
fn marks_failure(attributes: &Attributes<'_>) -> bool {
    attributes.text("error.type").is_some()
        || flag(attributes.get("error")) == Some(true)
        || attributes.text("otel.status_code").is_some_and(|code| code.eq_ignore_ascii_case("error"))
}
