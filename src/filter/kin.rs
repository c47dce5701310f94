//! Stems that begin alike, which the stemmer leaves apart: "repo" and "repository", or the cases
//! of a Russian noun.

use rustc_hash::FxHashMap;

/// Kin share at least this many letters at their start.
const FEWEST_LETTERS: usize = 4;
/// The letters of a stem that are compared.
const MOST_LETTERS: usize = 10;
/// A beginning that more stems have says nothing, and would take long to search.
const LARGEST_FAMILY: usize = 16;

/// The start of a stem, padded with zeros. All zeros if it is too short to have kin, or is no word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beginning([u16; MOST_LETTERS]);

impl Beginning {
    pub fn of(stem: &str) -> Self {
        let mut letters = [0; MOST_LETTERS];
        letters.iter_mut().zip(stem.chars()).for_each(|(slot, letter)| *slot = letter as u16);
        let has_kin = letters[FEWEST_LETTERS - 1] != 0 && !stem.bytes().any(|byte| byte.is_ascii_digit());
        if has_kin { Self(letters) } else { Self::default() }
    }

    fn family(self) -> u64 {
        self.0[..FEWEST_LETTERS].iter().fold(0, |key, &letter| key << 16 | u64::from(letter))
    }

    /// Whether the shorter, but for its last letter, starts the longer.
    fn is_kin_of(self, other: Self) -> bool {
        let common = self.0.iter().zip(other.0).take_while(|&(&own, theirs)| own == theirs).count();
        [self, other].iter().any(|stem| stem.0.get(common + 1).is_none_or(|&letter| letter == 0))
    }
}

/// The beginnings of a catalog's terms, by term number.
#[derive(Debug, Default)]
pub struct Kin {
    /// Each term's beginning, and the term before it in its family.
    members: Vec<(Beginning, u32)>,
    youngest: FxHashMap<u64, u32>,
}

impl Kin {
    /// Adds the next term.
    pub fn push(&mut self, beginning: Beginning) {
        let number = self.members.len() as u32;
        let elder = self.youngest.insert(beginning.family(), number);
        self.members.push((beginning, elder.unwrap_or(u32::MAX)));
    }

    pub fn beginning(&self, number: u32) -> Beginning {
        self.members.get(number as usize).map(|member| member.0).unwrap_or_default()
    }

    /// The numbers of the terms that are kin to a stem, its own included.
    pub fn of(&self, stem: Beginning) -> Vec<u32> {
        let mut found = Vec::new();
        let mut next = self.youngest.get(&stem.family()).copied().filter(|_| stem != Beginning::default());
        for _ in 0..=LARGEST_FAMILY {
            let Some((number, &(member, elder))) = next.and_then(|next| Some((next, self.members.get(next as usize)?)))
            else {
                return found;
            };
            if member.is_kin_of(stem) {
                found.push(number);
            }
            next = Some(elder);
        }
        Vec::new()
    }
}
