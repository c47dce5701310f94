//! A model's replies that are logged apart from their requests.
//!
//! The next request mostly repeats a reply, and shows which conversation it belongs to. So a reply is held,
//! and is read only if that does not happen.

use std::collections::VecDeque;

use super::history::{Position, first_call};
use super::log::Log;
use crate::traces::formats::messages;
use crate::value::{Value, hash};

/// Beyond this many held replies, the oldest is unlikely to be repeated, so it is read.
const MAX_HELD: usize = 256;

#[derive(Default)]
pub struct Replies {
    /// Where the latest request ended.
    pub last_request: Option<Position>,
    held: VecDeque<Reply>,
}

struct Reply {
    id: Option<u64>,
    first_call: u64,
    messages: Vec<Value<'static>>,
    line: u64,
    position: Position,
}

impl Replies {
    /// False if there was no request, or the reply has no call.
    pub fn hold(&mut self, id: Option<&str>, messages: &[&Value<'_>], line: u64, log: &mut Log) -> bool {
        let (Some(mut position), Some(first_call)) = (self.last_request, first_call(messages)) else { return false };
        if position.steps == 0 {
            position.conversation = hash((position.conversation, id, first_call));
        }
        let messages = messages.iter().map(|message| message.to_static()).collect();
        self.held.push_back(Reply { id: id.map(hash), first_call, messages, line, position });
        if self.held.len() > MAX_HELD {
            self.read_at(0, log);
        }
        true
    }

    /// Drops the reply whose call a request has repeated.
    pub fn forget(&mut self, call: u64) {
        if let Some(at) = self.held.iter().position(|reply| reply.first_call == call) {
            self.held.remove(at);
        }
    }

    /// Reads the reply that a request names and does not repeat, and gives the position after it.
    pub fn read_named(&mut self, id: u64, log: &mut Log) -> Option<Position> {
        self.read_at(self.held.iter().position(|reply| reply.id == Some(id))?, log)
    }

    pub fn finish(&mut self, log: &mut Log) {
        while self.read_at(0, log).is_some() {}
    }

    fn read_at(&mut self, at: usize, log: &mut Log) -> Option<Position> {
        let Reply { messages, line, mut position, .. } = self.held.remove(at)?;
        log.start_entry("", line);
        messages.iter().for_each(|message| position.read(message, messages::events, &Value::Null, log, &mut drop));
        Some(position)
    }
}
