//! The names and values of the span attributes that carry records. Each name follows `<prefix>.`.

/// The prefix unless another is given.
pub const DEFAULT_PREFIX: &str = "toolsift";

/// The longest record, in characters. A longer one is replaced by `{"present":true}`.
pub const LONGEST_RECORD: usize = 400;

/// Followed by an argument's name; holds its record.
pub const ARGUMENT: &str = "arg.";
/// Holds a [`Status`].
pub const STATUS: &str = "arg_tracing";
/// What `fastmcp-extensions` calls [`STATUS`]. It is read, and never written.
pub const OTHER_STATUS: &str = "arg_hash_status";
/// Holds the kind of scope, or [`NO_SCOPE_KIND`].
pub const SCOPE_KIND: &str = "arg_key_scope";
/// Holds 16 hex digits. Records are comparable only where these are equal.
pub const SCOPE_ID: &str = "arg_scope_id";
/// Counts the attributes that validation removed.
pub const DROPPED: &str = "arg_trace_dropped";
/// Counts the arguments that the schema does not declare.
pub const UNDECLARED: &str = "arg_undeclared";
/// Holds 32 hex digits, which are equal where the undeclared arguments are.
pub const UNDECLARED_EQ: &str = "arg_undeclared_eq";
/// Holds 32 hex digits, which are equal for equal answers of any tools within a scope.
pub const RESULT_EQ: &str = "result_eq";
/// Holds 32 hex digits, which are equal for errors that differ only in what they quote of their calls, or in a
/// traceback. Where it is absent, [`RESULT_EQ`] serves.
pub const ERROR_EQ: &str = "error_eq";
/// Holds the answer's size in bytes, to one significant digit.
pub const RESULT_BYTES: &str = "result_bytes";
/// Holds [`UNKNOWN_TOOL`], if the error says that.
pub const ERROR_KIND: &str = "error_kind";
/// The tool does not exist.
pub const UNKNOWN_TOOL: &str = "unknown_tool";
/// The attributes that are made from the answer.
pub const OF_ANSWER: [&str; 4] = [RESULT_EQ, ERROR_EQ, RESULT_BYTES, ERROR_KIND];
/// Holds the name of the server that the call went to. The host writes it, beside the records.
pub const SERVER: &str = "server";
/// Holds a short hash of the tool's definition. The host writes it too.
pub const DEFINITION: &str = "definition";
/// Holds how the call ended. The host writes it too.
pub const OUTCOME: &str = "outcome";
/// On a call of the search tool, holds `found`, `weak` or `none`. The host writes it too.
pub const SEARCH: &str = "search";

/// The kind of scope that is written when the status is not [`Status::Ok`].
pub const NO_SCOPE_KIND: &str = "none";

/// What a scope was derived from, most exact first.
pub const SCOPE_KINDS: [&str; 3] = ["conversation", "transport_session", APPROXIMATE];
/// The kind of scope that may hold several of a user's chats.
pub const APPROXIMATE: &str = "approximate";

/// Whether a call's records carry hashes, and why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// They do.
    Ok,
    /// There is no usable master key.
    NoKey,
    /// There is no verified caller.
    NoScope,
    /// The call or its caller could not be read.
    Error,
}

impl Status {
    /// The attribute's value.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Ok => "ok",
            Status::NoKey => "no_key",
            Status::NoScope => "no_scope",
            Status::Error => "error",
        }
    }

    /// The inverse of [`Status::as_str`].
    pub fn parse(text: &str) -> Option<Self> {
        let all = [Status::Ok, Status::NoKey, Status::NoScope, Status::Error];
        all.into_iter().find(|status| status.as_str() == text)
    }
}
