//! What `codex exec --json` prints: an event when an item starts, and one when it is completed.

use super::items::Item;
use crate::record::canonical;
use crate::traces::TraceFormat;
use crate::traces::formats::{Format, ReadAs, text};
use crate::traces::logs::event::{Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

pub const FORMAT: Format = Format {
    name: TraceFormat::Codex,
    title: "Codex",
    recognizes: |event| match text(event, "type") {
        "thread.started" => event.has("thread_id"),
        kind => kind.starts_with("item.") && event.has("item"),
    },
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: true,
};

fn read(event: &Value<'_>, log: &mut Log) {
    if let Some(thread) = event.get("thread_id").as_str() {
        log.conversation = hash(thread);
    }
    log.name_if_unnamed(hash(log.input_number));
    // Ids count from 0 in each run of a thread, and there are no times. So a call's identity is a hash of all events so
    // far.
    let history = log.memo.entry(log.conversation).or_insert(log.conversation);
    *history = hash((*history, canonical::encode(event)));
    let identity = Some(*history);

    log.has_uncut_answers = true;
    let Some(item) = Item::read(event.get("item")) else { return };
    if !log.is_waiting(item.id) {
        log.request(Request { identity, sent: Sent::First, ..item.request() });
    }
    item.read_answer(None, log);
}
