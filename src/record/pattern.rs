//! Patterns over the words of a [`Name`](super::Name).
//!
//! | Pattern | Matches |
//! |---|---|
//! | `pin`, `(pin otp)` | The word; one of the words |
//! | `pins?`, `*token`, `ключ*` | Its plural too; a word that ends so; one that starts so (not for ASCII) |
//! | `api key`, `api+key` | Two words in a row; the same, or run together |
//! | `^id`, `id$` | At the start of the name; at its end |
//! | `a & !b, c` | `a` and no `b`, or else `c` |

/// Whether the words of a name match a pattern, which is parsed once.
macro_rules! has {
    ($words:expr, $pattern:expr) => {{
        use $crate::record::Pattern;
        static PATTERN: std::sync::LazyLock<Pattern> = std::sync::LazyLock::new(|| Pattern::new($pattern));
        PATTERN.matches(&$words)
    }};
}
pub(crate) use has;

pub struct Pattern {
    alternatives: Vec<Vec<Phrase>>,
    endings: Endings,
}

/// A bitset of [`ending`]s. Every label in every answer is matched, and its last two letters rule most patterns out.
struct Endings([u32; 32]);

struct Phrase {
    is_wanted: bool,
    is_at_start: bool,
    is_at_end: bool,
    may_join: bool,
    /// Empty in a phrase of one word.
    firsts: Vec<Word>,
    lasts: Vec<Word>,
    endings: Endings,
}

/// A word's [`ending`], the word, and the test of whether another word fits it.
type Word = (usize, String, fn(&str, &str) -> bool);

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let alternatives: Vec<Vec<_>> = pattern.split(',').map(|it| it.split('&').map(Phrase::new).collect()).collect();
        Self { endings: Endings::of(alternatives.iter().flatten().flat_map(|it| &it.lasts)), alternatives }
    }

    pub fn matches(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.endings.has(ending(word)))
            && self.alternatives.iter().any(|all| all.iter().all(|phrase| phrase.is_in(words) == phrase.is_wanted))
    }

    /// Whether it matches at `word`, which follows `before`. For patterns without `^`, `$` and `&`.
    #[inline]
    pub fn matches_at(&self, before: &str, word: &str) -> bool {
        self.endings.has(ending(word)) && self.alternatives.iter().flatten().any(|it| it.length(before, word).is_some())
    }
}

impl Endings {
    fn of<'w>(words: impl Iterator<Item = &'w Word>) -> Self {
        let mut bits = [0; 32];
        words.for_each(|(ending, ..)| bits[ending / 32] |= 1 << (ending % 32));
        Self(bits)
    }

    fn has(&self, ending: usize) -> bool {
        self.0[ending / 32 % 32] >> (ending % 32) & 1 == 1
    }
}

impl Phrase {
    fn new(text: &str) -> Self {
        let phrase = text.trim_matches([' ', '!', '^', '$']);
        let is_outside_brackets = |at: usize| phrase[..at].rfind('(') <= phrase[..at].rfind(')');
        let gap = phrase.match_indices([' ', '+']).map(|(at, _)| at).find(|&at| is_outside_brackets(at));
        let (firsts, lasts) = gap.map_or((vec![], phrase), |at| (words(&phrase[..at]), &phrase[at + 1..]));
        let [is_negated, is_at_start, is_at_end, may_join] = ['!', '^', '$', '+'].map(|sign| text.contains(sign));
        let lasts = words(lasts);
        let endings = Endings::of(lasts.iter());
        Self { is_wanted: !is_negated, is_at_start, is_at_end, may_join, firsts, lasts, endings }
    }

    fn is_in(&self, words: &[String]) -> bool {
        (if self.is_at_end { words.len().saturating_sub(1) } else { 0 }..words.len()).any(|at| {
            let before = if at == 0 { "" } else { &words[at - 1] };
            self.length(before, &words[at]).is_some_and(|length| !self.is_at_start || length == at + 1)
        })
    }

    /// How many words the phrase takes, if it ends at `word`.
    fn length(&self, before: &str, word: &str) -> Option<usize> {
        // A first word of two letters ends too many other words, so it must match whole: `imdburl` is not `db+url`.
        let ends = |start: &str, it: &str| start == it || !self.is_at_start && it.len() > 2 && start.ends_with(it);
        let wanted = Some(ending(word)).filter(|ending| self.endings.has(*ending))?;
        self.lasts.iter().filter(|(ending, ..)| *ending == wanted).find_map(|(_, last, fits)| {
            match word.strip_suffix(last.as_str()).filter(|start| self.may_join && !start.is_empty()) {
                Some(start) => self.firsts.iter().any(|(_, first, _)| ends(start, first)).then_some(1),
                None if !fits(word, last) => None,
                None if self.firsts.is_empty() => Some(1),
                None => self.firsts.iter().any(|(_, first, fits)| fits(before, first)).then_some(2),
            }
        })
    }
}

/// Reads one word, or several in brackets, with any `*` and `s?` around them.
fn words(text: &str) -> Vec<Word> {
    let (list, suffixes) = text.strip_suffix("s?").map_or((text, &[""][..]), |list| (list, &["", "s"]));
    let fits: fn(&str, &str) -> bool = match (list.starts_with('*'), list.ends_with('*')) {
        (false, false) => |word, listed| word == listed,
        (true, false) => |word, listed| word.ends_with(listed),
        (false, true) => |word, listed| word.starts_with(listed),
        (true, true) => |word, listed| word.contains(listed),
    };
    let words = list.trim_matches(['*', '(', ')']).split(' ');
    let forms = words.flat_map(|word| suffixes.iter().map(move |suffix| [word, suffix].concat()));
    forms.map(|word| (ending(&word), word, fits)).collect()
}

/// A number for the last two letters. Words of other scripts may match by their start, so they all share one.
fn ending(word: &str) -> usize {
    match word.as_bytes() {
        [.., before, last] if last.is_ascii() => usize::from(before % 32) * 32 + usize::from(last % 32),
        [only] => usize::from(only % 32),
        _ => 0,
    }
}
