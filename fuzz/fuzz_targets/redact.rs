//! What `--show` prints holds no secret, whatever stands around one, and is otherwise the log's own text.

#![no_main]

use serde_json::json;
use toolsift::traces::Reader;

/// Only the argument's name shows that this is a secret.
const ARGUMENT: &str = "tulip-harbor";
/// Each line gives its secret away in another way.
const LINES: [(&str, &str); 5] = [
    ("export DB_PASSWORD=", "quartz7otter"),
    ("Authorization: Bearer ", "quartz7otter"),
    ("mysql -u root -p", "quartz7otter"),
    ("postgres://ann:", "quartz7otter@db"),
    ("use ", "ghp_quartz7otterAbCdEf0123456789"),
];
const SECRET: &str = "quartz7otter";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.contains(SECRET) || text.contains(ARGUMENT) {
        return;
    }
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let (name, value) = LINES[text.len() % LINES.len()];
    let script = format!("{before}\n{name}{value}\n{after}");
    let arguments = json!({ "password": ARGUMENT, "script": script, "text": text });
    let result = format!("{script} {ARGUMENT} {before}");
    let line = json!({ "session": "s", "tool": "run", "arguments": arguments, "isError": true, "result": result });

    let mut reader = Reader::quoting(&[0]);
    reader.push(line.to_string().as_bytes());
    reader.end();
    let [(_, quote)] = &reader.take_quotes()[..] else { panic!("the call has no quote") };
    for shown in quote.arguments.iter().map(|(_, shown)| shown).chain(&quote.answer).chain(&quote.error) {
        assert!(!shown.contains(SECRET) && !shown.contains(ARGUMENT), "{shown:?}");
    }

    let (_, shown) = quote.arguments.iter().find(|(name, _)| name == "text").unwrap();
    let mut rest = text;
    for kept in shown.split("[hidden]").flat_map(|part| part.split("\n[…]\n")) {
        rest = rest.split_once(kept).expect("it shows what the log does not say").1;
    }
});
