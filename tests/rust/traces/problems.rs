use toolsift::traces::TraceProblemKind::{self, *};

use super::{EQ, SCOPE, otlp, otlp_span, read};

#[track_caller]
fn assert_problem(input: impl AsRef<[u8]>, kind: TraceProblemKind, cure: &str) {
    let problem = read(input).1.problem.unwrap();
    assert_eq!(problem.kind, kind);
    assert!(problem.message.contains(cure), "{}", problem.message);
}

fn call(attributes: &str) -> String {
    format!("{{\"tool\":\"a\",\"attributes\":{{{attributes}}}}}\n")
}

#[test]
fn an_export_with_no_spans_is_empty() {
    for input in ["", "\u{feff}\r\n", "[]", "{}", &otlp(""), r#"{"data":null,"total":0}"#, r#"{"resourceLogs":[]}"#] {
        assert_problem(input, Empty, "flushed");
    }
}

#[test]
fn an_unknown_format_is_named_where_it_can_be() {
    assert_problem("name,duration\na,1", UnknownFormat, "Convert any other log");
    assert_problem(r#"{"name":"toolsift"}"#, UnknownFormat, "Convert any other log");
    assert_problem(r#"{"resourceSpans":[{"reso"#, UnknownFormat, "download it again");
    assert_problem(r#"{"tool":"a","attributes":7}"#, UnknownFormat, "reasons for skipping");
    assert_problem(b"\x1f\x8b\x08\x00", UnknownFormat, "Decompress");
    assert_problem(b"\x0a\x07\x0a\x00\x12\x03abc", UnknownFormat, "format: json");
    assert_problem(r#"{"log":{"creator":{},"entries":[]}}"#, NoToolCalls, "no MCP tools/call request");
    assert_problem("\n<!doctype html>", UnknownFormat, "HTML");
    assert_problem("{\n  traceId: 'a1',\n  name: 'tools/call a'\n}", UnknownFormat, "ConsoleSpanExporter");
}

#[test]
fn each_missing_part_has_its_cure() {
    assert_problem(otlp(r#"{"name":"GET /","spanId":"1"}"#), NoToolCalls, "`instrument`");
    assert_problem(call(""), NoRecords, "`fingerprinter`");
    assert_problem(call(r#""p.arg_tracing":"no_key""#), NoHashes, "toolsift keygen");
    assert_problem(call(r#""p.arg_hash_status":"no_scope""#), NoHashes, "`principal`");
    assert_problem(call(r#""p.arg_tracing":"error""#), NoHashes, "`onError`");
    assert_problem(call(&format!(r#""p.arg.q":{{"eq":"{EQ}"}}"#)), NoScopeId, "arg_scope_id");
}

#[test]
fn the_call_that_got_furthest_decides() {
    let no_key = call(r#""p.arg_tracing":"no_key""#);
    assert_problem([call(""), no_key.clone(), call(r#""p.arg_tracing":"error""#)].concat(), NoHashes, "keygen");
    assert_eq!(read(call(&format!(r#""p.arg_scope_id":"{SCOPE}""#)) + &no_key).1.problem, None);
    assert_eq!(read(otlp_span("a")).1.problem, None);
}
