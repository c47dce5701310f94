//! Unicode tables, linked once for both jobs. ICU's are half the size of the alternatives, gzipped,
//! and its normalization and case folding always share a Unicode version.

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

/// Normalization form KC.
pub fn nfkc(text: &str) -> String {
    ComposingNormalizer::new_nfkc().normalize_iter(text.chars()).collect()
}

/// Normalization form KD.
pub fn nfkd(text: &str) -> String {
    DecomposingNormalizer::new_nfkd().normalize_iter(text.chars()).collect()
}

/// Full case folding.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    CaseMapper::new().fold_string(text).into_owned()
}

/// Whether a character is visible or the space: not a control, format, private-use, unassigned or
/// separator character. Past a string's first character, Rust's debug form escapes just those.
pub fn is_printable(character: char) -> bool {
    character.is_ascii_graphic() || String::from_iter([' ', character]).escape_debug().count() == 2
}

/// Whether a character is a visible mark on the one before it, as an accent or a virama is.
/// Rust's debug form escapes those when they stand alone.
pub fn is_mark(character: char) -> bool {
    !character.is_ascii() && character.escape_debug().len() > 1 && is_printable(character)
}
