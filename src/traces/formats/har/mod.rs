//! A browser's HTTP archive of a page that talks to MCP servers.
//!
//! A reply may come on another stream than its request, which may stand before or after it, and a tool's
//! schema may come after its first call. So the MCP messages are kept until the input ends.

mod entry;

use std::collections::VecDeque;

use entry::{Channel, messages_in, payloads_of, replies_in};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Format, ReadAs, text, time_of};
use crate::record::canonical;
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Answer, Request};
use crate::traces::logs::log::Log;
use crate::traces::summary::Reason;
use crate::value::{Value, hash};

/// Once this much is kept, further entries are skipped.
const MAX_KEPT_BYTES: usize = 512 << 20;
const METHODS: [&str; 4] = ["tools/call", "tools/list", "initialize", "notifications/cancelled"];

pub const FORMAT: Format = Format {
    name: TraceFormat::Har,
    title: "HAR",
    recognizes: |entry| entry.get("request").has("url") && entry.has("startedDateTime"),
    read_as: ReadAs::Traffic,
    is_open_ended: false,
    has_built_in_tools: false,
};

#[derive(Default)]
pub struct Traffic {
    sent: Vec<RpcRequest>,
    /// Replies that came on another stream than their request, by that stream and their id.
    streamed: FxHashMap<u64, VecDeque<Value<'static>>>,
    cancelled: FxHashSet<u64>,
    /// The body of the last request that was redirected. Some browsers do not write it again.
    redirected: String,
    kept_bytes: usize,
}

/// One JSON-RPC request.
struct RpcRequest {
    message: Value<'static>,
    reply: Option<Value<'static>>,
    channel: Channel,
    /// What HTTP itself says of a request with no reply.
    delivery: Delivery,
    time: Option<f64>,
    end_time: Option<f64>,
    line: u64,
}

#[derive(Clone, Copy)]
enum Delivery {
    Accepted,
    Aborted,
    /// With its status, which is 0 if it never reached the server.
    Refused(f64),
}

fn key(channel: Channel, id: &Value<'_>) -> u64 {
    hash((channel.stream, canonical::encode(id)))
}

impl Traffic {
    pub fn add(&mut self, entry: &Value<'_>, log: &Log) -> Result<(), Reason> {
        let (request, response) = (entry.get("request"), entry.get("response"));
        let mut requests = self.requests_in(request, response);
        let is_stream = text(response.get("content"), "mimeType").starts_with("text/event-stream");
        if requests.is_empty() && !is_stream {
            return Ok(());
        }
        let payloads = payloads_of(entry);
        let channel = Channel::of(request, &payloads).ok_or(Reason::BadAddress)?;
        let mut replies: FxHashMap<_, _> = replies_in(&payloads).map(|it| (key(channel, it.get("id")), it)).collect();
        self.kept_bytes += requests.iter().chain(replies.values()).map(Value::weight).sum::<usize>();
        (self.kept_bytes <= MAX_KEPT_BYTES).then_some(()).ok_or(Reason::TooLarge)?;

        for notice in requests.extract_if(.., |message| !message.has("id")) {
            self.cancelled.insert(key(channel, notice.get("params").get("requestId")));
        }
        let time = time_of(entry.get("startedDateTime"));
        let end_time = time.zip(entry.get("time").as_f64().filter(|it| *it >= 0.0)).map(|(time, taken)| time + taken);
        let (delivery, line) = (Delivery::of(response), log.line_of(text(request, "url")));
        for message in requests {
            let reply = replies.remove(&key(channel, message.get("id")));
            self.sent.push(RpcRequest { message, reply, channel, delivery, time, end_time, line });
        }
        for (key, reply) in replies {
            self.streamed.entry(key).or_default().push_back(reply);
        }
        Ok(())
    }

    /// A request that was redirected is sent again, and only that one counts.
    fn requests_in(&mut self, request: &Value<'_>, response: &Value<'_>) -> Vec<Value<'static>> {
        let is_post = text(request, "method") == "POST";
        let earlier = if is_post { std::mem::take(&mut self.redirected) } else { String::new() };
        let body = request.get("postData").get("text").as_str().unwrap_or(&earlier);
        if is_post && matches!(response.get("status").as_f64(), Some(307.0 | 308.0)) {
            self.redirected = body.to_owned();
            return Vec::new();
        }
        let mut messages = messages_in(body);
        messages.retain(|message| METHODS.contains(&text(message, "method")));
        messages
    }

    pub fn finish(mut self, log: &mut Log) {
        for sent in self.sent.iter_mut().filter(|sent| sent.reply.is_none()) {
            sent.reply =
                self.streamed.get_mut(&key(sent.channel, sent.message.get("id"))).and_then(VecDeque::pop_front);
        }
        let (mut names, mut schemas) = (FxHashMap::default(), FxHashMap::default());
        for sent in &self.sent {
            let (server, result) = (sent.channel.server, sent.result());
            names.extend(result.get("serverInfo").get("name").as_str().map(|name| (server, name)));
            let tools = result.get("tools").items().iter().filter(|_| text(&sent.message, "method") == "tools/list");
            schemas.extend(tools.map(|tool| (hash((server, text(tool, "name"))), tool.get("inputSchema"))));
        }
        for sent in self.sent.iter().filter(|sent| sent.is_call()) {
            let schema = schemas.get(&hash((sent.channel.server, text(sent.message.get("params"), "name"))));
            let is_cancelled = self.cancelled.contains(&key(sent.channel, sent.message.get("id")));
            sent.record(names.get(&sent.channel.server).copied(), schema.unwrap_or(&&Value::Null), is_cancelled, log);
        }
    }
}

impl Delivery {
    fn of(response: &Value<'_>) -> Self {
        let error = response.first_of(&["_error", "_failureText"]).as_str();
        match response.get("status").as_f64().unwrap_or(0.0) {
            status if status >= 400.0 => Self::Refused(status),
            status if status > 0.0 || status < 0.0 && error.is_none() => Self::Accepted,
            _ if error.is_some_and(|error| error.contains("ABORTED")) => Self::Aborted,
            _ => Self::Refused(0.0),
        }
    }
}

impl RpcRequest {
    fn result(&self) -> &Value<'static> {
        self.reply.as_ref().map_or(&Value::Null, |reply| reply.get("result"))
    }

    /// After `input_required` the client sends the same call again, and that one carries the outcome.
    fn is_call(&self) -> bool {
        text(&self.message, "method") == "tools/call" && text(self.result(), "resultType") != "input_required"
    }

    fn record(&self, server: Option<&str>, schema: &Value<'_>, is_cancelled: bool, log: &mut Log) {
        let params = self.message.get("params");
        let request = Request::new(&Value::Null, params.get("name"), params.get("arguments"));
        let identity = self
            .time
            .map(|time| hash((self.channel.conversation, key(self.channel, self.message.get("id")), time.to_bits())));
        log.conversation = self.channel.conversation;
        log.start_entry("", self.line);
        let request = Request { server: server.or(request.server), schema, time: self.time, identity, ..request };
        let Some(call) = log.request(request) else { return };
        call.end_time = self.end_time;

        let status;
        let answer = match (&self.reply, self.delivery) {
            (Some(reply), _) => Answer::new(reply.first_of(&["error", "result"]), Some(reply.has("error"))),
            (None, Delivery::Refused(code)) => {
                status = Value::Number(code);
                Answer::new(&status, Some(true))
            }
            (None, Delivery::Accepted) if !is_cancelled => return log.stop_waiting(),
            (None, _) => Answer::cancelled(),
        };
        log.answer("", answer);
    }
}
