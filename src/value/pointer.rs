//! References within one document: a JSON Pointer in a URI fragment (RFC 6901, section 6).

use super::Value;

impl<'a> Value<'a> {
    /// Follows a `$ref` from this root. One that leads to another document, an anchor or nothing gives `None`.
    ///
    /// ```
    /// use toolsift::value::Value;
    ///
    /// let schema = Value::parse(r#"{"$defs": {"My Type": {"anyOf": [{"a/b": true}]}}}"#)?;
    /// assert_eq!(schema.resolve("#/$defs/My%20Type/anyOf/0/a~1b"), Some(&Value::Bool(true)));
    /// assert_eq!(schema.resolve("#"), Some(&schema));
    /// assert_eq!(schema.resolve("#anchor"), None);
    /// assert_eq!(schema.resolve("other.json#/$defs"), None);
    /// # Ok::<(), toolsift::Error>(())
    /// ```
    pub fn resolve(&self, reference: &str) -> Option<&Value<'a>> {
        self.resolve_metered(reference, |_| Some(()))
    }

    /// [`Value::resolve`] under a budget. Before each step, `spend` is told its cost, and may refuse it.
    pub fn resolve_metered(&self, reference: &str, mut spend: impl FnMut(usize) -> Option<()>) -> Option<&Value<'a>> {
        let mut steps = reference.strip_prefix('#')?.split('/');
        steps.next().filter(|anchor| anchor.is_empty())?;
        steps.try_fold(self, |parent, step| {
            spend(parent.entries().len() / 8 + step.len() / 8)?;
            let child = match parent {
                Value::Array(items) => items.get(step.parse::<usize>().ok()?)?,
                _ => parent.get(&unescape(step)),
            };
            (!child.is_null()).then_some(child)
        })
    }
}

/// Undoes a URI fragment's percent-encoding, then a pointer's own escapes.
fn unescape(step: &str) -> String {
    let mut parts = step.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([&[byte], rest.as_bytes()].concat()),
            None => bytes.extend(["%", part].concat().as_bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).replace("~1", "/").replace("~0", "~")
}
