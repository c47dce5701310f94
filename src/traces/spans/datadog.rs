//! Datadog's spans: as its search finds them, and as dd-trace sends them.

use super::span::{Attributes, Span};
use crate::traces::fields::{SPAN_ID, TRACE_ID, after, date_time, decimal_id, flag, nanos};
use crate::traces::summary::Reason;
use crate::value::Value;

/// An item of `data` in an answer of the span search.
pub fn read_found<'a>(item: &'a Value<'a>) -> Result<Span<'a>, Reason> {
    let span = item.get("attributes");
    let mut attributes = Attributes::from_object(span.get("custom"))?;
    attributes.add_object(span.get("attributes"))?;
    let failed = span.get("status").as_str() == Some("error")
        || !span.get("error").entries().is_empty()
        || attributes.text("error.message").is_some();
    Ok(Span {
        name: span.get("resource_name"),
        attributes,
        failed,
        start: date_time(span.get("start_timestamp")),
        end: date_time(span.get("end_timestamp")),
        trace_id: decimal_id(span.get("trace_id"), TRACE_ID),
        span_id: decimal_id(span.get("span_id"), SPAN_ID),
        parent_id: decimal_id(span.get("parent_id"), SPAN_ID),
    })
}

/// A span of the agent's intake, where text is under `meta` and numbers are under `metrics`.
pub fn read_sent<'a>(span: &'a Value<'a>) -> Result<Span<'a>, Reason> {
    let mut attributes = Attributes::from_object(span.get("meta"))?;
    attributes.add_object(span.get("metrics"))?;
    let start = nanos(span.get("start"));
    Ok(Span {
        name: span.get("resource"),
        attributes,
        failed: flag(span.get("error")) == Some(true),
        start,
        end: after(start, nanos(span.get("duration"))),
        // The upper half, `_dd.p.tid`, is on one span of each trace only. Using it would split the trace.
        trace_id: decimal_id(span.get("trace_id"), TRACE_ID),
        span_id: decimal_id(span.get("span_id"), SPAN_ID),
        parent_id: decimal_id(span.get("parent_id"), SPAN_ID),
    })
}
