//! The JSON of Jaeger's query API and interface.

use super::span::{Attributes, Span};
use super::tool_call::{self, Found};
use crate::traces::fields::{SPAN_ID, TRACE_ID, after, id, micros};
use crate::value::Value;

pub fn read(span: &Value<'_>) -> Found {
    let start = micros(span.get("startTime"));
    let parent = span.get("references").items().iter().find(|it| it.get("refType").as_str() == Some("CHILD_OF"));
    tool_call::from_span(Span {
        name: span.get("operationName"),
        attributes: Attributes::from_list(span.get("tags"), |value| value)?,
        // Jaeger has only the `error` tag.
        failed: false,
        start,
        end: after(start, micros(span.get("duration"))),
        trace_id: id(span.get("traceID"), TRACE_ID),
        span_id: id(span.get("spanID"), SPAN_ID),
        parent_id: id(parent.map_or(span.get("parentSpanID"), |parent| parent.get("spanID")), SPAN_ID),
    })
}
