//! Bindings for [`crate::filter`].
