//! Finds a whole document at the end of a cut one, by reading backwards.

/// Where the object that ends this text starts, unless it is the whole text.
pub fn last_object_start(text: &[u8]) -> Option<usize> {
    let text = text.trim_ascii_end();
    text.ends_with(b"}").then_some(())?;
    let (mut depth, mut in_string) = (0_usize, false);
    for (at, byte) in text.iter().enumerate().rev() {
        let is_escaped = || text[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1;
        match byte {
            b'"' if !is_escaped() => in_string = !in_string,
            _ if in_string => {}
            b'}' | b']' => depth += 1,
            b'{' | b'[' if depth > 1 => depth -= 1,
            b'{' | b'[' => return (at > 0).then_some(at),
            _ => {}
        }
    }
    None
}

/// The first key of an object's text.
pub fn first_key(object: &[u8]) -> Option<&[u8]> {
    object.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?.split(|byte| *byte == b'"').next()
}
