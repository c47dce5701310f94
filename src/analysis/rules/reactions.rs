//! What an agent does about a failure: `correction` and `new_attempt`.

use super::{CallChange, Episode, FindingKind, Found, Severity, Timeline};

/// Changes of one kind in a row are one episode, and so are plain retries of the changed call.
pub fn corrections_and_new_attempts(timeline: &Timeline<'_>, found: &mut Found) {
    let Found { episodes, explained } = found;
    let predecessor = |call| {
        timeline.previous_of_tool(call).filter(|&earlier| !explained[call] && timeline.follows_failure(earlier, call))
    };
    timeline.chains(&predecessor, &mut |tries| {
        let mut open: Option<Episode> = None;
        for pair in tries.windows(2) {
            let kind = match timeline.change(pair[0], pair[1]) {
                CallChange::Same => open.as_ref().map(|episode| episode.kind),
                CallChange::Similar => Some(FindingKind::Correction),
                CallChange::Different => Some(FindingKind::NewAttempt),
                CallChange::Unknown => None,
            };
            match &mut open {
                Some(episode) if Some(episode.kind) == kind => episode.calls.push(pair[1]),
                _ => {
                    episodes.extend(open);
                    open = kind.map(|kind| Episode::new(kind, Severity::Info, pair));
                }
            }
        }
        episodes.extend(open);
    });
}
