//! Turns tool arguments into records that can be compared but not read.

pub mod attributes;
mod bitset;
pub mod canonical;
mod record;

pub use bitset::{Bitset, Comparison};
pub use record::{Digest, Record};
