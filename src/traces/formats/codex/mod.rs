//! Codex's rollout files: the items of OpenAI's Responses API, each in a line of its own, among Codex's own events.

pub mod exec;
mod items;
pub mod outputs;

use items::Item;

use super::{Format, ReadAs, messages, text, time_of};
use crate::record::canonical;
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Event, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

/// In code mode the model sends a script to this tool, and the script makes the real calls.
const SCRIPT: &str = "exec";

pub const FORMAT: Format = Format {
    name: TraceFormat::Codex,
    title: "Codex",
    recognizes: |entry| {
        let kinds = ["session_meta", "response_item", "event_msg", "turn_context", "compacted", "token_usage_record"];
        entry.has("payload") && kinds.contains(&text(entry, "type"))
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: true,
};

fn read(entry: &Value<'_>, log: &mut Log) {
    let (payload, time) = (entry.get("payload"), time_of(entry.get("timestamp")));
    log.awaits_tokens = true;
    match (text(entry, "type"), text(payload, "type")) {
        ("session_meta", _) => start_session(payload, log),
        ("compacted", _) => log.ignore_entry(),
        ("token_usage_record", _) => log.set_usage(payload.get("usage")),
        ("event_msg", "token_count") => log.set_usage(payload.get("info").get("last_token_usage")),
        ("event_msg", "item_completed") => read_item(payload.get("item"), time, log),
        ("event_msg", _) => read_item(payload, time, log),
        ("response_item", _) => messages::events(payload, &mut |event| match event {
            Event::Request(request) => {
                // Codex has its own tools in namespaces too.
                let is_own = payload.has("namespace") && !text(payload, "namespace").starts_with("mcp__");
                let request = outputs::prepare(Request { server: request.server.filter(|_| !is_own), ..request }, log);
                let identity = identity_of(&request, log);
                log.request(Request { time, identity, ..request });
            }
            Event::Answer(id, answer) => outputs::read_answer(id, Answer { time, ..answer }, log),
            _ => {}
        }),
        _ => {}
    }
}

/// A fork's file has its own heading, then a copy of its parent's file. So `parent` ends as the first ancestor.
fn start_session(heading: &Value<'_>, log: &mut Log) {
    let (session, parent) = (hash(text(heading, "id")), heading.get("forked_from_id").as_str().map(hash));
    if log.parent == Some(session) {
        log.parent = parent.or(log.parent);
    } else {
        (log.conversation, log.parent) = (session, parent);
        text(heading, "id").clone_into(&mut log.session_name);
    }
    log.memo.clear();
}

/// A fork's copies have new times, and some providers reuse ids. So a call's identity is made of its session's first
/// ancestor, its content, and how often that content came before.
fn identity_of(request: &Request<'_>, log: &mut Log) -> Option<u64> {
    log.name_if_unnamed(hash(request.id));
    let call = hash((log.parent.unwrap_or(log.conversation), request.id, canonical::encode(request.arguments)));
    let is_line_repeated = log.is_waiting(request.id) && log.memo.contains_key(&call);
    let count = log.memo.entry(call).or_default();
    *count += u64::from(!is_line_repeated);
    Some(hash((call, *count)))
}

/// An item tells of a call that the model made itself, or of one that its script made.
fn read_item(item: &Value<'_>, time: Option<f64>, log: &mut Log) {
    if text(item, "source").replace('_', "").eq_ignore_ascii_case("usershell") {
        return log.ignore_entry();
    }
    let process = outputs::process_id(text(item, "process_id"));
    let Some(item) = Item::read(item) else { return };
    if !log.has_seen(item.id) {
        let request = item.request();
        let identity = identity_of(&request, log);
        log.request_by_script(SCRIPT, Request { time, identity, sent: Sent::First, ..request });
    } else if let Some(outcome @ Outcome::Exited(_)) = item.outcome {
        // Only a command that outlived its first answer is answered here. Any other gets its code from its output
        // entry, which holds just what the model was given.
        if log.is_waiting(&process) {
            log.answer(&process, Answer { content: item.content, outcome, time });
        }
        return;
    }
    item.read_answer(time, log);
}
