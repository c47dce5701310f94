//! The output of the Python SDK's `ConsoleSpanExporter`.

use super::span::{Attributes, STATUS_MESSAGE, Span};
use crate::traces::fields::{SPAN_ID, TRACE_ID, date_time, id};
use crate::traces::summary::Reason;
use crate::value::Value;

pub fn read<'a>(span: &'a Value<'a>) -> Result<Span<'a>, Reason> {
    let mut attributes = Attributes::from_object(span.get("attributes"))?;
    attributes.add_field(STATUS_MESSAGE, span.get("status").get("description"));
    Ok(Span {
        name: span.get("name"),
        attributes,
        failed: span.get("status").get("status_code").as_str() == Some("ERROR"),
        start: date_time(span.get("start_time")),
        end: date_time(span.get("end_time")),
        trace_id: id(span.get("context").get("trace_id"), TRACE_ID),
        span_id: id(span.get("context").get("span_id"), SPAN_ID),
        parent_id: id(span.get("parent_id"), SPAN_ID),
    })
}
