//! What hosts write around a tool's text, or in place of it.

use crate::value::search::lines;
use crate::value::{Value, with_object_in};

/// Words in the line that says where a large output was saved, in lower case.
const SAVED: [&str; 2] = ["full output", "output too large"];
/// That line is among this many at the start or the end.
const EDGE_LINES: usize = 4;
const MAX_NOTE_BYTES: usize = 1024;

/// Whether a command printed nothing.
pub fn is_empty_output(printed: &str) -> bool {
    matches!(printed.trim(), "" | "(no output)" | "(empty)")
}

/// The text without the path of its saved output. Hosts choose a new path each time, so equal answers would differ.
/// `None` if the text names no such path.
pub fn without_saved_path(text: &str) -> Option<String> {
    let edges = lines(text).take(EDGE_LINES).chain(lines(text).rev().take(EDGE_LINES));
    let is_note = |words: &str| SAVED.iter().any(|it| words.to_ascii_lowercase().contains(it));
    let mut notes = edges.filter(|line| line.len() <= MAX_NOTE_BYTES).filter_map(|line| line.rsplit_once(": "));
    let (_, path) = notes.find(|(words, path)| path.contains(['/', '\\']) && is_note(words))?;
    Some(text.replace(path, "…"))
}

/// A script's output or error, without the heading that Codex and pi write, and whether the script failed.
pub fn of_script(text: &str) -> Option<(&str, bool)> {
    let (ending, rest) = text.strip_prefix("Script ")?.split_once("\nWall time")?;
    let output = rest.split_once("\nOutput:")?.1.trim_start();
    match ending {
        "completed" => Some((output, false)),
        "failed" => Some((output.rsplit_once("Script error:\n").map_or(output, |(_, error)| error), true)),
        _ => None,
    }
}

/// The MCP result inside the error message of Gemini CLI or Qwen Code, which also quotes the call's arguments.
pub fn of_mcp_error(text: &str) -> Option<Value<'static>> {
    let part = text.strip_prefix("MCP tool '")?.split_once("} with response: [")?.1.strip_suffix(']')?;
    let content = with_object_in(part, &|it| it.get("functionResponse").get("response").get("content").to_static());
    content.filter(|content| !content.is_null())
}

/// The text inside the tags that Gemini CLI puts around an answer.
pub fn unmarked(text: &str) -> Option<&str> {
    Some(text.strip_prefix("<untrusted_context>")?.strip_suffix("</untrusted_context>")?.trim())
}
