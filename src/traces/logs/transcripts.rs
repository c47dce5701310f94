//! Infers which conversation a list of messages belongs to, in logs that do not say.
//!
//! Each request in a log repeats the whole history. So every list is hashed message by message, and a list that begins
//! with the whole of an earlier one continues that conversation. If the host has trimmed the history, the calls' ids
//! show the conversation. Any other list starts a new conversation. A request's is named by a hash of its opening,
//! which is the same in every file, and a whole run's by a hash of all its content.

use rustc_hash::FxHashMap;

use super::history::{Events, Hashes, ListedCall, Position};
use super::lists::{List, lists_in};
use super::log::Log;
use super::replies::Replies;
use crate::traces::formats::{conversation_named_by, messages, session_name_in};
use crate::traces::split::Context;
use crate::value::{Value, hash};

/// Messages that come one by one are held up to this size, to learn which conversation they belong to.
const MAX_HELD_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Transcripts {
    /// Each conversation's name, by the hash of its messages so far.
    latest: FxHashMap<u64, u64>,
    /// The conversation of each call in a request, except the first call. Providers that number their calls give every
    /// conversation the same first id, so only a later call at the start of a list shows that it was trimmed.
    later_calls: FxHashMap<u64, u64>,
    /// How many conversations began with each content.
    run_counts: FxHashMap<u64, u64>,
    /// By the hash of a response's id, where its conversation stood after it.
    responses: FxHashMap<u64, Position>,
    replies: Replies,
    bare: BareList,
}

/// The list whose messages now come one by one.
#[derive(Default)]
struct BareList {
    list: Option<u64>,
    held: Vec<Held>,
    held_bytes: usize,
    /// Known once the list has outgrown what is held.
    position: Option<Position>,
}

struct Held {
    text: String,
    line: u64,
    events: Events,
}

impl Transcripts {
    /// Takes one message of a list that has no object around it: a bare array, or one message a line.
    pub fn read_bare(&mut self, message: &Value<'_>, text: &str, context: Context, events: Events, log: &mut Log) {
        if let Some(name) = conversation_named_by(message) {
            log.conversation = name;
            return events(message, &mut |event| log.take(event));
        }
        if context.list != self.bare.list {
            self.flush(log);
            self.bare.list = context.list;
        }
        let is_reply = message.has("model") && self.bare.held.is_empty() && self.bare.position.is_none();
        if is_reply && self.replies.hold(None, &[message], context.place.line, log) {
            return;
        }
        self.bare.held.push(Held { text: text.to_owned(), line: context.place.line, events });
        self.bare.held_bytes += text.len();
        if self.bare.position.is_some() || self.bare.held_bytes > MAX_HELD_BYTES {
            self.read_held(log);
        }
    }

    /// Reads all that is still held.
    pub fn finish(&mut self, log: &mut Log) {
        self.flush(log);
        self.replies.finish(log);
    }

    /// Ends the list whose messages came one by one.
    fn flush(&mut self, log: &mut Log) {
        if !self.bare.held.is_empty() {
            self.read_held(log);
        }
        self.bare = BareList::default();
    }

    fn read_held(&mut self, log: &mut Log) {
        let held = std::mem::take(&mut self.bare.held);
        let parsed = || held.iter().map(|held| (held, Value::parse(&held.text).unwrap_or_default()));
        let mut position = self.bare.position.unwrap_or_else(|| {
            let mut hashes = Hashes::default();
            parsed().for_each(|(held, message)| hashes.add(&message, held.events));
            self.locate(&hashes, false, log.input_number)
        });
        for (held, message) in parsed() {
            log.start_entry(&held.text, held.line);
            position.read(&message, held.events, &Value::Null, log, &mut |call| self.replies.forget(call));
        }
        self.bare.position = Some(position);
    }

    /// Reads every list of messages in an object. False if it has none.
    pub fn read_lists_in(&mut self, object: &Value<'_>, text: &str, context: Context, log: &mut Log) -> bool {
        let (lists, line) = (lists_in(object), context.place.line);
        self.flush(log);
        log.start_entry(text, line);
        for list in &lists {
            // The Responses API can keep the history itself, and then a request holds only what is new.
            let previous = list.holder.get("previous_response_id").as_str().map(hash);
            if let Some((id, position)) = previous.and_then(|id| Some((id, self.replies.read_named(id, log)?))) {
                self.responses.insert(id, position);
                log.start_entry(text, line);
            }
            let position = previous.and_then(|id| self.responses.get(&id).copied());
            let lacks_request = list.is_reply && position.is_none();
            if !lacks_request || !self.replies.hold(list.response_id, &list.messages, line, log) {
                self.read_list(list, position, log);
            }
        }
        !lists.is_empty()
    }

    fn read_list(&mut self, list: &List<'_>, position: Option<Position>, log: &mut Log) {
        let is_request = list.is_request();
        let mut position = position.unwrap_or_else(|| {
            let mut hashes = Hashes::new(conversation_named_by(list.holder), list.has_model());
            list.messages.iter().for_each(|message| hashes.add(message, messages::events));
            self.locate(&hashes, is_request, log.input_number)
        });
        let tools = list.holder.get("tools");
        session_name_in(list.holder).as_str().unwrap_or_default().clone_into(&mut log.session_name);
        log.has_built_in_tools = false;
        for message in &list.messages {
            position.read(message, messages::events, tools, log, &mut |call| self.replies.forget(call));
        }
        match list.response_id {
            Some(id) => drop(self.responses.insert(hash(id), position)),
            None => self.replies.last_request = is_request.then_some(position),
        }
    }

    /// Which conversation a list belongs to, and how much of it has been read before.
    fn locate(&mut self, hashes: &Hashes, is_request: bool, input_number: u32) -> Position {
        let (Some(opening), Some(((whole, _), prefixes))) = (hashes.opening, hashes.prefixes.split_last()) else {
            return Position::start(self.new_name(hashes, input_number), 0);
        };
        let earlier = if hashes.has_model {
            // A request may be sent again, as it was or with another ending.
            hashes.prefixes.iter().rev().find_map(|(prefix, steps)| Some((*self.latest.get(prefix)?, *steps)))
        } else {
            prefixes.iter().rev().find_map(|(prefix, steps)| Some((self.latest.remove(prefix)?, *steps)))
        };
        let traceable = if hashes.has_model && hashes.has_distinct_ids() { &hashes.calls[..] } else { &[] };
        let earlier = self.after_trimming(traceable, earlier).or(earlier);
        let (conversation, repeated) =
            earlier.unwrap_or_else(|| (if is_request { opening } else { self.new_name(hashes, input_number) }, 0));
        self.latest.insert(*whole, conversation);
        if is_request {
            self.later_calls.extend(traceable.iter().skip(1).map(|call| (call.hash, conversation)));
        }
        Position::start(conversation, repeated)
    }

    /// The conversation of a request that has lost its start or its middle, and the steps up to its last known call.
    /// `by_prefix` is what the request's unchanged start shows.
    fn after_trimming(&self, calls: &[ListedCall], by_prefix: Option<(u64, usize)>) -> Option<(u64, usize)> {
        let (conversation, repeated) = by_prefix.or_else(|| Some((*self.later_calls.get(&calls.first()?.hash)?, 0)))?;
        let last = calls.iter().rfind(|call| self.later_calls.get(&call.hash) == Some(&conversation))?;
        Some((conversation, repeated.max(last.steps)))
    }

    /// Two runs with the same messages are still two conversations. Only a session id or a time shows that one is a
    /// copy.
    fn new_name(&mut self, hashes: &Hashes, input_number: u32) -> u64 {
        let content = hashes.content();
        let run_counts = self.run_counts.entry(content).or_default();
        *run_counts += 1;
        hash((content, *run_counts, if hashes.is_unique { 0 } else { input_number }))
    }
}
