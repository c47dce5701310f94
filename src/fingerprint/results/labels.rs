//! Values that are known by the name before them, as a member of an object or as `label: value` in text.

use rustc_hash::FxHashMap;

use super::output::Kind;
use super::shapes::{self, has_digit};
use crate::fingerprint::secrets;

const MAX_WORD_BYTES: usize = 24;
/// The cache is cleared at this size, so that words chosen to collide cannot make it slow.
const MAX_CACHED: usize = 256;
/// From this length, a word of letters and digits is taken for a random one.
const MIN_RANDOM_BYTES: usize = 8;

/// The label of each pair of words that has been looked up.
pub type LabelCache<'t> = FxHashMap<[&'t [u8]; 2], Option<Label>>;

/// What a name says of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The id of a request or a process.
    CallId,
    /// The id of a message or an event.
    MessageId,
    /// The id of anything else, which is masked only for its shape.
    OtherId,
    /// A bare `id`, which may number the things that an agent works through.
    BareId,
    /// A duration or a clock's reading.
    Time,
    /// A moment, if its value is a Unix time; `created: 3` is a count.
    Moment,
    /// A secret.
    Secret,
}

impl Label {
    /// What the last two words of a text say.
    pub fn ending(text: &[u8]) -> Option<Self> {
        Self::ending_by(text, Self::of_letters)
    }

    /// [`Label::ending`] with a cache, because a long text repeats its labels.
    pub fn ending_cached<'t>(text: &'t [u8], known: &mut LabelCache<'t>) -> Option<Self> {
        if known.len() == MAX_CACHED {
            known.clear();
        }
        Self::ending_by(text, |words| *known.entry(words).or_insert_with(|| Self::of_letters(words)))
    }

    fn ending_by<'t>(text: &'t [u8], of_words: impl FnOnce([&'t [u8]; 2]) -> Option<Self>) -> Option<Self> {
        let (rest, word) = split_last_word(text);
        if rest.last().is_some_and(|byte| !byte.is_ascii()) && secrets::ends_in_other_secret(text) {
            return Some(Self::Secret);
        }
        let rest = if let [rest @ .., b'_' | b'-' | b' ' | b'.'] = rest { rest } else { rest };
        (!word.is_empty()).then(|| of_words([split_last_word(rest).1, word]))?
    }

    fn of_letters([before, word]: [&[u8]; 2]) -> Option<Self> {
        let [first, second] = &mut [[0; MAX_WORD_BYTES]; 2];
        Self::of_words(lower_case(before, first), lower_case(word, second))
    }

    fn of_words(before: &str, word: &str) -> Option<Self> {
        Some(match (before, word) {
            (_, "") => return None,
            (_, "pid" | "ppid" | "requestid" | "traceid" | "traceparent" | "nonce" | "ray") => Self::CallId,
            ("request" | "req" | "trace" | "span" | "correlation" | "invocation" | "process", "id") => Self::CallId,
            ("message" | "msg" | "event" | "sent", "id") => Self::MessageId,
            ("", "id") => Self::BareId,
            (_, "duration" | "elapsed" | "latency" | "took" | "uptime" | "timestamp" | "ts") => Self::Time,
            (_, "ms" | "millis" | "seconds" | "secs") => Self::Time,
            ("", "time") | (_, "at" | "date" | "now" | "created" | "updated" | "modified" | "expires") => Self::Moment,
            (_, "time") => Self::Time,
            _ if secrets::is_plainly_secret(before, word) => Self::Secret,
            (_, "id") => Self::OtherId,
            _ => return None,
        })
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::CallId => Kind::CallId,
            Self::MessageId | Self::OtherId | Self::BareId => Kind::ItemId,
            Self::Time | Self::Moment | Self::Secret => Kind::Other,
        }
    }

    /// How many bytes at the start of a text are such a value.
    pub fn value_length(self, text: &[u8]) -> usize {
        let id = || &text[..text.iter().take_while(|it| it.is_ascii_alphanumeric() || b"_-".contains(it)).count()];
        let is_random =
            |word: &[u8]| word.len() >= MIN_RANDOM_BYTES && has_digit(word) && word.iter().any(u8::is_ascii_alphabetic);
        match self {
            Self::CallId | Self::MessageId if !is_literal(id()) => id().len(),
            Self::BareId if id().split(|byte| b"_-".contains(byte)).any(is_random) => id().len(),
            Self::Time => shapes::number_length(text),
            Self::Moment if text.starts_with(b"1") && shapes::digits(text) >= 10 => shapes::number_length(text),
            Self::Secret if !is_literal(id()) => secret_length(text),
            _ => 0,
        }
    }
}

fn is_literal(word: &[u8]) -> bool {
    matches!(word, b"null" | b"true" | b"false" | b"None" | b"True" | b"False")
}

/// Up to the next space, past the scheme of an `Authorization` header. One or two digits are a count.
fn secret_length(text: &[u8]) -> usize {
    if (1..=2).contains(&shapes::digits(text)) && shapes::digits(text) == shapes::word_length(text) {
        return 0;
    }
    let scheme = [&b"Bearer "[..], b"Basic "].into_iter().find(|it| text.starts_with(it)).map_or(0, <[u8]>::len);
    scheme + text[scheme..].iter().take_while(|it| !it.is_ascii_whitespace() && !b"\"',".contains(it)).count()
}

/// A word is lower-case letters with perhaps a capital before them, or else capitals.
pub fn split_last_word(text: &[u8]) -> (&[u8], &[u8]) {
    let count = |is_letter: fn(&u8) -> bool| text.iter().rev().take_while(|byte| is_letter(byte)).count();
    let length = match count(u8::is_ascii_lowercase) {
        0 => count(u8::is_ascii_uppercase),
        lower => lower + usize::from(text[..text.len() - lower].last().is_some_and(u8::is_ascii_uppercase)),
    };
    text.split_at(text.len() - length)
}

/// Empty for a word longer than any label.
fn lower_case<'b>(word: &[u8], buffer: &'b mut [u8]) -> &'b str {
    let Some(lowered) = buffer.get_mut(..word.len()) else { return "" };
    lowered.iter_mut().zip(word).for_each(|(lower, letter)| *lower = letter.to_ascii_lowercase());
    str::from_utf8(lowered).unwrap_or_default()
}
