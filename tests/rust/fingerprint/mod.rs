//! Tests of `toolsift::fingerprint`.

mod canonical;
mod conformance;
mod defaults;
mod modes;
mod properties;
mod results;
mod secrets;
mod validate;

use toolsift::fingerprint::{Caller, Fingerprinter, MasterKey, Settings};
use toolsift::value::Value;

const PRESENT: &str = r#"{"present":true}"#;

fn json(text: &str) -> Value<'_> {
    Value::parse(text).unwrap()
}

fn caller() -> Caller<'static> {
    Caller { principal: "someone".into(), session_id: "session".into(), ..Caller::default() }
}

/// A wide fingerprinter with a key, for one tool named `tool` with these properties.
fn fingerprinter(properties: &str, rules: &str) -> Fingerprinter {
    let mut fingerprinter = Fingerprinter::new(&Settings { wide: true, ..Settings::default() }, &json(rules)).unwrap();
    fingerprinter.set_key(Some(&MasterKey::from_bytes(&[7; 32], false).unwrap()));
    let tool = format!(r#"{{"name": "tool", "inputSchema": {{"properties": {properties}}}}}"#);
    fingerprinter.catalog.add(&[json(&tool)]);
    fingerprinter
}

/// The record of `tool`'s argument `x`.
fn record_of(fingerprinter: &mut Fingerprinter, value: Value<'_>) -> Option<String> {
    let arguments = Value::Object(vec![("x".into(), value)]);
    fingerprinter.record("tool", &arguments, &caller()).records.pop().map(|(_, record)| record)
}
