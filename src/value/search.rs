//! Searches that test sixteen bytes at a time with SIMD. On long texts they are faster than those of `str`.

use wide::u8x16;

/// The position of the first byte whose lane `is_wanted` sets.
#[inline(always)]
pub fn position(text: &[u8], is_wanted: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let mut rest = text;
    while let Some((&chunk, after)) = rest.split_first_chunk() {
        let found = is_wanted(u8x16::from_array(chunk)).to_bitmask();
        if found != 0 {
            return Some(text.len() - rest.len() + found.trailing_zeros() as usize);
        }
        rest = after;
    }
    Some(text.len() - rest.len() + rest.iter().position(|byte| is_wanted(u8x16::splat(*byte)).any())?)
}

/// Sets the lanes that hold this byte.
#[inline(always)]
pub fn equals(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

/// Sets the lanes that hold a byte from `first` to `last`.
#[inline(always)]
pub fn is_between(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    bytes.max(u8x16::splat(first)).min(u8x16::splat(last)).simd_eq(bytes)
}

/// As [`str::lines`].
pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    Lines(text)
}

struct Lines<'t>(&'t str);

impl<'t> Iterator for Lines<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        let line;
        (line, self.0) = self.0.split_at(memchr::memchr(b'\n', self.0.as_bytes()).map_or(self.0.len(), |end| end + 1));
        without_line_end(line)
    }
}

impl<'t> DoubleEndedIterator for Lines<'t> {
    fn next_back(&mut self) -> Option<&'t str> {
        let (line, earlier) = (self.0, self.0.as_bytes().split_last()?.1);
        let start = memchr::memrchr(b'\n', earlier).map_or(0, |end| end + 1);
        self.0 = &line[..start];
        without_line_end(&line[start..])
    }
}

fn without_line_end(line: &str) -> Option<&str> {
    (!line.is_empty()).then(|| line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line))
}
