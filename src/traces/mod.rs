//! Reads tool calls out of trace exports.
//!
//! Bytes are decoded to UTF-8 (`encoding`) and split into span-sized objects (`split`), so that no
//! document is ever held whole. Each object's shape tells its format (`formats`), and a span that
//! stands for a tool call becomes a [`TraceCall`] (`call`).

mod call;
mod encoding;
mod fields;
mod formats;
mod problem;
mod reader;
mod records;
mod repair;
mod span;
mod split;
mod summary;

pub use call::TraceCall;
pub use problem::{TraceProblem, TraceProblemKind};
pub use reader::{BLOCK_BYTES, Reader, read};
pub use records::AttributeValue;
pub use span::MOST_ATTRIBUTES;
pub use split::MOST_SPAN_BYTES;
pub use summary::{MOST_PLACES, TraceFormat, TraceSkip, TraceSkips, TraceSummary};
