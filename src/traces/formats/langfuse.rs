//! Langfuse's observations: a trace's download, an answer of its API, or lines of a batch export.

use super::{Format, ReadAs, conversation_named_by, identity, session_name_in, text, time_of};
use crate::call::Call;
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Request};
use crate::traces::logs::log::Log;
use crate::traces::spans::SERVICE_VERSION;
use crate::value::{Value, hash};

pub const FORMAT: Format = Format {
    name: TraceFormat::Langfuse,
    title: "Langfuse",
    recognizes: |it| {
        let is_observation = it.has("type") && it.has("id") && (it.has("startTime") || it.has("start_time"));
        let is_trace = it.has("projectId") && it.has("bookmarked");
        is_observation && (it.has("traceId") || it.has("trace_id")) || is_trace
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: false,
    has_built_in_tools: false,
};

fn read(observation: &Value<'_>, log: &mut Log) {
    let field = |names: [&str; 2]| observation.first_of(&names);
    let name = text(observation, "name");
    let name = name.strip_prefix("execute_tool ").unwrap_or(name);
    let request = Request::named(text(observation, "id"), name, observation.get("input"));
    if !text(observation, "type").eq_ignore_ascii_case("tool") {
        return;
    }

    let trace = field(["traceId", "trace_id"]).as_str().unwrap_or_default();
    log.conversation = conversation_named_by(observation).unwrap_or(hash(trace));
    session_name_in(observation).as_str().unwrap_or_default().clone_into(&mut log.session_name);
    let (time, end_time) = (time_of(field(["startTime", "start_time"])), time_of(field(["endTime", "end_time"])));
    let is_error = text(observation, "level") == "ERROR";
    let content = observation.first_of(&["output", "statusMessage", "status_message"]);
    let answer = Answer { time: end_time, ..Answer::new(content, is_error.then_some(true)) };
    let identity = identity([request.id, trace]);
    let parent = field(["parentObservationId", "parent_observation_id"]).as_str();
    let [trace_id, span_id, parent_span_id] = [Some(trace), Some(request.id), parent].map(unless_empty);
    let service_version = service_version(observation.get("metadata"));

    if !observation.has("input") && !request.tool.is_empty() {
        let call = Call { tool: request.tool.to_owned(), failed: is_error, time, end_time, ..Call::default() };
        return log
            .add_without_arguments(identity, Call { service_version, trace_id, span_id, parent_span_id, ..call });
    }
    let Some(call) = log.request(Request { time, identity, ..request }) else { return };
    (call.trace_id, call.span_id, call.parent_span_id) = (trace_id, span_id, parent_span_id);
    call.service_version = service_version;
    if is_error || end_time.is_some() || observation.has("output") {
        log.answer(request.id, answer);
    } else {
        log.stop_waiting();
    }
}

/// A download has the metadata as JSON text, and the API as an object.
fn service_version(metadata: &Value<'_>) -> Option<String> {
    let parsed = metadata.as_str().and_then(|text| Value::parse(text).ok());
    unless_empty(parsed.as_ref().unwrap_or(metadata).get("resourceAttributes").get(SERVICE_VERSION).as_str())
}

fn unless_empty(text: Option<&str>) -> Option<String> {
    text.filter(|text| !text.is_empty()).map(str::to_owned)
}
