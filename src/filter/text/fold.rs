use std::borrow::Cow;

use crate::unicode::{nfkc, nfkd};

/// NFKC without accents. Case stays, because it marks where the words of an identifier start.
///
/// ```
/// assert_eq!(toolsift::filter::text::fold("Ｃafé Straße"), "Cafe Strasse");
/// ```
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    for character in nfkd(text).chars().filter(|&character| !is_optional(character)) {
        match respelling(character) {
            Some(letters) => plain.push_str(letters),
            None => plain.push(character),
        }
    }
    Cow::Owned(nfkc(&plain))
}

/// Marks that writers leave out at will. Those of Indic scripts and of kana make another word, and stay.
fn is_optional(character: char) -> bool {
    matches!(
        character,
        '\u{300}'..='\u{36f}' // Latin, Greek and Cyrillic accents
        | '\u{591}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' // Hebrew points
        | '\u{640}' | '\u{64b}'..='\u{65f}' // Arabic stretching and vowels
        | '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' // invisible
    )
}

/// Letters that Unicode does not take apart.
fn respelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss",
        'æ' => "ae",
        'Æ' => "Ae",
        'œ' => "oe",
        'Œ' => "Oe",
        'ø' => "o",
        'Ø' => "O",
        'ł' => "l",
        'Ł' => "L",
        'đ' => "d",
        'Đ' => "D",
        'ı' => "i",
        _ => return None,
    })
}
