//! Any bytes are read, with the same result whole, in pieces, and wherever a block's edge falls in them.

#![no_main]

use toolsift::traces::{BLOCK_BYTES, Reader, read};

libfuzzer_sys::fuzz_target!(|input: (u16, &[u8])| {
    let (edge, bytes) = input;
    let behind = |blanks: usize| [&vec![b' '; blanks - 1][..], b"\n", bytes].concat();
    // The fuzzer's inputs are far shorter than a block, so a blank line pushes them across the first one's end.
    let across = behind(BLOCK_BYTES - usize::from(edge) % bytes.len().clamp(1, BLOCK_BYTES / 2));

    let mut reader = Reader::default();
    let mut calls: Vec<_> = across.chunks(1 + usize::from(edge)).flat_map(|piece| reader.push(piece)).collect();
    let (last_calls, summary) = reader.end();
    calls.extend(last_calls);
    let (expected_calls, expected) = read(&behind(8));
    assert_eq!((calls, summary.spans, summary.skipped), (expected_calls, expected.spans, expected.skipped));

    // With nothing before them, the bytes also choose their encoding.
    read(bytes);
});
