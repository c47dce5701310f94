//! Bindings for [`crate::traces`].
