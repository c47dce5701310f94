//! Masking only ever replaces parts of a text: what stays is the text's own, in order.

#![no_main]

use toolsift::fingerprint::results::{Echoes, MASK, Masked};
use toolsift::value::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let masked = Masked::new(&text.into(), &Echoes::default(), text.len() % 2 == 0).unwrap().bytes;
    let mut source = text.bytes();
    let kept = masked[br#"result|""#.len()..masked.len() - 1].iter().filter(|byte| **byte != MASK);
    kept.for_each(|byte| assert!(source.any(|original| original == *byte)));

    let (secret, answer) = text.split_once('|').unwrap_or(("", text));
    let answer = Value::parse(answer).unwrap_or(answer.into());
    if let Some(echoes) = Echoes::new(&[&secret.into()], &answer) {
        Masked::new(&answer, &echoes, false);
    }
});
