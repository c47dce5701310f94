//! Whether an error says that the tool which was called does not exist.

use super::text_in;
use crate::value::Value;

/// A host reports an unknown tool at the start of the answer. Later text is the output of a tool that ran.
const SEARCHED_BYTES: usize = 400;

/// How hosts and SDKs say it: the words before the tool's name, and those after.
const WORDINGS: [(&str, &str); 14] = [
    ("unknown tool", ""),
    ("unknown tool name", ""),
    ("unknown function", ""),
    ("no such tool", ""),
    ("no such tool available", ""),
    ("no tool named", ""),
    ("tool not found", ""),
    ("unavailable tool", ""),
    ("unsupported call", ""),
    ("tool", "not found"),
    ("tool", "does not exist"),
    ("tool", "is not available"),
    ("", "is not a valid tool"),
    ("execute", ": unknown command"),
];

/// Reads the answer of a call that failed. A tool that runs other tools may report one of those as unknown, so the
/// error must name this tool, or say nothing but "unknown tool".
pub fn says_unknown_tool(answer: &Value<'_>, tool: &str) -> bool {
    let text = text_in(if answer.has("message") { answer.get("message") } else { answer });
    let text = &text[..text.floor_char_boundary(SEARCHED_BYTES)];
    // A host may have put the server's name before the tool's, in the call or in the error.
    let tool = tool.rsplit("__").next().unwrap_or(tool);
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
    let is_said_of_name = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + tool.len()..]);
        let before = if before.ends_with("__") { before.trim_end_matches(is_in_name) } else { before };
        let is_whole_name = !before.ends_with(is_in_name) && !after.starts_with(is_in_name);
        // The colon in "Error executing tool get: not found" starts the error of a tool that ran.
        let colon = if after.trim_start_matches(['"', '\'', '`', '\\']).starts_with(':') { ": " } else { "" };
        let (before, after) = (words_in(before), [colon, &words_in(after)].concat());
        is_whole_name && WORDINGS.iter().any(|(start, end)| before.ends_with(start) && after.starts_with(end))
    };
    let is_all_it_says =
        || matches!(&*words_in(text).replace("mcp ", "").replace("error ", ""), "unknown tool" | "tool not found");
    text.match_indices(tool).any(is_said_of_name) || !tool.contains("tool") && is_all_it_says()
}

/// In lower case, with one space between them.
fn words_in(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ").to_ascii_lowercase()
}
