//! Changes an input as JSON. A changed byte mostly breaks the syntax, and then no format's reader sees the input.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Deserializer, Value, json};

/// For `fuzz_mutator!`. A quarter of the time, or if the input is not JSON, it changes bytes as usual.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let documents: Result<Vec<Value>, _> = Deserializer::from_slice(&data[..size]).into_iter().collect();
    if let (Ok(documents), 1..) = (documents, random.u8(..4)) {
        let mut all = Value::Array(documents);
        let donor = node_in(&mut all, &mut random).clone();
        change(node_in(&mut all, &mut random), donor, &mut random);
        let lines = String::from_iter(all.as_array().into_iter().flatten().map(|line| format!("{line}\n")));
        if (1..=max_size).contains(&lines.len()) {
            data[..lines.len()].copy_from_slice(lines.as_bytes());
            return lines.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}

fn node_in<'v>(value: &'v mut Value, random: &mut Rng) -> &'v mut Value {
    let members = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len())).unwrap_or(0);
    if members == 0 || random.u8(..6) == 0 {
        return value;
    }
    let at = random.usize(..members);
    match value {
        Value::Object(object) => node_in(object.values_mut().nth(at).unwrap(), random),
        list => node_in(&mut list[at], random),
    }
}

fn change(node: &mut Value, donor: Value, random: &mut Rng) {
    let extremes =
        [json!(null), json!(true), json!(-1), json!(1e308), json!(u64::MAX), json!(""), json!([]), json!({})];
    match (random.u8(..8), node) {
        (0, node) => *node = random.choice(extremes).unwrap(),
        (1, node) => *node = node.to_string().into(),
        (2..=4, Value::Array(items)) if !items.is_empty() => {
            items.insert(random.usize(..=items.len()), items[random.usize(..items.len())].clone());
        }
        (5..=6, Value::Array(items)) if !items.is_empty() => drop(items.remove(random.usize(..items.len()))),
        (2..=4, Value::Object(members)) => members.retain(|_, _| random.u8(..4) > 0),
        (5..=6, Value::Object(members)) => members.extend(donor.as_object().cloned().unwrap_or_default()),
        (2..=6, Value::String(text)) => {
            let mut bytes = [text.as_bytes(), &[0; 64]].concat();
            let size = fuzzer_mutate(&mut bytes, text.len(), text.len() + 64);
            *text = String::from_utf8_lossy(&bytes[..size]).into();
        }
        (_, node) => *node = donor,
    }
}
