//! The exit code that an answer states. A host writes it in a heading or a footer, so only those are searched: the
//! output between them may hold the codes of other commands.

use super::is_among;
use crate::value::{Value, search};

/// The most lines of a heading or a footer.
const MAX_HOST_LINES: usize = 8;
const MAX_LABEL_WORDS: usize = 3;

const CODE_MEMBERS: [&str; 5] = ["exit_code", "exitCode", "returncode", "return_code", "exit_status"];
const PRINTED: [&str; 3] = ["output", "stdout", "stderr"];
/// The words before the number, in lower case and without what separates them.
const LABELS: [&str; 5] = ["exitcode", "exitstatus", "returncode", "exitedwithcode", "exitedwithstatus"];
/// A sentence counts only if it is about the command itself: not "Container web exited with code 1".
const SUBJECTS: [&str; 3] = ["command", "process", "script"];

/// How a command ended.
#[derive(Clone, Copy)]
pub struct Exit {
    /// Zero for a success.
    pub code: i64,
    /// Whether it printed nothing.
    pub is_silent: bool,
}

impl Exit {
    pub(super) fn in_members(object: &Value<'_>) -> Option<Self> {
        let code_of = |it: &Value<'_>| Some(it.first_of(&CODE_MEMBERS).as_f64()? as i64);
        let outcome = object.get("outcome");
        let timed_out = outcome.get("type").as_str() == Some("timeout") && object.has("stdout");
        let code = [object, object.get("metadata"), outcome].into_iter().find_map(code_of);
        let is_silent = PRINTED.iter().all(|name| object.get(name).as_str().is_none_or(|it| it.trim().is_empty()));
        // OpenAI's shell tool gives a list, with an outcome for each command.
        let listed = object.items().iter().chain(object.get("output").items()).filter(|it| it.has("outcome"));
        (code.or(timed_out.then_some(-1)).map(|code| Self { code, is_silent }))
            .or_else(|| listed.filter_map(Self::in_members).max_by_key(|exit| exit.code != 0))
    }

    pub(super) fn in_text(text: &str) -> Option<Self> {
        let lines = || search::lines(text).map(str::trim).filter(|line| !line.is_empty());
        let heading = lines().take(MAX_HOST_LINES).take_while(|line| is_from_host(line) && !starts_output(line));
        let footer = lines().rev().take(MAX_HOST_LINES).take_while(|line| is_from_host(line) && !starts_output(line));
        let code = heading.chain(footer).find_map(exit_code)?;
        Some(Self { code, is_silent: lines().all(is_from_host) })
    }
}

/// Whether a host may have written this line: a field such as "Wall time: 2 s", a note in brackets, or the code.
fn is_from_host(line: &str) -> bool {
    let is_label = |label: &str| {
        label.starts_with(char::is_uppercase)
            && label.split(' ').count() <= MAX_LABEL_WORDS
            && label.chars().all(|it| it.is_alphabetic() || it == ' ')
    };
    line.split_once(':').is_some_and(|(label, _)| is_label(label))
        || line.starts_with(['[', '<', '(']) && line.ends_with([']', '>', ')'])
        || exit_code(line).is_some()
}

fn starts_output(line: &str) -> bool {
    line.split_once(':').is_some_and(|(label, _)| is_among(label, &PRINTED))
}

/// The code in a line that states nothing else.
pub fn exit_code(line: &str) -> Option<i64> {
    let line = &line[..memchr::memmem::find(line.as_bytes(), b"</").unwrap_or(line.len())];
    let line = line.trim_matches(|it: char| !it.is_alphanumeric());
    let words = line.trim_end_matches(|it: char| it.is_ascii_digit());
    let words = words.strip_suffix('-').unwrap_or(words);
    let code = line[words.len()..].parse().ok()?;
    let letters = || words.chars().filter(|it| it.is_alphanumeric()).map(|it| it.to_ascii_lowercase());
    let label = LABELS.iter().find(|label| letters().rev().take(label.len()).eq(label.chars().rev()))?;
    let letters = String::from_iter(letters());
    let subject = letters.strip_suffix(label)?;
    let subject = subject.strip_prefix("the").unwrap_or(subject);
    (subject.is_empty() || SUBJECTS.iter().any(|it| subject.starts_with(it))).then_some(code)
}
