//! Conversations that have no name: lists of messages.
//!
//! A log of requests repeats the whole history in each. So every list is hashed message by message, and one
//! that begins with the whole of an earlier list goes on with that conversation. Any other begins a new one,
//! which is named by its content.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{Emit, Event, Request};
use super::formats::{conversation_named_by, messages};
use super::log::Log;
use crate::record::canonical;
use crate::traces::fields::hash;
use crate::traces::split::Context;
use crate::value::Value;

/// Messages that come one by one are held up to this size, to learn which conversation they belong to.
const MAX_HELD_BYTES: usize = 8 << 20;
/// How deep in an object lists of messages are looked for.
const MAX_DEPTH: usize = 4;

/// Tells the events in one message.
pub type Events = fn(&Value<'_>, Emit<'_>);

#[derive(Default)]
pub struct Transcripts {
    /// By the hash of a conversation so far, its name.
    latest: FxHashMap<u64, u64>,
    /// The hash of each list that was sent to a model. One that is sent again is a retry.
    sent: FxHashSet<u64>,
    /// How many conversations began with each content.
    twins: FxHashMap<u64, u64>,
    /// By the hash of a response's id, where its conversation stood after it.
    responses: FxHashMap<u64, Position>,
    loose: Loose,
}

/// The list whose messages now come one by one.
#[derive(Default)]
struct Loose {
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

#[derive(Clone, Copy)]
struct Position {
    conversation: u64,
    /// How many messages came before.
    read: usize,
}

impl Transcripts {
    /// Takes one message of a list that is too loose to be an object: a bare array, or lines.
    pub fn read_loose(&mut self, message: &Value<'_>, text: &str, context: Context, events: Events, log: &mut Log) {
        if let Some(name) = conversation_named_by(message) {
            log.conversation = name;
            return events(message, &mut |event| log.take(event));
        }
        if context.list != self.loose.list {
            self.flush(log);
            self.loose.list = context.list;
        }
        self.loose.held.push(Held { text: text.to_owned(), line: context.place.line, events });
        self.loose.held_bytes += text.len();
        if self.loose.position.is_some() || self.loose.held_bytes > MAX_HELD_BYTES {
            self.read_held(log);
        }
    }

    /// Ends the list whose messages came one by one.
    pub fn flush(&mut self, log: &mut Log) {
        if !self.loose.held.is_empty() {
            self.read_held(log);
        }
        self.loose = Loose::default();
    }

    fn read_held(&mut self, log: &mut Log) {
        let held = std::mem::take(&mut self.loose.held);
        let parsed = || held.iter().map(|held| (held, Value::parse(&held.text).unwrap_or_default()));
        let (mut position, repeated) = match self.loose.position {
            Some(position) => (position, 0),
            None => {
                let mut hashes = Hashes::default();
                parsed().for_each(|(held, message)| hashes.add(&message, held.events));
                let position = self.locate(&hashes, false);
                (position, position.read)
            }
        };
        for (held, message) in parsed().skip(repeated) {
            log.start_entry(&held.text, held.line);
            position.read(&message, held.events, &Value::Null, log);
        }
        self.loose.position = Some(position);
    }

    /// Reads every list of messages in an object, under any key. False if it has none.
    pub fn read_lists_in(&mut self, object: &Value<'_>, log: &mut Log) -> bool {
        let mut lists = Vec::new();
        find_lists(object, "", object, 0, &mut lists);
        lists.iter().for_each(|list| self.read_list(list, log));
        !lists.is_empty()
    }

    fn read_list(&mut self, List { holder, messages, response_id }: &List<'_>, log: &mut Log) {
        // The Responses API can keep the history itself, and then a request holds only what is new.
        let previous = holder.get("previous_response_id").as_str().and_then(|id| self.responses.remove(&hash(id)));
        let (mut position, repeated) = previous.map(|position| (position, 0)).unwrap_or_else(|| {
            let mut hashes = Hashes::default();
            conversation_named_by(holder).hash(&mut hashes.history);
            messages.iter().for_each(|message| hashes.add(message, messages::events));
            let position = self.locate(&hashes, holder.get("model").as_str().is_some());
            (position, position.read)
        });
        for message in messages.iter().skip(repeated) {
            position.read(message, messages::events, holder.get("tools"), log);
        }
        self.responses.extend(response_id.map(|id| (hash(id), position)));
    }

    /// Which conversation a list belongs to, and how many of its messages have been read before.
    fn locate(&mut self, hashes: &Hashes, is_request: bool) -> Position {
        let Some((&whole, prefixes)) = hashes.prefixes.split_last() else {
            return Position { conversation: 0, read: 0 };
        };
        if is_request && !self.sent.insert(whole) {
            return Position { conversation: 0, read: hashes.prefixes.len() };
        }
        let earlier =
            prefixes.iter().enumerate().rev().find_map(|(at, prefix)| Some((self.latest.remove(prefix)?, at + 1)));
        let (conversation, read) = earlier.unwrap_or_else(|| (self.new_name(hashes), 0));
        self.latest.insert(whole, conversation);
        Position { conversation, read }
    }

    /// Runs that went exactly alike are still apart.
    fn new_name(&mut self, hashes: &Hashes) -> u64 {
        let content = hash((hashes.history.finish(), hashes.answers.finish()));
        let twins = self.twins.entry(content).or_default();
        *twins += 1;
        hash((content, *twins))
    }
}

impl Position {
    fn read(&mut self, message: &Value<'_>, events: Events, tools: &Value<'_>, log: &mut Log) {
        log.conversation = self.conversation;
        self.read += 1;
        let mut requests = 0;
        events(message, &mut |event| match event {
            Event::Request(request) => {
                requests += 1;
                let identity = Some(hash((self.conversation, self.read, requests)));
                log.request(Request { identity, schema: messages::schema_of(tools, request.tool), ..request });
            }
            event => log.take(event),
        });
    }
}

/// What tells one list from another.
#[derive(Default)]
struct Hashes {
    /// Of what was said and requested, which stays the same however a message is sent again.
    history: DefaultHasher,
    /// `history` after each message.
    prefixes: Vec<u64>,
    /// Of the answers, which hosts shorten as they age.
    answers: DefaultHasher,
}

impl Hashes {
    fn add(&mut self, message: &Value<'_>, events: Events) {
        events(message, &mut |event| match event {
            Event::Said(text) => text.hash(&mut self.history),
            Event::Request(it) => (it.id, it.tool, canonical::encode(it.arguments)).hash(&mut self.history),
            Event::Answer(id, answer) => {
                id.hash(&mut self.history);
                canonical::encode(answer.content).hash(&mut self.answers);
            }
            Event::NoAnswer => {}
        });
        self.prefixes.push(self.history.finish());
    }
}

struct List<'v> {
    /// The object that has the list, and perhaps its model and tools.
    holder: &'v Value<'v>,
    messages: Vec<&'v Value<'v>>,
    response_id: Option<&'v str>,
}

fn find_lists<'v>(value: &'v Value<'v>, key: &str, holder: &'v Value<'v>, depth: usize, lists: &mut Vec<List<'v>>) {
    if value.items().iter().any(messages::is_message) {
        let response_id = holder.get("id").as_str().filter(|_| key == "output");
        match lists.last_mut() {
            // A response's output follows its request's input.
            Some(input) if key == "output" && input.response_id.is_none() => {
                input.messages.extend(value.items());
                input.response_id = response_id;
            }
            _ => lists.push(List { holder, messages: value.items().iter().collect(), response_id }),
        }
    } else if depth < MAX_DEPTH {
        value.items().iter().for_each(|item| find_lists(item, "", holder, depth + 1, lists));
        value.entries().iter().for_each(|(key, member)| find_lists(member, key, value, depth + 1, lists));
    }
}
