//! Tests of `toolsift::loops`.
//!
//! A script is calls apart by spaces. `read(path=a.md)!>gone` is a call of `read` that failed with the
//! answer `gone`; every part but the tool may be left out, and `+` in a value is a space.

mod diff;
mod guard;
mod properties;
mod report;
mod rules;

use serde_json::{Map, Value as Json, json};
use toolsift::fingerprint::policy::Source;
use toolsift::fingerprint::{Attribute, Caller, Fingerprinter, MasterKey, Settings};
use toolsift::loops::{AnalyzeOptions, Analyzer, Guard, GuardSettings, LiveCall, Outcome, Report, Verdict};
use toolsift::value::Value;

struct Call<'a> {
    tool: &'a str,
    arguments: String,
    failed: bool,
    answer: Option<&'a str>,
}

fn parse(script: &str) -> impl Iterator<Item = Call<'_>> {
    script.split_whitespace().map(|word| {
        let (call, answer) = word.split_once('>').map_or((word, None), |(call, answer)| (call, Some(answer)));
        let (tool, list) =
            call.trim_end_matches(['!', ')']).split_once('(').unwrap_or((call.trim_end_matches('!'), ""));
        let pairs = list.split(',').filter_map(|pair| pair.split_once('='));
        let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| json!(text.replace('+', " ")));
        let arguments: Map<_, _> = pairs.map(|(name, text)| (name.to_owned(), value(text))).collect();
        Call { tool, arguments: Json::Object(arguments).to_string(), failed: call.ends_with('!'), answer }
    })
}

/// The calls as the host would give them: a second apart, in one session.
fn recorded(script: &str, session: &str) -> Vec<Json> {
    let mut fingerprinter = Fingerprinter::new(&Settings::default(), &Value::Null).unwrap();
    fingerprinter.set_key(Some(&MasterKey::from_bytes(&[7; 32], false).unwrap()));
    let caller = Caller { principal: "someone".into(), session_id: session.into(), ..Caller::default() };
    let record = |(call, second): (Call<'_>, u32)| {
        let mut attributes = Map::new();
        let arguments = Value::parse(&call.arguments).unwrap();
        let records = fingerprinter.record(call.tool, &arguments, &caller);
        let digests = call
            .answer
            .and_then(|it| fingerprinter.digests(Source::Own, call.tool, (&it.into(), None), &arguments, &caller));
        attributes.extend(digests.map(|(digest, _)| ("toolsift.result_eq".to_owned(), json!(hex::encode(digest)))));
        records.each_attribute(&mut |[kind, name], value| {
            let value = match value {
                Attribute::Text(text) => json!(text),
                Attribute::Count(count) => json!(count),
            };
            attributes.insert(format!("toolsift.{kind}{name}"), value);
        });
        json!({ "tool": call.tool, "failed": call.failed, "time": second * 1000, "attributes": attributes })
    };
    parse(script).zip(0..).map(record).collect()
}

fn analyze(calls: &[Json]) -> Report {
    let mut analyzer = Analyzer::new(AnalyzeOptions::default());
    for call in calls {
        analyzer.push(&Value::parse(&call.to_string()).unwrap());
    }
    analyzer.finish()
}

/// Each finding as "Kind Severity [calls]", apart by semicolons.
fn findings(report: &Report) -> String {
    let each = report.findings(0).map(|it| format!("{:?} {:?} {:?}", it.kind, it.severity, it.calls));
    each.collect::<Vec<_>>().join("; ")
}

fn blocking_guard() -> Guard {
    Guard::new(AnalyzeOptions::default(), GuardSettings { block: true, ..GuardSettings::default() }, &[7; 32])
}

/// A letter for each call: `.` allowed, `w` warned of once it ran, `W` warned of before, `B` blocked.
fn verdicts(guard: &mut Guard, script: &str, caller: &str) -> String {
    let letter = |(call, second): (Call<'_>, u32)| {
        let arguments = &Value::parse(&call.arguments).unwrap();
        let live = LiveCall { caller, ..LiveCall::new(call.tool, arguments, f64::from(second * 1000)) };
        let before = guard.check(live);
        if matches!(before, Verdict::Block { .. }) {
            return 'B';
        }
        match (before, guard.observe(live, Outcome::of(call.failed, false), call.answer.map(Value::from).as_ref())) {
            (Verdict::Allow, Verdict::Allow) => '.',
            (Verdict::Allow, _) => 'w',
            _ => 'W',
        }
    };
    parse(script).zip(0..).map(letter).collect()
}
