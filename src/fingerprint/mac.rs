//! HMAC-SHA256 (RFC 2104): one message through the `hmac` crate, or many short ones in SIMD lanes.

use hmac::KeyInit;
use hmac::block_api::HmacCore;
use hmac::digest::block_api::{Buffer, FixedOutputCore, UpdateCore};
use sha2::Sha256;
use sha2::block_api::compress256;
use wide::u32x8;

use super::lanes::{INITIAL_STATE, LANES, compress};
use crate::record::Digest;

const BLOCK_BYTES: usize = 64;
/// A block also holds the `0x80` that ends the message, and eight bytes of length.
const LONGEST_IN_LANE: usize = BLOCK_BYTES - 9;

/// A key with its two padded blocks already hashed, which halves the cost of a short message.
#[derive(Clone)]
pub struct MacKey {
    /// Not an `Hmac`, whose buffer starts uninitialized: it would carry what lay on the stack, such as an
    /// argument, into the cache of keys.
    general: HmacCore<Sha256>,
    inner: [u32; 8],
    outer: [u32; 8],
}

impl MacKey {
    /// Prepares a key.
    pub fn new(key: &[u8; 32]) -> Self {
        let mut block = [0; BLOCK_BYTES];
        block[..32].copy_from_slice(key);
        let state_after = |pad: u8| {
            let mut state = INITIAL_STATE;
            compress256(&mut state, &[block.map(|byte| byte ^ pad)]);
            state
        };
        Self { general: HmacCore::new(&block.into()), inner: state_after(0x36), outer: state_after(0x5c) }
    }

    /// The whole HMAC of one message.
    pub fn sign(&self, message: &[u8]) -> [u8; 32] {
        let (mut state, mut hash) = (self.general.clone(), Default::default());
        let mut buffer = Buffer::<HmacCore<Sha256>>::default();
        buffer.digest_blocks(message, |blocks| state.update_blocks(blocks));
        state.finalize_fixed_core(&mut buffer, &mut hash);
        hash.into()
    }

    /// The first half of the HMAC, which is what records hold.
    pub fn digest(&self, message: &[u8]) -> Digest {
        self.sign(message).as_chunks().0[0]
    }
}

/// Hashes messages eight at a time, each under its own key, to the first half of its HMAC.
///
/// ```
/// use toolsift::fingerprint::mac::{Batch, MacKey};
///
/// let key = MacKey::new(&[7; 32]);
/// let mut batch = Batch::default();
/// let position = batch.push(&key, b"abc");
/// assert_eq!(batch.finish()[position], key.sign(b"abc")[..16]);
/// ```
pub struct Batch {
    digests: Vec<Digest>,
    /// How many lanes hold a message, and where in `digests` each one's hash belongs.
    waiting: usize,
    positions: [usize; LANES],
    inner: [u32x8; 8],
    outer: [u32x8; 8],
    /// The block, with room for its message schedule.
    block: [u32x8; 64],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            digests: Vec::with_capacity(64),
            waiting: 0,
            positions: [0; LANES],
            inner: [u32x8::ZERO; 8],
            outer: [u32x8::ZERO; 8],
            block: [u32x8::ZERO; 64],
        }
    }
}

impl Batch {
    /// The position that the next message will get.
    pub fn next_position(&self) -> usize {
        self.digests.len()
    }

    /// Adds a message, and returns its position in what [`Batch::finish`] gives.
    pub fn push(&mut self, key: &MacKey, message: &[u8]) -> usize {
        let position = self.digests.len();
        if message.len() > LONGEST_IN_LANE {
            self.digests.push(key.digest(message));
            return position;
        }
        self.digests.push(Digest::default());
        self.load(self.waiting % LANES, key, message);
        self.positions[self.waiting % LANES] = position;
        self.waiting += 1;
        if self.waiting == LANES {
            self.run();
        }
        position
    }

    /// The hashes, in the order of their messages.
    pub fn finish(&mut self) -> &[Digest] {
        if self.waiting > 0 {
            self.run();
        }
        &self.digests
    }

    fn load(&mut self, lane: usize, key: &MacKey, message: &[u8]) {
        for word in 0..8 {
            self.inner[word].as_mut_array()[lane] = key.inner[word];
            self.outer[word].as_mut_array()[lane] = key.outer[word];
        }
        let (words, rest) = message.as_chunks();
        for (target, word) in self.block.iter_mut().zip(words) {
            target.as_mut_array()[lane] = u32::from_be_bytes(*word);
        }
        let last = rest.iter().rfold(0x8000_0000, |word, byte| word >> 8 | u32::from(*byte) << 24);
        self.block[words.len()].as_mut_array()[lane] = last;
        self.block[15].as_mut_array()[lane] = bits_after_key(message.len());
    }

    fn run(&mut self) {
        compress(&mut self.inner, &mut self.block);
        self.block[..8].copy_from_slice(&self.inner);
        self.block[8] = u32x8::splat(0x8000_0000);
        self.block[9..15].fill(u32x8::ZERO);
        self.block[15] = u32x8::splat(bits_after_key(32));
        compress(&mut self.outer, &mut self.block);

        for (lane, position) in self.positions.iter().take(self.waiting).enumerate() {
            for (bytes, word) in self.digests[*position].as_chunks_mut().0.iter_mut().zip(&self.outer) {
                *bytes = word.as_array()[lane].to_be_bytes();
            }
        }
        self.block[..16].fill(u32x8::ZERO);
        self.waiting = 0;
    }
}

/// The length that SHA-256's padding states: the key's block, then the message.
fn bits_after_key(message_bytes: usize) -> u32 {
    (BLOCK_BYTES + message_bytes) as u32 * 8
}
