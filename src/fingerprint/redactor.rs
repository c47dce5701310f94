//! Hides a call's secrets from its own text, by the rules that keep them out of its records.

use super::policy::{Catalog, Mode, Source};
use super::results::Echoes;
use super::secrets::{HIDDEN, redact, secrets_in};
use crate::answer::json_of;
use crate::value::Value;

const MAX_LINE_BYTES: usize = 4096;

/// Knows the secrets of one call.
pub struct Redactor {
    /// The arguments that are secrets as a whole. In any other, only what looks like one is hidden.
    secret_arguments: Vec<String>,
    /// `None` if there are too many to look for.
    echoes: Option<Echoes>,
    gives_secrets: bool,
}

impl Redactor {
    /// For a call of a tool with the schema that `source` names.
    pub fn new(catalog: &Catalog, tool: &str, source: Source, arguments: &Value<'_>) -> Self {
        let mut secret_arguments = Vec::new();
        let undeclared = catalog.each_argument(tool, source, arguments, &mut |argument| {
            secret_arguments.extend((argument.policy.mode == Mode::Presence).then(|| argument.name.to_owned()));
        });
        let is_secret = |(name, value): &(&str, &Value<'_>)| catalog.inferred(tool, name, value).mode == Mode::Presence;
        secret_arguments.extend(undeclared.into_iter().filter(is_secret).map(|(name, _)| name.to_owned()));
        // Only single lines, such as commands, are searched. In longer text, what follows `password:` is mostly code.
        let lines =
            arguments.entries().iter().map(|(_, value)| value.as_str().map_or_else(|| json_of(value), String::from));
        let parts =
            |line: String| secrets_in(&line).into_iter().map(move |part| Value::Text(line[part].to_owned().into()));
        let inner =
            Vec::from_iter(lines.filter(|line| line.len() <= MAX_LINE_BYTES && !line.contains('\n')).flat_map(parts));
        let values = Vec::from_iter(secret_arguments.iter().map(|name| arguments.get(name)).chain(&inner));
        let echoes = Echoes::new(&values, &Value::Null);
        Self { secret_arguments, echoes, gives_secrets: !catalog.records_results(tool) }
    }

    /// The text of an argument.
    pub fn argument(&self, name: &str, text: &str) -> String {
        if self.secret_arguments.iter().any(|it| it == name) { HIDDEN.into() } else { redact(text) }
    }

    /// The text of the answer.
    pub fn answer(&self, text: &str, failed: bool) -> String {
        let echoes = self.echoes.as_ref().filter(|_| failed || !self.gives_secrets);
        echoes.map_or(HIDDEN.into(), |echoes| redact(&echoes.without_texts(text, HIDDEN)))
    }
}
