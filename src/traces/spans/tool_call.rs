//! Reads the call in a span that stands for one.

use super::records::{Evidence, Records};
use super::span::{Attributes, DROPPED_COUNT, Span};
use crate::record::ToolSpan;
use crate::record::attributes::{DEFAULT_PREFIX, DEFINITION, SERVER};
use crate::traces::fields::{flag, integer, millis};
use crate::traces::summary::Reason;
use crate::traces::{TraceCall, Unanswered};

/// Google ADK sums up parallel calls in one more span, under this name.
const MERGED_CALLS: &str = "(merged";

/// The call in a span, with what its records are good for; `None` for any other span.
pub fn call_in(span: &Span<'_>) -> Result<Option<(TraceCall, Evidence)>, Reason> {
    let attributes = &span.attributes;
    let records = Records::of(attributes);
    let evidence = records.evidence;
    let name = span.name.as_str().unwrap_or_default();
    let tool_span = ToolSpan::of(name, &|name| attributes.text(name));
    let tool = tool_span.and_then(|it| it.tool).unwrap_or(name);

    let is_call = tool_span.is_some_and(|it| it.is_call) && !tool.starts_with(MERGED_CALLS);
    // After `input_required` the client sends the same call again, and only that round counts.
    if !is_call && evidence == Evidence::Nothing || has_outcome(attributes, "input_required") {
        return Ok(None);
    }
    if tool.is_empty() {
        return Err(Reason::NoToolName);
    }
    let call = TraceCall {
        tool: tool.to_owned(),
        failed: span.failed || marks_failure(attributes),
        dropped_attributes: integer(attributes.get(DROPPED_COUNT)).unwrap_or(0),
        time: millis(span.start)?,
        end_time: millis(span.end)?,
        trace_id: span.trace_id.clone(),
        span_id: span.span_id.clone(),
        parent_span_id: span.parent_id.clone(),
        ..recorded_call(records, attributes)
    };
    Ok(Some((call, evidence)))
}

/// What toolsift's own attributes say of a call.
pub fn recorded_call(records: Records<'_>, attributes: &Attributes<'_>) -> TraceCall {
    let prefix = own_prefix(&records, attributes);
    let own = |suffix: &str| {
        let is_named = |name: &str| name.strip_suffix(suffix).and_then(|it| it.strip_suffix('.')) == Some(prefix);
        let (_, value) = attributes.iter().filter(|(name, _)| is_named(name)).last()?;
        value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
    };
    TraceCall {
        server: own(SERVER),
        definition: own(DEFINITION),
        attributes: records.attributes,
        unanswered: has_outcome(attributes, "cancelled").then_some(Unanswered::Cancelled),
        truncated_records: records.truncated,
        ..TraceCall::default()
    }
}

/// A call with no records still has its server and definition, under the prefix of its outcome.
fn own_prefix<'a>(records: &Records<'a>, attributes: &'a Attributes<'_>) -> &'a str {
    let of_records = records.prefix.and_then(|prefix| prefix.strip_suffix('.'));
    let of_outcome = || attributes.iter().find_map(|(name, _)| name.strip_suffix(".outcome"));
    of_records.or_else(of_outcome).unwrap_or(DEFAULT_PREFIX)
}

fn has_outcome(attributes: &Attributes<'_>, outcome: &str) -> bool {
    attributes.iter().any(|(name, value)| name.ends_with(".outcome") && value.as_str() == Some(outcome))
}

/// The marks that survive a conversion from one format to another.
fn marks_failure(attributes: &Attributes<'_>) -> bool {
    attributes.text("error.type").is_some()
        || flag(attributes.get("error")) == Some(true)
        || attributes.text("otel.status_code").is_some_and(|code| code.eq_ignore_ascii_case("error"))
}
