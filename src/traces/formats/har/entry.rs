//! The JSON-RPC messages in one HTTP exchange.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::traces::formats::text;
use crate::value::{Value, hash};

/// Hashes that identify the other end of an exchange.
#[derive(Clone, Copy)]
pub struct Channel {
    /// The address without its query.
    pub server: u64,
    /// The server and the session there.
    pub conversation: u64,
    /// The same for a request and for another stream that may carry its reply.
    pub stream: u64,
}

/// One event of a stream, or a whole body.
pub struct Payload {
    is_endpoint: bool,
    data: String,
}

impl Channel {
    /// In the older transport, a stream's first event names the address that requests are posted to.
    pub fn of(request: &Value<'_>, payloads: &[Payload]) -> Option<Self> {
        let url = text(request, "url");
        let (origin, target) = split_origin(url)?;
        let endpoint = payloads.iter().find(|payload| payload.is_endpoint).map(|payload| payload.data.trim());
        let (origin, target) = endpoint.map_or((origin, target), |it| split_origin(it).unwrap_or((origin, it)));
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let path = path.trim_end_matches('/');

        let is_session = |header: &&Value<'_>| text(header, "name").eq_ignore_ascii_case("mcp-session-id");
        let in_header = request.get("headers").items().iter().find(is_session).map(|header| text(header, "value"));
        let in_query =
            || query.split('&').find_map(|it| it.strip_prefix("sessionId=").or(it.strip_prefix("session_id=")));
        let session = in_header.or_else(in_query);
        let stream = hash((origin, session.unwrap_or(path)));
        Some(Self { server: hash((origin, path)), conversation: hash((origin, path, session)), stream })
    }
}

fn split_origin(url: &str) -> Option<(&str, &str)> {
    let host = url.find("://").filter(|_| url.starts_with("http"))? + "://".len();
    Some(url.split_at(url[host..].find(['/', '?']).map_or(url.len(), |end| host + end)))
}

/// What came back, whether as JSON or as an event stream. Chrome lists an `EventSource`'s events apart.
pub fn payloads_of(entry: &Value<'_>) -> Vec<Payload> {
    let listed = entry.get("_eventSourceMessages").items();
    let body = body_of(entry.get("response").get("content"));
    if listed.iter().any(|event| event.has("data")) {
        let payload = |it| Payload { is_endpoint: text(it, "eventName") == "endpoint", data: text(it, "data").into() };
        listed.iter().map(payload).collect()
    } else if body.trim_start().starts_with(['{', '[']) {
        vec![Payload { is_endpoint: false, data: body.into() }]
    } else {
        events_in(&body)
    }
}

fn body_of<'v>(content: &'v Value<'_>) -> Cow<'v, str> {
    let body = text(content, "text");
    let decoded = (text(content, "encoding") == "base64").then(|| STANDARD.decode(body).unwrap_or_default());
    decoded.map_or(body.into(), |bytes| String::from_utf8_lossy(&bytes).into_owned().into())
}

/// Splits an event stream as the HTML standard does (section 9.2.6).
fn events_in(stream: &str) -> Vec<Payload> {
    let event = |block: &str| {
        let values = |name| block.lines().filter_map(move |line: &str| line.strip_prefix(name));
        let is_endpoint = values("event:").any(|name| name.trim() == "endpoint");
        Payload { is_endpoint, data: values("data:").collect::<Vec<_>>().join("\n") }
    };
    stream.replace("\r\n", "\n").replace('\r', "\n").split("\n\n").map(event).collect()
}

/// The replies among what came back.
pub fn replies_in(payloads: &[Payload]) -> impl Iterator<Item = Value<'static>> {
    payloads.iter().flat_map(|payload| messages_in(&payload.data)).filter(|message| !message.has("method"))
}

/// One message, or a batch.
pub fn messages_in(json: &str) -> Vec<Value<'static>> {
    let parsed = Value::parse(json).unwrap_or_default();
    parsed
        .items()
        .iter()
        .chain([&parsed])
        .filter(|message| text(message, "jsonrpc") == "2.0")
        .map(Value::to_static)
        .collect()
}
