//! One digest for a tool's answer, equal for answers from which an agent learns the same.
//!
//! What changes by itself is masked first: [`shapes`] knows it by sight, as a timestamp or a UUID, and
//! [`labels`] by the name before it, as a request's id. Counts, percentages and states are progress, and
//! stay. `docs/record-format.md` specifies the bytes.

mod echoes;
mod labels;
mod shapes;
mod text;

pub use echoes::Echoes;
use labels::Label;

use super::mac::MacKey;
use super::secrets;
use crate::record::{Digest, canonical};
use crate::value::Value;
use crate::value::tape::Budget;

/// How much of a result the host reads. A larger one gets no digest: one of a part could hide progress.
pub const RESULT_BUDGET: Budget = Budget { depth: 32, values: 1 << 16, text: 1 << 21, total: 1 << 24 };

/// Stands for what was masked. Neither this byte nor the next occurs in UTF-8, so no text can spell them.
pub const MASK: u8 = 0xfe;
/// Ends a name or a scalar.
const END: u8 = 0xff;

/// The digest of a result or an error, unless a part of it was not read.
///
/// ```
/// use toolsift::fingerprint::{mac::MacKey, results::digest};
///
/// let of = |text: &str| digest(&MacKey::new(&[7; 32]), &text.into());
/// assert_eq!(of("9 failed in 1.52s"), of("9 failed in 0.98s"));
/// assert_ne!(of("9 failed in 1.52s"), of("7 failed in 1.52s"));
/// ```
pub fn digest(key: &MacKey, result: &Value<'_>) -> Option<Digest> {
    Masked::new(result, &Echoes::default()).map(|masked| masked.digest(key))
}

/// A result without what changes by itself.
pub struct Masked {
    /// What is hashed.
    pub bytes: Vec<u8>,
    /// Whether a member of it is named as a secret.
    pub holds_secret: bool,
}

impl Masked {
    /// `None` if a part of the result was not read.
    pub fn new(result: &Value<'_>, echoes: &Echoes) -> Option<Self> {
        let mut masked = Self { bytes: Vec::with_capacity(256), holds_secret: false };
        // No JSON starts so, which keeps these apart from the hashes of arguments under the same key.
        masked.bytes.extend(b"result|");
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
                items.iter().try_for_each(|item| self.value(item, label, echoes))?;
                self.bytes.push(b']');
            }
            Value::Object(members) => {
                self.holds_secret |= label == Some(Label::Secret) && !members.is_empty();
                self.object(value, echoes)?;
            }
            _ => match value.as_str() {
                Some(text) => {
                    self.bytes.push(b'"');
                    self.scalar(&echoes.strike(text), label);
                }
                None => self.scalar(&echoes.strike(&canonical::encode(value)?), label),
            },
        }
        Some(())
    }

    fn object(&mut self, object: &Value<'_>, echoes: &Echoes) -> Option<()> {
        self.holds_secret |= secrets::is_labelled_secret(object);
        let mut members: Vec<_> = object.entries().iter().filter(|(name, _)| name != "_meta").collect();
        members.sort_by_key(|(name, _)| name);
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
        if covered > 0 && covered == text.len() && label != Some(Label::Secret) {
            self.bytes.push(MASK);
        } else {
            self.holds_secret |= text::mask(text.as_bytes(), &mut self.bytes);
        }
        self.bytes.push(END);
    }
}
