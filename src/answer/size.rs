//! How much of a model's context an answer takes.

use crate::value::Value;

/// From this size an answer is large: about 5,000 tokens, which the model reads again in every later turn.
pub const LARGE_BYTES: u32 = 20_000;
/// A picture costs a model about 1,500 tokens, whatever its size in Base64.
const MEDIA_BYTES: usize = 6_000;
/// The host sends a text as [`Value::Opaque`] only if it is longer than this.
const UNREAD_TEXT_BYTES: usize = 2_000_000;

/// About how many bytes of text the model is given, [`rounded`].
pub fn size_of(answer: &Value<'_>) -> u32 {
    rounded(bytes_in(answer).try_into().unwrap_or(u32::MAX))
}

/// Rounds to one significant digit, and to 50 below 100. An exact length would reveal whether an answer was "yes" or
/// "no".
///
/// ```
/// assert_eq!([2, 99, 149, 150, 12_345, 96_000].map(toolsift::answer::rounded), [50, 50, 100, 200, 10_000, 100_000]);
/// ```
pub fn rounded(bytes: u32) -> u32 {
    if bytes < 100 {
        return 50;
    }
    let step = 10_u32.pow(bytes.ilog10());
    bytes.saturating_add(step / 2) / step * step
}

fn bytes_in(value: &Value<'_>) -> usize {
    match value {
        _ if is_media(value) => MEDIA_BYTES,
        Value::Array(items) => items.iter().map(|item| bytes_in(item) + ",".len()).sum(),
        // A result's text repeats its structured content, and a host shows one of the two.
        _ if value.has("structuredContent") => {
            bytes_in(value.get("structuredContent")).max(bytes_in(value.get("content")))
        }
        Value::Object(members) => {
            let member = |(name, member): &(_, _)| match (AsRef::<str>::as_ref(name), member) {
                ("text", Value::Opaque) => UNREAD_TEXT_BYTES,
                (name, _) => name.len() + bytes_in(member) + r#""":"","#.len(),
            };
            members.iter().map(member).sum()
        }
        _ => value.as_str().map_or("null".len(), str::len),
    }
}

/// A block that holds a picture, a sound or a file, as MCP and the providers write it.
pub fn is_media(value: &Value<'_>) -> bool {
    match value.as_str() {
        Some(text) => text.starts_with("data:") && text.get(..64).is_some_and(|start| start.contains(";base64,")),
        None => {
            let is_typed = value.has("mimeType") || value.has("media_type") || value.has("mediaType");
            is_typed && (value.has("data") || value.has("blob")) && value.get("type").as_str() != Some("text")
        }
    }
}
