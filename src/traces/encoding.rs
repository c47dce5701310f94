//! UTF-16 and UTF-32 to UTF-8, a block at a time.

/// Turns an input's blocks into UTF-8. Byte order marks stay, for the splitter to pass over.
pub struct Decoder {
    unit_bytes: usize,
    big_endian: bool,
    /// The first half of a surrogate pair, which may end a block.
    high: Option<u32>,
}

impl Decoder {
    /// Tells the encoding from a byte order mark, or from where the first ASCII characters have their zeros.
    pub fn detect(start: &[u8]) -> Self {
        let (unit_bytes, big_endian) = match start {
            [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => (4, false),
            [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, _, 0, 0, ..] => (4, true),
            [0xff, 0xfe, ..] | [1..=0x7f, 0, _, 0, ..] => (2, false),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, ..] => (2, true),
            _ => (1, false),
        };
        Self { unit_bytes, big_endian, high: None }
    }

    /// Appends a block as UTF-8. Every block but the last must hold whole code units.
    pub fn decode(&mut self, block: &[u8], out: &mut Vec<u8>) {
        if self.unit_bytes == 1 {
            return out.extend_from_slice(block);
        }
        let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        for bytes in block.chunks_exact(self.unit_bytes) {
            let unit = if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
            if let Some(high) = self.high.take() {
                if let 0xdc00..0xe000 = unit {
                    push(out, 0x10000 + ((high & 0x3ff) << 10 | unit & 0x3ff));
                    continue;
                }
                push(out, high);
            }
            match unit {
                0..0x80 => out.push(unit as u8),
                0xd800..0xdc00 => self.high = Some(unit),
                _ => push(out, unit),
            }
        }
    }
}

fn push(out: &mut Vec<u8>, code_point: u32) {
    let character = char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER);
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}
