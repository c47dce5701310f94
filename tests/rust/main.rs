//! The core, tested natively through its public interface.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod filter;
mod fingerprint;
mod loops;
mod search;
mod traces;

use proptest::test_runner::{Config, RngSeed};

/// Property tests are seeded, so that a failure can be repeated, and quick.
fn seeded() -> Config {
    Config { cases: 256, rng_seed: RngSeed::Fixed(0x7001_5147), failure_persistence: None, ..Config::default() }
}
