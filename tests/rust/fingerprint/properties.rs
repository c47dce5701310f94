use proptest::prelude::*;
use toolsift::fingerprint::Attribute;
use toolsift::fingerprint::mac::{Batch, MacKey};
use toolsift::record::canonical::{encode, encode_unordered};
use toolsift::record::{Bitset, Record};
use toolsift::value::{Value, tape};

use super::{caller, fingerprinter, json, record_of};

const HASHED_MODES: [&str; 4] = ["presence", "equality", "fingerprint", "list"];
const MODES: [&str; 7] = ["omit", "presence", "equality", "fingerprint", "list", "value", "entity"];

fn values(text: &'static str) -> impl Strategy<Value = Value<'static>> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        any::<f64>().prop_map(Value::Number),
        any::<i16>().prop_map(|number| Value::Number(number.into())),
        text.prop_map(|text| Value::Text(text.into())),
    ];
    leaf.prop_recursive(4, 32, 6, move |inner| {
        let object = prop::collection::btree_map(text, inner.clone(), 0..6);
        prop_oneof![
            prop::collection::vec(inner, 0..6).prop_map(Value::Array),
            object.prop_map(|entries| Value::Object(entries.into_iter().map(|(key, v)| (key.into(), v)).collect())),
        ]
    })
}

fn rule(mode: &str) -> String {
    format!(r#"{{"*": {{"x": "{mode}"}}}}"#)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn canonical_json_reads_back_as_the_same_value(value in values("(?s).{0,12}")) {
        let text = encode(&value).unwrap();
        prop_assert_eq!(json(&text), value);
    }

    #[test]
    fn order_is_ignored_in_objects_and_lists(items in prop::collection::vec(values(".{0,6}"), 0..8)) {
        let mut entries: Vec<_> = items.iter().enumerate().map(|(n, v)| (n.to_string().into(), v.clone())).collect();
        let forward = encode(&Value::Object(entries.clone()));
        entries.reverse();
        prop_assert_eq!(encode(&Value::Object(entries)), forward);
        let backward: Vec<_> = items.iter().rev().cloned().collect();
        prop_assert_eq!(encode_unordered(&backward), encode_unordered(&items));
    }

    #[test]
    fn hashes_are_equal_just_when_values_are(a in values("[ab]{0,1}"), b in values("[ab]{0,1}")) {
        let mut fingerprinter = fingerprinter(r#"{"x": {}}"#, &rule("equality"));
        let is_equal = a == b;
        prop_assert_eq!(record_of(&mut fingerprinter, a) == record_of(&mut fingerprinter, b), is_equal);
    }

    #[test]
    fn no_hashed_value_appears_in_its_record(value in values("[G-Z]{1,50}"), mode in prop::sample::select(&HASHED_MODES)) {
        let record = record_of(&mut fingerprinter(r#"{"x": {}}"#, &rule(mode)), value).unwrap_or("{}".into());
        prop_assert!(!record.bytes().any(|byte| byte.is_ascii_uppercase()));
        prop_assert_eq!(Record::parse(&record).unwrap().value, None);
    }

    #[test]
    fn validate_keeps_all_that_record_writes(value in values(".{0,60}"), mode in prop::sample::select(&MODES), keyless: bool) {
        let mut fingerprinter = fingerprinter(r#"{"x": {}}"#, &rule(mode));
        if keyless {
            fingerprinter.set_key(None);
        }
        let arguments = Value::Object(vec![("x".into(), value), ("y".into(), Value::Bool(true))]);
        let mut span = Vec::new();
        fingerprinter.record("tool", &arguments, &caller()).each_attribute(&mut |[family, name], value| {
            span.push((format!("toolsift.{family}{name}"), match value {
                Attribute::Text(text) => Value::Text(text.to_owned().into()),
                Attribute::Count(count) => Value::Number(count.into()),
            }));
        });
        let span: Vec<_> = span.iter().map(|(name, value)| (Some(name.as_str()), value)).collect();
        prop_assert_eq!(fingerprinter.validate("tool", &span).remove, Vec::<usize>::new());
    }

    #[test]
    fn lanes_agree_with_the_hmac_crate(jobs in prop::collection::vec(any::<([u8; 32], Vec<u8>)>(), 0..12)) {
        let mut batch = Batch::default();
        let mut expected = Vec::new();
        for (key, message) in &jobs {
            batch.push(&MacKey::new(key), message);
            expected.extend_from_slice(&MacKey::new(key).sign(message)[..16]);
        }
        prop_assert_eq!(batch.finish().concat(), expected);
    }

    #[test]
    fn scores_are_symmetric_shares(a: u128, b: u128, mask: u128) {
        let (a, b) = (Bitset(a & mask), Bitset(b | a & mask >> 7));
        let (forward, backward) = (a.compare(b), b.compare(a));
        prop_assert_eq!((forward.only_a, forward.estimate), (backward.only_b, backward.estimate));
        prop_assert!([forward.jaccard, forward.estimate, forward.containment].iter().all(|score| (0.0..=1.0).contains(score)));
    }

    #[test]
    fn a_tape_that_claims_more_than_it_holds_is_refused(tag in 4_u8..8, length in 64_u32.., rest: [u8; 32]) {
        let bytes = [&[tag][..], &length.to_le_bytes(), &rest].concat();
        prop_assert!(tape::decode(&bytes).is_err());
    }
}
