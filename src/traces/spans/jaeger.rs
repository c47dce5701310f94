//! The JSON of Jaeger's query API and interface.

use super::span::{Attributes, Span};
use crate::traces::fields::{SPAN_ID, TRACE_ID, after, id, micros};
use crate::traces::summary::Reason;
use crate::value::Value;

pub fn read<'a>(span: &'a Value<'a>) -> Result<Span<'a>, Reason> {
    let start = micros(span.get("startTime"));
    let parent = span.get("references").items().iter().find(|it| it.get("refType").as_str() == Some("CHILD_OF"));
    Ok(Span {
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
