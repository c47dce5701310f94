//! Lower-case hex, in which records spell their hashes.

/// Appends the digits of a hash.
pub fn push_hex(out: &mut String, hash: &[u8; 16]) {
    let mut digits = [0; 32];
    // It fails only for a buffer of another length.
    let _ = hex::encode_to_slice(hash, &mut digits);
    out.push_str(str::from_utf8(&digits).unwrap_or_default());
}

/// Whether a text has only lower-case hex digits.
pub fn is_hex(text: &str) -> bool {
    // With no branch, which would be mispredicted at every other digit of a hash.
    text.bytes().fold(true, |so_far, byte| so_far & (byte.is_ascii_digit() | (b'a'..=b'f').contains(&byte)))
}
