//! Reads tool calls out of trace exports.
//!
//! Bytes are decoded to UTF-8 (`encoding`) and split into span-sized objects (`split`), so that no
//! document is ever held whole. Each object's shape tells its format (`spans`), and a span that
//! stands for a tool call becomes a [`TraceCall`].

mod call;
mod encoding;
mod fields;
mod problem;
mod reader;
mod repair;
mod spans;
mod split;
mod summary;

pub use call::{AttributeValue, TraceCall};
pub use problem::{TraceProblem, TraceProblemKind};
pub use reader::{BLOCK_BYTES, Reader, read};
pub use spans::MAX_ATTRIBUTES;
pub use split::MAX_SPAN_BYTES;
pub use summary::{MAX_PLACES, TraceFormat, TraceSkip, TraceSkips, TraceSummary};
