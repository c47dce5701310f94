//! A shared guard survives any entry in its store. One that does not open, or is there twice, changes no warning and
//! causes no block.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use toolsift::fingerprint::MasterKey;
use toolsift::fingerprint::mac::MacKey;
use toolsift::loops::{AnalyzeOptions, GuardSettings, LiveCall, Outcome, SharedGuard, StoreRequest, Stored, Verdict};
use toolsift::value::Value;

const KEY: [u8; 32] = [7; 32];
/// The store would drop none of so many entries.
const MAX_STEPS: usize = 16;

/// A replica, and the entries that its store has, each with its time.
struct Replica(SharedGuard, Vec<(String, f64)>);

impl Replica {
    fn new(block: bool, seed: u64) -> Self {
        let (settings, key) = (GuardSettings { block, ..Default::default() }, MasterKey::from_bytes(&KEY, false));
        Self(SharedGuard::new(AnalyzeOptions::default(), settings, &key.unwrap(), seed), Vec::new())
    }

    fn check(&mut self, call: LiveCall<'_>) -> Verdict {
        let stored = Vec::from_iter(self.1.iter().map(|(entry, time)| Stored { entry, time: *time }));
        self.0.check(call, Some(&stored))
    }
}

// A step is a call that another replica stores, the kind of bad entry that follows it, and bytes to make that of.
libfuzzer_sys::fuzz_target!(|input: (bool, Vec<(u8, u8, &[u8])>)| {
    let (block, steps) = input;
    let [mut writer, mut clean, mut soiled, mut deceived] = [0, 1, 2, 3].map(|seed| Replica::new(block, seed));
    for (number, &(bits, kind, bytes)) in steps.iter().take(MAX_STEPS).enumerate() {
        let bit = |place: u8| usize::from(bits >> place & 1);
        let arguments = Value::parse([r#"{"path": "a.txt"}"#, r#"{"path": "b.txt", "page": 2}"#][bit(0)]).unwrap();
        let call = LiveCall::new(["deploy", "login"][bit(1)], &arguments, 1000.0 * number as f64);
        if bit(2) == 0 {
            match (clean.check(call), soiled.check(call)) {
                // A guard that may have missed a call warns where it would have blocked.
                (Verdict::Block { .. }, Verdict::Warn { .. }) => {}
                (expected, verdict) => assert_eq!(verdict, expected),
            }
            deceived.check(call);
        }

        let (outcome, answer) = ([Outcome::Failure, Outcome::Success][bit(3)], ["denied", "done"][bit(4)].into());
        let request = writer.0.writing(call, outcome, Some(&answer), 0.0, f64::INFINITY);
        clean.1.push((request.entry.clone(), call.now));
        soiled.1.push((request.entry.clone(), call.now));
        let earlier = &clean.1[usize::from(kind / 4) % clean.1.len()].0;
        let bad = match kind % 4 {
            0 => None,
            1 => Some(String::from_utf8_lossy(bytes).into()),
            2 => Some(earlier[..earlier.len().saturating_sub(bytes.len())].into()),
            _ => Some(URL_SAFE_NO_PAD.encode(laid_over(URL_SAFE_NO_PAD.decode(earlier).unwrap(), bytes))),
        };
        soiled.1.extend(bad.map(|entry| (entry, call.now)));
        let time = [call.now, f64::NAN, f64::INFINITY, -1e308][usize::from(bits >> 6)];
        deceived.1.push((forged(&request, bytes), time));
    }
});

fn laid_over(mut original: Vec<u8>, changes: &[u8]) -> Vec<u8> {
    original.iter_mut().zip(changes).for_each(|(byte, change)| *byte ^= change);
    original
}

/// The entry, changed behind its encryption, as a guard with the key and a bug might write it.
fn forged(StoreRequest { name, entry, .. }: &StoreRequest, changes: &[u8]) -> String {
    let version = name.split_once(':').unwrap().0;
    let key = MacKey::new(&KEY).sign(format!("loop guard|{version}|entries").as_bytes());
    let (cipher, aad) = (ChaCha20Poly1305::new(&key.into()), name.as_bytes());
    let bytes = URL_SAFE_NO_PAD.decode(entry).unwrap();
    let (nonce, msg) = bytes.split_first_chunk::<12>().unwrap();
    let plain = laid_over(cipher.decrypt(&(*nonce).into(), Payload { msg, aad }).unwrap(), changes);
    let sealed = cipher.encrypt(&(*nonce).into(), Payload { msg: &plain, aad }).unwrap();
    URL_SAFE_NO_PAD.encode([&nonce[..], &sealed].concat())
}
