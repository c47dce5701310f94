//! Whether an answer reports a failure. Only its first and last lines and its outermost members are judged, because a
//! file or a page that was read successfully may mention errors too.

mod exit;

pub use exit::{Exit, exit_code};

use crate::value::{Value, with_object_in};

/// A longer text is not parsed to look for an error member.
const MAX_PARSED_BYTES: usize = 1 << 16;

const OPENINGS: [&str; 9] = [
    "traceback (most recent call last)",
    "an error occurred",
    "<tool_use_error>",
    "mcp error ",
    "[error]",
    "failed to ",
    "failure: ",
    "unknown tool",
    "no such tool",
];
/// The subject of a host's report on a call, as in "Tool execution failed",
const WHAT_FAILS: [&str; 7] = ["tool", "call", "execution", "invocation", "command", "request", "script"];
/// and what it says of it.
const HOW_IT_FAILS: [&str; 5] = ["failed", "timed out", "not found", "does not exist", "blocked"];
const FAILED_STATUSES: [&str; 3] = ["error", "failed", "failure"];
/// After "Error", these words show a report ("Error in line 3") and not a topic ("Error rate").
const AFTER_ERROR: [&str; 9] = ["in", "from", "on", "while", "when", "during", "with", "occurred", "code"];
/// A word in "-ing" shows a report too ("Error reading file"), except these.
const TOPICS: [&str; 6] = ["handling", "logging", "tracking", "reporting", "monitoring", "checking"];

/// What an answer shows of its outcome, from the surest sign to the least sure.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// MCP's `isError`.
    pub flag: Option<bool>,
    /// How a command ended, if the answer states that.
    pub exit: Option<Exit>,
    /// Whether the answer's wording suggests a failure. This is only a guess.
    pub has_error_wording: bool,
}

impl Signs {
    /// Looks at the content's members, then at those of an object that is serialized in its text, then at the text.
    pub fn of(content: &Value<'_>) -> Self {
        let text = text_of(content).unwrap_or_default();
        let serialized = (text.len() <= MAX_PARSED_BYTES).then(|| with_object_in(text, &Self::in_members));
        let (own, serialized) = (Self::in_members(content), serialized.flatten().unwrap_or_default());
        let words = text.trim();
        Self {
            flag: own.flag.or(serialized.flag),
            exit: own.exit.or(serialized.exit).or_else(|| Exit::in_text(text)),
            has_error_wording: own.has_error_wording
                || serialized.has_error_wording
                || opens_with_error(words)
                || opens_with_failure(words),
        }
    }

    fn in_members(object: &Value<'_>) -> Self {
        Self { flag: flag_of(object), exit: Exit::in_members(object), has_error_wording: has_failure_members(object) }
    }
}

/// MCP's `isError`, also as its Python SDK names it.
pub fn flag_of(result: &Value<'_>) -> Option<bool> {
    if let Value::Bool(flag) = result.first_of(&["isError", "is_error"]) { Some(*flag) } else { None }
}

/// Whether content reports a failure: by a flag, else by an exit code, else by its words if those are trusted.
pub fn shows_in(content: &Value<'_>, trusts_words: bool) -> bool {
    let Signs { flag, exit, has_error_wording } = Signs::of(content);
    flag == Some(true) || exit.map_or(trusts_words && has_error_wording, |exit| exit.code != 0)
}

/// Whether an answer might be an error. Use it where a false yes costs little and a false no may leak a secret.
pub fn may_show_in(content: &Value<'_>) -> bool {
    ["isError", "is_error"].iter().any(|flag| content.get(flag).is_true())
        || content.get("message").as_str().is_some()
        || content.as_str().is_some_and(|text| text.starts_with("Error"))
}

/// An answer's text, or that of its first block.
pub fn text_of<'v>(content: &'v Value<'_>) -> Option<&'v str> {
    match content {
        Value::Array(blocks) => text_of(blocks.first()?.get("text")),
        Value::Object(_) => content.get("text").as_str().or_else(|| text_of(content.get("content"))),
        _ => content.as_str(),
    }
}

fn has_failure_members(object: &Value<'_>) -> bool {
    // An object with one member is a wrapper. The `status` inside it is ignored: it may describe a job that was looked
    // up.
    let wrapped = if let [(_, only)] = object.entries() { only } else { &Value::Null };
    is_among(object.get("status").as_str().unwrap_or_default(), &FAILED_STATUSES)
        || [object, wrapped].into_iter().any(|it| has_error(it) || is_error_object(it))
}

fn has_error(object: &Value<'_>) -> bool {
    let is_false = |name| matches!(object.get(name), Value::Bool(false));
    let error = object.get("error");
    error.as_str().map_or(error.is_true() || !error.entries().is_empty(), |message| !message.is_empty())
        || is_false("success")
        || is_false("ok")
}

/// A thrown error, or a message with a code of JSON-RPC or of a failed HTTP request. Many APIs answer a success with
/// `{ code: 0, message }` or the code 200.
fn is_error_object(object: &Value<'_>) -> bool {
    let mut codes = ["code", "status", "status_code", "statusCode"].iter().filter_map(|name| object.get(name).as_f64());
    !object.first_of(&["message", "detail"]).is_null()
        && (object.get("name").as_str().is_some_and(names_exception)
            || codes.any(|code| code < 0.0 || (400.0..600.0).contains(&code)))
}

fn names_exception(word: &str) -> bool {
    word.ends_with("Error") || word.ends_with("Exception")
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| word.eq_ignore_ascii_case(it))
}

fn after<'t>(text: &'t str, opening: &str) -> Option<&'t str> {
    text.split_at_checked(opening.len()).filter(|(start, _)| start.eq_ignore_ascii_case(opening)).map(|(_, rest)| rest)
}

fn opens_with_error(text: &str) -> bool {
    let text = text.trim_start_matches(['"', '\'']);
    let (word, rest) = first_word(text);
    let is_error = word.eq_ignore_ascii_case("error");
    let next = rest.strip_prefix(' ').map(|rest| first_word(rest).0);
    let is_report = |next: &str| {
        AFTER_ERROR.contains(&next)
            || next.ends_with("ing") && !is_among(next, &TOPICS)
            || next.bytes().all(|byte| byte.is_ascii_digit())
    };
    (is_error || names_exception(word)) && (rest.is_empty() || rest.starts_with([':', '(', '!']))
        || is_error && next.is_some_and(is_report)
        || OPENINGS.iter().any(|opening| after(text, opening).is_some())
}

/// "Tool call timed out", or with a name: "Tool lookup not found".
fn opens_with_failure(text: &str) -> bool {
    let mut rest = text;
    while let Some(shorter) = WHAT_FAILS.iter().find_map(|word| after(rest, word)?.strip_prefix(' ')) {
        rest = shorter;
    }
    let after_name = rest.split_once(' ').filter(|(name, _)| !name.contains([':', '\n']) && *name != "not");
    let fails = |words: &str| HOW_IT_FAILS.iter().any(|how| after(words, how).is_some());
    rest.len() < text.len() && (fails(rest) || after_name.is_some_and(|(_, words)| fails(words)))
}

/// A dotted name, such as an exception's, is one word.
fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric() && !"._".contains(it)).unwrap_or(text.len()))
}
