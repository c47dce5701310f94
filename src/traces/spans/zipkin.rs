//! Zipkin v2.

use super::span::{Attributes, Span};
use super::tool_call::{self, Found};
use crate::traces::fields::{SPAN_ID, TRACE_ID, after, flag, id, micros};
use crate::value::Value;

pub fn read(span: &Value<'_>) -> Found {
    let start = micros(span.get("timestamp"));
    // The tag holds the error's message, which may be empty.
    let error = span.get("tags").get("error");
    tool_call::from_span(Span {
        name: span.get("name"),
        attributes: Attributes::from_object(span.get("tags"))?,
        failed: !error.is_null() && flag(error) != Some(false),
        start,
        end: after(start, micros(span.get("duration"))),
        trace_id: id(span.get("traceId"), TRACE_ID),
        span_id: id(span.get("id"), SPAN_ID),
        parent_id: id(span.get("parentId"), SPAN_ID),
    })
}
