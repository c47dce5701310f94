//! What Codex gives the model as a call's output. It has no flag: a command's exit code is in a heading.
//!
//! A slow command is first answered with "Process running". The model then polls it with `write_stdin`, and how it
//! ends is the outcome of the command, not of that poll.

use crate::failure::{self, exit_code, text_of};
use crate::record::canonical;
use crate::traces::formats::code_of;
use crate::traces::logs::arguments;
use crate::traces::logs::event::{Answer, Outcome, Request};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash, with_object_in};

pub const REFUSALS: [&str; 5] =
    ["aborted", "exec command rejected by user", "patch rejected by user", "user rejected", "user cancelled"];
/// Codex's own errors, which have no exit code.
const FAILURES: [&str; 7] = [
    "apply_patch verification failed",
    "failed in sandbox",
    "execution error",
    "exec_command failed",
    "write_stdin failed",
    "unsupported call",
    "tool call error",
];
/// Lines before a command's output that differ from run to run.
const VOLATILE: [&str; 3] = ["Chunk ID:", "Wall time", "Original token count:"];
const VOLATILE_MEMBERS: [&str; 3] = ["chunk_id", "wall_time_seconds", "original_token_count"];
const POLL: &str = "write_stdin";
const RUNNING: &str = "Process running with session ID ";

/// The id under which a command that still runs waits for its end.
pub fn process_id(number: impl std::fmt::Display) -> String {
    format!("process {number}")
}

/// Remembers which process a request polls. The process number differs on each run, so that argument is ignored.
pub fn prepare<'a>(request: Request<'a>, log: &mut Log) -> Request<'a> {
    if request.tool != POLL {
        return Request { ignored: request.server.is_none().then_some("justification"), ..request };
    }
    if let Some(number) = code_of(arguments::by_name(request.arguments, None).get("session_id")) {
        log.memo.insert(hash((POLL, request.id)), number as u64);
    }
    Request { ignored: Some("session_id"), ..request }
}

pub fn read_answer(id: &str, given: Answer<'_>, log: &mut Log) {
    let output = text_of(given.content).unwrap_or_default();
    if output.starts_with("Script failed") {
        return log.answer(id, Answer { outcome: Outcome::Failed, ..given });
    }
    let (heading, printed) = split_heading(output).unzip();
    let (printed_in_json, code) = with_object_in(output, &of_old_shell).flatten().unzip();
    let code = code.or_else(|| heading?.lines().find_map(exit_code));
    let later_blocks = given.content.items().get(1..).unwrap_or_default();
    // Where the log has no items for a script's commands, their results show how they ended.
    let has_bad_result =
        || !log.has_made_calls(id) && later_blocks.iter().any(|it| failure::shows_in(it.get("text"), false));
    let outcome = match code {
        Some(code) => Outcome::Exited(code),
        None if given.starts_with(&REFUSALS) || output.ends_with("aborted by user") => Outcome::Cancelled,
        None if given.starts_with(&FAILURES) || has_bad_result() => Outcome::Failed,
        None if heading.is_some_and(|it| it.contains("running") || it.contains("completed")) => Outcome::Returned,
        None => given.outcome,
    };
    let stable = printed_in_json.or_else(|| stable_text(heading?, printed?, later_blocks));
    let answer = Answer { content: stable.as_ref().unwrap_or(given.content), outcome, ..given };

    let polled = log.memo.remove(&hash((POLL, id))).map(process_id).filter(|process| log.has_seen(process));
    let running = heading.and_then(|heading| heading.lines().find_map(|line| line.strip_prefix(RUNNING)));
    match (polled, running) {
        (Some(process), _) if code.is_some() => {
            log.answer(&process, answer);
            log.answer(id, Answer { outcome: Outcome::Succeeded, ..answer });
        }
        (None, Some(number)) if log.waiting_tool(id) != Some(POLL) => {
            log.answer_for_now(id, answer, &process_id(number))
        }
        _ => log.answer(id, answer),
    }
}

/// The heading, and what was printed below it.
fn split_heading(output: &str) -> Option<(&str, &str)> {
    let is_heading = |text: &str| text.lines().take(3).any(|line| is_volatile(line) || exit_code(line).is_some());
    let parts = output.split_once("Output:\n").or_else(|| Some((output.strip_suffix("Output:")?, "")));
    parts.filter(|(heading, _)| is_heading(heading))
}

/// What a command printed, and its code, in the JSON of early versions.
fn of_old_shell(result: &Value<'_>) -> Option<(Value<'static>, i64)> {
    Some((result.get("output").to_static(), code_of(result.get("metadata").get("exit_code"))?))
}

fn is_volatile(line: &str) -> bool {
    VOLATILE.iter().any(|opening| line.starts_with(opening))
}

/// The output without what differs from run to run. `None` if a block holds no text.
fn stable_text(heading: &str, printed: &str, later_blocks: &[Value<'_>]) -> Option<Value<'static>> {
    let kept =
        heading.lines().filter(|line| !is_volatile(line) && exit_code(line).is_none() && *line != "Script completed");
    let kept = kept.map(|line| if line.starts_with(RUNNING) { "Process running" } else { line });
    let mut texts = Vec::from_iter(kept.chain([printed]).filter(|text| !text.is_empty()).map(stable_result));
    for block in later_blocks {
        texts.push(stable_result(block.get("text").as_str()?));
    }
    Some(Value::Text(texts.join("\n").into()))
}

/// A script's output without [`VOLATILE_MEMBERS`]. Scripts often print a command's whole result object.
fn stable_result(text: &str) -> String {
    let without_details = |result: &Value<'_>| {
        let kept = result.entries().iter().filter(|(name, _)| !VOLATILE_MEMBERS.contains(&name.as_ref()));
        canonical::encode(&Value::Object(kept.cloned().collect())).filter(|_| result.has("chunk_id"))
    };
    let parsed =
        Some(text.trim()).filter(|it| it.contains("chunk_id")).and_then(|it| with_object_in(it, &without_details));
    parsed.flatten().unwrap_or_else(|| text.to_owned())
}
