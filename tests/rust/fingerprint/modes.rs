use toolsift::fingerprint::{Fingerprinter, Settings};
use toolsift::record::Record;
use toolsift::value::Value;

use super::{PRESENT, fingerprinter, json, record_of};

fn with_rule(rule: &str) -> Fingerprinter {
    fingerprinter(r#"{"x": {}}"#, &format!(r#"{{"tool": {{"x": {rule}}}}}"#))
}

fn with_schema(schema: &str) -> Fingerprinter {
    fingerprinter(&format!(r#"{{"x": {schema}}}"#), "null")
}

/// The members of the record, or the recorded value after `=`.
fn members(fingerprinter: &mut Fingerprinter, value: &str) -> String {
    let text = record_of(fingerprinter, json(value)).unwrap_or("{}".into());
    let names: Vec<String> = json(&text).entries().iter().map(|(name, _)| name.to_string()).collect();
    Record::parse(&text).unwrap().value.map_or(names.join(" "), |value| format!("={value}"))
}

/// Under a rule, since by default an object with a secret is not hashed at all.
fn fpx(value: &str) -> Option<u128> {
    let mut fingerprinter = fingerprinter(r#"{"x": {"type": "object"}}"#, r#"{"*": {"x": "fingerprint"}}"#);
    let record = record_of(&mut fingerprinter, json(value)).unwrap();
    Record::parse(&record).unwrap().fpx.map(|bits| bits.0)
}

#[test]
fn each_mode_with_and_without_keys() {
    let choices = r#"{"mode": "value", "values": ["a", "b", 1], "range": [5, 9]}"#;
    let table = [
        (r#""omit""#, r#""a""#, "", ""),
        (r#""presence""#, r#""a""#, "present", "present"),
        (r#""presence""#, "null", "", ""),
        (r#""equality""#, r#""a""#, "eq", "present"),
        (r#""equality""#, r#"{"a": 1}"#, "eq", "present"),
        (r#""fingerprint""#, r#""a""#, "eq fp", "present"),
        (r#"{"mode": "fingerprint", "fp": false}"#, r#""a""#, "eq", "present"),
        (r#""list""#, r#"["a"]"#, "count eq fp", "count present"),
        (r#""list""#, r#"[{"a": 1}]"#, "count eq fpx", "count present"),
        (r#""list""#, r#"{"a": 1}"#, "eq", "present"),
        (r#"{"mode": "list", "fp": false}"#, r#"["a"]"#, "count eq", "count present"),
        (r#""value""#, "true", "=true", "=true"),
        (r#""value""#, r#""a""#, "eq fp", "present"),
        (choices, r#""a""#, r#"="a""#, r#"="a""#),
        (choices, "9", "=9", "=9"),
        (choices, r#"[1, "b", "a"]"#, r#"=["a","b",1]"#, r#"=["a","b",1]"#),
        (choices, r#""1""#, "eq fp", "present"),
        (choices, "true", "eq", "present"),
        (choices, "5.5", "eq", "present"),
        (choices, "10", "eq", "present"),
        (choices, r#"["a", "c"]"#, "eq fpx", "present"),
        (r#""entity""#, r#""Café \"№1\" हिंदी""#, r#"="Café \"№1\" हिंदी""#, r#"="Café \"№1\" हिंदी""#),
        (r#""entity""#, r#""""#, "eq", "present"),
        (r#""entity""#, r#"" padded""#, "eq", "present"),
        (r#""entity""#, r#""two\nlines""#, "eq", "present"),
        (r#""entity""#, r#""right\u202eto left""#, "eq", "present"),
        (r#""entity""#, r#""no\u00a0break""#, "eq", "present"),
        (r#""entity""#, "7", "eq", "present"),
    ];
    for (rule, value, keyed, keyless) in table {
        let mut fingerprinter = with_rule(rule);
        assert_eq!(members(&mut fingerprinter, value), keyed, "{rule} {value}");
        fingerprinter.set_key(None);
        assert_eq!(members(&mut fingerprinter, value), keyless, "{rule} {value}");
    }
}

#[test]
fn lengths_that_change_the_record() {
    let text = |unit: &str, count| format!("\"{}\"", unit.repeat(count));
    let list = |count| format!("[{}]", vec!["true"; count].join(","));
    assert!(members(&mut with_rule(r#""entity""#), &text("é", 256)).starts_with('='));
    assert_eq!(members(&mut with_rule(r#""entity""#), &text("é", 257)), "eq");
    assert_eq!(members(&mut with_rule(r#""entity""#), &text("\\\"", 200)), "present");
    assert!(members(&mut with_rule(r#""value""#), &list(16)).starts_with('='));
    assert_eq!(members(&mut with_rule(r#"{"mode": "value", "fp": false}"#), &list(17)), "eq");
    assert_eq!(members(&mut with_rule(r#""list""#), &list(1001)), "present");
    assert_eq!(members(&mut with_schema("{}"), &text("a", 41)), "eq fpx");
    assert_eq!(members(&mut with_schema("{}"), &text("a", 256)), "eq fpx");
    assert_eq!(members(&mut with_schema("{}"), &text("a", 257)), "eq");
}

#[test]
fn text_is_a_list_only_where_the_schema_admits_it() {
    let mut either = with_schema(r#"{"type": ["array", "string"], "items": {"type": "string"}}"#);
    let expected = record_of(&mut either, json(r#"["a", "b c"]"#));
    for text in ["b c, a", " a ,, b c ,", r#" ["b c", "a"]"#] {
        assert_eq!(record_of(&mut either, text.into()), expected);
    }
    assert_eq!(members(&mut with_schema(r#"{"items": {"type": "string"}}"#), r#""a, b""#), "eq");
}

#[test]
fn a_partly_closed_set_hashes_the_rest_as_it_otherwise_would() {
    let mut fingerprinter = with_schema(r#"{"anyOf": [{"const": "me"}, {"type": "string", "format": "email"}]}"#);
    assert_eq!(members(&mut fingerprinter, r#""me""#), r#"="me""#);
    assert_eq!(members(&mut fingerprinter, r#""a@example.com""#), "eq");
}

#[test]
fn fpx_follows_leaves_and_skips_secrets() {
    let plain = fpx(r#"{"user": {"name": "a"}, "tags": ["x", "y"]}"#);
    assert!(plain.is_some());
    assert_ne!(plain, fpx(r#"{"user": {"name": "b"}, "tags": ["x", "y"]}"#));
    assert_eq!(plain, fpx(r#"{"user": {"name": "a", "apiKey": "k", "config": {"a": 1}}, "tags": ["y", "x"]}"#));
    assert_eq!(fpx(r#"{"password": "k"}"#), None);
    assert_eq!(fpx(r#"[{"name": "Password", "value": "k"}]"#), None);
    assert_eq!(fpx(&format!("{:?}", (0..65).collect::<Vec<_>>())), None);
}

#[test]
fn a_rule_gives_no_fpx_to_a_secret_or_an_identifier() {
    for schema in [r#"{"format": "password"}"#, r#"{"format": "uuid"}"#, r#"{"format": "email"}"#] {
        let mut fingerprinter = fingerprinter(&format!(r#"{{"x": {schema}}}"#), r#"{"*": {"x": "fingerprint"}}"#);
        assert_eq!(members(&mut fingerprinter, &format!("\"{}\"", "a".repeat(50))), "eq");
    }
}

#[test]
fn a_tools_own_rule_comes_first() {
    let mut fingerprinter = fingerprinter(r#"{"x": {}}"#, r#"{"*": {"x": "entity"}, "tool": {"x": "presence"}}"#);
    assert_eq!(record_of(&mut fingerprinter, "a".into()).unwrap(), PRESENT);
}

#[test]
fn mistaken_rules_are_named() {
    let table = [
        (r#""hash""#, "must be one of: omit, presence"),
        (r#"{"mode": "value", "value": [1]}"#, "value is not a known option"),
        (r#"{"values": [1]}"#, "mode is required"),
        (r#"{"mode": "list", "values": [1]}"#, "need the mode"),
        (r#"{"mode": "equality", "fp": true}"#, "fp needs the mode"),
        (r#"{"mode": "value", "range": [2, 1]}"#, "range must be"),
        (r#"{"mode": "value", "values": [{}]}"#, "values must be"),
    ];
    for (rule, expected) in table {
        let rules = format!(r#"{{"tool": {{"x": {rule}}}}}"#);
        let message = Fingerprinter::new(&Settings::default(), &json(&rules)).err().unwrap().to_string();
        assert!(message.starts_with("rules.tool.x") && message.contains(expected), "{message}");
    }
    assert!(Fingerprinter::new(&Settings::default(), &Value::Bool(true)).is_err());
}
