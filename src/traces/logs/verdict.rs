//! Decides whether a call failed. What the log states outranks a flag or an exit code in the answer, and those outrank
//! its wording.

use super::event::{Answer, Outcome};
use super::notes;
use super::unwrap::unwrap;
use crate::failure::{Exit, Signs};
use crate::value::Value;
use crate::value::search::lines;

/// These programs exit with 1, and print nothing, to answer "no". That is no failure.
const PREDICATES: [&str; 10] = ["grep", "egrep", "fgrep", "rg", "ag", "findstr", "pgrep", "which", "test", "["];

/// An unwrapped answer, and its call's outcome.
pub struct Verdict<'a> {
    given: Answer<'a>,
    unwrapped: Option<Value<'static>>,
    outcome: Outcome,
    /// Whether nothing but the answer's wording shows the outcome.
    pub is_inferred: bool,
}

impl<'a> Verdict<'a> {
    pub fn on(given: Answer<'a>, arguments: &Value<'_>) -> Self {
        let (mut unwrapped, wrappers_flag) = unwrap(given.content).map(|it| (it.content, it.is_error)).unzip();
        let content = unwrapped.as_ref().unwrap_or(given.content);
        let is_blank = content.as_str().is_some_and(notes::is_empty_output);
        let of_exit = |exit: Exit| exit.code != 0 && !(exit.code == 1 && exit.is_silent && runs_a_predicate(arguments));
        let mut is_inferred = false;
        let failed = match given.outcome {
            Outcome::Succeeded | Outcome::Cancelled => false,
            Outcome::Failed => true,
            Outcome::Exited(code) => of_exit(Exit { code, is_silent: is_blank }),
            Outcome::Returned | Outcome::Unstated => {
                let signs = Signs::of(content);
                match (wrappers_flag.flatten().max(signs.flag), signs.exit) {
                    (Some(true), _) => true,
                    (_, Some(exit)) => of_exit(exit),
                    (flag, None) => {
                        is_inferred = flag.is_none() && given.outcome == Outcome::Unstated;
                        is_inferred && (signs.has_error_wording || is_complaint(content, arguments))
                    }
                }
            }
        };
        if let Some(text) = content.as_str().and_then(notes::without_saved_path) {
            unwrapped = Some(Value::Text(text.into()));
        }
        if let (Outcome::Exited(code), true) = (given.outcome, failed && is_blank) {
            unwrapped = Some(Value::Text(format!("Exit code {code}").into()));
        }
        let outcome = match given.outcome {
            Outcome::Cancelled => Outcome::Cancelled,
            _ if failed => Outcome::Failed,
            _ => Outcome::Succeeded,
        };
        Self { given, unwrapped, outcome, is_inferred }
    }

    /// The answer, whose outcome is `Succeeded`, `Failed` or `Cancelled`.
    pub fn answer(&self) -> Answer<'_> {
        Answer { content: self.unwrapped.as_ref().unwrap_or(self.given.content), outcome: self.outcome, ..self.given }
    }
}

/// Whether the program that ends the call's command is one of [`PREDICATES`].
fn runs_a_predicate(arguments: &Value<'_>) -> bool {
    last_program(arguments).is_some_and(|program| PREDICATES.contains(&program.as_str()))
}

/// Unix programs and their shell begin an error with their own name: "ls: cannot access".
fn is_complaint(content: &Value<'_>, arguments: &Value<'_>) -> bool {
    let speaker = content.as_str().and_then(|text| lines(text).next()?.split_once(": ")?.0.rsplit('/').next());
    let is_shell = |name| matches!(name, "sh" | "bash" | "zsh");
    speaker.is_some_and(|name| last_program(arguments).is_some_and(|program| program == name || is_shell(name)))
}

/// The last program of a shell's command, whose exit code is the command's.
fn last_program(arguments: &Value<'_>) -> Option<String> {
    let command = arguments.first_of(&["command", "cmd"]);
    let words = Vec::from_iter(command.items().iter().chain([command]).filter_map(Value::as_str)).join(" ");
    let script = [" -lc ", " -c "].iter().find_map(|flag| words.split_once(flag).filter(|it| it.0.ends_with("sh")));
    let script = script.map_or(words.as_str(), |(_, script)| unquoted(script));
    let mut words = last_command(script.trim_end()).split_whitespace().skip_while(|word| *word == "git");
    words.next()?.rsplit('/').next().map(str::to_owned)
}

fn unquoted(script: &str) -> &str {
    ['\'', '"'].iter().find_map(|&quote| script.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(script)
}

/// What follows the last `|`, `;`, `&&` or line end outside quotes.
fn last_command(script: &str) -> &str {
    let (mut start, mut quote, mut previous) = (0, None, ' ');
    for (at, character) in script.char_indices() {
        match (quote, character) {
            (None, '|' | ';' | '\n') if previous != '\\' => start = at + 1,
            (None, '&') if previous == '&' => start = at + 1,
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        previous = character;
    }
    &script[start..]
}
