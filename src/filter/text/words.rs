use super::fold;
use crate::unicode::{fold_case, is_mark};

/// Whose text is being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// A tool's, which must also be found by a single ideograph.
    Tool,
    /// A query's.
    Query,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Gap,
    Lower,
    Upper,
    Digit,
    /// Of a script in which spaces do not mark words off.
    Unspaced,
}

/// Visits each word, folded and in lower case. An identifier gives its parts and then itself, so
/// that "GitHub" meets "github". Scripts without spaces give overlapping pairs of characters.
///
/// ```
/// use toolsift::filter::text::{Side, each_word};
///
/// let mut words = Vec::new();
/// each_word("list_GitHubURLs 查天气", Side::Query, &mut |word| words.push(word.to_owned()));
/// assert_eq!(words, ["list", "git", "hub", "urls", "githuburls", "查天", "天气"]);
/// ```
pub fn each_word(text: &str, side: Side, visit: &mut dyn FnMut(&str)) {
    let mut lowered = String::new();
    let mut visit_lowered = |word: &str| {
        lowered.clear();
        push_lower_case(&mut lowered, word);
        visit(&lowered);
    };
    for run in runs(&fold(text)) {
        if run.starts_with(is_unspaced) {
            each_pair(run, side, &mut visit_lowered);
            continue;
        }
        let mut count = 0;
        for part in parts(run) {
            count += 1;
            if part.len() > 1 || part.starts_with(|character| class(character) == Class::Digit) {
                visit_lowered(part);
            }
        }
        if count > 1 {
            visit_lowered(run);
        }
    }
}

/// An identifier as the words that an embedding model knows.
///
/// ```
/// assert_eq!(toolsift::filter::text::spaced("maps.getHTTPRoute"), "maps get http route");
/// ```
pub fn spaced(identifier: &str) -> String {
    let mut words = String::new();
    for part in runs(identifier).flat_map(parts) {
        if !words.is_empty() {
            words.push(' ');
        }
        push_lower_case(&mut words, part);
    }
    words
}

/// Whether text is several words run together, which nobody writes by chance.
pub fn is_identifier(text: &str) -> bool {
    runs(text).flat_map(parts).nth(1).is_some()
}

/// What lies between spaces, quotes and brackets, without the punctuation that ends a clause.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_apart = |character: char| match character {
        '"' | '\'' | '`' | '(' | ')' | '[' | ']' | '<' | '>' | ',' | ';' | '*' => true,
        _ if character.is_ascii() => character.is_ascii_whitespace(),
        // Where spaces are not used, a name sits right against the words around it.
        _ => !(character.is_lowercase() || character.is_uppercase()),
    };
    text.split(is_apart).map(|token| token.trim_end_matches(['.', ':', '?', '!']))
}

fn push_lower_case(target: &mut String, word: &str) {
    if word.is_ascii() {
        let start = target.len();
        target.push_str(word);
        target[start..].make_ascii_lowercase();
    } else {
        target.push_str(&fold_case(word));
    }
}

/// Stretches of letters and digits, each of one kind of script.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|character| class(character) == Class::Gap);
        let unspaced = is_unspaced(text.chars().next()?);
        let end = text.find(|character| match class(character) {
            Class::Gap => true,
            class => (class == Class::Unspaced) != unspaced,
        });
        let run;
        (run, text) = text.split_at(end.unwrap_or(text.len()));
        Some(run)
    })
}

/// Splits a run where the case changes, and around digits.
fn parts(mut run: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut characters = run.char_indices();
        let mut before = class(characters.next()?.1);
        let boundary = characters.find(|&(position, character)| {
            let here = class(character);
            match (std::mem::replace(&mut before, here), here) {
                (Class::Upper, Class::Upper) => ends_acronym(&run[position + character.len_utf8()..]),
                (Class::Upper, Class::Lower) => false,
                (before, here) => before != here,
            }
        });
        let part;
        (part, run) = run.split_at(boundary.map_or(run.len(), |(position, _)| position));
        Some(part)
    })
}

/// Whether a capital that follows another starts a word, as in "HTTPRoute" but not in "URLs".
fn ends_acronym(after_capital: &str) -> bool {
    let rest = after_capital.strip_prefix('s').unwrap_or(after_capital);
    rest.starts_with(|character| class(character) == Class::Lower)
}

fn each_pair(run: &str, side: Side, visit: &mut dyn FnMut(&str)) {
    let mut previous = None;
    for (start, character) in run.char_indices() {
        let end = start + character.len_utf8();
        if let Some(previous) = previous.replace(start) {
            visit(&run[previous..end]);
        }
        if end - start == run.len() || (side == Side::Tool && is_ideograph(character)) {
            visit(&run[start..end]);
        }
    }
}

#[inline(always)]
fn class(character: char) -> Class {
    match character {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        '\0'..='\x7f' => Class::Gap,
        _ => class_beyond_ascii(character),
    }
}

fn class_beyond_ascii(character: char) -> Class {
    if !character.is_alphanumeric() && !is_mark(character) {
        Class::Gap
    } else if is_unspaced(character) {
        Class::Unspaced
    } else if character.is_uppercase() {
        Class::Upper
    } else {
        Class::Lower
    }
}

fn is_ideograph(character: char) -> bool {
    matches!(character, '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_unspaced(character: char) -> bool {
    is_ideograph(character)
        || matches!(
            character,
            '\u{e00}'..='\u{eff}' // Thai and Lao
            | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' // Myanmar and Khmer
            | '\u{3040}'..='\u{30ff}' // kana
            | '\u{ac00}'..='\u{d7af}' // Hangul, which joins particles to its words
        )
}
