//! Fingerprints whose scores depend on no key.
//!
//! Each key makes different features collide, so a score near a threshold falls on either side by chance. With a fixed
//! key, the result is at least repeatable. With a new key for each run, the same input would give different findings.

use std::sync::LazyLock;

use super::features::Features;
use super::mac::{Batch, MacKey};
use crate::record::{Bitset, Digest};

/// A shuffle takes 16 random bits for each of the 128 places.
pub(super) const SHUFFLE_DIGESTS: u8 = 16;

static PUBLIC_KEY: LazyLock<MacKey> = LazyLock::new(|| MacKey::new(&[0; 32]));

/// One bit for each feature, by a public hash. Anyone can test a guess against the result, so it must not be given out
/// as it is.
///
/// ```
/// use toolsift::fingerprint::features::Features;
/// use toolsift::fingerprint::public_bits::public_bits;
///
/// let bits = |text| public_bits(&Features::of_text(text, 40).unwrap());
/// assert_eq!(bits("open bugs"), bits("Open  bugs"));
/// assert_ne!(bits("open bugs"), bits("open tasks"));
/// ```
pub fn public_bits(features: &Features) -> Bitset {
    let mut batch = Batch::default();
    for feature in features.iter() {
        batch.push(&PUBLIC_KEY, feature.as_bytes());
    }
    Bitset::from_hashes(batch.finish())
}

/// The bits in the order that these secret digests choose (Fisher and Yates). Counts and overlaps stay as they were.
pub(super) fn shuffled(bits: Bitset, digests: &[Digest]) -> Bitset {
    let mut places: [bool; 128] = std::array::from_fn(|place| bits.0 >> place & 1 == 1);
    for (place, random) in (0..places.len()).zip(digests.as_flattened().as_chunks().0) {
        places.swap(place, (usize::from(u16::from_le_bytes(*random)) * (place + 1)) >> 16);
    }
    Bitset(places.iter().fold(0, |so_far, is_set| so_far << 1 | u128::from(*is_set)))
}
