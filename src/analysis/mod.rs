//! Finds loops and corrections in argument records.
