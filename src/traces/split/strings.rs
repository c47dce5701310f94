//! Passes over the inside of a JSON string, which is where most of an input's bytes are.

use wide::u8x16;

const STOPS: [u8; 4] = *b"\"\\\n\r";

/// The position of the closing quote, of a line's end, or of a backslash before one or at the end of the text.
pub fn string_end(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += next_stop(&text[at..])?;
        match text[at..] {
            [b'\\', escaped, ..] if !matches!(escaped, b'\n' | b'\r') => at += 2,
            _ => return Some(at),
        }
    }
}

fn next_stop(text: &[u8]) -> Option<usize> {
    let mut rest = text;
    while let Some((&chunk, after)) = rest.split_first_chunk() {
        let is = |stop: u8| u8x16::from_array(chunk).simd_eq(u8x16::splat(stop));
        let found = (is(STOPS[0]) | is(STOPS[1]) | is(STOPS[2]) | is(STOPS[3])).to_bitmask();
        if found != 0 {
            return Some(text.len() - rest.len() + found.trailing_zeros() as usize);
        }
        rest = after;
    }
    Some(text.len() - rest.len() + rest.iter().position(|byte| STOPS.contains(byte))?)
}
