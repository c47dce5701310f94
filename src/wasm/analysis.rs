//! Bindings for [`crate::analysis`].
