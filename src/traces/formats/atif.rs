//! Harbor's Agent Trajectory Interchange Format: a document of steps, each with its calls and their results.
//!
//! Harbor copies names and answers from the log of the agent that it ran, so that agent's format reads them.

use super::{
    Format, ReadAs, code_of, codex, copilot_cli, gemini_cli, messages, opencode, pi, qwen_code, text, time_of,
};
use crate::record::canonical;
use crate::traces::TraceFormat;
use crate::traces::fields::flag;
use crate::traces::logs::event::{Answer, Outcome, Request, Sent};
use crate::traces::logs::log::Log;
use crate::value::{Value, hash};

/// These agents' tools are built in. Any other agent may be the user's own, with tools that the user can change.
const HOSTS: [&str; 7] = ["claude-code", "codex", "gemini-cli", "qwen-code", "cursor", "copilot", "terminus"];
/// The format has no flag, so writers add one of these to a result, or to its or its step's `extra`.
const FLAGS: [&str; 3] = ["is_error", "isError", "tool_result_is_error"];
/// Harbor adds these below an answer: a second copy of it, and details.
const NOTES: [&str; 4] =
    ["\n\n[stdout]\n", "\n\n[metadata] {", "\n{\"detailedContent\": ", "\n{\"code\": \"failure\"}"];
const ERROR_NOTE: &str = "[error] tool reported failure";

pub const FORMAT: Format = Format {
    name: TraceFormat::Atif,
    title: "ATIF",
    recognizes: |it| text(it, "schema_version").starts_with("ATIF") || is_step(it) || has_steps(it),
    read_as: ReadAs::Entries(read),
    is_open_ended: true,
    has_built_in_tools: false,
};

fn is_step(object: &Value<'_>) -> bool {
    object.has("step_id") && matches!(text(object, "source"), "system" | "user" | "agent")
}

fn has_steps(object: &Value<'_>) -> bool {
    object.get("steps").items().first().is_some_and(is_step)
}

fn read(entry: &Value<'_>, log: &mut Log) {
    if is_step(entry) {
        // The steps of a document that was too large, or cut short, come one by one.
        if log.conversation == 0 || entry.get("step_id").as_f64() == Some(1.0) {
            log.conversation = hash((log.input_number, log.conversation, canonical::encode(entry)));
        }
        return read_step(entry, &Value::Null, log);
    }
    // Sub-agents and trials may share a session id, so the start time is hashed too. Without one, an equal run is not
    // taken for a copy.
    let (steps, agent) = (entry.get("steps").items(), entry.get("agent"));
    let started = steps.iter().find_map(|step| step.get("timestamp").as_str());
    let place = started.is_none().then_some((log.input_number, log.conversation));
    let names = [text(entry, "session_id"), text(entry, "trajectory_id"), text(agent, "name")];
    log.conversation = hash((names, started, place));
    log.has_built_in_tools = HOSTS.iter().any(|host| text(agent, "name").starts_with(host));
    steps.iter().for_each(|step| read_step(step, agent, log));
    entry.get("subagent_trajectories").items().iter().for_each(|trajectory| read(trajectory, log));
}

fn read_step(step: &Value<'_>, agent: &Value<'_>, log: &mut Log) {
    let (host, tools) = (text(agent, "name"), agent.get("tool_definitions"));
    let (calls, results) = (step.get("tool_calls").items(), step.get("observation").get("results").items());
    if step.get("is_copied_context").is_true() {
        return calls.iter().for_each(|call| log.note_id(text(call, "tool_call_id")));
    }
    let time = time_of(step.get("timestamp"));
    let turn = hash((log.conversation, canonical::encode(step.get("step_id"))));
    for (place, call) in calls.iter().enumerate() {
        let given = Request::new(call.get("tool_call_id"), call.get("function_name"), call.get("arguments"));
        let request = normalized_for(host, given, log);
        let (schema, identity) = (messages::schema_of(tools, request.tool), Some(hash((turn, place, request.id))));
        log.request(Request { schema, time, identity, sent: Sent::In(turn), ..request });
        log.set_usage(step.get("metrics"));

        // Results that name no call are in the calls' order. A terminal gives one for all, which is the last call's.
        let named = results.iter().find(|it| it.has("source_call_id") && text(it, "source_call_id") == request.id);
        let by_place = || results.get((place + results.len()).checked_sub(calls.len())?);
        let Some(result) = named.or_else(|| by_place().filter(|it| !it.has("source_call_id"))) else {
            log.stop_waiting();
            continue;
        };
        let step_extra = if calls.len() == 1 { step.get("extra") } else { &Value::Null };
        let stated = [result, result.get("extra"), step_extra].into_iter().find_map(outcome_in);
        let was_invalid = host == "opencode" && request.tool != given.tool;
        let outcome = if was_invalid { Outcome::Failed } else { stated.unwrap_or(Outcome::Unstated) };
        read_answer(host, request.id, Answer { content: result.get("content"), outcome, time: None }, log);
    }
}

fn normalized_for<'a>(host: &str, request: Request<'a>, log: &mut Log) -> Request<'a> {
    let ignored = matches!(request.tool, "Bash" | "bash" | gemini_cli::SHELL).then_some("description");
    match host {
        "codex" => codex::outputs::prepare(request, log),
        "gemini-cli" => gemini_cli::with_server(request, ""),
        "qwen-code" => qwen_code::with_real_tool(request),
        "opencode" => Request { ignored, ..opencode::with_real_tool(request) },
        _ => Request { ignored, ..request },
    }
}

fn read_answer(host: &str, id: &str, given: Answer<'_>, log: &mut Log) {
    let whole = given.content.as_str();
    let unflagged = whole.and_then(|whole| whole.trim_end().strip_suffix(ERROR_NOTE));
    let bare = unflagged.or(whole).map(|text| {
        let first_note = NOTES.iter().filter_map(|note| text.find(note)).min();
        Value::from(&text[..first_note.unwrap_or(text.len())])
    });
    let outcome = if unflagged.is_some() { Outcome::Failed } else { given.outcome };
    let answer = Answer { content: bare.as_ref().unwrap_or(given.content), outcome, time: None };
    match host {
        // Harbor drops the errors of these two agents, so an empty result does not show a success.
        "gemini-cli" | "qwen-code"
            if outcome == Outcome::Unstated && (given.content.is_null() || whole == Some("")) =>
        {
            log.stop_waiting()
        }
        "gemini-cli" | "qwen-code" => gemini_cli::read_answer(id, answer, log),
        "codex" => codex::outputs::read_answer(id, answer, log),
        "copilot-cli" => copilot_cli::read_answer(id, answer, log),
        "pi" => pi::read_answer(id, answer, &Value::Null, log),
        _ => log.answer(id, answer),
    }
}

fn outcome_in(holder: &Value<'_>) -> Option<Outcome> {
    let names_error = text(holder, "status") == "error" || !text(holder, "error").is_empty();
    let is_error = (flag(holder.first_of(&FLAGS)))
        .or(flag(holder.get("success")).map(|is_success| !is_success))
        .or(names_error.then_some(true));
    match (is_error, code_of(holder.first_of(&["exit_code", "returncode"]))) {
        (Some(true), _) => Some(Outcome::Failed),
        (_, Some(code)) => Some(Outcome::Exited(code)),
        (flag, None) => flag.map(|_| Outcome::Returned),
    }
}
