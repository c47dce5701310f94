//! Finds the lists of messages in an object, under any key.

use super::history::{first_call, is_from_model};
use crate::traces::formats::messages;
use crate::value::Value;

/// How deep in an object lists are looked for.
const MAX_DEPTH: usize = 4;

pub struct List<'v> {
    /// The object that has the list, and perhaps its model and tools.
    pub holder: &'v Value<'v>,
    pub messages: Vec<&'v Value<'v>>,
    pub response_id: Option<&'v str>,
    /// Whether it is a response's output, without the request.
    pub is_reply: bool,
}

impl List<'_> {
    pub fn has_model(&self) -> bool {
        ["model", "modelId", "generationConfig"].iter().any(|key| self.holder.has(key))
    }

    /// Whether the list was sent to a model. The record of a whole run may name a model too, but it ends with the
    /// model's text.
    pub fn is_request(&self) -> bool {
        let is_over = self.messages.last().is_some_and(|last| is_from_model(last) && first_call(&[last]).is_none());
        self.has_model() && (self.response_id.is_some() || !is_over)
    }
}

pub fn lists_in<'v>(object: &'v Value<'v>) -> Vec<List<'v>> {
    let mut lists = Vec::new();
    find_lists(object, "", object, 0, &mut lists);
    lists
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
            _ => lists.push(List {
                holder,
                messages: value.items().iter().collect(),
                response_id,
                is_reply: response_id.is_some(),
            }),
        }
    } else if depth < MAX_DEPTH {
        value.items().iter().for_each(|item| find_lists(item, "", holder, depth + 1, lists));
        value.entries().iter().for_each(|(key, member)| find_lists(member, key, value, depth + 1, lists));
    }
}
