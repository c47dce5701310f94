//! Who is calling, and the scope within which their records can be compared.

use sha2::{Digest, Sha256};

use crate::record::attributes::{SCOPE_KINDS, Status};
use crate::record::canonical::push_integer;
use crate::record::push_hex;
use crate::value::{Value, whole};

const APPROXIMATE_WINDOW_MS: f64 = 1_800_000.0;

/// A caller as the host describes it. Nothing here has been checked; absent parts are null.
#[derive(Clone, Debug, Default)]
pub struct Caller<'a> {
    /// The verified identity. Without one there are no hashes.
    pub principal: Value<'a>,
    /// Names the conversation, which is the best scope.
    pub conversation_id: Value<'a>,
    /// Names the transport session.
    pub session_id: Value<'a>,
    /// The hex SHA-256 of the session id, for hosts that keep only that.
    pub session_digest: Value<'a>,
    /// With the major version and the time, this approximates a session.
    pub client_name: Value<'a>,
    /// Only its leading digits count.
    pub client_version: Value<'a>,
    /// Unix time in milliseconds.
    pub now: Value<'a>,
}

pub struct Scope {
    pub kind: &'static str,
    /// What keys are derived from. It holds the principal, so it is never exported.
    pub text: String,
}

impl Caller<'_> {
    pub(super) fn scope(&self) -> Result<Scope, Status> {
        let [conversation, session, approximate] = SCOPE_KINDS;
        let principal = identity(&self.principal)?.filter(|name| !name.trim().is_empty()).ok_or(Status::NoScope)?;
        let scope = |kind: &'static str, digest: &[u8]| {
            let mut text = String::with_capacity(principal.len() + 96);
            text.extend([kind, "|", principal, "|"]);
            digest.as_chunks().0.iter().for_each(|half| push_hex(&mut text, half));
            Scope { kind, text }
        };

        if let Some(id) = identity(&self.conversation_id)? {
            return Ok(scope(conversation, &Sha256::digest(id)));
        }
        if let Some(id) = identity(&self.session_id)? {
            return Ok(scope(session, &Sha256::digest(id)));
        }
        if let Some(digits) = identity(&self.session_digest)? {
            let mut digest = [0; 32];
            hex::decode_to_slice(digits, &mut digest).map_err(|_| Status::Error)?;
            return Ok(scope(session, &digest));
        }

        let version = self.client_version.as_str().unwrap_or_default();
        let major = version.split(|character: char| !character.is_ascii_digit()).next().unwrap_or_default();
        let client = [self.client_name.as_str().unwrap_or_default(), "\0", major].concat();
        let window = self.now.as_f64().and_then(|now| whole((now / APPROXIMATE_WINDOW_MS).floor()));
        let mut scope = scope(approximate, &Sha256::digest(client));
        scope.text.push('|');
        push_integer(&mut scope.text, window.ok_or(Status::Error)?);
        Ok(scope)
    }
}

/// Anything but well-formed text is an error, because converting it to text could merge two callers.
fn identity<'v>(value: &'v Value<'_>) -> Result<Option<&'v str>, Status> {
    match value {
        Value::Null => Ok(None),
        Value::Text(text) => Ok((!text.is_empty()).then_some(text)),
        _ => Err(Status::Error),
    }
}
