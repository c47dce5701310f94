//! Zipkin v2.

use super::span::{Attributes, Span};
use crate::traces::fields::{SPAN_ID, TRACE_ID, after, flag, id, micros};
use crate::traces::summary::Reason;
use crate::value::Value;

pub fn read<'a>(span: &'a Value<'a>) -> Result<Span<'a>, Reason> {
    let start = micros(span.get("timestamp"));
    // The tag holds the error's message, which may be empty.
    let error = span.get("tags").get("error");
    Ok(Span {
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
