//! An answer gives the same call and the same headline, whatever a protocol or a framework has put around it.

#![no_main]

use serde_json::json;
use toolsift::answer::{Headline, says_unknown_tool};
use toolsift::call::Call;
use toolsift::fingerprint::MasterKey;
use toolsift::traces::read;
use toolsift::value::Value;

fn calls_with(result: serde_json::Value) -> Vec<Call> {
    let line = json!({ "session": "s", "tool": "get", "arguments": { "id": "order-17" }, "result": result });
    read(line.to_string().as_bytes(), MasterKey::from_bytes(&[7; 32], false).ok().as_ref()).0
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let blocks = json!([{ "type": "text", "text": text }]);
    let wrapped = match text.len() % 4 {
        0 => blocks.clone(),
        1 => json!({ "content": blocks }),
        2 => json!({ "content": blocks }).to_string().into(),
        _ => json!({ "tool_call_id": "call-1", "content": text }),
    };
    let bare = calls_with(text.into());
    assert_eq!(bare.len(), 1);
    assert_eq!(calls_with(wrapped), bare);

    let arguments = Value::parse(r#"{ "id": "order-17" }"#).unwrap();
    let headline = Headline::of(&text.into(), "get", &arguments);
    assert_eq!(Headline::of(&Value::parse(&blocks.to_string()).unwrap(), "get", &arguments), headline);
    assert!(!headline.line.contains('\n') && (headline.pattern.is_empty() || !headline.line.is_empty()));
    says_unknown_tool(&text.into(), "get");
});
