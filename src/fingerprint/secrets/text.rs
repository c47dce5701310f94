//! Secrets that a text spells out by its form: in a URL, a header's line, an assignment or a flag.

use std::ops::Range;

use super::{is_count, is_plainly_secret, is_secret_itself};
use crate::record::Name;
use crate::value::Value;

/// Longer names, and URLs' authorities, are not looked at.
const MAX_NAME_BYTES: usize = 64;
const MAX_AUTHORITY_BYTES: usize = 512;

/// The object or array that a text spells.
pub fn as_json(text: &str) -> Option<Value<'_>> {
    text.trim_start().starts_with(['{', '[']).then(|| Value::parse(text).ok())?
}

/// The secrets in a text. Text of several lines is code or prose, where `token=token` is harmless, so only its URLs
/// count.
pub fn spelled_out(text: &str) -> impl Iterator<Item = &str> {
    let line = Some(text.trim()).filter(|line| !line.contains('\n')).unwrap_or_default();
    let in_urls = text.match_indices("://").filter_map(|(sign, _)| text.get(url_password(text.as_bytes(), sign)?));
    let assigned = line.contains('=').then(|| line.split([' ', '?', '&', ';']).filter_map(assigned_secret));
    let in_headers = line.contains(':').then(|| line.split(['"', '\'']).filter_map(header_secret));
    in_urls.chain(assigned.into_iter().flatten()).chain(in_headers.into_iter().flatten())
}

/// The password in `scheme://user:password@host`, where `://` is at `sign`.
pub fn url_password(text: &[u8], sign: usize) -> Option<Range<usize>> {
    let start = sign + "://".len();
    let length = text[start..].iter().take(MAX_AUTHORITY_BYTES).take_while(|it| !b"/ \n\"".contains(it)).count();
    let end = text[start..start + length].iter().rposition(|&byte| byte == b'@')?;
    let colon = text[start..start + end].iter().position(|&byte| byte == b':')?;
    Some(start + colon + 1..start + end)
}

/// `DB_PASSWORD=abc` or `--token=abc`.
fn assigned_secret(word: &str) -> Option<&str> {
    let (name, value) = word.split_once('=').map(|(name, value)| (name, value.trim_matches(['"', '\''])))?;
    let is_value = !value.is_empty() && !value.starts_with(['=', '$']) && !matches!(value, "true" | "false");
    (is_value && is_secret_name(name.trim_start_matches(['"', '\'']))).then_some(value)
}

/// `Authorization: Bearer abc`, but not the subject `auth: mend the login`.
fn header_secret(line: &str) -> Option<&str> {
    let (name, value) = line.split_once(':').filter(|(name, _)| is_secret_name(name))?;
    let is_plain = name.contains(['-', '_']) || Name::new(name).pairs().any(|it| is_plainly_secret(it.0, it.1));
    value.split_whitespace().next_back().filter(|_| is_plain && !value.starts_with(':'))
}

/// Whether a word, such as `X-Api-Key` or `--password`, names a secret.
pub fn is_secret_name(word: &str) -> bool {
    let is_name = word.len() <= MAX_NAME_BYTES && word.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
    is_name.then(|| Name::new(word)).is_some_and(|name| is_secret_itself(&name) && !is_count(&name))
}
