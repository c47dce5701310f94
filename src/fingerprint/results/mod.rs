//! One digest for a tool's answer, equal for answers from which an agent learns the same.
//!
//! Parts that differ on every call are masked first. [`shapes`] finds them by their form, as with a timestamp or a
//! UUID, and [`labels`] by the name before them, as with a request id. Counts, percentages and states show progress, so
//! they stay. `docs/record-format.md` specifies the bytes.

mod disguises;
mod echoes;
mod errors;
mod escapes;
mod fetch;
mod labels;
mod output;
mod shapes;
mod text;

pub use echoes::Echoes;
pub use errors::Quotes;
pub use fetch::{has_no_content, takes_no_content};
use labels::Label;
pub use output::Masked;

use super::mac::MacKey;
use super::secrets;
use crate::record::note::{is_warning, without_notes};
use crate::record::{Digest, canonical};
use crate::value::Value;
use crate::value::tape::Budget;

/// How much of a result the host reads. A larger one gets no digest, because the unread part could show progress.
pub const RESULT_BUDGET: Budget = Budget { depth: 32, values: 1 << 16, text: 1 << 21, total: 1 << 24 };

/// Stands for what was masked. Neither this byte nor `END` occurs in UTF-8, so no text can contain them.
pub const MASK: u8 = 0xfe;
/// No JSON starts with this, so an answer's digest never equals an argument's under the same key.
const OPENING: &[u8] = b"result|";
/// Ends a name or a scalar.
const END: u8 = 0xff;

impl Masked {
    /// `None` if a part of the result was not read. If the call only fetches items (`is_fetched`), their ids are not
    /// masked.
    ///
    /// ```
    /// use toolsift::fingerprint::results::{Echoes, Masked};
    ///
    /// let of = |text: &str| Masked::new(&text.into(), &Echoes::default(), false).unwrap().bytes;
    /// assert_eq!(of("9 failed in 1.52s"), of("9 failed in 0.98s"));
    /// assert_ne!(of("9 failed in 1.52s"), of("7 failed in 1.52s"));
    /// ```
    pub fn new(result: &Value<'_>, echoes: &Echoes, is_fetched: bool) -> Option<Self> {
        let mut masked = Self { bytes: Vec::with_capacity(256), keeps_item_ids: is_fetched, ..Self::default() };
        masked.bytes.extend(OPENING);
        masked.value(result, None, echoes)?;
        Some(masked)
    }

    /// The keyed hash.
    pub fn digest(&self, key: &MacKey) -> Digest {
        key.digest(&self.bytes)
    }

    fn value(&mut self, value: &Value<'_>, label: Option<Label>, echoes: &Echoes) -> Option<()> {
        match value {
            Value::Array(items) => {
                self.bytes.push(b'[');
                items.iter().filter(|item| !is_warning(item)).try_for_each(|item| self.value(item, label, echoes))?;
                self.bytes.push(b']');
            }
            Value::Object(members) => {
                self.holds_secret |= label == Some(Label::Secret) && !members.is_empty();
                self.object(value, echoes)?;
            }
            _ => match value.as_str() {
                Some(text) => {
                    self.bytes.push(b'"');
                    // Removing a guard's warning also removes the whitespace before it, so every text is trimmed alike.
                    self.scalar(&echoes.strike(without_notes(text).trim_ascii_end()), label);
                }
                None => self.scalar(&echoes.strike(&canonical::encode(value)?), label),
            },
        }
        Some(())
    }

    fn object(&mut self, object: &Value<'_>, echoes: &Echoes) -> Option<()> {
        self.holds_secret |= secrets::is_labelled_secret(object);
        let is_answer = |(name, member): &&(_, Value<'_>)| name != "_meta" && !is_warning(member);
        let mut members: Vec<_> = object.entries().iter().filter(is_answer).collect();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        self.bytes.push(b'{');
        for (name, member) in members {
            self.bytes.extend(echoes.strike(name).as_bytes());
            self.bytes.push(END);
            self.value(member, Label::ending(name.as_bytes()), echoes)?;
        }
        self.bytes.push(b'}');
        Some(())
    }

    fn scalar(&mut self, text: &str, label: Option<Label>) {
        let covered = label.map_or(0, |label| label.value_length(text.as_bytes()));
        if covered > 0 && label == Some(Label::Secret) {
            self.holds_secret = true;
        }
        match label {
            Some(label) if covered > 0 && covered == text.len() && label != Label::Secret => {
                self.mask(label.kind(), text.as_bytes());
            }
            _ => text::mask(text.as_bytes(), label, self),
        }
        self.bytes.push(END);
    }
}
