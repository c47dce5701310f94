//! A call's own text, for the log's owner. It is no part of a [`Call`]: a host that wants it
//! reads the log again.

use serde::Serialize;
use tsify::Tsify;

use super::recorder::Subject;
use crate::answer::{Headline, json_of, text_in};
use crate::call::Call;
use crate::fingerprint::Redactor;
use crate::fingerprint::policy::Catalog;
use crate::value::Value;

/// Of a longer text, half of this is kept from each end.
const MAX_BYTES: usize = 20_000;
/// A secret that is cut in half would not be recognized, so secrets are hidden in a wider part than is shown.
const SEARCHED_BYTES: usize = 2 * MAX_BYTES;

/// What a log says of one call, with secrets hidden and the middle of long texts left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Quote {
    /// The name that the log gives its session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// Each argument's name, and its text or JSON.
    pub arguments: Vec<(String, String)>,
    /// The answer's text, if the log holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// If the call failed, the line of its answer that states the error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// A call's text as the log has it. Hiding secrets takes time, so it waits until the call is known to be wanted.
pub struct RawText {
    subject: Subject,
    session: String,
    answer: Option<String>,
}

impl RawText {
    pub(super) fn new(subject: &Subject, session: &str) -> Self {
        Self { subject: subject.clone(), session: cut(session, MAX_BYTES), answer: None }
    }

    pub(super) fn add_answer(&mut self, answer: &Value<'_>) {
        self.answer = (!answer.is_null()).then(|| cut(&text_in(answer), SEARCHED_BYTES));
    }

    pub(super) fn quote(self, call: &Call, catalog: &Catalog) -> Quote {
        let Subject { source, arguments, .. } = &self.subject;
        let redactor = Redactor::new(catalog, &call.tool, *source, arguments);
        let argument = |name: &str, value: &Value<'_>| {
            let text = value.as_str().map_or_else(|| json_of(value), str::to_owned);
            (name.to_owned(), cut(&redactor.argument(name, &cut(&text, SEARCHED_BYTES)), MAX_BYTES))
        };
        let answer = self.answer.map(|text| cut(&redactor.answer(&text, call.failed), MAX_BYTES));
        // Secrets are hidden first: taken out of its answer, a line may lose the name that marks one.
        let error =
            answer.as_deref().filter(|_| call.failed).map(|it| Headline::of(&it.into(), &call.tool, arguments).line);
        Quote {
            session: Some(self.session).filter(|name| !name.is_empty()),
            arguments: arguments.entries().iter().map(|(name, value)| argument(name, value)).collect(),
            answer,
            error: error.filter(|line| !line.is_empty()),
        }
    }
}

fn cut(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let (start, end) = (text.floor_char_boundary(bytes / 2), text.ceil_char_boundary(text.len() - bytes / 2));
    [&text[..start], "\n[…]\n", &text[end..]].concat()
}
