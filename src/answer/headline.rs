//! Finds the line that states an answer's error, so that the same error can be recognized in other calls.
//!
//! The text around that line differs from call to call, so it is ignored. The line's own ids, numbers, paths and quoted
//! values differ too, so they are masked.

use super::text_in;
use crate::failure;
use crate::value::{Value, with_object_in};

/// Only this many bytes at each end of an answer are searched.
const SEARCHED_BYTES: usize = 1 << 14;
/// A message goes on to details and advice, so only this many words of each clause in its first sentence count.
const MAX_CLAUSE_WORDS: usize = 16;
/// Each layer that passes an error on puts a clause and a colon before it.
const MAX_WORDS: usize = 3 * MAX_CLAUSE_WORDS;
/// Fewer words are a heading, such as "ERROR:", and the message follows.
const MIN_WORDS: usize = 2;
/// Compilers and test runners say "error" this near the start of a line.
const MARKED_WITHIN_WORDS: usize = 4;
/// A longer answer is a program's output, so its first line is not assumed to be the error.
const MAX_MESSAGE_LINES: usize = 100;
/// Errors are wrapped in JSON and in quotation marks, and wrapped again.
const MAX_DEPTH: usize = 4;

/// How the names of the members that state an error end.
const MESSAGE_NAMES: [&str; 5] = ["message", "msg", "detail", "error", "stderr"];
/// If no line says "error", these words tell a command's error from its progress messages.
const COMPLAINTS: [&str; 10] =
    ["no", "not", "nothing", "cannot", "unable", "unknown", "undefined", "invalid", "missing", "denied"];

const VALUE: &str = "*";
const TOOL: &str = "@";

/// The line in which an answer states its error.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Headline {
    /// The line as it stands.
    pub line: String,
    /// The line with its values masked, so equal for two cases of the same error. Empty if the answer states no error.
    pub pattern: String,
}

impl Headline {
    /// Reads the answer of a call that failed.
    ///
    /// ```
    /// use toolsift::answer::Headline;
    /// use toolsift::value::Value;
    ///
    /// let of = |error: &str| Headline::of(&error.into(), "get", &Value::Null).pattern;
    /// assert_eq!(of("Order 17 of 'Ann' is locked. Retry at 9:00"), of("Order 8 of 'Bo Li' is locked."));
    /// assert_ne!(of("Order 17 is locked"), of("Order 17 is missing"));
    /// ```
    pub fn of(answer: &Value<'_>, tool: &str, arguments: &Value<'_>) -> Self {
        let call =
            FailedCall { tool, values: Vec::from_iter(arguments.entries().iter().filter_map(|it| it.1.as_str())) };
        call.headline(&text_in(answer), MAX_DEPTH)
    }
}

/// The parts of a call that its error may quote.
struct FailedCall<'a> {
    tool: &'a str,
    values: Vec<&'a str>,
}

impl FailedCall<'_> {
    fn headline(&self, text: &str, depth: usize) -> Headline {
        if let Some(headline) = self.in_json(text, depth) {
            return headline;
        }
        let (start, rest) = text.split_at(text.floor_char_boundary(SEARCHED_BYTES));
        let end = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(SEARCHED_BYTES))..];
        let lines = Vec::from_iter(start.lines().chain(end.lines()).filter(|line| !line.trim().is_empty()));
        let Some(at) = exception_among(&lines).or_else(|| self.message_among(&lines, depth)) else {
            return Headline::default();
        };
        let (line, below) = (lines[at].trim(), &lines[at + 1..]);
        // A validator's list of issues may start at the end of the line.
        let opening = line.strip_suffix(['[', '{']).map(|words| &line[words.len()..]);
        opening.and_then(|opening| self.in_json(&[opening, &below.join("\n")].concat(), depth)).unwrap_or_else(|| {
            let mut pattern = self.pattern(line, depth);
            for next in below.iter().take(lines_announced_by(&pattern)).filter(|next| !next.starts_with(PUNCTUATION)) {
                pattern.extend([" ", &self.pattern(next, depth)]);
            }
            Headline { line: line.into(), pattern }
        })
    }

    /// The first line with a message, searching from the first line that is marked as an error. Failing that, the last
    /// line. `None` for long output with no sign of an error.
    fn message_among(&self, lines: &[&str], depth: usize) -> Option<usize> {
        let is_message = |&at: &usize| {
            let pattern = self.pattern(lines[at], depth);
            // A word in a script without spaces is a whole clause.
            let is_clause = pattern.split(' ').count() >= MIN_WORDS || !pattern.is_ascii();
            is_clause && pattern.contains(char::is_alphabetic) && failure::exit_code(lines[at]).is_none()
        };
        // A tool's own error comes first, but a command reports its progress before it complains.
        let is_long = lines.len() > MAX_MESSAGE_LINES;
        let is_of_command = is_long || lines.iter().any(|line| failure::exit_code(line).is_some());
        let complaint = || lines.iter().position(|line| is_of_command && is_complaint(line));
        let from = lines.iter().position(|line| is_marked(line)).or_else(complaint).or((!is_long).then_some(0))?;
        let last = || lines.iter().rposition(|line| failure::exit_code(line).is_none());
        (from..lines.len()).chain(0..from).find(is_message).or_else(last)
    }

    /// If the text is a serialized object or list: the headline of its message members, or else of all its strings.
    fn in_json(&self, text: &str, depth: usize) -> Option<Headline> {
        let depth = depth.checked_sub(1)?;
        let read = |value: &Value<'_>| {
            let mut texts = Vec::new();
            texts_in(value, false, &mut texts);
            let has_message = texts.iter().any(|text| text.is_message);
            texts.retain(|text| text.is_message || !has_message);
            self.headline(&Vec::from_iter(texts.into_iter().map(|it| it.text)).join("\n"), depth)
        };
        let list = text.starts_with('[').then(|| Value::parse(text).ok()).flatten();
        let issues = list.filter(|list| list.items().first().is_some_and(|item| !item.entries().is_empty()));
        issues.as_ref().map(read).or_else(|| with_object_in(text, &read))
    }

    /// The line's first sentence in lower case, with a mark for the tool's name and for each value.
    fn pattern(&self, line: &str, depth: usize) -> String {
        let mut words: Vec<String> = Vec::new();
        let mut clause_start = 0;
        // A host may put sentences of its own before the tool's error.
        let mut rest = line.split_once(". Error: ").map_or(line, |(_, error)| error).trim();
        while !rest.is_empty() && words.len() < MAX_WORDS.min(clause_start + MAX_CLAUSE_WORDS) {
            if let Some(inner) = self.in_json(rest, depth).or_else(|| self.in_quotation(rest, depth)) {
                words.push(inner.pattern);
                break;
            }
            let (word, length) = self.first_word(rest, words.last().map_or("", String::as_str));
            let sign = &rest[length..rest.len() - rest[length..].trim_start_matches(PUNCTUATION).len()];
            rest = rest[length + sign.len()..].trim_start();
            if word != VALUE || words.last().is_none_or(|last| last != VALUE) {
                words.push(if sign.contains(':') && word != VALUE { word + ":" } else { word });
            }
            if sign.contains(':') {
                clause_start = words.len();
            }
            if words.len() > MIN_WORDS && sign.contains(['.', ';', '。']) {
                break;
            }
        }
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }

    /// A quotation is a value, unless it is the error itself, as in `text='Error: no such user'`.
    fn in_quotation(&self, text: &str, depth: usize) -> Option<Headline> {
        let inner = quotation(text)?.0;
        let mut words = inner.split_whitespace();
        let is_error = words.next().is_some_and(is_mark) && words.count() >= MIN_WORDS;
        is_error.then_some(())?;
        Some(self.headline(&inner.replace("\\n", "\n"), depth.checked_sub(1)?))
    }

    /// The word that a text starts with, as a pattern has it, and its length in the text.
    fn first_word(&self, text: &str, before: &str) -> (String, usize) {
        let starts_with = |part: &str| {
            let after = text.strip_prefix(part).filter(|_| !part.is_empty());
            after.is_some_and(|after| !after.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '_'))
        };
        // A host may have put the server's name before the tool's.
        let is_tool = |name: &str| name.strip_suffix(self.tool).is_some_and(|it| it.is_empty() || it.ends_with("__"));
        if let Some((inner, length)) = quotation(text) {
            return (if is_tool(inner) { TOOL } else { VALUE }.into(), length);
        }
        if let Some(value) = self.values.iter().map(|value| value.trim()).find(|value| starts_with(value)) {
            return (VALUE.into(), value.len());
        }
        if starts_with(self.tool) {
            return (TOOL.into(), self.tool.len());
        }
        let is_ascii = text.starts_with(|first: char| first.is_ascii());
        let ends_word = |it: char| it.is_whitespace() || it.is_ascii() != is_ascii || "=(<>。“„«「『".contains(it);
        let first = text.chars().next().map_or(0, char::len_utf8);
        let whole = &text[..text[first..].find(ends_word).map_or(text.len(), |length| first + length)];
        let word = whole.trim_end_matches(PUNCTUATION);
        let looks_like_value = word.contains(|it: char| it.is_ascii_digit() || "/\\.@".contains(it));
        let names_error = is_http_status(before, word) || is_mark(word) && !word.contains(['/', '\\']);
        // As in "no such table: users", where the call's statement names that table.
        let is_subject = before.ends_with(':') && whole == text && self.mentions(word);
        let is_value = looks_like_value && !names_error || is_subject;
        let named = if is_tool(word) {
            TOOL
        } else if is_value {
            VALUE
        } else {
            word
        };
        (named.to_lowercase(), word.len())
    }

    fn mentions(&self, word: &str) -> bool {
        self.values.iter().any(|value| value.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == word))
    }
}

/// What may follow a word.
const PUNCTUATION: [char; 14] = ['.', ',', ':', ';', '!', '?', '=', '(', ')', ']', '<', '>', '。', '，'];

/// The text inside the quotation marks that a text starts with, and the length with them.
fn quotation(text: &str) -> Option<(&str, usize)> {
    const MARKS: [(char, char); 9] = [
        ('"', '"'),
        ('\'', '\''),
        ('`', '`'),
        ('“', '”'),
        ('‘', '’'),
        ('„', '“'),
        ('«', '»'),
        ('「', '」'),
        ('『', '』'),
    ];
    let (inner, closing) = MARKS.iter().find_map(|&(opening, closing)| Some((text.strip_prefix(opening)?, closing)))?;
    let (inner, after) = inner.split_once(closing).unwrap_or((inner, ""));
    Some((inner, text.len() - after.len()))
}

/// Python states its exception below the frames of its last traceback.
fn exception_among(lines: &[&str]) -> Option<usize> {
    let heading = lines.iter().rposition(|line| line.contains("Traceback (most recent call last)"))?;
    let names_exception = |line: &&str| {
        let name = line.split(':').next().unwrap_or_default();
        !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "._".contains(it))
    };
    Some(heading + lines[heading..].iter().position(names_exception)?)
}

/// How many of the next lines state the error, if a line with this pattern only announces it.
fn lines_announced_by(pattern: &str) -> usize {
    // Pydantic gives the field on one line, and what is wrong with it on the next.
    let is_of_pydantic = pattern.contains("validation error for ") || pattern.contains("validation errors for ");
    if is_of_pydantic { 2 } else { usize::from(pattern.ends_with(':')) }
}

fn is_marked(line: &str) -> bool {
    line.split([' ', '\t', '>']).filter(|word| !word.is_empty()).take(MARKED_WITHIN_WORDS).any(is_mark)
}

/// "fatal:", "error[E0308]:", "TypeError" or "SQLITE_ERROR", but not the package "thiserror".
fn is_mark(word: &str) -> bool {
    let word = word.trim_start_matches(|it: char| !it.is_alphanumeric()).split('[').next().unwrap_or_default();
    let word = word.trim_end_matches(|it: char| !it.is_alphanumeric());
    let lower = word.to_ascii_lowercase();
    word.ends_with("Error")
        || word.ends_with("Exception")
        || lower.ends_with("_error")
        || ["error", "exception", "fatal", "failed", "fail"].contains(&lower.as_str())
}

fn is_complaint(line: &str) -> bool {
    let words = line.split(|it: char| !it.is_alphabetic() && it != '\'');
    words.map(str::to_ascii_lowercase).any(|word| word.ends_with("n't") || COMPLAINTS.contains(&word.as_str()))
}

/// "404" after "status", or "E404" after "code". Unlike other numbers, it says which error this is.
fn is_http_status(before: &str, word: &str) -> bool {
    let is_labelled = ["status", "code", "http"].contains(&before.trim_end_matches(':'));
    is_labelled && word.trim_start_matches('E').parse().is_ok_and(|code: u16| (400..600).contains(&code))
}

/// A text in an answer's JSON.
struct Member {
    text: String,
    /// Whether its name says that it states the error.
    is_message: bool,
}

fn texts_in(value: &Value<'_>, is_message: bool, texts: &mut Vec<Member>) {
    texts.extend(value.as_str().filter(|text| !text.is_empty()).map(|text| Member { text: text.into(), is_message }));
    // A validator's issue has the field apart from the message.
    let field = value.first_of(&["path", "loc"]).items().iter().rev().find_map(Value::as_str);
    if let (Some(field), Some(message)) = (field, value.first_of(&["message", "msg"]).as_str()) {
        return texts.push(Member { text: format!("{field}: {message}"), is_message: true });
    }
    if let Some(status) = value.first_of(&["status", "statusCode", "status_code"]).as_f64().filter(|it| *it >= 400.0) {
        texts.push(Member { text: format!("status {}", status as u16), is_message: false });
    }
    value.items().iter().for_each(|item| texts_in(item, is_message, texts));
    for (name, member) in value.entries() {
        let name = name.to_ascii_lowercase();
        texts_in(member, MESSAGE_NAMES.iter().any(|end| name.ends_with(end)), texts);
    }
}
