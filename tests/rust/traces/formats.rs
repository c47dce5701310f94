//! Each format's quirks. The real exporters' output is read in tests/traces and tests/node/traces.

use serde_json::json;
use toolsift::traces::TraceFormat;

use super::{indented, only_call, otlp, otlp_span, read, tools};

#[test]
fn every_envelope_leads_to_its_spans() {
    let span = otlp_span("search");
    for (envelope, format) in [
        (r#"{"resourceSpans":[{"scopeSpans":[{"spans":[SPAN]}]}]}"#, TraceFormat::Otlp),
        (r#"{"resource_spans":[{"scope_spans":[{"spans":[SPAN]}]}]}"#, TraceFormat::Otlp),
        (r#"{"result":{"resourceSpans":[{"scopeSpans":[{"spans":[SPAN]}]}]}}"#, TraceFormat::Otlp),
        (r#"[{"resourceSpans":[{"resource":{}},{"scopeSpans":[{"scope":{}},{"spans":[SPAN]}]}]}]"#, TraceFormat::Otlp),
        (r#"{"batches":[{"scopeSpans":[{"spans":[SPAN]}]}]}"#, TraceFormat::Tempo),
        (r#"{"batches":[{"instrumentationLibrarySpans":[{"spans":[SPAN]}]}]}"#, TraceFormat::Tempo),
        (r#"{"trace":{"resourceSpans":[{"scopeSpans":[{"spans":[SPAN]}]}]},"metrics":{}}"#, TraceFormat::Tempo),
    ] {
        let input = envelope.replace("SPAN", &span);
        assert_eq!(only_call(&input).tool, "search", "{envelope}");
        assert_eq!(read(&input).1.format, format, "{envelope}");
    }
}

#[test]
fn valid_json_is_read_however_its_lines_are_broken() {
    let document = otlp(&[otlp_span("a"), otlp_span("b")].join(","));
    let flush = indented(&document).lines().map(str::trim).collect::<Vec<_>>().join("\n");
    for input in [flush, document.replace("[{", "[\n{").replace(",{", ",\n{"), document.replace(":[", ":\n[")] {
        assert_eq!(read(&input), read(&document), "{input}");
    }
}

#[test]
fn otlp_status_has_three_spellings() {
    for (status, failed) in [
        (json!({"code": 2}), true),
        (json!({"code": "2"}), true),
        (json!({"code": "STATUS_CODE_ERROR"}), true),
        (json!({"code": 1}), false),
        (json!({"code": "STATUS_CODE_OK"}), false),
        (json!({}), false),
        (json!(null), false),
    ] {
        let span = json!({"name": "tools/call a", "spanId": "", "status": status});
        assert_eq!(only_call(span.to_string()).failed, failed, "{status}");
    }
}

#[test]
fn nanoseconds_keep_their_microseconds() {
    let call = only_call(
        r#"{"name":"tools/call a","startTimeUnixNano":1798188819344001999,"endTimeUnixNano":"1798188819344752492"}"#,
    );
    assert_eq!((call.time, call.end_time), (Some(1798188819344.001), Some(1798188819344.752)));
}

#[test]
fn ids_become_lower_case_hex() {
    for (given, id) in [
        ("EEE19B7EC3C1B174", Some("eee19b7ec3c1b174")),
        ("7uGbfsPBsXQ=", Some("eee19b7ec3c1b174")),
        ("0xb174", Some("000000000000b174")),
        ("span-1", Some("span-1")),
        ("0000000000000000", None),
        ("", None),
    ] {
        let call = only_call(json!({"name": "tools/call a", "spanId": given}).to_string());
        assert_eq!(call.span_id.as_deref(), id);
    }
}

#[test]
fn a_span_exported_twice_is_one_call_unless_it_has_no_id() {
    let span = json!({"traceID": "a", "spanID": "b", "operationName": "tools/call a"});
    assert_eq!(read(json!({"data": [{"spans": [span, span]}]}).to_string()).0.len(), 1);
    assert_eq!(read(otlp(&[otlp_span("a"), otlp_span("a")].join(","))).0.len(), 2);
}

#[test]
fn jaeger_and_zipkin_mark_failure_with_tags() {
    for (name, value, in_jaeger, in_zipkin) in [
        ("error", json!(true), true, true),
        ("error", json!("true"), true, true),
        ("error", json!(false), false, false),
        ("error", json!(""), false, true),
        ("otel.status_code", json!("ERROR"), true, true),
        ("otel.status_code", json!("OK"), false, false),
        ("error.type", json!("tool_error"), true, true),
    ] {
        let jaeger = json!({"spanID": "b", "operationName": "tools/call a", "tags": [{"key": name, "value": value}]});
        let zipkin = json!([[{"traceId": "a", "id": "b", "name": "tools/call a", "tags": {name: value}}]]);
        assert_eq!(only_call(jaeger.to_string()).failed, in_jaeger, "{name} {value}");
        assert_eq!(only_call(zipkin.to_string()).failed, in_zipkin, "{name} {value}");
    }
}

#[test]
fn datadog_ids_pass_what_a_double_holds() {
    let sent = r#"[[{"trace_id":18446744073709551615,"span_id":9007199254740993,"parent_id":0,"start":1,
        "resource":"tools/call a","error":1}]]"#;
    let found = r#"{"data":[{"attributes":{"trace_id":"18446744073709551615","span_id":"9007199254740993",
        "parent_id":"0","resource_name":"tools/call a","status":"error"}}]}"#;
    for call in [only_call(sent), only_call(found)] {
        assert_eq!(call.trace_id.unwrap(), "0000000000000000ffffffffffffffff");
        assert_eq!(call.span_id.unwrap(), "0020000000000001");
        assert_eq!((call.parent_span_id, call.failed), (None, true));
    }
}

#[test]
fn tool_calls_are_told_from_other_spans() {
    for (name, tags, tool) in [
        ("tools/call getuser", json!({"gen_ai.tool.name": "getUser"}), Some("getUser")),
        ("tools/call two words", json!({}), Some("two words")),
        ("execute_tool a", json!({}), Some("a")),
        ("POST /mcp", json!({"mcp.method.name": "tools/call", "mcp.tool.name": "a"}), Some("a")),
        ("my own span", json!({"p.arg_tracing": "ok"}), Some("my own span")),
        ("tools/list", json!({"mcp.method.name": "tools/list"}), None),
        ("chat", json!({"gen_ai.operation.name": "chat", "gen_ai.tool.name": "a"}), None),
        ("job", json!({"job.arg.path": "/tmp"}), None),
        ("tools/call a", json!({"p.outcome": "input_required"}), None),
    ] {
        let (calls, summary) = read(json!([{"traceId": "a", "id": "b", "name": name, "tags": tags}]).to_string());
        assert_eq!((tools(&calls), summary.spans), (Vec::from_iter(tool), 1), "{name}");
    }
}

#[test]
fn our_own_calls_keep_their_ids_and_may_have_other_members() {
    let call = only_call(
        r#"{"tool":"a","attributes":{},"failed":true,"result":{"data":[1]},"time":"2026-01-01T01:00:00.5+01:00",
            "endTime":1767225600500.25,"spanId":"7"}"#,
    );
    assert_eq!((call.time, call.end_time), (Some(1767225600500.0), Some(1767225600500.25)));
    assert_eq!((call.failed, call.span_id.as_deref()), (true, Some("7")));
}

#[test]
fn formats_may_be_joined_and_share_a_file_with_metrics() {
    let input = [&otlp(&otlp_span("a")), r#"{"resourceMetrics":[{}]}"#, r#"{"tool":"b","failed":false}"#].concat();
    let (calls, summary) = read(input);
    assert_eq!((tools(&calls), summary.format, summary.skipped.count), (vec!["a", "b"], TraceFormat::Mixed, 0));
}
