//! One reader for each export format, and how to tell them apart.

mod calls;
mod datadog;
mod jaeger;
mod otlp;
mod python;
mod records;
mod span;
mod tool_call;
mod zipkin;

use super::TraceFormat;
use crate::value::Value;
pub use records::Evidence;
pub use span::MAX_ATTRIBUTES;
use tool_call::Found;

/// What a key says about the object that has it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Key {
    /// Spans lie somewhere under this key.
    Envelope,
    /// The same, in Tempo's answers.
    TempoEnvelope,
    /// The object is a span or a call, whatever other keys it has.
    OfSpan,
    #[default]
    Other,
}

impl Key {
    pub fn of(key: &[u8]) -> Self {
        match key {
            b"resourceSpans" | b"scopeSpans" | b"instrumentationLibrarySpans" => Self::Envelope,
            b"resource_spans" | b"scope_spans" | b"instrumentation_library_spans" => Self::Envelope,
            b"spans" | b"traces" | b"calls" | b"data" | b"result" => Self::Envelope,
            b"batches" | b"trace" => Self::TempoEnvelope,
            b"tool" | b"attributes" | b"spanId" | b"spanID" | b"span_id" => Self::OfSpan,
            _ => Self::Other,
        }
    }
}

type Read = fn(&Value<'_>) -> Found;

/// The format of a span, told from its own keys, and the function that reads it.
pub fn detect(object: &Value<'_>, in_tempo: bool) -> Option<(TraceFormat, Read)> {
    let has = |key| !object.get(key).is_null();
    Some(if has("tool") && (has("attributes") || has("failed")) {
        (TraceFormat::Calls, calls::read)
    } else if has("startTimeUnixNano") || has("start_time_unix_nano") || has("spanId") && has("name") {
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

/// Whether an object with no span belongs in an export all the same: an envelope whose list is
/// null or left out, or the logs and metrics that share a Collector's file.
pub fn is_part_of_an_export(object: &Value<'_>) -> bool {
    let is_other_signal = |key: &str| matches!(key, "resourceLogs" | "resourceMetrics" | "resource_metrics");
    let is_heading = |key: &str| matches!(key, "resource" | "scope" | "instrumentationLibrary" | "schemaUrl");
    let members = object.entries();
    members.iter().all(|(key, _)| is_heading(key))
        || members
            .iter()
            .any(|(key, it)| is_other_signal(key) || it.is_null() && Key::of(key.as_bytes()) == Key::Envelope)
}
