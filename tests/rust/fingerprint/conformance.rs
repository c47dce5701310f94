use toolsift::fingerprint::{Caller, Fingerprinter, MasterKey, Recorded, Settings};
use toolsift::value::Value;

use super::json;

/// serde_json refuses lone surrogates, so they are read as a marker, then put back.
const LONE: &str = "<lone surrogate>";

fn vectors() -> String {
    let text = include_str!("../../fixtures/conformance.json");
    text.replace(r#""\ud800""#, &format!("\"{LONE}\"")).replace(r#""\udc00""#, &format!("\"{LONE}\""))
}

fn restored<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::Text(text) if text == LONE => Value::BrokenText("\u{fffd}".into()),
        Value::Object(entries) => Value::Object(entries.iter().map(|(key, v)| (key.clone(), restored(v))).collect()),
        other => other.clone(),
    }
}

fn record(vectors: &Value<'_>, setting: &Value<'_>, case: &Value<'_>) -> Recorded {
    let rules = Value::Object(vec![("*".into(), vectors.get("modes").clone())]);
    let settings = Settings { prefix: setting.get("prefix").as_str(), ..Settings::default() };
    let mut fingerprinter = Fingerprinter::new(&settings, &rules).unwrap();
    fingerprinter.set_key(Some(&MasterKey::from_text(vectors.get("keyHex").as_str().unwrap(), true).unwrap()));
    let given = setting.get("caller");
    let caller = Caller {
        principal: given.get("principal").clone(),
        conversation_id: given.get("conversationId").clone(),
        session_id: given.get("sessionId").clone(),
        session_digest: given.get("sessionDigest").clone(),
        client_name: given.get("client").get("name").clone(),
        client_version: given.get("client").get("version").clone(),
        now: given.get("now").clone(),
    };
    let arguments = Value::Object(vec![(case.get("arg").as_str().unwrap().into(), restored(case.get("value")))]);
    fingerprinter.record(vectors.get("tool").as_str().unwrap(), &arguments, &caller)
}

#[test]
fn every_record_matches() {
    let text = vectors();
    let vectors = json(&text);
    assert_eq!(vectors.get("cases").items().len(), 387);
    for case in vectors.get("cases").items() {
        let recorded = record(&vectors, &vectors, case);
        assert_eq!(Some(recorded.records[0].1.as_str()), case.get("record").as_str(), "{case:?}");
    }
}

#[test]
fn every_scope_matches() {
    let text = vectors();
    let vectors = json(&text);
    assert_eq!(vectors.get("scopes").items().len(), 10);
    for case in vectors.get("scopes").items() {
        let recorded = record(&vectors, case, case);
        let (kind, id) = recorded.scope.unwrap();
        let expected = ["kind", "scopeId", "record"].map(|name| case.get(name).as_str().unwrap());
        assert_eq!([kind, &id, &recorded.records[0].1], expected);
    }
}
