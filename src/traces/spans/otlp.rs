//! OTLP/JSON, also as Tempo and protobuf's own printers write it: base64 ids, enum names, snake case.

use super::span::{Attributes, DROPPED_COUNT, STATUS_MESSAGE, Span};
use crate::traces::fields::{SPAN_ID, TRACE_ID, id, integer, nanos};
use crate::traces::summary::Reason;
use crate::value::Value;

const STATUS_CODE_ERROR: u64 = 2;

pub fn read<'a>(span: &'a Value<'a>) -> Result<Span<'a>, Reason> {
    let field = |camel, snake| span.first_of(&[camel, snake]);
    let code = span.get("status").get("code");
    let mut attributes = Attributes::from_list(span.get("attributes"), any_value)?;
    attributes.add_field(DROPPED_COUNT, field("droppedAttributesCount", "dropped_attributes_count"));
    attributes.add_field(STATUS_MESSAGE, span.get("status").get("message"));
    Ok(Span {
        name: span.get("name"),
        attributes,
        failed: integer(code) == Some(STATUS_CODE_ERROR)
            || matches!(code.as_str(), Some("STATUS_CODE_ERROR" | "ERROR")),
        start: nanos(field("startTimeUnixNano", "start_time_unix_nano")),
        end: nanos(field("endTimeUnixNano", "end_time_unix_nano")),
        trace_id: id(field("traceId", "trace_id"), TRACE_ID),
        span_id: id(field("spanId", "span_id"), SPAN_ID),
        parent_id: id(field("parentSpanId", "parent_span_id"), SPAN_ID),
    })
}

/// The member of an `AnyValue` that is set.
pub fn any_value<'a>(value: &'a Value<'a>) -> &'a Value<'a> {
    value.entries().iter().map(|(_, member)| member).find(|member| !member.is_null()).unwrap_or(value)
}
