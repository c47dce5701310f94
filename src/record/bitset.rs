//! The 128-bit fingerprint, and how two of them compare.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Digest;

/// A fingerprint: one bit for each feature of a value, chosen by a keyed hash.
///
/// ```
/// use toolsift::record::Bitset;
///
/// let contacts = Bitset::from_hex("04002802000000000009000808000000").unwrap();
/// let contact = Bitset::from_hex("00002802000000000009000008000800").unwrap();
/// assert_eq!(contacts.compare(contact).shared, 6);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bitset(pub u128);

/// How two fingerprints overlap. It means something only within one scope, tool and argument.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// How many bits are set in both.
    pub shared: u32,
    /// How many bits are set in the first alone.
    pub only_a: u32,
    /// How many bits are set in the second alone.
    pub only_b: u32,
    /// Shared bits over all set bits. Collisions inflate it for long values.
    pub jaccard: f64,
    /// The Jaccard similarity of the features, corrected for collisions.
    pub estimate: f64,
    /// Shared bits over the smaller side's bits. It is noise when that side has only a few.
    pub containment: f64,
    /// What the scores amount to.
    pub verdict: Similarity,
}

/// A comparison in one word. `same` means equal bits. Only equal `eq` hashes prove that the values are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Similarity {
    /// Every bit agrees.
    Same,
    /// One value is a small edit of the other.
    Similar,
    /// One value is a part of the other, as a file name is of its path.
    Contained,
    /// One value replaced the other.
    Different,
}

/// The `estimate` that splits small edits from replacements.
pub const SIMILAR: f64 = 0.30;
/// The share of the smaller value's features, corrected for collisions, that makes it a part of the larger.
pub const CONTAINED: f64 = 0.75;
/// Containment counts only if unrelated values would share as many bits less often than this.
const MAX_CHANCE: f64 = 0.002;

impl Bitset {
    /// Reads 32 hex digits, in either case.
    pub fn from_hex(text: &str) -> Option<Self> {
        let mut bytes = [0; 16];
        hex::decode_to_slice(text, &mut bytes).ok()?;
        Some(Self(u128::from_be_bytes(bytes)))
    }

    /// The 32 hex digits, with bit 0 last.
    pub fn to_hex(self) -> String {
        hex::encode(self.0.to_be_bytes())
    }

    /// The bit that a feature with this hash sets.
    pub fn bit_for(hash: &Digest) -> u8 {
        hash[0] % 128
    }

    /// The fingerprint of the features with these hashes.
    pub fn from_hashes(hashes: &[Digest]) -> Self {
        // By bytes, since WebAssembly has no 128-bit shift.
        let mut bytes = [0; 16];
        for bit in hashes.iter().map(Self::bit_for) {
            bytes[usize::from(bit / 8)] |= 1 << (bit % 8);
        }
        Self(u128::from_le_bytes(bytes))
    }

    /// How many bits are set.
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The set bits, ascending.
    pub fn bits(self) -> impl Iterator<Item = u8> {
        (0..128).filter(move |bit| self.0 >> bit & 1 == 1)
    }

    /// Measures the overlap with `other`. An empty side overlaps nothing.
    pub fn compare(self, other: Self) -> Comparison {
        self.compare_with(other, SIMILAR, CONTAINED)
    }

    /// [`Bitset::compare`], with other thresholds than [`SIMILAR`] and [`CONTAINED`] for its verdict.
    pub fn compare_with(self, other: Self, similar: f64, contained: f64) -> Comparison {
        let shared = (self.0 & other.0).count_ones();
        let union = (self.0 | other.0).count_ones();
        let smaller = self.count().min(other.count());
        let estimate = share(self.shared_features(other), features_behind(union));
        let verdict = if self == other && shared > 0 {
            Similarity::Same
        } else if estimate >= similar {
            Similarity::Similar
        } else if self.nests_with(other, contained) {
            Similarity::Contained
        } else {
            Similarity::Different
        };
        Comparison {
            shared,
            only_a: self.count() - shared,
            only_b: other.count() - shared,
            jaccard: share(shared.into(), union.into()),
            estimate,
            containment: share(shared.into(), smaller.into()),
            verdict,
        }
    }

    /// Whether at least this share of the smaller side lies in the larger, and not by chance.
    fn nests_with(self, other: Self, min_share: f64) -> bool {
        let fill = f64::from(self.count().max(other.count())) / 128.0;
        let shared = f64::from((self.0 & other.0).count_ones());
        self.estimated_containment(other) >= min_share && shared * fill.ln() <= MAX_CHANCE.ln()
    }

    /// Containment, corrected for the bits that a nearly full fingerprint shares with any other by chance.
    fn estimated_containment(self, other: Self) -> f64 {
        share(self.shared_features(other), features_behind(self.count().min(other.count())))
    }

    fn shared_features(self, other: Self) -> f64 {
        let union = (self.0 | other.0).count_ones();
        features_behind(self.count()) + features_behind(other.count()) - features_behind(union)
    }
}

/// The number of features that most likely set this many bits. A full set would give infinity.
fn features_behind(bits: u32) -> f64 {
    (1.0 - f64::from(bits.min(127)) / 128.0).ln() / (1.0 - 1.0 / 128.0_f64).ln()
}

fn share(part: f64, whole: f64) -> f64 {
    if part > 0.0 && whole > 0.0 { (part / whole).min(1.0) } else { 0.0 }
}
