//! A tool call, from any reader or host. TypeScript's `Call` is generated from it.
//!
//! To carry another attribute of a span, give it a field here, and read it in [`Call::from_attributes`] and
//! [`Call::with_members`].

mod records;
mod turn;

pub use records::Records;
use serde::Serialize;
use tsify::Tsify;
pub use turn::Turn;

use crate::record::attributes::{
    DEFAULT_PREFIX, DEFINITION, ERROR_KIND, OUTCOME, RESULT_BYTES, SEARCH, SERVER, UNKNOWN_TOOL,
};
use crate::record::canonical;
use crate::value::Value;

/// One tool call, as a span recorded it or a log showed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// The server that has the tool. Calls to different servers are never equal or alike. Default: `<prefix>.server`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub server: Option<String>,
    /// The tool's name.
    pub tool: String,
    /// A short hash of the tool's definition. Default: `<prefix>.definition`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub definition: Option<String>,
    /// The `service.version` of the program that traced the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub service_version: Option<String>,
    /// The attributes that `record()` and `recordResult()` gave, under any prefix. Others are ignored.
    #[serde(rename = "attributes", serialize_with = "records::as_attributes")]
    #[tsify(type = "Readonly<Record<string, unknown>>")]
    pub records: Option<Records>,
    /// Whether the call ended in an error of any kind.
    pub failed: bool,
    /// The class of the error, as a span's `error.type` gives it. Default: the `outcome` of a call that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub error_type: Option<String>,
    /// An id that errors share, in any scope, if they differ only in ids, numbers and quoted values. Only logs with raw
    /// results give it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub error_group: Option<String>,
    /// Whether its error says that the tool does not exist. Default: `<prefix>.error_kind`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(type = "boolean | undefined")]
    pub unknown_tool: bool,
    /// Whether the tool is built into the agent's host, as Claude Code's `Bash` is. Its users cannot change such a
    /// tool.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(type = "boolean | undefined")]
    pub built_in: bool,
    /// The approximate size of the result, in bytes. Default: `<prefix>.result_bytes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | undefined")]
    pub result_bytes: Option<u32>,
    /// The input tokens of the model's turn, cached ones included. It is enough to set this on one call of the turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | undefined")]
    pub input_tokens: Option<u32>,
    /// The output tokens of the same turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | undefined")]
    pub output_tokens: Option<u32>,
    /// For a call of toolsift's search tool, how well it matched. Default: `<prefix>.search`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "\"found\" | \"weak\" | \"none\" | undefined")]
    pub search: Option<Search>,
    /// Why the call has no result. Such a call counts as neither a success nor a failure, whatever `failed` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "\"cancelled\" | \"unknown\" | undefined")]
    pub unanswered: Option<Unanswered>,
    /// An id for the model's turn. Calls that the model sent together, before it saw any of their results, share it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | string | undefined")]
    pub turn: Option<Turn>,
    /// The span's `droppedAttributesCount`. A call that lost attributes never counts as equal to another.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[tsify(type = "number | undefined")]
    pub dropped_attributes: u32,
    /// How many argument records were truncated in the trace, and so cannot be compared.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[tsify(type = "number | undefined")]
    pub truncated_records: u32,
    /// When the call began, in milliseconds. A call with no time keeps its position in the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | undefined")]
    pub time: Option<f64>,
    /// When the call ended, in milliseconds. It shows whether the next call ran in parallel or after this result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | undefined")]
    pub end_time: Option<f64>,
    /// With `spanId` and `parentSpanId`, this lets a call that several spans show count once.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub trace_id: Option<String>,
    /// The id of its span.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub span_id: Option<String>,
    /// The id of that span's parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | undefined")]
    pub parent_span_id: Option<String>,
    /// The line of the log that holds the call, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number | undefined")]
    pub line: Option<u64>,
}

/// Why a call has no outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unanswered {
    /// Its user refused or stopped it.
    Cancelled,
    /// The input does not hold its answer.
    Unknown,
}

/// How well a search for tools matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Search {
    /// It found tools that fit.
    Found,
    /// It found only weak matches.
    Weak,
    /// It found no match.
    None,
}

impl Search {
    fn read(value: &Value<'_>) -> Option<Self> {
        let all = [("found", Self::Found), ("weak", Self::Weak), ("none", Self::None)];
        all.into_iter().find_map(|(name, search)| (value.as_str() == Some(name)).then_some(search))
    }
}

impl Call {
    /// Reads a call that the host gives. `None` if a member that the loop rules depend on has the wrong type.
    pub fn read(object: &Value<'_>) -> Option<Self> {
        let is_sound = |(name, value): &(_, Value<'_>)| {
            value.is_null()
                || match AsRef::<str>::as_ref(name) {
                    "server" => value.as_str().is_some(),
                    "attributes" => matches!(value, Value::Object(_)),
                    "failed" => matches!(value, Value::Bool(_)),
                    "unanswered" => matches!(value.as_str(), Some("cancelled" | "unknown")),
                    "time" | "endTime" | "droppedAttributes" | "truncatedRecords" => value.as_f64().is_some(),
                    _ => true,
                }
        };
        object.entries().iter().all(is_sound).then_some(())?;
        let attributes = object.get("attributes").entries().iter().map(|(name, value)| (name.as_ref(), value));
        Some(Self {
            tool: object.get("tool").as_str()?.to_owned(),
            failed: object.get("failed").is_true(),
            time: object.get("time").as_f64(),
            end_time: object.get("endTime").as_f64(),
            ..Self::from_attributes(attributes).with_members(object)
        })
    }

    /// What toolsift's own attributes say of a call.
    pub fn from_attributes<'a, 'v: 'a>(attributes: impl Iterator<Item = (&'a str, &'v Value<'v>)> + Clone) -> Self {
        let mut records = Records::find(attributes.clone());
        // A call with no records still has the rest, under the prefix of its outcome.
        let of_outcome = || attributes.clone().find_map(|(name, _)| name.strip_suffix(OUTCOME)?.strip_suffix('.'));
        let prefix = records.as_ref().map(|it| it.prefix.as_str()).or_else(of_outcome).unwrap_or(DEFAULT_PREFIX);
        let prefix = [prefix, "."].concat();

        let mut call = Self::default();
        for (name, value) in attributes.clone().filter(|(_, value)| !value.is_null()) {
            match name.strip_prefix(&prefix) {
                Some(SERVER) => call.server = text(value),
                Some(DEFINITION) => call.definition = text(value),
                Some(RESULT_BYTES) => call.result_bytes = count(value),
                Some(ERROR_KIND) => call.unknown_tool = value.as_str() == Some(UNKNOWN_TOOL),
                Some(SEARCH) => call.search = Search::read(value),
                Some(OUTCOME) if value.as_str() == Some("cancelled") => call.unanswered = Some(Unanswered::Cancelled),
                Some(name) => {
                    call.truncated_records += u32::from(records.as_mut().is_some_and(|it| !it.add(name, value)))
                }
                None if name == "error.type" => call.error_type = text(value).or_else(|| canonical::encode(value)),
                None => {}
            }
        }
        Self { records, ..call }
    }

    /// Adds the members of a call's object, except `tool`, `failed` and the times. The caller reads those, because a
    /// file may write them in more forms than a host.
    pub fn with_members(mut self, object: &Value<'_>) -> Self {
        for (name, value) in object.entries() {
            match name.as_ref() {
                "server" => self.server = text(value).or(self.server),
                "definition" => self.definition = text(value).or(self.definition),
                "serviceVersion" => self.service_version = text(value),
                "unanswered" if value.as_str() == Some("cancelled") => self.unanswered = Some(Unanswered::Cancelled),
                "unanswered" if value.as_str().is_some() => self.unanswered = Some(Unanswered::Unknown),
                "errorType" => self.error_type = text(value).or(self.error_type),
                "outcome" if object.get("failed").is_true() => self.error_type = self.error_type.or(text(value)),
                "errorGroup" => self.error_group = text(value),
                "unknownTool" => self.unknown_tool |= value.is_true(),
                "builtIn" => self.built_in = value.is_true(),
                "resultBytes" => self.result_bytes = count(value).or(self.result_bytes),
                "inputTokens" => self.input_tokens = count(value),
                "outputTokens" => self.output_tokens = count(value),
                "search" => self.search = Search::read(value).or(self.search),
                "turn" => self.turn = Turn::read(value),
                "droppedAttributes" => self.dropped_attributes = count(value).unwrap_or(0),
                "truncatedRecords" => self.truncated_records = self.truncated_records.max(count(value).unwrap_or(0)),
                "traceId" => self.trace_id = text(value),
                "spanId" => self.span_id = text(value),
                "parentSpanId" => self.parent_span_id = text(value),
                _ => {}
            }
        }
        self
    }
}

fn text(value: &Value<'_>) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Some backends turn every attribute into text.
fn count(value: &Value<'_>) -> Option<u32> {
    value.as_f64().map(|number| number as u32).or_else(|| value.as_str()?.trim().parse().ok())
}

/// For serde, to leave a count of 0 out of the JSON.
pub(crate) fn is_zero<Count: PartialEq + From<u8>>(count: &Count) -> bool {
    *count == Count::from(0)
}
