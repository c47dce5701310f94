//! Whatever validation keeps of a hashed argument is punctuation, member names and hex digits.

#![no_main]

use toolsift::fingerprint::{Fingerprinter, Settings};
use toolsift::value::Value;

libfuzzer_sys::fuzz_target!(|record: &str| {
    let fingerprinter = Fingerprinter::new(&Settings { wide: true, ..Settings::default() }, &Value::Null).unwrap();
    let span = [(Some("toolsift.arg.query"), &record.into()), (Some("toolsift.arg_tracing"), &"ok".into())];
    if fingerprinter.validate("tool", &span).remove.is_empty() {
        for word in record.split(|character| "{}\":,".contains(character)) {
            let is_name = ["count", "eq", "fp", "fpx", "present", "true"].contains(&word);
            assert!(is_name || word.len() <= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit()));
        }
    }
});
