//! toolsift's own calls, as `onCall` receives them.

use super::records::Records;
use super::span::Attributes;
use super::tool_call::Found;
use crate::traces::TraceCall;
use crate::traces::fields::{date_time, flag, millis};
use crate::traces::summary::Reason;
use crate::value::Value;

pub fn read(call: &Value<'_>) -> Found {
    let records = Records::of(&Attributes::from_object(call.get("attributes"))?);
    let text = |name| call.get(name).as_str().map(str::to_owned);
    let failed = call.get("failed");
    let call = TraceCall {
        tool: text("tool").ok_or(Reason::NoToolName)?,
        attributes: records.attributes,
        failed: !failed.is_null() && flag(failed).ok_or(Reason::BadOutcome)?,
        time: time(call.get("time"))?,
        end_time: time(call.get("endTime"))?,
        trace_id: text("traceId"),
        span_id: text("spanId"),
        parent_span_id: text("parentSpanId"),
    };
    Ok(Some((call, records.evidence)))
}

/// Milliseconds, or a `Date` as JSON has it.
fn time(value: &Value<'_>) -> Result<Option<f64>, Reason> {
    let number = value.as_f64().or_else(|| Value::parse(value.as_str()?).ok()?.as_f64());
    if number.is_some() { Ok(number) } else { millis(date_time(value)) }
}
