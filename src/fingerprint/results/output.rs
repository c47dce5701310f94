//! The output of masking.

use super::{END, MASK};

/// What a masked part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A time or a secret.
    Other,
    /// The id of the call, or of the process or object that served it.
    CallId,
    /// The id of an item, such as a message. It is kept in the answer to a fetch, where a new id means a new item.
    ItemId,
}

/// A result with its times, ids and secrets masked.
#[derive(Default)]
pub struct Masked {
    /// What is hashed.
    pub bytes: Vec<u8>,
    /// The ids that were masked. Answers that differ only in these are probably the same, but not surely enough to
    /// block on.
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
