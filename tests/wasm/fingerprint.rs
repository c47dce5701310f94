//! Tests of `toolsift::fingerprint`.

use toolsift::fingerprint::mac::{Batch, MacKey};
use toolsift::fingerprint::{Caller, Fingerprinter, MasterKey, Settings};
use toolsift::value::Value;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn simd_lanes_agree_with_the_hmac_crate_at_every_length() {
    let bytes: Vec<u8> = (0..=130_u8).map(|byte| byte.wrapping_mul(151)).collect();
    let key = |length: usize| MacKey::new(&[length as u8; 32]);
    let mut batch = Batch::default();
    for length in 0..bytes.len() {
        batch.push(&key(length), &bytes[..length]);
    }
    let digests = batch.finish();
    assert_eq!(digests.len(), bytes.len());
    for (length, digest) in digests.iter().enumerate() {
        assert_eq!(digest[..], key(length).sign(&bytes[..length])[..16]);
    }
}

#[wasm_bindgen_test]
fn the_published_example_matches() {
    let settings = Settings { prefix: Some("airbyte.mcp"), ..Settings::default() };
    let mut fingerprinter = Fingerprinter::new(&settings, &Value::Null).unwrap();
    fingerprinter.set_key(Some(&MasterKey::from_bytes(&Vec::from_iter(0x20..0x40), true).unwrap()));
    let digest = "ab".repeat(32);
    let principal = "https://issuer.example\0user-0001".into();
    let caller = Caller { principal, session_digest: digest.as_str().into(), ..Caller::default() };
    let recorded = fingerprinter.record("synthetic_tool", &Value::parse(r#"{"name": "Contacts"}"#).unwrap(), &caller);
    assert_eq!(recorded.scope.unwrap().1, "ba5c45977e11f294");
    assert_eq!(
        recorded.records[0].1,
        r#"{"eq":"01a27fdde5ccc0985037b874b853d796","fp":"04002802000000000009000808000000"}"#
    );
}
