//! The one list of formats, from which every message and help text names them.
//!
//! To add a log's format, write its file, and give it a name in [`TraceFormat`] and a row in [`LOG_FORMATS`].

mod atif;
mod claude_code;
mod codex;
mod copilot_cli;
mod cursor;
mod gemini_cli;
pub mod har;
mod langfuse;
pub mod messages;
mod opencode;
mod pi;
mod qwen_code;
pub mod raw_calls;
pub mod raw_span;

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::logs::history::Events;
use super::logs::log::Log;
use crate::record::canonical;
use crate::traces::fields::instant;
use crate::value::{Value, hash};

/// The format of a trace export: `mixed` if it joins several, and `unknown` if it has no spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum TraceFormat {
    /// OTLP/JSON, as one document or one a line.
    Otlp,
    /// An answer of Grafana Tempo's API.
    Tempo,
    /// An answer of Jaeger's API, or a download from its interface.
    Jaeger,
    /// Zipkin v2.
    Zipkin,
    /// An answer of Datadog's span search, or spans as dd-trace sends them.
    Datadog,
    /// The output of the Python SDK's console exporter.
    PythonConsole,
    /// toolsift's own calls.
    Calls,
    /// A session of Claude Code.
    ClaudeCode,
    /// A rollout of Codex, or the output of `codex exec --json`.
    Codex,
    /// A chat of Gemini CLI, or its `stream-json`.
    GeminiCli,
    /// A chat of Qwen Code, or its `stream-json`.
    QwenCode,
    /// The events of GitHub Copilot CLI.
    CopilotCli,
    /// A transcript of Cursor, which holds no answers.
    Cursor,
    /// An export of OpenCode, or the output of `opencode run --format json`.
    Opencode,
    /// A session of pi or OpenClaw.
    Pi,
    /// Harbor's Agent Trajectory Interchange Format.
    Atif,
    /// Messages of OpenAI's or Anthropic's API, or of the `ai` package.
    Messages,
    /// Langfuse's observations.
    Langfuse,
    /// A browser's HTTP archive.
    Har,
    /// Lines of calls with their arguments and results.
    RawCalls,
    /// More than one of these.
    Mixed,
    /// None of these.
    #[default]
    Unknown,
}

/// Each with its display name. `spans` has their readers.
const SPAN_FORMATS: &[(TraceFormat, &str)] = &[
    (TraceFormat::Otlp, "OTLP"),
    (TraceFormat::Tempo, "Tempo"),
    (TraceFormat::Jaeger, "Jaeger"),
    (TraceFormat::Zipkin, "Zipkin"),
    (TraceFormat::Datadog, "Datadog"),
    (TraceFormat::PythonConsole, "Python console exporter"),
    (TraceFormat::Calls, "toolsift JSON"),
];

/// The first format that recognizes an object reads it.
pub const LOG_FORMATS: &[Format] = &[
    opencode::FORMAT,
    raw_calls::FORMAT,
    codex::FORMAT,
    codex::exec::FORMAT,
    gemini_cli::FORMAT,
    gemini_cli::STREAM_FORMAT,
    qwen_code::FORMAT,
    qwen_code::STREAM_FORMAT,
    copilot_cli::FORMAT,
    pi::FORMAT,
    atif::FORMAT,
    cursor::FORMAT,
    claude_code::FORMAT,
    langfuse::FORMAT,
    har::FORMAT,
    messages::FORMAT,
];

/// Entries that look like another program's. They are in this format only if the entry before them was.
const CONTINUATIONS: &[Format] = &[qwen_code::STREAM_CONTINUATION];

/// The format of an entry that comes after one in the format `previous`.
pub fn format_of(entry: &Value<'_>, previous: Option<TraceFormat>) -> Option<&'static Format> {
    let continuations = CONTINUATIONS.iter().filter(|format| Some(format.name) == previous);
    continuations.chain(LOG_FORMATS).find(|format| (format.recognizes)(entry))
}

/// The formats, as a host names them to people.
#[derive(Serialize, Tsify)]
pub struct FormatList {
    /// What people call each.
    #[tsify(type = "Record<TraceFormat, string>")]
    pub titles: BTreeMap<TraceFormat, &'static str>,
    /// Those that hold raw arguments.
    pub logs: Vec<TraceFormat>,
    /// All that can be read, as a part of a sentence.
    pub readable: String,
}

impl FormatList {
    /// Every format.
    pub fn all() -> Self {
        let mut logs = Vec::from_iter(LOG_FORMATS.iter().map(|format| (format.name, format.title)));
        logs.sort();
        logs.dedup();
        let listed = |formats: &[(TraceFormat, &str)]| Vec::from_iter(formats.iter().map(|it| it.1)).join(", ");
        let others = [(TraceFormat::Mixed, "several formats"), (TraceFormat::Unknown, "no known format")];
        Self {
            titles: [SPAN_FORMATS, &logs, &others].concat().into_iter().collect(),
            logs: logs.iter().map(|(name, _)| *name).collect(),
            readable: format!("logs ({}) and traces as JSON ({})", listed(&logs), listed(SPAN_FORMATS)),
        }
    }
}

impl TraceFormat {
    /// See [`Format::is_open_ended`].
    pub(super) fn is_open_ended(self) -> bool {
        LOG_FORMATS.iter().any(|format| format.name == self && format.is_open_ended)
    }

    pub(super) fn is_log(self) -> bool {
        LOG_FORMATS.iter().any(|format| format.name == self)
    }
}

/// A log's format.
pub struct Format {
    pub name: TraceFormat,
    /// What people call it.
    pub title: &'static str,
    /// Whether an object is an entry in this format, judged by its keys.
    pub recognizes: fn(&Value<'_>) -> bool,
    pub read_as: ReadAs,
    /// Whether new releases of the log's writer add kinds of entry. An unknown object in such a log is reported only if
    /// it looks like a call.
    pub is_open_ended: bool,
    /// Whether its writer is a host, so that a tool with no server is that host's own.
    pub has_built_in_tools: bool,
}

#[derive(Clone, Copy)]
pub enum ReadAs {
    /// The entries name their conversation.
    Entries(fn(&Value<'_>, &mut Log)),
    /// The conversation may have to be inferred from the entries' content.
    Transcript(Events),
    /// Requests and replies come in any order.
    Traffic,
}

/// The conversation that an object names in one of the usual ways.
pub fn conversation_named_by(object: &Value<'_>) -> Option<u64> {
    let name = session_name_in(object);
    (!name.is_null()).then(|| hash(canonical::encode(name)))
}

pub fn session_name_in<'v, 'a>(object: &'v Value<'a>) -> &'v Value<'a> {
    object.first_of(&["session", "sessionId", "session_id", "conversationId", "conversation_id", "thread_id"])
}

/// A log is still worth reading without its times. One with no offset, as Python and ClickHouse write it, is UTC.
fn time_of(value: &Value<'_>) -> Option<f64> {
    instant(value).ok().or_else(|| instant(&Value::Text([value.as_str()?, "Z"].concat().into())).ok())?
}

/// The text of a member, or "".
fn text<'v>(object: &'v Value<'_>, name: &str) -> &'v str {
    object.get(name).as_str().unwrap_or_default()
}

/// An exit code, as a number or as text.
fn code_of(value: &Value<'_>) -> Option<i64> {
    value.as_f64().map(|code| code as i64).or_else(|| value.as_str()?.trim().parse().ok())
}

/// A hash of both parts, or `None` if either is empty.
fn identity(parts: [&str; 2]) -> Option<u64> {
    (!parts.contains(&"")).then(|| hash(parts))
}
