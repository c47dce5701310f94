//! Whether an answer tells of a failure, for the readers of logs and for digests. Only its edges and its
//! outermost members are judged, since a file or a page that was read well may tell of errors too.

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
/// Words that make "Error …" the report of one, where others make it a subject: "Error rate", "Error handling".
const AFTER_ERROR: [&str; 9] = ["in", "from", "on", "while", "when", "during", "with", "occurred", "code"];
const SUBJECTS: [&str; 6] = ["handling", "logging", "tracking", "reporting", "monitoring", "checking"];

/// What an answer shows of its outcome, from the surest sign to the least sure.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// MCP's `isError`.
    pub flag: Option<bool>,
    /// How a command ended, if the answer states that.
    pub exit: Option<Exit>,
    /// Whether it is worded as a failure, which is a guess.
    pub is_worded: bool,
}

impl Signs {
    /// Looks at the content's members, then at those of an object that its text spells, then at the text.
    pub fn of(content: &Value<'_>) -> Self {
        let text = text_of(content).unwrap_or_default();
        let spelled = (text.len() <= MAX_PARSED_BYTES).then(|| with_object_in(text, &Self::in_members));
        let (own, spelled) = (Self::in_members(content), spelled.flatten().unwrap_or_default());
        let words = text.trim();
        Self {
            flag: own.flag.or(spelled.flag),
            exit: own.exit.or(spelled.exit).or_else(|| Exit::in_text(text)),
            is_worded: own.is_worded || spelled.is_worded || opens_with_error(words) || opens_with_failure(words),
        }
    }

    fn in_members(object: &Value<'_>) -> Self {
        let flag = if let Value::Bool(flag) = object.first_of(&["isError", "is_error"]) { Some(*flag) } else { None };
        Self { flag, exit: Exit::in_members(object), is_worded: has_failure_members(object) }
    }
}

/// Whether content tells of a failure: by a flag, else by an exit code, else by its words if those are trusted.
pub fn shows_in(content: &Value<'_>, trusts_words: bool) -> bool {
    let Signs { flag, exit, is_worded } = Signs::of(content);
    flag == Some(true) || exit.map_or(trusts_words && is_worded, |exit| exit.code != 0)
}

/// Whether an answer might be an error, for where a wrong yes costs little and a wrong no may leak a secret.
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
    // An only member is a wrapper. Its status may be that of a thing that was asked for, such as a job.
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
            || next.ends_with("ing") && !is_among(next, &SUBJECTS)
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
