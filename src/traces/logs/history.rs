//! Hashes that identify a list of messages, and that recognize a call when a later list repeats it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use super::event::{Emit, Event, Request};
use super::log::Log;
use crate::traces::formats::messages;
use crate::value::{Value, content_hash, hash};

/// Emits the events in one message.
pub type Events = fn(&Value<'_>, Emit<'_>);

/// A place in a conversation. A step is a request or an answer.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub conversation: u64,
    /// How many steps came before.
    pub steps: usize,
    /// How many steps an earlier list has given already.
    repeated: usize,
    /// A hash of the calls so far.
    calls: u64,
}

impl Position {
    pub fn start(conversation: u64, repeated: usize) -> Self {
        Self { conversation, repeated, ..Self::default() }
    }

    /// Reads what is new in a message, and tells `on_call` the [`call_hash`] of each such call.
    pub fn read(
        &mut self,
        message: &Value<'_>,
        events: Events,
        tools: &Value<'_>,
        log: &mut Log,
        on_call: &mut dyn FnMut(u64),
    ) {
        log.conversation = self.conversation;
        events(message, &mut |event| {
            self.steps += usize::from(matches!(event, Event::Request(_) | Event::Answer(..)));
            let is_new = self.steps > self.repeated;
            match event {
                Event::Request(request) => {
                    let call = call_hash(&request);
                    self.calls = hash((self.calls, call));
                    if is_new {
                        let identity = Some(hash((self.conversation, self.calls)));
                        log.request(Request { identity, schema: messages::schema_of(tools, request.tool), ..request });
                        on_call(call);
                    }
                }
                event if is_new => log.take(event),
                _ => {}
            }
        });
    }
}

#[derive(Default)]
pub struct Hashes {
    /// A hash of the text and the requests, which stay the same when a host sends a message again.
    history: DefaultHasher,
    /// A hash of the answers and the times. It is separate because hosts shorten old answers.
    details: DefaultHasher,
    /// `history` and the count of steps after each message, from the first step on.
    pub prefixes: Vec<(u64, usize)>,
    /// `history` at the first step, which all requests of a conversation share.
    pub opening: Option<u64>,
    /// Whether the list has a session id or a time, which tells it from another run with the same messages.
    pub is_unique: bool,
    /// Whether the list names a model, as a request does. Hosts add user text to one request and drop it from the next,
    /// so user text after the first step is then not hashed.
    pub has_model: bool,
    pub calls: Vec<ListedCall>,
    steps: usize,
}

pub struct ListedCall {
    /// Its [`call_hash`].
    pub hash: u64,
    id: u64,
    /// The count of steps, with this one.
    pub steps: usize,
}

impl Hashes {
    pub fn new(session: Option<u64>, has_model: bool) -> Self {
        let mut hashes = Self { is_unique: session.is_some(), has_model, ..Self::default() };
        session.hash(&mut hashes.history);
        hashes
    }

    pub fn add(&mut self, message: &Value<'_>, events: Events) {
        let keeps_words = !self.has_model || self.steps == 0 || is_from_model(message);
        events(message, &mut |event| {
            match event {
                Event::Text(text) if keeps_words => return text.hash(&mut self.history),
                Event::Text(_) | Event::NoAnswer | Event::TurnStart | Event::Usage(_) => return,
                Event::Request(request) => {
                    let call = ListedCall { hash: call_hash(&request), id: hash(request.id), steps: self.steps + 1 };
                    call.hash.hash(&mut self.history);
                    self.calls.push(call);
                    request.time.map(f64::to_bits).hash(&mut self.details);
                    self.is_unique |= request.time.is_some();
                }
                Event::Answer(id, answer) => {
                    id.hash(&mut self.history);
                    content_hash(answer.content).hash(&mut self.details);
                }
            }
            self.steps += 1;
            self.opening.get_or_insert_with(|| self.history.finish());
        });
        if self.steps > 0 {
            self.prefixes.push((self.history.finish(), self.steps));
        }
    }

    /// Whether each call has an id of its own, by which it can be known in another list.
    pub fn has_distinct_ids(&self) -> bool {
        let mut ids = FxHashSet::default();
        self.calls.iter().all(|call| ids.insert(call.id))
    }

    pub fn content(&self) -> u64 {
        hash((self.history.finish(), self.details.finish()))
    }
}

/// Some providers reuse ids, so the tool and its arguments are hashed too.
fn call_hash(request: &Request<'_>) -> u64 {
    hash((request.id, request.tool, content_hash(request.arguments)))
}

/// The [`call_hash`] of the first call in some messages.
pub fn first_call(list: &[&Value<'_>]) -> Option<u64> {
    let mut first = None;
    for message in list {
        messages::events(message, &mut |event| {
            if let (None, Event::Request(request)) = (first, event) {
                first = Some(call_hash(&request));
            }
        });
    }
    first
}

pub fn is_from_model(message: &Value<'_>) -> bool {
    matches!(messages::unwrap(message).0, "assistant" | "model")
}
