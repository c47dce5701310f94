//! How much the filter accepts.

use serde::Serialize;
use tsify::Tsify;

use crate::value::tape::Budget;

/// Tools in one catalog. More are refused.
pub const MAX_TOOLS: usize = 200_000;
/// Numbers in one vector. More are refused.
pub const MAX_DIMENSIONS: usize = 4096;
/// Distinct words in one catalog. More are refused, before the vocabulary outgrows an instance.
pub const MAX_WORDS: usize = 2_000_000;
/// Each tool's distinct terms, summed over a catalog. More are refused: these take 256 MB.
pub const MAX_POSTINGS: usize = 32_000_000;
/// Characters of a tool's text that go to the embedder: about the 512 tokens that small models take.
pub const MAX_EMBEDDED: usize = 2000;
/// Hints of one tool. Later ones are passed over, since each costs a vector.
pub const MAX_HINTS: usize = 64;
/// Bytes that are read of a server's instructions. They start with the server's subject, and the rest is about its use.
pub const MAX_SERVER_TEXT: usize = 1024;
/// Terms remembered for one tool, which bounds its history. The least used make room.
pub const MAX_LEARNED_TERMS: usize = 64;
/// Clauses of one request that are scored apart, each at the cost of a vector. More are joined to their neighbours.
pub const MAX_CLAUSES: usize = 6;
/// Tools that one tool is remembered to go with: about as many as a selection keeps. The least frequent make room.
pub const MAX_PARTNERS: usize = 16;
/// Distinct tools of one run that are learned from. Later ones are passed over, since every pair is counted.
pub const MAX_RUN: usize = 64;

/// What the host needs to know to stay inside the limits.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FilterLimits {
    /// Tools in one catalog.
    pub tools: usize,
    /// Numbers in one vector.
    pub dimensions: usize,
    /// UTF-16 units that are read of a name, a description or a query.
    pub text: usize,
    /// Tools that the host sends in one call. An instance keeps the memory that the largest call took.
    pub chunk: usize,
    /// A longer pause between two calls starts a new run.
    pub pause_ms: u32,
    /// How much of one tool is read.
    pub tool: Budget,
}

/// The limits that the host applies.
pub const HOST_LIMITS: FilterLimits = FilterLimits {
    tools: MAX_TOOLS,
    dimensions: MAX_DIMENSIONS,
    text: 8192,
    chunk: 16,
    pause_ms: 600_000,
    tool: Budget { depth: 40, values: 1 << 14, text: 1 << 18, total: 1 << 25 },
};
