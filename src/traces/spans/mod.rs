//! One reader for each export format, and how to tell them apart.

pub mod calls;
mod datadog;
mod jaeger;
mod otlp;
mod python;
mod span;
mod tool_call;
pub mod versions;
mod zipkin;

pub use otlp::any_value;
pub use span::{Attributes, MAX_ATTRIBUTES, SERVICE_VERSION, STATUS_MESSAGE, Span};
pub use tool_call::call_in;

use super::TraceFormat;
use super::split::Key;
use super::summary::Reason;
use crate::value::Value;

type Read = for<'a> fn(&'a Value<'a>) -> Result<Span<'a>, Reason>;

/// The format of a span, told from its own keys, and the function that reads it.
pub fn detect(object: &Value<'_>, in_tempo: bool) -> Option<(TraceFormat, Read)> {
    let has = |key| object.has(key);
    Some(if has("startTimeUnixNano") || has("start_time_unix_nano") || has("spanId") && has("name") {
        (if in_tempo { TraceFormat::Tempo } else { TraceFormat::Otlp }, otlp::read)
    } else if has("spanID") && (has("operationName") || has("tags")) {
        (TraceFormat::Jaeger, jaeger::read)
    } else if has("traceId") && has("id") && !has("attributes") && !has("binaryAnnotations") {
        (TraceFormat::Zipkin, zipkin::read)
    } else if has("context") && has("start_time") {
        (TraceFormat::PythonConsole, python::read)
    } else if has("span_id") && has("start") {
        (TraceFormat::Datadog, datadog::read_sent)
    } else if !object.get("attributes").get("span_id").is_null() {
        (TraceFormat::Datadog, datadog::read_found)
    } else {
        return None;
    })
}

/// Whether this is a hit of Tempo's search, which looks like a span and only sums up a trace.
pub fn is_search_hit(object: &Value<'_>) -> bool {
    let has = |key| object.has(key);
    has("traceID") && ["rootServiceName", "rootTraceName", "spanSet", "spanSets"].into_iter().any(has)
}

/// Whether an object that is no span is still a normal part of an export: an envelope whose list is null or left out,
/// or the logs and metrics that share a Collector's file.
pub fn is_part_of_an_export(object: &Value<'_>) -> bool {
    let is_other_signal = |key: &str| matches!(key, "resourceLogs" | "resourceMetrics" | "resource_metrics");
    let is_heading = |key: &str| matches!(key, "resource" | "scope" | "instrumentationLibrary" | "schemaUrl");
    let is_envelope = |key: &str| matches!(Key::of(key.as_bytes()), Key::Envelope | Key::OtlpEnvelope | Key::Data);
    let members = object.entries();
    members.iter().all(|(key, _)| is_heading(key))
        || members.iter().any(|(key, it)| is_other_signal(key) || it.is_null() && is_envelope(key))
}
