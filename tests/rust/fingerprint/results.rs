use proptest::prelude::*;
use toolsift::fingerprint::results::{Echoes, MASK, Masked};
use toolsift::record::note::{NOT_RUN, OPENING};
use toolsift::value::Value;

use super::json;
use crate::seeded;

fn masked(result: &Value<'_>) -> Masked {
    Masked::new(result, &Echoes::default(), false).unwrap()
}

/// A text with `#` for each mask.
fn shown(text: &str) -> String {
    let bytes = masked(&text.into()).bytes;
    let inner = bytes[br#"result|""#.len()..bytes.len() - 1].iter();
    String::from_utf8(inner.map(|&byte| if byte == MASK { b'#' } else { byte }).collect()).unwrap()
}

#[test]
fn what_changes_by_itself_is_masked() {
    let table = [
        ("at 2026-12-25T19:05:20.123Z.", "at #."),
        ("2026-12-25 19:05:20,123 INFO 3 left", "# INFO 3 left"),
        ("2026-12-25 19:05:20,512,3", "#,512,3"),
        ("Fri, 25 Dec 2026 19:05:20 GMT", "Fri, 25 Dec 2026 # GMT"),
        ("page-2026-12-25T19-05-20-123Z.yml", "page-#.yml"),
        ("page-1766689520123.yml page-1766689520.png run_20261225_190520.log", "page-#.yml page-#.png run_#.log"),
        (r"first\n2026-12-25T19:05:20+01:00", r"first\n#"),
        ("9 failed in 1.52s, 1m 30s, 1h2m3s, 1,234 ms, 5 minutes ago", "9 failed in #, #, #, #, # ago"),
        ("job abcdefab-0000-4000-8000-00000000000f done", "job # done"),
        ("Request ID: Ab-9, pid=42, PID 42, req_01AbC", "Request ID: #, pid=#, PID #, req_#"),
        (
            r#"{"requestId":"x","durationMs":12,"created_at":1766689520,"left":12}"#,
            r##"{"requestId":"#","durationMs":#,"created_at":#,"left":12}"##,
        ),
        ("<Row object at 0x7f987b125fa0> ShapeList@1049bd83", "<Row object at #> ShapeList@#"),
        ("postgres://app:p%40ss@db/a http://a:80/@b", "postgres://app:#@db/a http://a:80/@b"),
        ("DB_PASSWORD=hunter2 retries=3", "DB_PASSWORD=# retries=3"),
        ("Authorization: Bearer abc\npassword: 'two words' 密码: x", "Authorization: #\npassword: '#' 密码: #"),
    ];
    for (text, expected) in table {
        assert_eq!(shown(text), expected);
    }
}

#[test]
fn progress_stays() {
    let texts = [
        "9 failed, 120 passed, 3 skipped; 45% done, 7/10, step 3 of 5",
        "tests: 120, items: 300, results=12, tokens: 5120, pass: 120, created: 3, time: 2",
        "status: running, auth: denied, exit code 137, error 0x80070005, HTTP 503",
        "job 17, id: 17, job_id: a8f3k2x9, item 1631806422, commit 3f9a0c1e, v1.2.3, pkg@1049bd83",
        "2026-12-25 at 18:04, a.js:12:30, 10.0.0.1:8080, the 1980s, 8 hours, 5m tall, 12 steps",
        "took 3 attempts to process 12 files",
    ];
    for text in texts {
        assert_eq!(shown(text), text);
    }
}

#[test]
fn members_are_masked_by_their_names_and_their_order_is_nothing() {
    let bytes = |text| masked(&json(text)).bytes;
    let first = bytes(r#"{"left": 3, "pid": 1, "elapsed_ms": 5, "_meta": {"a": 1}}"#);
    assert_eq!(first, bytes(r#"{"elapsed_ms": 6.5, "pid": 2, "left": 3}"#));
    assert_ne!(first, bytes(r#"{"elapsed_ms": 5, "pid": 1, "left": 2}"#));
    assert_ne!(bytes(r#"{"pid": null}"#), bytes(r#"{"pid": 7}"#));
}

#[test]
fn a_member_named_as_a_secret_is_noticed() {
    let holding = [r#"{"a": [{"access_token": "x"}]}"#, r#"{"pin": 1234}"#, r#"{"credentials": {"a": "b"}}"#];
    for text in holding {
        assert!(masked(&json(text)).holds_secret && masked(&text.into()).holds_secret, "{text}");
    }
    for text in [r#"{"next_page_token": "x", "tokens": 512, "password": null, "secret": false, "key": "a"}"#, "[]"] {
        assert!(!masked(&json(text)).holds_secret && !masked(&text.into()).holds_secret, "{text}");
    }
}

#[test]
fn a_fetch_keeps_the_ids_of_things_and_not_those_of_calls() {
    let fetched = |text: String| Masked::new(&text.as_str().into(), &Echoes::default(), true).unwrap().bytes;
    let differs = |text: &str| fetched(text.replace('N', "1")) != fetched(text.replace('N', "2"));
    let uuid = "abcdefab-0000-4000-8000-00000000000N";
    for text in ["message_id: 10N", "event id 7N", uuid, "msg_0N", "id: a8f3k2xN", "job_id=176668952012N-0"] {
        assert!(differs(text), "{text}");
    }
    for text in [&format!("request id {uuid}"), &format!("traceId={uuid}"), "req_0N", "pid: 4N", "took Ns"] {
        assert!(!differs(text), "{text}");
    }
}

#[test]
fn a_guards_warning_is_no_part_of_an_answer_however_a_host_joins_it_on() {
    let forms = [
        (r#"[{"text": "gone"}]"#, r#"[{"text": "gone"}, {"type": "text", "text": "NOTE"}]"#),
        (r#"{"rows": 0}"#, r#"{"rows": 0, "warning": "NOTE"}"#),
        (r#"{"message": "gone"}"#, r#"{"message": "gone\n\nNOTE\n\nNOTE"}"#),
        (r#""gone\n""#, r#""gone\n\nNOTE""#),
        (r#""{\"error\":\"gone\"}""#, r#""{\"error\":\"gone\\n\\nNOTE\"}""#),
        (r#""[{\"text\":\"gone\"}]""#, r#""[{\"text\":\"gone\"}, {\"type\":\"text\",\"text\":\"NOTE\"}]""#),
    ];
    for (bare, noted) in forms {
        let noted = noted.replace("NOTE", &format!("{OPENING}It failed 3 times. Read the tool's description."));
        assert_eq!(masked(&json(bare)).bytes, masked(&json(&noted)).bytes, "{noted}");
    }
    assert_eq!(shown(&format!("{OPENING}{NOT_RUN}, after 3 tries.")), [OPENING, NOT_RUN].concat());
    assert_eq!(shown(&format!("9 failed\n{OPENING}Stop.\n7 failed")), "9 failed\n7 failed");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_count_shows_among_any_text(noise in "[a-f0-9:=. é\"\\\\-]{0,40}", a in 0..999_u32, step in 1..9_u32) {
        let of = |count| shown(&format!("{noise}\nthen {count} failed {noise}"));
        prop_assert_ne!(of(a), of(a + step));
    }
}
