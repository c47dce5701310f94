//! Spans that hold a call's raw arguments: OpenTelemetry's conventions, Google ADK, the `ai` package and
//! OpenInference.

use crate::call::Call;
use crate::record::{Name, has};
use crate::traces::logs::event::{Answer, Request};
use crate::traces::logs::log::Log;
use crate::traces::spans::{Attributes, STATUS_MESSAGE, any_value};
use crate::value::{Value, hash, with_object_in};

const ADK_ARGUMENTS: &str = "gcp.vertex.agent.tool_call_args";
const ADK_RESULT: &str = "gcp.vertex.agent.tool_response";
const ARGUMENTS: [&str; 5] =
    ["gen_ai.tool.call.arguments", ADK_ARGUMENTS, "ai.toolCall.args", "ai.toolCall.input", "input.value"];
const RESULTS: [&str; 5] =
    ["gen_ai.tool.call.result", ADK_RESULT, "ai.toolCall.result", "ai.toolCall.output", "output.value"];
const ERRORS: [&str; 4] = [STATUS_MESSAGE, "error.message", "exception.message", "error"];
const CONVERSATIONS: [&str; 3] = ["gen_ai.conversation.id", "session.id", "mcp.session.id"];
/// Under these, `ai` 6 and 7 write a program's own values, by the program's own names.
const CONTEXTS: [&str; 2] = ["ai.telemetry.metadata.", "ai.settings.context."];
const AGENTS: [&str; 2] = ["gen_ai.agent.id", "gen_ai.agent.name"];
/// What tracers write in place of content that they were told to hide, or could not serialize.
const PLACEHOLDERS: [&str; 5] = ["__REDACTED__", "[REDACTED]", "<not serializable>", "<not specified>", "N/A"];

pub fn has_arguments(attributes: &Attributes<'_>) -> bool {
    // With content turned off, ADK writes an empty object for both.
    let is_hidden = [ADK_ARGUMENTS, ADK_RESULT].iter().all(|name| attributes.text(name) == Some("{}"));
    !is_hidden && content(attributes, &ARGUMENTS).is_some()
}

pub fn read(attributes: &Attributes<'_>, span: &Call, log: &mut Log) {
    let arguments = content(attributes, &ARGUMENTS).unwrap_or_default();
    let id = span.span_id.as_deref().unwrap_or_default();
    let request = Request::named(id, &span.tool, &arguments);
    let named = |names: &[&str]| names.iter().find_map(|name| attributes.text(name));
    let session = named(&CONVERSATIONS).or_else(|| session_in_context(attributes));
    log.conversation = hash((session.or(span.trace_id.as_deref()), named(&AGENTS)));
    session.unwrap_or_default().clone_into(&mut log.session_name);

    let server = span.server.as_deref().or(request.server);
    let Some(call) = log.request(Request { server, time: span.time, ..request }) else { return };
    let Call { server, tool, records, line, .. } = std::mem::take(call);
    *call = Call { server, tool, records, line, dropped_attributes: 0, ..span.clone() };
    // Arguments that a length limit cut may differ in what was lost.
    let is_cut = |text: &str| text.starts_with('{') && !text.ends_with('}') && with_object_in(text, &|_| ()).is_none();
    call.truncated_records = arguments.as_str().is_some_and(is_cut).into();

    let error = || named(&ERRORS).filter(|message| span.failed && *message != "true").map(Value::from);
    let result = content(attributes, &RESULTS).or_else(error).unwrap_or_default();
    let answer =
        if span.unanswered.is_some() { Answer::cancelled() } else { Answer::new(&result, span.failed.then_some(true)) };
    log.answer(id, Answer { time: span.end_time, ..answer });
}

fn session_in_context<'a>(attributes: &'a Attributes<'a>) -> Option<&'a str> {
    attributes.iter().find_map(|(name, value)| {
        let name = Name::new(CONTEXTS.iter().find_map(|context| name.strip_prefix(context))?);
        value.as_str().filter(|_| has!(name, "(session conversation thread chat) id$"))
    })
}

/// The first of these attributes that holds anything: as text, as OTLP's map, or spread over dotted names.
fn content<'a>(attributes: &'a Attributes<'a>, names: &[&str]) -> Option<Value<'a>> {
    names.iter().find_map(|name| match attributes.get(name) {
        Value::Null => {
            let inner =
                |(key, value): (&'a str, &'a Value<'a>)| Some((key.strip_prefix(name)?.strip_prefix('.')?, value));
            let members: Vec<_> = attributes.iter().filter_map(inner).collect();
            match members[..] {
                [] => None,
                [("values", values)] => Some(from_otlp_values(values)),
                _ => Some(Value::Object(members.into_iter().map(|(key, it)| (key.into(), it.clone())).collect())),
            }
        }
        value => (!value.as_str().is_some_and(|text| PLACEHOLDERS.contains(&text))).then(|| value.clone()),
    })
}

/// The `values` of OTLP's map or array.
fn from_otlp_values<'a>(values: &'a Value<'a>) -> Value<'a> {
    let plain = |wrapped: &'a Value<'a>| match any_value(wrapped) {
        nested if nested.has("values") => from_otlp_values(nested.get("values")),
        scalar => scalar.clone(),
    };
    let member = |item: &'a Value<'a>| Some((item.get("key").as_str()?.into(), plain(item.get("value"))));
    let members = values.items().iter().map(member).collect::<Option<_>>();
    members.map_or_else(|| Value::Array(values.items().iter().map(plain).collect()), Value::Object)
}
