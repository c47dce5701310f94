//! Reads one call, as the host gives it.

use crate::record::attributes::{
    ARGUMENT, DROPPED, OTHER_STATUS, SCOPE_ID, SCOPE_KIND, SERVER, STATUS, Status, UNDECLARED,
};
use crate::record::{Record, find_prefix};
use crate::value::Value;

/// A well-formed call.
pub struct RecordedCall<'a> {
    pub server: Option<&'a str>,
    pub tool: &'a str,
    pub failed: bool,
    /// Milliseconds, or NaN.
    pub start: f64,
    pub end: f64,
    /// Empty when absent.
    pub trace_id: &'a str,
    pub span_id: &'a str,
    pub parent_span_id: &'a str,
    attributes: &'a Value<'a>,
}

/// The attributes of one call under one prefix.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub prefix: &'a str,
    pub scope_id: &'a str,
    attributes: &'a Value<'a>,
}

impl<'a> RecordedCall<'a> {
    /// `None` if a member that the rules rest on has the wrong type.
    pub fn read(call: &'a Value<'a>) -> Option<Self> {
        let time = |name| match call.get(name) {
            Value::Null => Some(f64::NAN),
            time => time.as_f64().map(|time| if time.is_finite() { time } else { f64::NAN }),
        };
        // An id of zeros is OpenTelemetry's word for none.
        let id = |name| call.get(name).as_str().filter(|id| id.bytes().any(|digit| digit != b'0')).unwrap_or("");
        let (start, attributes, failed) = (time("time")?, call.get("attributes"), call.get("failed"));
        matches!(attributes, Value::Object(_) | Value::Null).then_some(())?;
        matches!(failed, Value::Bool(_) | Value::Null).then_some(())?;
        let server = match call.get("server") {
            Value::Null => server_attribute(attributes),
            server => Some(server.as_str()?),
        };
        Some(Self {
            server: server.filter(|name| !name.is_empty()),
            tool: call.get("tool").as_str()?,
            failed: failed.is_true(),
            start,
            end: time("endTime")?.max(start),
            trace_id: id("traceId"),
            span_id: id("spanId"),
            parent_span_id: id("parentSpanId"),
            attributes,
        })
    }

    /// The records under the first prefix that has a scope id.
    pub fn records(&self) -> Option<Records<'a>> {
        let (prefix, scope_id) = self.under_any_prefix(SCOPE_ID)?;
        Some(Records { prefix, scope_id, attributes: self.attributes })
    }

    /// What the fingerprinter said of this call, if it saw it.
    pub fn status(&self) -> Option<Status> {
        let has_records = || self.attributes.entries().iter().any(|(key, _)| key.contains(".arg."));
        match self.under_any_prefix(STATUS).or_else(|| self.under_any_prefix(OTHER_STATUS)) {
            Some((_, status)) => Some(Status::parse(status).unwrap_or(Status::Error)),
            None => has_records().then_some(Status::Error),
        }
    }

    fn under_any_prefix(&self, name: &str) -> Option<(&'a str, &'a str)> {
        self.attributes.entries().iter().find_map(|(key, value)| {
            let prefix = key.strip_suffix(name)?.strip_suffix('.')?;
            // A record here belongs to an argument that happens to have this name.
            Some((prefix, value.as_str().filter(|text| !text.is_empty() && !text.starts_with('{'))?))
        })
    }
}

fn server_attribute<'a>(attributes: &'a Value<'a>) -> Option<&'a str> {
    let mut entries = attributes.entries().iter().map(|(name, value)| (name.as_ref(), value));
    let prefix = find_prefix(entries.clone())?;
    entries.find(|(name, _)| name.strip_prefix(prefix) == Some(SERVER))?.1.as_str()
}

impl<'a> Records<'a> {
    /// Each argument's name and record. A record that cannot be read still shows its presence.
    pub fn arguments(self) -> impl Iterator<Item = (&'a str, Record)> {
        self.members().filter_map(|(key, value)| {
            let name = key.strip_prefix(ARGUMENT)?;
            Some((name, Record::read(value).unwrap_or_default()))
        })
    }

    pub fn scope_kind(self) -> Option<&'a str> {
        self.members().find(|(key, _)| *key == SCOPE_KIND)?.1.as_str()
    }

    /// How many arguments have no record because they were undeclared or dropped.
    pub fn unrecorded(self) -> u32 {
        let counts = self.members().filter(|(key, _)| [UNDECLARED, DROPPED].contains(key));
        // Some backends turn every attribute into text. A count that cannot be read is not zero.
        let count = |value: &Value<'_>| value.as_f64().map(|it| it as u32).or_else(|| value.as_str()?.parse().ok());
        counts.fold(0, |sum, (_, value)| sum.saturating_add(count(value).unwrap_or(1)))
    }

    fn members(self) -> impl Iterator<Item = (&'a str, &'a Value<'a>)> {
        let entries = self.attributes.entries().iter().filter(|(_, value)| !value.is_null());
        entries.filter_map(move |(key, value)| Some((key.strip_prefix(self.prefix)?.strip_prefix('.')?, value)))
    }
}
