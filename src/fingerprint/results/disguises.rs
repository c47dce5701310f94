//! Finds a secret that an answer repeats in Base64, as in `Basic dXNlcjpodW50ZXIy`, or in part, as in `sk-ab…wxyz`.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use memchr::memmem;

use super::escapes::Unescaped;
use crate::fingerprint::secrets::spelled_out;

/// Shorter parts occur by chance.
const MIN_PART_BYTES: usize = 4;
/// Each secret costs several passes over the answer.
const MAX_SPELLED_OUT: usize = 64;
const CUT_MARKS: [&str; 4] = ["…", "..", "*", "•"];

/// Secrets and their encodings, each as the `text` of an [`Unescaped`].
#[derive(Default)]
pub struct Disguises {
    secrets: Vec<String>,
    encodings: Vec<String>,
}

impl Disguises {
    /// Adds a withheld text. If it contains secrets, as `DB_PASSWORD=abc` does, adds only those.
    pub fn add(&mut self, text: &str) {
        let inner: Vec<_> = spelled_out(text).take(MAX_SPELLED_OUT).collect();
        for secret in if inner.is_empty() { vec![text] } else { inner } {
            let plain = Unescaped::new(secret).text;
            if plain.len() >= MIN_PART_BYTES && !self.secrets.contains(&plain) {
                self.secrets.push(plain);
                self.add_encodings(secret);
            }
        }
    }

    /// Base64 encodes three bytes at a time, so a secret within a longer text has three encodings. The characters at
    /// either end also depend on its neighbours, and are left out.
    fn add_encodings(&mut self, secret: &str) {
        for offset in 0..3 {
            let bytes = [&[0; 2][..offset], secret.as_bytes()].concat();
            for alphabet in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
                let encoded = alphabet.encode(&bytes);
                let own = encoded.get((offset * 8).div_ceil(6)..bytes.len() * 8 / 6).unwrap_or_default();
                let own = Unescaped::new(own).text;
                if own.len() >= MIN_PART_BYTES && !self.encodings.contains(&own) {
                    self.encodings.push(own);
                }
            }
        }
    }

    /// The parts of `source` to strike out.
    pub fn find_all(&self, source: &str, unescaped: &Unescaped) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for encoding in &self.encodings {
            let mut covered = 0;
            for part in unescaped.find_all(encoding) {
                if part.end > covered {
                    let word = base64_word(source.as_bytes(), part);
                    covered = word.end;
                    found.push(word);
                }
            }
        }
        for secret in &self.secrets {
            let parts = starts_and_ends(unescaped.text.as_bytes(), secret.as_bytes());
            found.extend(parts.into_iter().map(|part| unescaped.source(part)).filter(|part| is_cut(source, part)));
        }
        found
    }
}

fn base64_word(text: &[u8], part: Range<usize>) -> Range<usize> {
    let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_%".contains(byte);
    let start = part.start - text[..part.start].iter().rev().take_while(is_digit).count();
    start..part.end + text[part.end..].iter().take_while(|byte| is_digit(byte) || **byte == b'=').count()
}

/// Each longest run of `text` that the secret starts or ends with. No byte is compared twice in one direction.
fn starts_and_ends(text: &[u8], secret: &[u8]) -> Vec<Range<usize>> {
    let (head, tail) = (&secret[..MIN_PART_BYTES], &secret[secret.len() - MIN_PART_BYTES..]);
    let (mut parts, mut from, mut to) = (Vec::new(), 0, text.len());
    while let Some(start) = memmem::find(&text[from..], head).map(|at| from + at) {
        from = start + text[start..].iter().zip(secret).take_while(|(a, b)| a == b).count();
        parts.push(start..from);
    }
    while let Some(end) = memmem::rfind(&text[..to], tail).map(|at| at + MIN_PART_BYTES) {
        to = end - text[..end].iter().rev().zip(secret.iter().rev()).take_while(|(a, b)| a == b).count();
        parts.push(to..end);
    }
    parts
}

/// "Wrong password" does not repeat `password1`. So a part counts only if it has a digit, or one of [`CUT_MARKS`]
/// beside it.
fn is_cut(text: &str, part: &Range<usize>) -> bool {
    text[part.clone()].contains(|it: char| it.is_ascii_digit())
        || CUT_MARKS.iter().any(|mark| text[..part.start].ends_with(mark) || text[part.end..].starts_with(mark))
}
