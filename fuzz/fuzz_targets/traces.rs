//! Any bytes are read and analyzed, with the same calls whole, in pieces, wherever a block's edge falls in them, and
//! when they are read again for their text.

#![no_main]

mod json;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use toolsift::call::Call;
use toolsift::fingerprint::MasterKey;
use toolsift::loops::{AnalyzeOptions, Analyzer};
use toolsift::traces::{BLOCK_BYTES, Reader, read};

fn key() -> Option<MasterKey> {
    MasterKey::from_bytes(&[7; 32], false).ok()
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    json::mutate(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (calls, summary) = read(bytes, key().as_ref());
    assert!(!calls.is_empty() || summary.problem.is_some());
    let mut analyzer = Analyzer::new(AnalyzeOptions::default());
    calls.iter().for_each(|call| analyzer.add(call));
    analyzer.finish().findings(0).for_each(drop);
    // These checks are slow, so each input gets one at most. A hash chooses, which lets any log serve as a seed.
    let choice = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes) as u16;
    match choice % 8 {
        0 => reads_alike_across_a_block(bytes, choice / 8),
        1..4 => quotes_the_same_calls(bytes, &calls),
        _ => {}
    }
});

/// `--show` finds a call's text by its position in a second reading.
fn quotes_the_same_calls(bytes: &[u8], calls: &[Call]) {
    let mut reader = Reader::quoting(&Vec::from_iter(0..calls.len()));
    let again = [reader.push(bytes), reader.end().0].concat();
    let outline = |calls: &[Call]| Vec::from_iter(calls.iter().map(|call| (call.tool.clone(), call.failed)));
    assert_eq!(outline(&again), outline(calls));
    assert!(reader.take_quotes().iter().all(|(position, quote)| quote.error.is_none() || calls[*position].failed));
}

fn reads_alike_across_a_block(bytes: &[u8], edge: u16) {
    let behind = |blanks: usize| [&vec![b' '; blanks - 1][..], b"\n", bytes].concat();
    // The fuzzer's inputs are far shorter than a block, so a blank line pushes them across the first one's end.
    let across = behind(BLOCK_BYTES - usize::from(edge) % bytes.len().clamp(1, BLOCK_BYTES / 2));

    let mut reader = Reader::new(key().as_ref(), 0);
    let mut calls: Vec<_> = across.chunks(1 + usize::from(edge)).flat_map(|piece| reader.push(piece)).collect();
    let (last_calls, summary) = reader.end();
    calls.extend(last_calls);
    let (expected_calls, expected) = read(&behind(8), key().as_ref());
    assert_eq!((calls, summary.spans, summary.skipped), (expected_calls, expected.spans, expected.skipped));
}
