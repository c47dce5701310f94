//! Shows that a tool's definition has changed.

use sha2::{Digest, Sha256};

/// Eight hex digits: enough to tell a tool's versions apart. The hash has no key, so it survives a change of keys.
///
/// ```
/// assert_eq!(toolsift::record::definition_hash("abc"), "ba7816bf");
/// ```
pub fn definition_hash(definition: &str) -> String {
    hex::encode(&Sha256::digest(definition)[..4])
}
