//! Removes what Docker, kubectl and loggers print before each line. No line of JSON starts in these ways.

/// Only this much of a line's start is looked at.
const MAX_PREFIX_BYTES: usize = 256;

/// Passes text on without its lines' prefixes.
#[derive(Default)]
pub struct Unprefixer {
    pub buffer: Vec<u8>,
    /// Whether the start of the current line has been passed on.
    in_line: bool,
    /// Whether the start of the first line has been passed on.
    has_begun: bool,
}

impl Unprefixer {
    /// Moves what was added to `buffer` to `out`, except the start of a line that cannot be judged yet.
    pub fn advance(&mut self, out: &mut Vec<u8>, is_last: bool) {
        let mut rest = &self.buffer[..];
        while !rest.is_empty() {
            let end = memchr::memchr(b'\n', rest);
            if end.is_none() && !self.in_line && !is_last && rest.len() < MAX_PREFIX_BYTES {
                break;
            }
            let (line, after) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
            let start = &line[..line.len().min(MAX_PREFIX_BYTES)];
            let banner = if self.has_begun { None } else { banner_length(start) };
            let prefix = if self.in_line { 0 } else { banner.unwrap_or_else(|| prefix_length(start)) };
            out.extend_from_slice(&line[prefix..]);
            (rest, self.in_line, self.has_begun) = (after, end.is_none(), true);
        }
        self.buffer.drain(..self.buffer.len() - rest.len());
    }
}

/// Words before the bracket of an indented document: `Exporting session: ses_1{`.
fn banner_length(line: &[u8]) -> Option<usize> {
    let words = line.trim_ascii_end().strip_suffix(b"{")?;
    (words.contains(&b':') && !words.iter().any(|byte| b"{}[\"".contains(byte))).then_some(words.len())
}

fn prefix_length(line: &[u8]) -> usize {
    let mut rest = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if matches!(rest, [b'{' | b'}' | b' ' | b'\t' | b'"', ..]) {
        return 0;
    }
    while let Some(after) = [after_colour, after_service, after_pod, after_timestamp].iter().find_map(|it| it(rest)) {
        rest = after;
    }
    line.len() - after_label(rest).unwrap_or(rest).len()
}

fn after_all(text: &[u8], belongs: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().take_while(|byte| belongs(**byte)).count()..]
}

fn after_space(text: &[u8]) -> Option<&[u8]> {
    let text = after_colour(text).unwrap_or(text);
    if matches!(text, [] | [b'\r' | b'\n', ..]) { Some(text) } else { text.strip_prefix(b" ") }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.@/".contains(&byte)
}

/// A terminal's colour code.
fn after_colour(text: &[u8]) -> Option<&[u8]> {
    after_all(text.strip_prefix(b"\x1b[")?, |byte| byte.is_ascii_digit() || byte == b';').strip_prefix(b"m")
}

/// `web-1  | `, from Docker Compose.
fn after_service(text: &[u8]) -> Option<&[u8]> {
    let padding = Some(after_all(text, is_in_name)).filter(|rest| rest.len() < text.len())?;
    after_space(after_all(padding, |byte| byte == b' ').strip_prefix(b"|")?)
}

/// `[pod/web-7d4b/app] `, from kubectl.
fn after_pod(text: &[u8]) -> Option<&[u8]> {
    after_space(after_all(text.strip_prefix(b"[pod/")?, is_in_name).strip_prefix(b"]")?)
}

/// `2026-03-14T09:30:03.123Z `, and the stream's name that a node's own log files have after it.
fn after_timestamp(text: &[u8]) -> Option<&[u8]> {
    matches!(text, [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', ..]).then_some(())?;
    let rest = after_space(after_all(text, |byte| byte.is_ascii_digit() || b"-T:.Z+".contains(&byte)))?;
    Some([b"stdout F ", b"stderr F "].iter().find_map(|stream| rest.strip_prefix(&stream[..])).unwrap_or(rest))
}

/// Skips any words before an object, as in `INFO:app:{"tool"…`. Text with a quote in it is not skipped, because it is
/// the rest of a truncated line.
fn after_label(text: &[u8]) -> Option<&[u8]> {
    let rest = Some(after_all(text, |byte| !b"{}\"\r".contains(&byte))).filter(|rest| rest.starts_with(b"{\""))?;
    let label = text[..text.len() - rest.len()].trim_ascii();
    (label.iter().any(u8::is_ascii_alphanumeric) && !matches!(label, [.., b',' | b'['])).then_some(rest)
}
