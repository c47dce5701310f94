//! Shows how a value becomes its fingerprint.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::features::{Features, Field, LONGEST_LIST, LONGEST_TEXT};
use super::fingerprinter::checked_prefix;
use super::keyring::Keyring;
use super::mac::Batch;
use super::{Caller, MasterKey};
use crate::record::{Bitset, canonical};
use crate::value::Value;
use crate::{Error, Result};

/// Where the value is taken to appear, since each tool and argument has a key of its own.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct ExplainSettings<'a> {
    /// The fingerprinter's prefix.
    #[serde(borrow)]
    pub prefix: Option<&'a str>,
    /// The tool's name.
    pub tool: &'a str,
    /// The argument's name.
    pub argument: &'a str,
    /// Whether a value too large for `fp` is explained as `fpx`.
    pub wide: bool,
    /// Whether a published test key is accepted.
    pub allow_test_key: bool,
}

/// How a value becomes its fingerprint. It holds the value's text, so do not log it.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Explanation {
    /// The member of the record that would hold the fingerprint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<Field>,
    /// The 32 hex digits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// Each distinct feature, in order of first appearance.
    pub features: Vec<FeatureBit>,
    /// Why the value gets no fingerprint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// One feature, and the bit that it sets.
#[derive(Debug, Serialize, Tsify)]
pub struct FeatureBit {
    /// A trigram, with U+0002 and U+0003 marking the text's ends; `i:` and a list item; or `path=value`.
    pub feature: String,
    /// From 0 to 127.
    pub bit: u8,
}

/// Explains text as the `fingerprint` mode takes it, and an array as the `list` mode does.
pub fn explain(
    value: &Value<'_>,
    key: &MasterKey,
    settings: &ExplainSettings<'_>,
    caller: &Caller<'_>,
) -> Result<Explanation> {
    let mut keyring = Keyring::new(key, checked_prefix(settings.prefix)?);
    let scope = caller.scope().map_err(|_| Error::invalid("caller must have a principal, and its ids must be text"))?;
    let none = |reason: String| Ok(Explanation { reason: Some(reason), ..Explanation::default() });
    if canonical::encode(value).is_none() {
        return none("The value is not JSON or passes a limit, so only its presence is recorded.".into());
    }

    let short = Features::of_short_text(value).or_else(|| Features::of_list(value.items()));
    let wide = || Some((Field::Fpx, settings.wide.then(|| Features::of_wide(value))??));
    let Some((field, features)) = short.map(|features| (Field::Fp, features)).or_else(wide) else {
        return none(if settings.wide {
            "The value is empty, a lone number or boolean, or too large even for fpx.".into()
        } else {
            format!("Only text of 1 to {LONGEST_TEXT} characters and lists of 1 to {LONGEST_LIST} strings get an fp.")
        });
    };

    let id = &keyring.eq_key(&scope.text).scope_id;
    let key = &keyring.feature_key(field, [&scope.text, id], settings.tool, settings.argument).key;
    let mut batch = Batch::default();
    let mut distinct = Vec::new();
    for feature in features.iter() {
        if !distinct.contains(&feature) {
            distinct.push(feature);
            batch.push(key, feature.as_bytes());
        }
    }
    let hashes = batch.finish();
    let bits = distinct.into_iter().zip(hashes);
    Ok(Explanation {
        field: Some(field),
        fingerprint: Some(Bitset::from_hashes(hashes).to_hex()),
        features: bits
            .map(|(feature, hash)| FeatureBit { feature: feature.into(), bit: Bitset::bit_for(hash) })
            .collect(),
        reason: None,
    })
}
