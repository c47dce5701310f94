//! The events that each format's entries are converted to.

use crate::failure;
use crate::names::split_server;
use crate::traces::fields;
use crate::value::Value;

/// One entry of a log gives any number of these.
pub enum Event<'a> {
    /// Text of the conversation itself.
    Text(&'a str),
    Request(Request<'a>),
    /// With the id of its request.
    Answer(&'a str, Answer<'a>),
    /// The previous request will get no answer.
    NoAnswer,
    /// The model has seen the answers so far.
    TurnStart,
    /// The token usage of the previous request's turn.
    Usage(&'a Value<'a>),
}

pub type Emit<'e> = &'e mut dyn FnMut(Event<'_>);

/// The call of a tool.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The id that its answer refers to. It may be empty, or used again.
    pub id: &'a str,
    pub server: Option<&'a str>,
    /// A call with no name is skipped.
    pub tool: &'a str,
    /// An object, or text that may be a serialized object.
    pub arguments: &'a Value<'a>,
    /// An argument to leave out of comparisons, such as one in which the model only explains the call.
    pub ignored: Option<&'static str>,
    /// The tool's JSON schema, or null.
    pub schema: &'a Value<'a>,
    pub time: Option<f64>,
    /// Equal for two copies of this call, in any file, and for nothing else.
    pub identity: Option<u64>,
    pub sent: Sent,
}

/// What a log shows of the turn in which the model sent a call.
#[derive(Clone, Copy)]
pub enum Sent {
    /// The log does not show turns.
    Unknown,
    /// As the first call of a turn.
    First,
    /// Together with the call before it.
    WithPrevious,
    /// In the turn of this name, such as a hash of a message's id.
    In(u64),
}

impl<'a> Request<'a> {
    /// Hosts name an MCP server's tools `mcp__server__tool`.
    pub fn new(id: &'a Value<'a>, name: &'a Value<'a>, arguments: &'a Value<'a>) -> Self {
        Self::named(id.as_str().unwrap_or_default(), name.as_str().unwrap_or_default(), arguments)
    }

    /// [`Request::new`], from text.
    pub fn named(id: &'a str, name: &'a str, arguments: &'a Value<'a>) -> Self {
        let (server, tool) = split_server(name).filter(|_| name.starts_with("mcp__")).unzip();
        let (tool, schema) = (tool.unwrap_or(name), &Value::Null);
        Self { id, server, tool, arguments, ignored: None, schema, time: None, identity: None, sent: Sent::Unknown }
    }
}

/// The result of a request.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    /// Null if the log does not hold it.
    pub content: &'a Value<'a>,
    pub outcome: Outcome,
    pub time: Option<f64>,
}

/// What a log states about the end of a call. `verdict` resolves `Exited`, `Returned` and `Unstated` to `Succeeded` or
/// `Failed`.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Succeeded,
    Failed,
    Cancelled,
    /// The content is what a command printed, and this is its code.
    Exited(i64),
    /// The host saw no error. The tool's own flag or a command's exit code may still be in the content.
    Returned,
    Unstated,
}

impl<'a> Answer<'a> {
    /// With the log's own flag, if it has one.
    pub fn new(content: &'a Value<'a>, is_error: Option<bool>) -> Self {
        let stated = is_error.map(|failed| if failed { Outcome::Failed } else { Outcome::Returned });
        Self { content, outcome: stated.unwrap_or(Outcome::Unstated), time: None }
    }

    pub fn cancelled() -> Self {
        Self { content: &Value::Null, outcome: Outcome::Cancelled, time: None }
    }

    /// Whether its text starts in one of these ways.
    pub fn starts_with(&self, openings: &[&str]) -> bool {
        failure::text_of(self.content).is_some_and(|text| openings.iter().any(|opening| text.starts_with(opening)))
    }
}

impl Outcome {
    /// What a flag such as `success` states, if it is one.
    pub fn of_success(flag: &Value<'_>) -> Option<Self> {
        fields::flag(flag).map(|is_success| if is_success { Self::Returned } else { Self::Failed })
    }
}
