//! An object in text: its JSON, that JSON quoted once more, or Python's `repr`.

use super::{Value, python};

/// If the text is a serialized object, calls `read` with that object.
pub fn with_object_in<T>(text: &str, read: &dyn Fn(&Value<'_>) -> T) -> Option<T> {
    let text = text.trim();
    let is_between = |start, end| text.starts_with(start) && text.ends_with(end);
    if !is_between("{", '}') && !is_between("\"{", '"') {
        return None;
    }
    match Value::parse(text) {
        Ok(Value::Text(quoted)) => with_object_in(&quoted, read),
        Ok(object) => Some(read(&object)),
        Err(_) => Value::parse(&python::to_json(text)?).ok().map(|object| read(&object)),
    }
}
