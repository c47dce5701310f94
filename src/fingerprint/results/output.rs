//! Where masking writes.

use super::{END, MASK};

/// What a part that changes by itself is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A time or a secret.
    Other,
    /// The id of the call, or of the process or object that served it.
    CallId,
    /// The id of a thing, such as a message: new with each copy that is sent, but also with each one that is fetched.
    ItemId,
}

/// A result without what changes by itself.
#[derive(Default)]
pub struct Masked {
    /// What is hashed.
    pub bytes: Vec<u8>,
    /// The ids that were masked. Answers that differ in these alone are likely to be one answer, but not certain.
    pub ids: Vec<u8>,
    /// Whether a member of it is named as a secret.
    pub holds_secret: bool,
    pub(super) keeps_item_ids: bool,
}

impl Masked {
    pub(super) fn mask(&mut self, kind: Kind, part: &[u8]) {
        if kind == Kind::ItemId && self.keeps_item_ids {
            return self.bytes.extend_from_slice(part);
        }
        self.bytes.push(MASK);
        if kind != Kind::Other {
            self.ids.extend_from_slice(part);
            self.ids.push(END);
        }
    }
}
