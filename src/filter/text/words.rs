use std::iter::from_fn;

use wide::u8x16;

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

/// A set of classes of characters, with a bit for each. Every character is in exactly one class.
type Classes = u8;

const ASCII_LOWER: Classes = 1;
const OTHER_LOWER: Classes = 1 << 1;
/// Letters and marks that have no case.
const CASELESS: Classes = 1 << 2;
const UPPER: Classes = 1 << 3;
const DIGIT: Classes = 1 << 4;
/// Of a script in which spaces do not mark words off.
const UNSPACED: Classes = 1 << 5;
/// Punctuation that ends a word but not a token, as in `a.txt`.
const JOINER: Classes = 1 << 6;
/// Spaces, quotes, brackets and all else.
const SEPARATOR: Classes = 1 << 7;

const LOWER: Classes = ASCII_LOWER | OTHER_LOWER | CASELESS;
const IN_WORD: Classes = LOWER | UPPER | DIGIT;
/// Where spaces are not used, a name sits right against the words around it. So letters with no case end a token.
const IN_TOKEN: Classes = ASCII_LOWER | OTHER_LOWER | UPPER | DIGIT | JOINER;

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
    let mut buffer = String::new();
    let folded = fold(text);
    let mut rest = &*folded;
    while let Some((run, classes)) = take_run(&mut rest) {
        match classes {
            // Most words need neither splitting nor a copy.
            ASCII_LOWER if run.len() > 1 => visit(run),
            UNSPACED => each_pair(run, side, &mut |pair| visit(lower_case(pair, &mut buffer))),
            _ => {
                let mut count = 0;
                for part in parts(run) {
                    count += 1;
                    if part.len() > 1 || part.as_bytes().first().is_some_and(u8::is_ascii_digit) {
                        visit(lower_case(part, &mut buffer));
                    }
                }
                if count > 1 {
                    visit(lower_case(run, &mut buffer));
                }
            }
        }
    }
}

/// An identifier as the words that an embedding model knows.
///
/// ```
/// assert_eq!(toolsift::filter::text::spaced("maps.getHTTPRoute"), "maps get http route");
/// ```
pub fn spaced(identifier: &str) -> String {
    let (mut words, mut buffer) = (String::new(), String::new());
    for part in runs(identifier).flat_map(parts) {
        if !words.is_empty() {
            words.push(' ');
        }
        words.push_str(lower_case(part, &mut buffer));
    }
    words
}

/// Whether text is several words run together, which nobody writes by chance.
pub fn is_identifier(text: &str) -> bool {
    let mut runs = runs(text);
    runs.next().is_some_and(|first| runs.next().is_some() || parts(first).nth(1).is_some())
}

/// What lies between spaces, quotes and brackets, without the punctuation that ends a clause.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    from_fn(move || take_token(&mut text))
}

/// The tokens of a text that can only be names. A name of one word is an ordinary word too.
pub fn identifiers(mut text: &str) -> impl Iterator<Item = &str> {
    let candidates = from_fn(move || {
        // Skip prose in lower case, but not its last letters: they may be the "list" of `list_tags`.
        let (prose, _) = take(&mut { text }, ASCII_LOWER | SEPARATOR);
        text = &text[prose.len() - prose.bytes().rev().take_while(u8::is_ascii_lowercase).count()..];
        take_token(&mut text)
    });
    candidates.filter(|token| token.bytes().skip(1).any(|byte| !byte.is_ascii_lowercase()) && is_identifier(token))
}

fn take_token<'a>(text: &mut &'a str) -> Option<&'a str> {
    take(text, !IN_TOKEN);
    let (mut token, classes) = take(text, IN_TOKEN);
    while let [.., b'.' | b':' | b'?' | b'!'] = token.as_bytes() {
        token = &token[..token.len() - 1];
    }
    (classes != 0).then_some(token)
}

fn lower_case<'a>(word: &str, buffer: &'a mut String) -> &'a str {
    if word.is_ascii() {
        buffer.clear();
        buffer.push_str(word);
        buffer.make_ascii_lowercase();
    } else {
        *buffer = fold_case(word);
    }
    buffer
}

fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    from_fn(move || take_run(&mut text).map(|(run, _)| run))
}

/// Takes the next stretch of letters and digits of one kind of script. Gives it, and the classes that it has.
#[inline(always)]
fn take_run<'a>(text: &mut &'a str) -> Option<(&'a str, Classes)> {
    take(text, JOINER | SEPARATOR);
    match take(text, IN_WORD) {
        (_, 0) if text.is_empty() => None,
        (_, 0) => Some(take(text, UNSPACED)),
        run => Some(run),
    }
}

/// Splits a run where the case changes, and around digits.
fn parts(mut rest: &str) -> impl Iterator<Item = &str> {
    from_fn(move || {
        let whole = Some(rest).filter(|rest| !rest.is_empty())?;
        if take(&mut rest, DIGIT | UNSPACED).0.is_empty() {
            let (capitals, _) = take(&mut rest, UPPER);
            let (small, _) = take(&mut rest, LOWER);
            // The last of several capitals starts the next word in "HTTPRoute", but not in "URLs".
            let last = capitals.floor_char_boundary(capitals.len().saturating_sub(1));
            if last > 0 && !matches!(small, "" | "s") {
                rest = &whole[last..];
            }
        }
        Some(&whole[..whole.len() - rest.len()])
    })
}

/// Takes the characters of the `wanted` classes off the start of a text. Gives them, and the classes that they have.
///
/// Every byte of a catalog passes here, so ASCII is looked up without decoding.
#[inline(always)]
fn take<'a>(text: &mut &'a str, wanted: Classes) -> (&'a str, Classes) {
    let (mut end, mut found) = (0, 0);
    while let Some(&byte) = text.as_bytes().get(end) {
        let (class, length) = match ASCII_CLASSES.get(usize::from(byte)) {
            Some(&class) => (class, 1),
            None => class_beyond_ascii(text, end),
        };
        if class & wanted == 0 {
            break;
        }
        (end, found) = (end + length, found | class);
        if wanted & ASCII_LOWER != 0 {
            let letters = leading_lower_case(&text.as_bytes()[end..]);
            (end, found) = (end + letters, found | if letters > 0 { ASCII_LOWER } else { 0 });
        }
    }
    let taken;
    (taken, *text) = text.split_at(end);
    (taken, found)
}

/// How many of the first 16 bytes are small letters in a row. Zero if there are fewer bytes.
#[inline(always)]
fn leading_lower_case(bytes: &[u8]) -> usize {
    bytes.first_chunk().map_or(0, |&block| {
        let letters = u8x16::from(block) - u8x16::splat(b'a');
        letters.min(u8x16::splat(25)).simd_eq(letters).to_bitmask().trailing_ones() as usize
    })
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

static ASCII_CLASSES: [Classes; 128] = {
    let (mut classes, mut byte) = ([0; 128], 0_u8);
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' => ASCII_LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            b'"' | b'\'' | b'`' | b'(' | b')' | b'[' | b']' | b'<' | b'>' | b',' | b';' | b'*' => SEPARATOR,
            _ if byte.is_ascii_whitespace() => SEPARATOR,
            _ => JOINER,
        };
        byte += 1;
    }
    classes
};

/// The class and the length of the character that starts at a position.
#[cold]
fn class_beyond_ascii(text: &str, position: usize) -> (Classes, usize) {
    let character = text[position..].chars().next().unwrap_or_default();
    let class = match character {
        _ if !character.is_alphanumeric() && !is_mark(character) => SEPARATOR,
        _ if is_unspaced(character) => UNSPACED,
        _ if character.is_uppercase() => UPPER,
        _ if character.is_lowercase() => OTHER_LOWER,
        _ => CASELESS,
    };
    (class, character.len_utf8())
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
