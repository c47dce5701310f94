//! Splits a request that asks for several things.

use super::stop_words;
use super::verbs::is_verb;
use crate::filter::limits::MAX_CLAUSES;

/// Words that start the next thing to do.
const SEQUENCERS: [&str; 6] = ["then", "also", "finally", "afterwards", "additionally", "lastly"];
/// What may end a word, and with it a sentence.
const BREAKS: [char; 6] = [' ', '\n', '。', '？', '！', '；'];
/// A full stop after a word this short ends an abbreviation or an initial.
const MAX_ABBREVIATION: usize = 2;

/// The clauses of a request, or none if it has only one. Past [`MAX_CLAUSES`], sentences
/// stay whole, and then neighbours are joined.
///
/// ```
/// use toolsift::filter::text::clauses;
///
/// assert_eq!(clauses("Find the invoice and mail receipt, then archive it. Thanks!"), [
///     "Find the invoice and mail receipt,",
///     "then archive it. Thanks!",
/// ]);
/// assert!(clauses("Compare salt and pepper").is_empty());
/// ```
pub fn clauses(text: &str) -> Vec<&str> {
    let mut starts = clause_starts(text, true);
    if starts.len() > MAX_CLAUSES {
        starts = Some(clause_starts(text, false)).filter(|sentences| sentences.len() > 1).unwrap_or(starts);
    }
    let count = starts.len().min(MAX_CLAUSES);
    if count < 2 {
        return Vec::new();
    }
    let start = |clause: usize| starts.get(clause * starts.len() / count).copied().unwrap_or(text.len());
    (0..count).map(|clause| text[start(clause)..start(clause + 1)].trim()).collect()
}

/// The first sentence of a text, or its first line if that ends sooner.
///
/// ```
/// assert_eq!(toolsift::filter::text::first_sentence(" Mail Dr. Who. Needs a key."), "Mail Dr. Who.");
/// ```
pub fn first_sentence(text: &str) -> &str {
    let (text, mut length) = (text.trim_start(), 0);
    for piece in text.split_inclusive(BREAKS) {
        length += piece.len();
        if ends_sentence(piece) {
            break;
        }
    }
    text[..length].trim_end()
}

/// A stretch of nothing but stop words, such as "After that,", is no clause by itself.
fn clause_starts(text: &str, within_sentences: bool) -> Vec<usize> {
    let mut starts = vec![0];
    let (mut position, mut before, mut has_content, mut word) = (0, "", false, String::new());
    for piece in text.split_inclusive(BREAKS) {
        word.clear();
        word.push_str(piece.trim_matches(|character: char| !character.is_alphanumeric()));
        word.make_ascii_lowercase();
        if has_content
            && (ends_sentence(before)
                || SEQUENCERS.contains(&&*word)
                || (within_sentences && joins_clauses(before, &word)))
        {
            starts.push(position);
            has_content = false;
        }
        has_content = has_content || (word.len() > 1 && !stop_words::contains(&word) && !SEQUENCERS.contains(&&*word));
        if piece != " " {
            before = piece;
        }
        position += piece.len();
    }
    if !has_content {
        starts.pop();
    }
    starts
}

/// "and" or a comma starts a clause only before a verb. Before a noun, it continues a list.
fn joins_clauses(before: &str, word: &str) -> bool {
    (before == "and " || before.ends_with(", ")) && is_verb(word)
}

fn ends_sentence(piece: &str) -> bool {
    let piece = piece.trim_end_matches([' ', '"', '\'', ')']);
    let Some(word) = piece.strip_suffix('.') else {
        return piece.ends_with(['\n', '?', '!', ';', '。', '？', '！', '；']);
    };
    let is_title = word.len() <= MAX_ABBREVIATION && word.starts_with(|letter: char| letter.is_ascii_uppercase());
    !(is_title || ["e.g", "i.e", "vs"].contains(&word.trim_start_matches('(')))
}
