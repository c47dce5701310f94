//! Tools that say that they are deprecated, and the tools that they point to.

use super::Rules;
use super::companions::Links;
use super::names::{Names, name_hash};
use super::text::identifiers;
use super::tool::Tool;

const MARK: &str = "deprecated";
/// What is left of a deprecated tool's score. It still works, and may be the only one for the job.
const DEMOTED: f32 = 0.5;

/// Each deprecated tool's slot, with the [`name_hash`] of whatever its description goes on to name.
#[derive(Debug, Default)]
pub struct Deprecations(Vec<(usize, Vec<u64>)>);

impl Deprecations {
    pub fn add(&mut self, slot: usize, tool: &Tool) {
        let notice = after_mark(tool.description).or_else(|| after_mark(tool.title).map(|_| tool.description));
        self.0.extend(notice.map(|notice| (slot, identifiers(notice).map(name_hash).collect())));
    }

    pub fn finish(self, names: &Names, links: &Links) -> Vec<Deprecated> {
        let resolve = |(slot, named): (usize, Vec<u64>)| {
            let is_sibling = |other| other != slot && links.profile(other).server == links.profile(slot).server;
            Deprecated { slot, successor: named.iter().find_map(|&name| names.find(name, &is_sibling).pop()) }
        };
        self.0.into_iter().map(resolve).collect()
    }
}

#[derive(Debug)]
pub struct Deprecated {
    slot: usize,
    successor: Option<usize>,
}

impl Deprecated {
    /// Whether to demote it. Not if its successor is hidden, since the deprecated tool is then the one to use.
    pub fn should_demote(&self, rules: &Rules) -> bool {
        rules.shows(self.slot) && self.successor.is_none_or(|next| rules.shows(next))
    }

    /// Lowers its score and gives the old score to its successor, which tends to have a longer name and so to match
    /// less well.
    pub fn demote(&self, scores: &mut [f32]) {
        let score = scores[self.slot];
        if score > 0.0 {
            scores[self.slot] = DEMOTED * score;
            if let Some(next) = self.successor {
                scores[next] = scores[next].max(score);
            }
        }
    }
}

/// What follows the mark, if it is said of the tool itself: it stands as a label, as in "[Deprecated]" and
/// "Deprecated: use…", or in a sentence such as "This tool is deprecated". "Lists deprecated packages" is neither.
fn after_mark(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    let is_own = |&(at, _): &(usize, &str)| {
        let sentence = lower[..at].rsplit(['.', '\n', ':', '(', '[', '-']).next().unwrap_or_default();
        let words: Vec<&str> =
            sentence.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let next = lower[at + MARK.len()..].trim_start_matches(' ');
        match words[..] {
            [] => {
                !next.starts_with(char::is_alphabetic)
                    || ["use ", "in ", "since "].iter().any(|it| next.starts_with(it))
            }
            ["this", "parameter" | "argument" | "option" | "field", ..] => false,
            ["this" | "it", ..] => words.len() <= 5 && matches!(words.last(), Some(&("is" | "been" | "now"))),
            _ => false,
        }
    };
    lower.match_indices(MARK).find(is_own).map(|(at, _)| &text[at + MARK.len()..])
}
