//! Any schema is classified, and whatever is then recorded passes validation.

#![no_main]

use toolsift::fingerprint::{Attribute, Caller, Fingerprinter, MasterKey, Settings};
use toolsift::value::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(input) = Value::parse(text) else { return };
    let settings = Settings { wide: true, ..Settings::default() };
    let Ok(mut fingerprinter) = Fingerprinter::new(&settings, input.get("rules")) else { return };
    fingerprinter.set_key(MasterKey::from_bytes(&[7; 32], false).ok().as_ref());
    fingerprinter.catalog.add(std::slice::from_ref(&input));

    let tool = input.get("name").as_str().unwrap_or_default();
    let caller = Caller { principal: "p".into(), session_id: "s".into(), ..Caller::default() };
    let mut span = Vec::new();
    fingerprinter.record(tool, input.get("arguments"), &caller).each_attribute(&mut |[family, name], value| {
        if let Attribute::Text(text) = value {
            span.push((format!("toolsift.{family}{name}"), Value::Text(text.to_owned().into())));
        }
    });
    let span: Vec<_> = span.iter().map(|(name, value)| (Some(name.as_str()), value)).collect();
    assert_eq!(fingerprinter.validate(tool, &span).remove, [0; 0]);
});
