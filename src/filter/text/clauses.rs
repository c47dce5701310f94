//! Splits a request that asks for several things.

use super::stop_words;
use super::verbs::is_verb;
use crate::filter::limits::MAX_CLAUSES;

/// Words that start the next thing to do.
const SEQUENCERS: [&str; 6] = ["then", "also", "finally", "afterwards", "additionally", "lastly"];
/// After "and" these start another thing to get. A bare noun only goes on with a list.
const DETERMINERS: [&str; 5] = ["the", "a", "an", "my", "its"];
/// After "and" or a comma these start a new request, as a verb does.
const OPENERS: [&str; 7] = ["what", "which", "who", "how", "when", "where", "please"];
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

/// A stretch of nothing but stop words, such as "After that,", is no clause by itself.
fn clause_starts(text: &str, at_joints: bool) -> Vec<usize> {
    let mut starts = vec![0];
    let (mut position, mut before, mut has_content, mut word) = (0, "", false, String::new());
    for piece in text.split_inclusive([' ', '\n', '。', '？', '！', '；']) {
        word.clear();
        word.push_str(piece.trim_matches(|character: char| !character.is_alphanumeric()));
        word.make_ascii_lowercase();
        if has_content
            && (ends_sentence(before) || SEQUENCERS.contains(&&*word) || (at_joints && is_joint(before, &word)))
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

fn is_joint(before: &str, word: &str) -> bool {
    let starts_request = || is_verb(word) || OPENERS.contains(&word);
    if before == "and " {
        starts_request() || DETERMINERS.contains(&word)
    } else {
        before.ends_with(", ") && starts_request()
    }
}

fn ends_sentence(piece: &str) -> bool {
    let piece = piece.trim_end_matches([' ', '"', '\'', ')']);
    let Some(word) = piece.strip_suffix('.') else {
        return piece.ends_with(['\n', '?', '!', ';', '。', '？', '！', '；']);
    };
    let is_title = word.len() <= MAX_ABBREVIATION && word.starts_with(|letter: char| letter.is_ascii_uppercase());
    !(is_title || ["e.g", "i.e", "vs"].contains(&word.trim_start_matches('(')))
}
