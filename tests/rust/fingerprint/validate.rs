use toolsift::value::Value;

use super::fingerprinter;

const PROPERTIES: &str = r#"{"text": {}, "id": {}, "password": {}, "state": {"enum": ["open"]}, "hidden": {},
    "limit": {"type": "integer"}, "tags": {"items": {"type": "string"}}, "tag_ids": {"type": "array"}}"#;

/// In `text`, `EQ` stands for a hash, and `FP` for a fingerprint of two bits.
fn is_kept(status: &str, name: &str, text: &str) -> bool {
    let text = text.replace("EQ", &format!("\"{}\"", "ab".repeat(16))).replace("FP", &format!("\"{:032x}\"", 3));
    let name = format!("toolsift.{name}");
    let span = [(Some(name.as_str()), &Value::from(text.as_str())), (Some("toolsift.arg_tracing"), &status.into())];
    let verdict = fingerprinter(PROPERTIES, r#"{"*": {"hidden": "omit"}}"#).validate("tool", &span);
    !verdict.remove.contains(&0)
}

#[test]
fn keeps_what_record_could_write() {
    let table = [
        ("ok", "arg.text", r#"{"eq":EQ,"fp":FP}"#),
        ("ok", "arg.text", r#"{"eq":EQ,"fpx":FP}"#),
        ("ok", "arg.text", r#"{"present":true}"#),
        ("ok", "arg.state", r#"{"eq":EQ,"fp":FP}"#),
        ("ok", "arg.tags", r#"{"count":2,"eq":EQ,"fp":FP}"#),
        ("ok", "arg.tags", r#"{"eq":EQ}"#),
        ("ok", "arg_key_scope", "approximate"),
        ("ok", "arg_scope_id", "0123456789abcdef"),
        ("ok", "intent", "anything"),
        ("no_key", "arg.state", r#"{"value":"open"}"#),
        ("no_key", "arg.limit", r#"{"value":10000}"#),
        ("no_key", "arg.tags", r#"{"count":2,"present":true}"#),
        ("no_key", "arg_key_scope", "none"),
    ];
    for (status, name, text) in table {
        assert!(is_kept(status, name, text), "{name} {text}");
    }
}

#[test]
fn drops_everything_else() {
    let table = [
        ("ok", "arg.text", "raw"),
        ("ok", "arg.text", r#"{"value":"raw"}"#),
        ("ok", "arg.text", r#"{"eq":EQ,"note":"raw"}"#),
        ("ok", "arg.text", r#"{"eq":"raw","eq":EQ}"#),
        ("ok", "arg.text", r#"{"eq": EQ}"#),
        ("ok", "arg.text", r#"{"digest":EQ}"#),
        ("ok", "arg.text", r#"{"eq":EQ"#),
        ("ok", "arg.text", r#"{"eq":EQ,"fp":EQ}"#),
        ("ok", "arg.text", r#"{"eq":EQ,"fp":FP,"fpx":FP}"#),
        ("ok", "arg.text", r#"{"present":true,"fp":FP}"#),
        ("ok", "arg.text", r#"{"count":2,"eq":EQ}"#),
        ("ok", "arg.id", r#"{"eq":EQ,"fp":FP}"#),
        ("ok", "arg.id", r#"{"eq":EQ,"fpx":FP}"#),
        ("ok", "arg.password", r#"{"eq":EQ}"#),
        ("ok", "arg.hidden", r#"{"present":true}"#),
        ("ok", "arg.undeclared", r#"{"present":true}"#),
        ("ok", "arg.state", r#"{"value":"shut"}"#),
        ("ok", "arg.state", r#"{"value":["open"]}"#),
        ("ok", "arg.limit", r#"{"value":10001}"#),
        ("ok", "arg.tags", r#"{"count":1,"eq":EQ,"fp":FP}"#),
        ("ok", "arg.tags", r#"{"count":1001,"eq":EQ}"#),
        ("ok", "arg.tags", r#"{"count":2,"present":true}"#),
        ("ok", "arg.tag_ids", r#"{"count":2,"eq":EQ,"fp":FP}"#),
        ("ok", "arg_key_scope", "none"),
        ("ok", "arg_scope_id", "someone@example."),
        ("ok", "arg_undeclared", "raw"),
        ("ok", "arg_trace_dropped", "0"),
        ("ok", "arg_other", "raw"),
        ("no_scope", "arg.text", r#"{"eq":EQ}"#),
        ("no_scope", "arg_scope_id", "0123456789abcdef"),
        ("no_scope", "arg_key_scope", "conversation"),
        ("raw", "arg.text", r#"{"eq":EQ}"#),
    ];
    for (status, name, text) in table {
        assert!(!is_kept(status, name, text), "{name} {text}");
    }
}
