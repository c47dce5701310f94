/// What tools call a value like this one. A task quotes a link or a path, while the tool that
/// takes it says "URL" or "file path", so the two would otherwise share no word.
///
/// ```
/// use toolsift::filter::text::kind_of_literal;
///
/// assert_eq!(kind_of_literal("https://example.com/a"), Some("url"));
/// assert_eq!(kind_of_literal("and/or"), None);
/// ```
pub fn kind_of_literal(token: &str) -> Option<&'static str> {
    match token.as_bytes() {
        _ if ["https://", "http://", "www."].iter().any(|start| token.starts_with(start)) => Some("url"),
        [b'~' | b'.', b'/', _, ..] | [b'.', b'.', b'/', _, ..] | [_, b':', b'\\', _, ..] => Some("file path"),
        // One slash and a word is a chat command.
        [b'/', rest @ ..] if rest.contains(&b'/') || rest.contains(&b'.') => Some("file path"),
        bytes if is_iso_date(bytes) => Some("date"),
        _ => token.split_once('@').filter(|(user, host)| !user.is_empty() && host.contains('.')).map(|_| "email"),
    }
}

fn is_iso_date(bytes: &[u8]) -> bool {
    let shape = b"0000-00-00";
    bytes.len() >= shape.len()
        && bytes.iter().zip(shape).all(|(byte, shape)| byte == shape || (*shape == b'0' && byte.is_ascii_digit()))
}
