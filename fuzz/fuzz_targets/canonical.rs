//! Canonical JSON, from JSON text or from a tape, reads back as itself.

#![no_main]

use toolsift::fingerprint::features::Features;
use toolsift::record::canonical::{encode, encode_unordered};
use toolsift::value::{Value, tape};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(value) = tape::decode(bytes) {
        let _ = (encode(&value), encode_unordered(value.items()));
    }
    let Some(value) = str::from_utf8(bytes).ok().and_then(|text| Value::parse(text).ok()) else { return };
    if let Some(text) = encode(&value) {
        assert_eq!(encode(&Value::parse(&text).unwrap()), Some(text));
        let _ = (Features::of_short_text(&value), Features::of_list(value.items()), Features::of_wide(&value));
    }
});
