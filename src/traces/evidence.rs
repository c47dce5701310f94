//! Whether a call's records can be compared and, if not, why.

use crate::call::Call;
use crate::record::attributes::Status;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Evidence {
    #[default]
    Nothing,
    Unscoped(Option<Status>),
    /// Raw arguments, read by a host that could draw no key.
    RawWithoutKey,
    Scoped,
}

impl Evidence {
    pub fn of(call: &Call) -> Self {
        match &call.records {
            None => Self::Nothing,
            Some(records) if records.scope_id.is_some() => Self::Scoped,
            Some(_) if call.line.is_some() => Self::RawWithoutKey,
            Some(records) => Self::Unscoped(records.known_status()),
        }
    }

    /// The more informative of the two. A stated cause beats a guess.
    pub fn or(self, other: Self) -> Self {
        let weight = |evidence| match evidence {
            Self::Nothing => 0,
            Self::Unscoped(None) => 1,
            Self::Unscoped(Some(Status::Error)) => 2,
            Self::Unscoped(Some(_)) | Self::RawWithoutKey => 3,
            Self::Scoped => 4,
        };
        if weight(other) > weight(self) { other } else { self }
    }
}
