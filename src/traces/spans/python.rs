//! The output of the Python SDK's `ConsoleSpanExporter`.

use super::span::{Attributes, Span};
use super::tool_call::{self, Found};
use crate::traces::fields::{SPAN_ID, TRACE_ID, date_time, id};
use crate::value::Value;

pub fn read(span: &Value<'_>) -> Found {
    tool_call::from_span(Span {
        name: span.get("name"),
        attributes: Attributes::from_object(span.get("attributes"))?,
        failed: span.get("status").get("status_code").as_str() == Some("ERROR"),
        start: date_time(span.get("start_time")),
        end: date_time(span.get("end_time")),
        trace_id: id(span.get("context").get("trace_id"), TRACE_ID),
        span_id: id(span.get("context").get("span_id"), SPAN_ID),
        parent_id: id(span.get("parent_id"), SPAN_ID),
    })
}
