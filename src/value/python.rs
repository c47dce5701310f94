//! The `repr` of Python's plain data, which Python's tracers write where JSON was meant.

use std::str::Chars;

/// The same value as JSON text, which is valid only if the `repr` held nothing but literals.
pub fn to_json(repr: &str) -> Option<String> {
    let mut json = String::with_capacity(repr.len());
    let mut rest = repr.chars();
    while let Some(character) = rest.next() {
        match character {
            '\'' | '"' => json.push_str(&serde_json::to_string(&string(&mut rest, character)?).ok()?),
            'T' | 'F' | 'N' => {
                let words = [("rue", "true"), ("alse", "false"), ("one", "null")];
                let (after, word) =
                    words.iter().find_map(|(tail, word)| Some((rest.as_str().strip_prefix(tail)?, word)))?;
                json.push_str(word);
                rest = after.chars();
            }
            '(' => json.push('['),
            ')' => {
                // A tuple of one item ends in a comma.
                json.truncate(json.trim_end_matches(',').len());
                json.push(']');
            }
            _ => json.push(character),
        }
    }
    Some(json)
}

/// The string that a `repr` starts with, and what follows it.
pub fn split_string(repr: &str) -> Option<(String, &str)> {
    let mut rest = repr.chars();
    let quote = rest.next().filter(|it| matches!(it, '\'' | '"'))?;
    Some((string(&mut rest, quote)?, rest.as_str()))
}

/// Reads up to the closing quote.
fn string(rest: &mut Chars<'_>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        let (plain, after) = rest.as_str().split_at(memchr::memchr2(quote as u8, b'\\', rest.as_str().as_bytes())?);
        text.push_str(plain);
        *rest = after.chars();
        if rest.next()? == quote {
            return Some(text);
        }
        text.push(match rest.next()? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'x' => code_point(rest, 2)?,
            'u' => code_point(rest, 4)?,
            'U' => code_point(rest, 8)?,
            other => other,
        });
    }
}

fn code_point(rest: &mut Chars<'_>, digits: usize) -> Option<char> {
    char::from_u32((0..digits).try_fold(0_u32, |code, _| Some(code << 4 | rest.next()?.to_digit(16)?))?)
}
