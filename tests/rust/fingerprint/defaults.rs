use toolsift::fingerprint::policy::Mode::{self, Equality, Fingerprint, List, Presence};
use toolsift::fingerprint::{Fingerprinter, Settings};
use toolsift::value::Value;

use super::json;

pub(super) const TEXT: &str = r#"{"type": "string"}"#;
pub(super) const INTEGER: &str = r#"{"type": "integer"}"#;
pub(super) const TEXTS: &str = r#"{"type": "array", "items": {"type": "string"}}"#;
const CHOICE: &str = r#"{"type": "string", "enum": ["a", "b"]}"#;

fn plan(tools: &[&str]) -> Vec<(String, Mode)> {
    let mut fingerprinter = Fingerprinter::new(&Settings::default(), &Value::Null).unwrap();
    fingerprinter.catalog.add(&tools.iter().map(|tool| json(tool)).collect::<Vec<Value<'_>>>());
    fingerprinter.catalog.plan().into_iter().map(|entry| (entry.argument, entry.mode)).collect()
}

pub(super) fn mode_in(tool: &str, argument: &str, schema: &str, definitions: &str) -> Mode {
    let schema = format!(r#"{{"properties": {{"{argument}": {schema}}}, "$defs": {definitions}}}"#);
    plan(&[&format!(r#"{{"name": "{tool}", "inputSchema": {schema}}}"#)])[0].1
}

#[track_caller]
pub(super) fn expect(mode: Mode, schema: &str, names: &str) {
    for name in names.split_whitespace() {
        assert_eq!(mode_in("tool", name, schema, "{}"), mode, "{name}: {schema}");
    }
}

#[test]
fn cursors_are_compared_for_equality() {
    expect(Equality, TEXT, "cursor startCursor page_token nextPageToken continuation-token syncToken pagetoken");
    expect(Equality, r#"{"description": "Cursor for pagination"}"#, "after before starting_after");
    expect(Fingerprint, r#"{"description": "An ISO 8601 time"}"#, "after before precursor");
}

#[test]
fn secrets_and_configs_are_only_noted() {
    expect(Presence, TEXT, "password newPassword2 passwd passphrase client_secret token credentials Authorization");
    expect(Presence, TEXT, "cookies otp PIN api_key apiKeys APIKey x-api-key apikey accesskey privateKey accesstoken");
    expect(Presence, TEXT, "page_access_token next_auth_token cursor_api_key token_id config manifest_yaml");
    expect(Presence, TEXT, "passwordhash secretvalue tokenvalue accesskeyid privatekeypem credentialsjson");
    expect(Presence, INTEGER, "pin otp token");
    expect(Presence, r#"{"format": "password"}"#, "phrase cursor");
    expect(Presence, r#"{"writeOnly": true, "enum": ["a"]}"#, "phrase");
    expect(Presence, r#"{"items": {"format": "password"}}"#, "phrases");
    expect(Presence, r#"{"anyOf": [{"const": "none"}, {"type": "string"}]}"#, "token");
}

#[test]
fn lookalikes_are_no_secrets() {
    expect(Fingerprint, TEXT, "tokenizer secretary author spin shipping key keyword monkey");
    expect(Fingerprint, INTEGER, "max_tokens tokens token_count");
    expect(Mode::Value, CHOICE, "secret_type config");
    expect(Mode::Value, r#"{"type": "boolean"}"#, "pin");
    expect(Equality, TEXT, "config_id");
}

#[test]
fn typing_into_a_page_may_be_a_password() {
    let typed = [
        ("browser_type", "text"),
        ("browser_press_key", "key"),
        ("browser_fill_form", "fields"),
        ("browser_handle_dialog", "promptText"),
        ("playwright__browser_type", "text"),
        ("fill", "value"),
        ("mobile_type_keys", "text"),
    ];
    for (tool, argument) in typed {
        assert_eq!(mode_in(tool, argument, TEXT, "{}"), Presence, "{tool}");
    }
    for (tool, argument) in [("browser_type", "element"), ("browser_find", "text"), ("send_text", "text")] {
        assert_eq!(mode_in(tool, argument, TEXT, "{}"), Fingerprint, "{tool}");
    }
}

#[test]
fn closed_sets_and_paging_numbers_are_values() {
    expect(Mode::Value, CHOICE, "state model_id");
    expect(Mode::Value, r#"{"const": 3}"#, "version");
    expect(Mode::Value, r#"{"type": ["boolean", "null"]}"#, "draft");
    expect(Mode::Value, &format!(r#"{{"type": "array", "items": {CHOICE}}}"#), "states");
    expect(Mode::Value, INTEGER, "limit page page_size perPage max-results offset");
    expect(Fingerprint, INTEGER, "rate_limit timeout");
    expect(Fingerprint, TEXT, "page");
}

#[test]
fn identifiers_and_payloads_are_compared_for_equality() {
    expect(Equality, TEXT, "id user_id commitID pullNumber head_sha email reply_email emailAddress cc sql");
    expect(Equality, r#"{"format": "uuid"}"#, "target");
    expect(Equality, r#"{"format": "email"}"#, "contact");
    expect(Equality, r#"{"description": "The SQL to run"}"#, "query");
    expect(Equality, TEXTS, "argv args command emails");
    expect(Equality, r#"{"type": "object"}"#, "filter");
    expect(Equality, r#"{"type": "array", "items": {"type": "number"}}"#, "points");
    expect(Fingerprint, TEXT, "grid valid number email_subject command query");
    expect(List, TEXTS, "labels user_ids userIDs streams");
    assert_eq!(mode_in("sqlite_run", "query", TEXT, "{}"), Equality);
}

#[test]
fn references_and_compositions_are_followed() {
    let definitions = format!(
        r##"{{"choice": {CHOICE}, "a/b c": {{"format": "password"}}, "self": {{"$ref": "#/$defs/self"}},
        "tree": {{"anyOf": [{TEXT}, {{"type": "array", "items": {{"$ref": "#/$defs/tree"}}}}]}}}}"##
    );
    let table = [
        (r##"{"$ref": "#/$defs/choice"}"##, Mode::Value),
        (r##"{"anyOf": [{"$ref": "#/$defs/choice"}, {"type": "null"}]}"##, Mode::Value),
        (r##"{"allOf": [{"type": "string"}, {"$ref": "#/$defs/choice"}]}"##, Mode::Value),
        (r##"{"oneOf": [{"type": "string"}, {"$ref": "#/$defs/a~1b%20c"}]}"##, Presence),
        (r##"{"$ref": "#/$defs/self"}"##, Fingerprint),
        (r##"{"$ref": "#/$defs/tree"}"##, Equality),
        (r##"{"$ref": "#"}"##, Equality),
        (r##"{"$ref": "#/$defs/missing"}"##, Presence),
        (r#"{"$ref": "other.json"}"#, Presence),
        ("true", Fingerprint),
    ];
    for (schema, mode) in table {
        assert_eq!(mode_in("tool", "x", schema, &definitions), mode, "{schema}");
    }
}

#[test]
fn properties_are_found_in_a_composed_root() {
    let tool = r##"{"name": "tool", "inputSchema": {"$ref": "#/$defs/root", "$defs": {"root": {"oneOf": [
        {"properties": {"a": {"type": "string"}}},
        {"properties": {"a": {"format": "password"}, "b": {"type": "boolean"}}},
        {"$ref": "#"}]}}}}"##;
    assert_eq!(plan(&[tool]), [("a".into(), Presence), ("b".into(), Mode::Value)]);
}

#[test]
fn a_schema_that_expands_exponentially_ends_as_presence() {
    let level = |n: usize| {
        format!(r##""d{n}": {{"anyOf": [{0}, {0}, {0}, {0}]}}"##, format_args!(r##"{{"$ref": "#/$defs/d{}"}}"##, n + 1))
    };
    let levels: Vec<String> = (0..14).map(level).collect();
    let definitions = format!(r#"{{{}, "d14": {TEXT}}}"#, levels.join(","));
    assert_eq!(mode_in("tool", "x", r##"{"$ref": "#/$defs/d0"}"##, &definitions), Presence);
}

#[test]
fn namesakes_that_disagree_fail_closed() {
    let tool =
        |schema| format!(r#"{{"name": "search", "inputSchema": {{"properties": {{"a": {schema}, "b": {TEXT}}}}}}}"#);
    assert_eq!(plan(&[&tool(CHOICE), &tool(TEXT)]), [("a".into(), Presence), ("b".into(), Fingerprint)]);
}

#[test]
fn two_alternatives_may_both_leave_their_items_unstated() {
    expect(Equality, r#"{"anyOf": [{"type": "array"}, {"type": "array"}]}"#, "rows");
    expect(Equality, r#"{"anyOf": [{"type": "array", "items": {}}, {"type": "array"}]}"#, "rows");
    expect(Presence, r#"{"oneOf": [{}, {"format": "password"}]}"#, "phrase");
}
