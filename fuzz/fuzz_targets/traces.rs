//! Any bytes are read, with the same result whole and in pieces.

#![no_main]

use toolsift::traces::{Reader, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = Reader::default();
    let mut calls: Vec<_> = bytes.chunks(1 + bytes.len() % 13).flat_map(|piece| reader.push(piece)).collect();
    let (last_calls, summary) = reader.end();
    calls.extend(last_calls);
    assert_eq!((calls, summary), read(bytes));
});
