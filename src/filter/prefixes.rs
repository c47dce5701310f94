//! Prefix matches between stems that the stemmer leaves apart: "repo" and "repository", or the
//! cases of a Russian noun.

use rustc_hash::FxHashMap;

/// Two stems must share this many letters at their start, which also name their bucket.
const MIN_LETTERS: usize = 4;
/// The letters of a stem that are compared.
const MAX_LETTERS: usize = 10;
/// A prefix that more stems than this share is ignored: it says little, and would take long to search.
const MAX_BUCKET: usize = 16;

/// The start of a stem, padded with zeros. All zeros if it is too short to match, or is no word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefix([u16; MAX_LETTERS]);

impl Prefix {
    pub fn of(stem: &str) -> Self {
        let mut letters = [0; MAX_LETTERS];
        letters.iter_mut().zip(stem.chars()).for_each(|(slot, letter)| *slot = letter as u16);
        let can_match = letters[MIN_LETTERS - 1] != 0 && !stem.bytes().any(|byte| byte.is_ascii_digit());
        if can_match { Self(letters) } else { Self::default() }
    }

    fn bucket(self) -> u64 {
        self.0[..MIN_LETTERS].iter().fold(0, |key, &letter| key << 16 | u64::from(letter))
    }

    /// Whether the shorter, but for its last letter, starts the longer.
    fn matches(self, other: Self) -> bool {
        let common = self.0.iter().zip(other.0).take_while(|&(&own, theirs)| own == theirs).count();
        [self, other].iter().any(|stem| stem.0.get(common + 1).is_none_or(|&letter| letter == 0))
    }
}

/// The prefixes of a catalog's terms, by term number. Each bucket is a linked list.
#[derive(Debug, Default)]
pub struct PrefixIndex {
    /// Each term's prefix, and the next term in its bucket.
    entries: Vec<(Prefix, u32)>,
    heads: FxHashMap<u64, u32>,
}

impl PrefixIndex {
    /// Adds the next term.
    pub fn push(&mut self, prefix: Prefix) {
        let next = self.heads.insert(prefix.bucket(), self.entries.len() as u32);
        self.entries.push((prefix, next.unwrap_or(u32::MAX)));
    }

    pub fn prefix(&self, number: u32) -> Prefix {
        self.entries.get(number as usize).map(|entry| entry.0).unwrap_or_default()
    }

    /// The numbers of the terms that match a prefix and are `wanted`.
    pub fn matching(&self, prefix: Prefix, wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut found = Vec::new();
        let mut next = self.heads.get(&prefix.bucket()).copied().filter(|_| prefix != Prefix::default());
        for _ in 0..=MAX_BUCKET {
            let Some((number, &(entry, after))) = next.and_then(|next| Some((next, self.entries.get(next as usize)?)))
            else {
                return found;
            };
            if entry.matches(prefix) && wanted(number) {
                found.push(number);
            }
            next = Some(after);
        }
        Vec::new()
    }
}
