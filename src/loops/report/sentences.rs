//! A finding in words.

use super::table::Table;
use crate::loops::compare::differences;
use crate::loops::label::Episode;
use crate::loops::stale::Repetition;
use crate::loops::{AnalyzeOptions, FindingKind as Kind, Outcome, Severity};

/// A sentence names no more tools or arguments than this.
const MAX_NAMES: usize = 5;

pub fn describe(episode: &Episode, table: &Table, options: &AnalyzeOptions) -> String {
    let sentence = sentence(episode.lead(), table, options) + cause(&episode.lead().calls, table);
    if episode.lead().calls.len() == episode.calls.len() {
        return sentence;
    }
    let (count, tools) = (episode.calls.len(), tools(&episode.calls, table));
    format!("{sentence} In all, the agent was stuck for {count} calls to {tools}.")
}

/// A sentence on why the first of these calls failed, if the records show that.
fn cause(calls: &[usize], table: &Table) -> &'static str {
    let (first, last) = (&table.rows[calls[0]], &table.rows[calls[calls.len() - 1]]);
    match first.attempt.failed() {
        true if first.says_unknown_tool => " Its error says that there is no such tool.",
        true if first.has_no_arguments && !last.has_no_arguments && first.attempt.tool == last.attempt.tool => {
            " It was first called with no arguments."
        }
        _ => "",
    }
}

fn sentence(episode: &Episode, table: &Table, options: &AnalyzeOptions) -> String {
    let calls = &episode.calls;
    let (tool, count) = (&table.tool_of(calls[0]).name, calls.len());
    let changes = |pairs: &mut dyn Iterator<Item = &[usize]>| {
        let all = pairs.flat_map(|pair| differences(table.attempt(pair[0]), table.attempt(pair[1]), options));
        arguments(&mut all.filter(|it| it.is_change()).map(|it| it.argument.name), table)
    };
    let changed = || changes(&mut calls.windows(2));
    // What was changed and changed back is named only if nothing else was.
    let corrected = || {
        Some(changes(&mut [&[calls[0], calls[count - 1]][..]].into_iter()))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(changed)
    };
    let attempts = || calls.iter().map(|&call| table.attempt(call));
    let with = |words| if attempts().all(|it| it.answer.is_some()) { words } else { "" };
    let outcome = match table.attempt(calls[count - 1]).outcome {
        Outcome::Success => "that worked",
        Outcome::Failure => "that failed too",
        Outcome::Unanswered => "no result was recorded",
    };

    match (episode.kind, episode.repetition) {
        (Kind::RetryLoop, _) if attempts().any(|it| it.identity.is_none()) => {
            format!(
                "{tool} failed {count} times with the same error. The calls look equal, but secret or very large arguments are not compared."
            )
        }
        (Kind::RetryLoop, _) => {
            let is_stuck = episode.severity == Severity::Critical;
            let between = if is_stuck { "no progress" } else { "other work" };
            format!(
                "The same call to {tool} failed {count} times{}, with {between} in between.",
                with(" with the same error")
            )
        }
        (Kind::NearDuplicateLoop, _) if attempts().all(|it| it.failed()) => {
            format!("{tool} failed {count} times in a row on nearly the same call, with changes to {}.", changed())
        }
        (Kind::Thrashing, Some(Repetition::SameError)) => {
            format!("{count} calls to {} failed with the same error.", tools(calls, table))
        }
        (Kind::Thrashing, _) => format!("{tool} failed {count} times in a row."),
        (Kind::Cycle, _) => {
            let (period, rounds) = (episode.period, count / episode.period);
            let (tools, answers) = (tools(calls, table), with(", with no new result"));
            format!("The same sequence of {period} calls to {tools} ran {rounds} times{answers}.")
        }
        (Kind::Correction, _) => format!("After {tool} failed, the agent corrected {}, and {outcome}.", corrected()),
        (Kind::NewAttempt, _) => {
            format!("After {tool} failed, the agent tried another value for {}, and {outcome}.", corrected())
        }
        (_, Some(Repetition::SameAnswer)) => {
            format!("{tool} returned the same result {count} times, despite changes to {}.", changed())
        }
        _ if attempts().all(|it| it.failed()) => {
            format!("The same call to {tool} was sent {count} times, mostly in parallel, and failed.")
        }
        _ if attempts().any(|it| it.outcome == Outcome::Unanswered) => {
            format!("The same call to {tool} was made {count} times, and not every outcome is known.")
        }
        (_, Some(Repetition::SameCallAmidWork)) => {
            format!("The same call to {tool} returned the same result {count} times, with other work in between.")
        }
        (_, Some(Repetition::SameCallAnyAnswer)) => {
            format!("The same content was sent to {tool} {count} times, with no progress in between.")
        }
        _ => {
            let answer = with(" with the same result");
            format!("The same call to {tool} succeeded {count} times{answer}, with no progress in between.")
        }
    }
}

pub fn tools(calls: &[usize], table: &Table) -> String {
    list(&mut calls.iter().map(|&call| &*table.tool_of(call).name), "")
}

/// In quotes, because an argument's name is often an ordinary word, such as "since".
pub fn arguments(names: &mut dyn Iterator<Item = u32>, table: &Table) -> String {
    list(&mut names.map(|name| &*table.arguments[name].text), "\"")
}

/// "a", "a and b", "a, b and c": each name once.
fn list(names: &mut dyn Iterator<Item = &str>, quote: &str) -> String {
    let mut distinct = Vec::new();
    for name in names.map(|name| [quote, name, quote].concat()) {
        if distinct.contains(&name) {
            continue;
        }
        if distinct.len() == MAX_NAMES {
            distinct.push("others".into());
            break;
        }
        distinct.push(name);
    }
    match distinct.split_last() {
        Some((last, rest)) if !rest.is_empty() => [&rest.join(", "), " and ", last].concat(),
        _ => distinct.concat(),
    }
}
