//! The master key, and how it is read.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::{Error, Result};

/// The 32 bytes from which every other key is derived. It has no `Debug`, so nothing can print it.
pub struct MasterKey([u8; 32]);

impl MasterKey {
    /// Takes the bytes as they are, unless they are a published test key.
    pub fn from_bytes(bytes: &[u8], allow_test_key: bool) -> Result<Self> {
        let key: [u8; 32] =
            bytes.try_into().map_err(|_| Error::invalid(format!("key must be 32 bytes, not {}", bytes.len())))?;
        let is_published = key == [1; 32] || key.into_iter().eq(0x20..0x40);
        if is_published && !allow_test_key {
            return Err(Error::invalid(
                "key is a published test key: make your own with `toolsift keygen`, or set allowTestKey in a test",
            ));
        }
        Ok(Self(key))
    }

    /// Reads base64url, base64 or hex, ignoring outer whitespace.
    ///
    /// ```
    /// use toolsift::fingerprint::MasterKey;
    ///
    /// assert!(MasterKey::from_text(&"5e".repeat(32), false).is_ok());
    /// assert!(MasterKey::from_text("hunter2", false).is_err());
    /// ```
    pub fn from_text(text: &str, allow_test_key: bool) -> Result<Self> {
        let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
        let as_base64 = || URL_SAFE_NO_PAD.decode(text.trim_end_matches('=').replace('+', "-").replace('/', "_")).ok();
        let bytes = if text.len() == 64 { hex::decode(text).ok() } else { as_base64() };
        let bytes = bytes.filter(|bytes| bytes.len() == 32).ok_or_else(|| {
            let length = text.chars().count();
            Error::invalid(format!(
                "key must be 32 bytes as base64url, base64 or hex, and these {length} characters are not: \
                 make one with `toolsift keygen`"
            ))
        })?;
        Self::from_bytes(&bytes, allow_test_key)
    }

    /// The key as base64url.
    pub fn to_text(&self) -> String {
        URL_SAFE_NO_PAD.encode(self.0)
    }

    /// The key itself.
    pub fn bytes(&self) -> &[u8; 32] {
        &self.0
    }
}
