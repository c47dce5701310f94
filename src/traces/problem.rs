//! Says why an export holds nothing to compare, and what to do about it.

use serde::Serialize;
use tsify::Tsify;

use super::evidence::Evidence;
use super::formats::{FormatList, TraceFormat};
use super::summary::{Reason, TraceSummary};
use crate::record::attributes::Status;

/// Why a trace export holds nothing to compare.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct TraceProblem {
    /// The cause, for a program.
    pub kind: TraceProblemKind,
    /// The cause and what to do about it, for a person. It never quotes the input.
    pub message: String,
}

/// With `empty`, `unknown_format` and `no_tool_calls`, few or no calls were read. With the others, calls were read, but
/// none can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum TraceProblemKind {
    /// There are no spans.
    Empty,
    /// There is something, but no span that can be read.
    UnknownFormat,
    /// No span stands for a tool call.
    NoToolCalls,
    /// No tool call has argument records.
    NoRecords,
    /// The records were made without a key or a verified caller.
    NoHashes,
    /// The attribute that says which records can be compared was lost.
    NoScopeId,
}

const EMPTY: &str = "The input holds no spans or log entries. If it is a log, no tool has been called yet. If it is a \
    trace export, check its time range, and that the exporter was flushed before its process ended.";
const CUT: &str = "The input is cut off before the end of its first span or entry. Save or download it again.";
const ALL_BAD: &str = "None of the spans could be read. See the reasons for skipping them, and export them again.";
const COMPRESSED: &str = "The input is compressed. Decompress it first.";
const ZSTD: &str = "The input is compressed with zstd. Decompress it first, as with `zstd -d`.";
const SQLITE: &str = "The input is a SQLite database. If it is OpenCode's, save a session with `opencode export`.";
const NEW_SHAPE: &str = "Most of the log's tool calls are in a shape that this version of toolsift does not know. \
    Update toolsift, or write them as lines of `{ session, tool, arguments, isError, result }`.";
const PROTOBUF: &str = "The input is binary, probably OTLP as protobuf. Export it as JSON: in the Collector's file \
    exporter, set `format: json`.";
const NOT_TEXT: &str = "The input is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.";
const JS_CONSOLE: &str = "The input comes from JavaScript's ConsoleSpanExporter, which does not print JSON. Export \
    OTLP/JSON instead, or write each call from `onCall` as a line of JSON.";
const CUT_HAR: &str = "This HAR file is cut short or damaged. Export it again.";
const NO_REQUESTS: &str = "The HAR file holds no MCP tools/call request. Open the Network panel before the page \
    calls a tool.";
const SEARCH: &str = "The input is a result of Tempo's search, which lists traces without their spans' attributes. \
    Fetch each trace from /api/traces/<traceID>, and pass those files.";
const NO_INPUTS: &str = "The tool calls have no inputs, so they cannot be compared. Export them with their input \
    and output.";
const QUIET_LOG: &str = "The log holds no tool call. Choose a session in which the agent used tools.";
const CUT_LOG: &str = "The log is cut short before its first tool call. Save it again.";
const MARKUP: &str = "The input is HTML or XML, perhaps a sign-in or error page. Download the trace as JSON.";
const NO_TOOL_CALLS: &str = "No span is a tool call: none is named `tools/call …` or has `gen_ai.tool.name`. Trace \
    the MCP server or client with `instrument` from toolsift/mcp, and export that service's spans.";
const NO_RECORDS: &str = "The tool calls have no hashes of their arguments (`<prefix>.arg.*`), so they cannot be compared. \
    Pass a `fingerprinter` to `instrument`, and check that nothing on the way drops its attributes.";
const NO_KEY: &str = "The arguments were not hashed, because there was no key (`no_key`). Make one with \
    `toolsift keygen`, and pass it to `createFingerprinter` as `key`.";
const NO_RANDOMNESS: &str = "The arguments could not be hashed, because the runtime gave no random values for a key. In \
    a Cloudflare Worker, read logs while handling a request.";
const NO_CALLER: &str = "The arguments were not hashed, because the calls had no verified caller (`no_scope`). \
    Authenticate the callers, or pass a `principal` to `instrument` or `record`.";
const FAILED: &str = "The arguments were not hashed, because recording failed (`error`). Pass `onError` to \
    `createFingerprinter` to learn why.";
const NO_SCOPE_ID: &str = "The calls do not say which session they are from (`<prefix>.arg_scope_id`), so they cannot be compared. \
    Export every attribute that `record` returns, and check that nothing on the way drops it.";

/// `start` is the first part of the input, and `best` is the best evidence of any call.
pub(super) fn diagnose(
    summary: &TraceSummary,
    start: &[u8],
    best: Option<Evidence>,
    is_misread: bool,
) -> Option<TraceProblem> {
    use TraceProblemKind::*;
    let unknown;
    let (kind, message) = match best {
        _ if is_misread => (UnknownFormat, NEW_SHAPE),
        Some(Evidence::Scoped) => return None,
        Some(Evidence::RawWithoutKey) => (NoHashes, NO_RANDOMNESS),
        Some(Evidence::Unscoped(Some(Status::NoKey))) => (NoHashes, NO_KEY),
        Some(Evidence::Unscoped(Some(Status::NoScope))) => (NoHashes, NO_CALLER),
        Some(Evidence::Unscoped(Some(Status::Error))) => (NoHashes, FAILED),
        Some(Evidence::Unscoped(_)) => (NoScopeId, NO_SCOPE_ID),
        Some(Evidence::Nothing) if summary.format.is_log() => (NoRecords, NO_INPUTS),
        Some(Evidence::Nothing) => (NoRecords, NO_RECORDS),
        None if summary.format == TraceFormat::Har && skipped_any(summary, Reason::Cut) => (UnknownFormat, CUT_HAR),
        None if summary.format == TraceFormat::Har => (NoToolCalls, NO_REQUESTS),
        None if summary.format.is_log() && skipped_any(summary, Reason::NoToolName) => (UnknownFormat, NEW_SHAPE),
        None if summary.format.is_log() && skipped_any(summary, Reason::Cut) => (NoToolCalls, CUT_LOG),
        None if summary.format.is_log() => (NoToolCalls, QUIET_LOG),
        None if summary.spans > 0 => (NoToolCalls, NO_TOOL_CALLS),
        None if summary.skipped.count == 0 => (Empty, EMPTY),
        None => {
            let readable = FormatList::all().readable;
            unknown = format!(
                "The input is in no known format. toolsift reads {readable}. Convert any other \
                 log to lines of `{{ session, tool, arguments, isError, result }}`."
            );
            (UnknownFormat, what_it_is(summary, start).unwrap_or(&unknown))
        }
    };
    Some(TraceProblem { kind, message: message.to_owned() })
}

fn skipped_any(summary: &TraceSummary, reason: Reason) -> bool {
    summary.skipped.places.iter().any(|skip| skip.reason == reason.as_str())
}

fn what_it_is(summary: &TraceSummary, start: &[u8]) -> Option<&'static str> {
    let has = |part: &[u8]| start.windows(part.len()).any(|window| window == part);
    Some(match start {
        _ if skipped_any(summary, Reason::SearchHit) => SEARCH,
        // gzip and zip.
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => COMPRESSED,
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ZSTD,
        _ if start.starts_with(b"SQLite format 3") => SQLITE,
        _ if has(b"  traceId: ") => JS_CONSOLE,
        _ if start.trim_ascii_start().starts_with(b"<") => MARKUP,
        // The tag of field 1, alone or after the length that the Collector writes.
        [0x0a, ..] | [0, _, _, _, 0x0a, ..] if has(&[0x12]) => PROTOBUF,
        _ if has(&[0]) => NOT_TEXT,
        _ if summary.format != TraceFormat::Unknown => ALL_BAD,
        _ if summary.skipped.places.iter().all(|skip| skip.reason == Reason::Cut.as_str()) => CUT,
        _ => return None,
    })
}
