//! Arguments as logs spell them: an object, its JSON, that JSON quoted once more, or Python's `repr`.

use crate::value::{Value, with_object_in};

/// The name of the one argument of a tool that takes free text, or whose arguments cannot be parsed.
const ONLY_ARGUMENT: &str = "input";

/// The arguments as an object, without the `ignored` one.
pub fn by_name(given: &Value<'_>, ignored: Option<&str>) -> Value<'static> {
    let members = |object: &Value<'_>| {
        let (places, names) = python_call(object).unwrap_or((&[], object));
        let kept = names.entries().iter().filter(|(name, _)| Some(name.as_ref()) != ignored);
        let placed = places.iter().enumerate().map(|(place, value)| (format!("arg{place}").into(), value.to_static()));
        Value::Object(placed.chain(kept.map(|(name, value)| (name.to_string().into(), value.to_static()))).collect())
    };
    let only = || Value::Object(vec![(ONLY_ARGUMENT.into(), given.to_static())]);
    match given {
        Value::Null | Value::Object(_) => members(given),
        Value::Text(text) if text.trim().is_empty() => members(given),
        Value::Text(text) => with_object_in(text, &members).unwrap_or_else(only),
        _ => only(),
    }
}

/// The positional and the named arguments in `{ args: […], kwargs: {…} }`, as Python's decorators log a call.
fn python_call<'v>(object: &'v Value<'v>) -> Option<(&'v [Value<'v>], &'v Value<'v>)> {
    let (Value::Array(places), names @ Value::Object(_)) = (object.get("args"), object.get("kwargs")) else {
        return None;
    };
    // smolagents adds a setting of its own.
    let others = object.entries().iter().filter(|(name, _)| name != "sanitize_inputs_outputs");
    (others.count() == 2).then_some((places, names))
}
