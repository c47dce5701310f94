//! Lines that anyone can write: `{ session, tool, arguments, isError, result }`.

use super::{Format, ReadAs, time_of};
use crate::call::Turn;
use crate::traces::TraceFormat;
use crate::traces::fields::flag;
use crate::traces::logs::event::{Answer, Emit, Event, Request, Sent};
use crate::value::{Value, hash};

pub const ARGUMENTS: [&str; 4] = ["arguments", "args", "input", "params"];

pub const FORMAT: Format = Format {
    name: TraceFormat::RawCalls,
    title: "raw calls",
    recognizes: |line| {
        let signs = [!line.first_of(&ARGUMENTS).is_null(), line.has("session"), line.has("isError")];
        // A line that has everything but a tool's name is recognized too, so that it is reported as naming no tool.
        if line.get("tool").as_str().is_some() { signs.contains(&true) } else { !signs.contains(&false) }
    },
    read_as: ReadAs::Transcript(events),
    is_open_ended: false,
    has_built_in_tools: false,
};

fn events(line: &Value<'_>, emit: Emit<'_>) {
    let request = Request::new(&Value::Null, line.get("tool"), line.first_of(&ARGUMENTS));
    let server = line.get("server").as_str().filter(|name| !name.is_empty()).or(request.server);
    let sent = Turn::read(line.get("turn")).map_or(Sent::Unknown, |turn| Sent::In(hash(turn.as_text())));
    emit(Event::Request(Request { server, sent, time: time_of(line.first_of(&["time", "timestamp"])), ..request }));

    let error = Some(line.get("error")).filter(|error| !error.is_null() && error.as_str() != Some(""));
    let is_error = flag(line.first_of(&["isError", "is_error", "failed"])).or(error.map(|it| flag(it).unwrap_or(true)));
    let content = line.first_of(&["result", "output", "error"]);
    if is_error.is_some() || !content.is_null() {
        emit(Event::Answer("", Answer { time: time_of(line.get("endTime")), ..Answer::new(content, is_error) }));
    } else {
        emit(Event::NoAnswer);
    }
}
