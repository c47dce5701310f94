//! Reads tool calls out of trace exports.
