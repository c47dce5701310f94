//! Cursor's transcripts: Anthropic's blocks, with no ids, times or answers.

use super::{Format, ReadAs, messages};
use crate::traces::TraceFormat;
use crate::traces::logs::event::{Emit, Event};
use crate::value::Value;

pub const FORMAT: Format = Format {
    name: TraceFormat::Cursor,
    title: "Cursor",
    recognizes: |line| line.has("role") && !line.has("content") && line.get("message").has("content"),
    read_as: ReadAs::Transcript(events),
    is_open_ended: true,
    has_built_in_tools: true,
};

fn events(line: &Value<'_>, emit: Emit<'_>) {
    messages::events_of_parts(line.get("message").get("content"), &mut |event| {
        let has_no_id = matches!(event, Event::Request(request) if request.id.is_empty());
        emit(event);
        if has_no_id {
            emit(Event::NoAnswer);
        }
    });
}
