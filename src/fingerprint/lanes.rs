//! The SHA-256 compression function (FIPS 180-4, section 6.2.2) on eight messages at once.
//!
//! Eight lanes are two simd128 vectors, so the processor can work on one while it waits for the other's result.

use wide::u32x8;

pub const LANES: usize = 8;

pub const INITIAL_STATE: [u32; 8] =
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];

const ROUND_CONSTANTS: [[u32; 8]; 8] = [
    [0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5],
    [0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174],
    [0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da],
    [0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967],
    [0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85],
    [0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070],
    [0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3],
    [0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2],
];

/// The exclusive or of rotations to the right. simd128 has no rotate instruction.
macro_rules! rotations {
    ($x:expr, $($by:literal),+) => { $((($x >> ($by as u32)) | ($x << (32 - $by as u32))))^+ };
}

/// Folds the block in the schedule's first 16 words into each lane's state, and overwrites the other words.
#[inline(never)]
pub fn compress(state: &mut [u32x8; 8], schedule: &mut [u32x8; 64]) {
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = *state;
    for (eighth, constants) in ROUND_CONSTANTS.iter().enumerate() {
        macro_rules! round {
            ($step:literal, $a:ident $b:ident $c:ident $d:ident $e:ident $f:ident $g:ident $h:ident) => {
                let t = eighth * 8 + $step;
                if eighth < 6 {
                    let (early, late) = (schedule[t + 1], schedule[t + 14]);
                    let sigma0 = rotations!(early, 7, 18) ^ (early >> 3_u32);
                    let sigma1 = rotations!(late, 17, 19) ^ (late >> 10_u32);
                    schedule[t + 16] = schedule[t] + sigma0 + schedule[t + 9] + sigma1;
                }
                let choice = $g ^ ($e & ($f ^ $g));
                let majority = $b ^ (($a ^ $b) & ($b ^ $c));
                let sum = $h + u32x8::splat(constants[$step]) + schedule[t] + choice + rotations!($e, 6, 11, 25);
                $d += sum;
                $h = sum + majority + rotations!($a, 2, 13, 22);
            };
        }
        // Written out, so that the working variables are renamed and never moved.
        round!(0, a b c d e f g h);
        round!(1, h a b c d e f g);
        round!(2, g h a b c d e f);
        round!(3, f g h a b c d e);
        round!(4, e f g h a b c d);
        round!(5, d e f g h a b c);
        round!(6, c d e f g h a b);
        round!(7, b c d e f g h a);
    }
    for (word, mixed) in state.iter_mut().zip([a, b, c, d, e, f, g, h]) {
        *word += mixed;
    }
}
