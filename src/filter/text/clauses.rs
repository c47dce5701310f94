//! Splits a request that asks for several things.

use super::stop_words;
use super::verbs::is_verb;
use crate::filter::limits::MAX_CLAUSES;

/// Words that start the next thing to do.
const SEQUENCERS: [&str; 6] = ["then", "also", "finally", "afterwards", "additionally", "lastly"];
/// After "and" or a comma these start a new request, as a verb does. A bare noun only goes on with a list.
const OPENERS: [&str; 12] = ["the", "a", "an", "my", "its", "what", "which", "who", "how", "when", "where", "please"];
/// A full stop after a word this short ends an abbreviation or an initial.
const MAX_ABBREVIATION: usize = 2;

/// The clauses of a request, or none if it has only one. Past [`MAX_CLAUSES`], neighbours are joined.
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
    let starts = clause_starts(text);
    let count = starts.len().min(MAX_CLAUSES);
    if count < 2 {
        return Vec::new();
    }
    let start = |clause: usize| starts.get(clause * starts.len() / count).copied().unwrap_or(text.len());
    (0..count).map(|clause| text[start(clause)..start(clause + 1)].trim()).collect()
}

/// A stretch of nothing but stop words, such as "After that,", is no clause by itself.
fn clause_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    let (mut position, mut before, mut has_content, mut word) = (0, "", false, String::new());
    for piece in text.split_inclusive([' ', '\n', '。', '？', '！', '；']) {
        word.clear();
        word.push_str(piece.trim_matches(|character: char| !character.is_alphanumeric()));
        word.make_ascii_lowercase();
        if has_content && is_boundary(before, &word) {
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

fn is_boundary(before: &str, word: &str) -> bool {
    let is_joint = before == "and " || before.ends_with(", ");
    ends_sentence(before) || SEQUENCERS.contains(&word) || (is_joint && (is_verb(word) || OPENERS.contains(&word)))
}

fn ends_sentence(piece: &str) -> bool {
    let piece = piece.trim_end_matches([' ', '"', '\'', ')']);
    let Some(word) = piece.strip_suffix('.') else {
        return piece.ends_with(['\n', '?', '!', ';', '。', '？', '！', '；']);
    };
    let is_title = word.len() <= MAX_ABBREVIATION && word.starts_with(|letter: char| letter.is_ascii_uppercase());
    !(is_title || ["e.g", "i.e", "vs"].contains(&word.trim_start_matches('(')))
}
