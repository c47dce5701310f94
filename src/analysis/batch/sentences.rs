//! A finding in words.

use super::table::Table;
use crate::analysis::rules::{AnalyzeOptions, Episode, FindingKind, Severity, differences};

/// A sentence names no more tools or arguments than this.
const MAX_NAMES: usize = 5;

pub fn describe(episode: &Episode, table: &Table, options: &AnalyzeOptions) -> String {
    let attempt = |position: usize| table.attempt(position);
    let tool_of = |&position: &usize| &*table.tool_of(position).name;
    let (tool, count) = (tool_of(&episode.calls[0]), episode.calls.len());
    let changed = || {
        let pairs = episode.calls.windows(2);
        let all = pairs.flat_map(|pair| differences(attempt(pair[0]), attempt(pair[1]), options));
        list(&mut all.filter(|it| it.is_change()).map(|it| &*table.arguments[it.argument.name].text))
    };
    let outcome = if attempt(episode.calls[count - 1]).failed { "that failed too" } else { "that worked" };

    match episode.kind {
        FindingKind::RetryLoop if episode.severity == Severity::Critical => {
            format!("The same call to {tool} failed {count} times, and was retried with nothing new in between.")
        }
        FindingKind::RetryLoop => format!("The same call to {tool} failed {count} times, with other work in between."),
        FindingKind::NearDuplicateLoop => {
            format!("{tool} failed {count} times running on nearly the same call, with changes to {}.", changed())
        }
        FindingKind::Thrashing => format!("{tool} failed {count} times running, with no success in between."),
        FindingKind::Cycle => {
            let (period, rounds) = (episode.period, count / episode.period);
            let tools = list(&mut episode.calls.iter().take(period).map(tool_of));
            format!("The same {period} calls, to {tools}, went round {rounds} times.")
        }
        FindingKind::Correction => {
            format!("After {tool} failed, the agent corrected {}, and {outcome}.", changed())
        }
        FindingKind::NewAttempt => {
            format!("After {tool} failed, the agent tried something else for {}, and {outcome}.", changed())
        }
        FindingKind::Repeat => format!("The same call to {tool} succeeded {count} times with nothing new in between."),
    }
}

/// "a", "a and b", "a, b and c": each name once.
fn list(names: &mut dyn Iterator<Item = &str>) -> String {
    let mut distinct = Vec::new();
    for name in names {
        if distinct.contains(&name) {
            continue;
        }
        if distinct.len() == MAX_NAMES {
            distinct.push("others");
            break;
        }
        distinct.push(name);
    }
    match distinct.split_last() {
        Some((last, rest)) if !rest.is_empty() => [&rest.join(", "), " and ", last].concat(),
        _ => distinct.concat(),
    }
}
