//! Strikes a call's secrets out of its answer. The digest of an answer that repeats a secret would confirm a guess at
//! it.

use std::borrow::Cow;

use super::disguises::Disguises;
use super::escapes::Unescaped;
use crate::failure;
use crate::fingerprint::secrets;
use crate::record::canonical;
use crate::value::Value;

/// Shorter text also occurs by chance, and the places where it was struck would reveal it.
const MIN_ECHO_CHARACTERS: usize = 3;
/// Each costs a pass over the result.
const MAX_ECHOES: usize = 64;
/// JSON text may hold JSON text, deeper than the stack.
const MAX_DEPTH: usize = 64;
const STRUCK: &str = "\u{fffd}";

/// What to strike out of an answer before it is masked.
#[derive(Default)]
pub struct Echoes {
    /// With their escapes undone.
    texts: Vec<String>,
    disguises: Disguises,
    quotations: Quotations,
}

/// Which quoted text is struck out too, because it may repeat a secret in a form that is not recognized.
#[derive(Clone, Copy, Default, PartialEq)]
enum Quotations {
    #[default]
    None,
    /// Only those in a call, such as `fill('hunter2')`. Other quoted text in a success is page content, which shows
    /// progress.
    InCalls,
    All,
}

impl Echoes {
    /// Takes the values that a call's records withheld. `None` if there are too many, or one was not read.
    pub fn new(withheld: &[&Value<'_>], result: &Value<'_>) -> Option<Self> {
        let quotations = if failure::may_show_in(result) { Quotations::All } else { Quotations::InCalls };
        let mut echoes = Self { quotations, ..Self::default() };
        withheld.iter().try_for_each(|value| echoes.add(value, MAX_DEPTH))?;
        Some(echoes)
    }

    fn add(&mut self, value: &Value<'_>, depth: usize) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        match value {
            Value::Null | Value::Bool(_) => {}
            Value::Array(items) => items.iter().try_for_each(|item| self.add(item, depth))?,
            Value::Object(members) => members.iter().try_for_each(|(_, member)| self.add(member, depth))?,
            _ => {
                let json = canonical::encode(value)?;
                let escaped = if value.as_str().is_some() { &json[1..json.len() - 1] } else { &json };
                let text = value.as_str().unwrap_or_default();
                // An answer may repeat only the secret within a text.
                for spelling in [text, escaped].into_iter().chain(secrets::spelled_out(text).take(MAX_ECHOES)) {
                    self.add_text(Unescaped::new(spelling).text);
                }
                match secrets::as_json(text) {
                    Some(parsed) => self.add(&parsed, depth)?,
                    None => self.disguises.add(value.as_str().unwrap_or(&json)),
                }
            }
        }
        (self.texts.len() <= MAX_ECHOES).then_some(())
    }

    fn add_text(&mut self, text: String) {
        if text.chars().count() >= MIN_ECHO_CHARACTERS && !self.texts.contains(&text) {
            self.texts.push(text);
        }
    }

    pub(super) fn strike<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.quotations == Quotations::None {
            return text.into();
        }
        self.without_quotations(&self.without_texts(text, STRUCK)).into()
    }

    /// The text with a mark for each echo. Echoes that overlap get one.
    pub fn without_texts<'t>(&self, text: &'t str, mark: &str) -> Cow<'t, str> {
        if self.texts.is_empty() {
            return text.into();
        }
        let unescaped = Unescaped::new(text);
        let mut is_struck = vec![false; text.len()];
        let echoes = self.texts.iter().flat_map(|echo| unescaped.find_all(echo));
        echoes.chain(self.disguises.find_all(text, &unescaped)).for_each(|part| is_struck[part].fill(true));
        let (mut out, mut start) = (String::with_capacity(text.len()), 0);
        for run in is_struck.chunk_by(|left, right| left == right) {
            out.push_str(if run[0] { mark } else { &text[start..start + run.len()] });
            start += run.len();
        }
        out.into()
    }

    fn without_quotations(&self, mut text: &str) -> String {
        // The quotation marks of JSON are its syntax.
        let strikes_all = self.quotations == Quotations::All && !text.starts_with(['{', '[']);
        let mut out = String::with_capacity(text.len());
        while let Some(at) = text.find(['"', '\'', '`']) {
            let (before, quote) = (&text[..at], text.as_bytes()[at]);
            out.push_str(&text[..=at]);
            text = &text[at + 1..];
            if before.ends_with('(') || strikes_all && !before.ends_with(char::is_alphanumeric) {
                out.push_str(STRUCK);
                text = after_quotation(text, quote);
            }
        }
        out + text
    }
}

/// What follows the closing mark, or else the end of the line.
fn after_quotation(text: &str, quote: u8) -> &str {
    let mut is_escaped = false;
    let end = text.bytes().position(|byte| {
        let closes = byte == b'\n' || byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    end.map_or("", |end| &text[end + 1..])
}
