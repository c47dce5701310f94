//! Favours a tool whose whole name the request has: `get_user` over `get_user_avatar`, for "show the user".

use super::companions::Profile;
use super::keywords::Posting;

/// What a keyword score is multiplied by when the request has every noun of the tool's name.
const WHOLE_NAME_GAIN: f32 = 1.5;

/// For each term: the tools whose names have it as a noun. A tool's weights multiply to [`WHOLE_NAME_GAIN`].
#[derive(Debug, Default)]
pub struct NameNouns(Vec<Vec<Posting>>);

impl NameNouns {
    pub fn new(profiles: &[Profile]) -> Self {
        let mut lists: Vec<Vec<Posting>> = Vec::new();
        for (slot, nouns) in (0..).zip(profiles.iter().map(Profile::nouns)) {
            let weight = WHOLE_NAME_GAIN.powf((nouns.len() as f32).recip());
            for &noun in nouns {
                lists.resize_with(lists.len().max(noun as usize + 1), Vec::new);
                lists[noun as usize].push(Posting { slot, weight });
            }
        }
        Self(lists)
    }

    /// Raises the scores of the tools that are named for one of a request's terms.
    pub fn favour(&self, noun: u32, scores: &mut [f32]) {
        for posting in self.0.get(noun as usize).into_iter().flatten() {
            scores[posting.slot as usize] *= posting.weight;
        }
    }
}
