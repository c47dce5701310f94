//! From one call to its span attributes.

use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;

use super::draft::Draft;
use super::features::{Field, is_longer};
use super::keyring::{Derived, Keyring};
use super::mac::Batch;
use super::policy::{Catalog, Rules, Source};
use super::public_bits::{SHUFFLE_DIGESTS, public_bits, shuffled};
use super::results::{Masked, Quotes};
use super::scope::Scope;
use super::{Caller, MasterKey};
use crate::answer::{LARGE_BYTES, says_unknown_tool, size_of};
use crate::record::attributes::{self, DEFAULT_PREFIX, LONGEST_RECORD, NO_SCOPE_KIND, Status};
use crate::record::{Bitset, Digest, Record, canonical};
use crate::value::tape::Budget;
use crate::value::{Value, hash};
use crate::{Error, Result, failure};

/// How much of each argument the host reads. Anything larger would be recorded as presence anyway.
/// The total bounds the time that a call with many arguments takes.
pub const ARGUMENT_BUDGET: Budget = Budget {
    depth: canonical::LIMITS.depth,
    values: canonical::LIMITS.values,
    text: canonical::LIMITS.bytes,
    total: 1 << 23,
};

/// The prefix starts every attribute's name, and backends cut long names.
const LONGEST_PREFIX: usize = 64;

/// A fingerprinter's options, apart from its key, rules and tools.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Settings<'a> {
    /// What every attribute's name starts with. It also separates the derived keys.
    #[serde(borrow)]
    pub prefix: Option<&'a str>,
    /// Whether values too large for `fp` get `fpx`.
    pub wide: bool,
    /// Whether a published test key is accepted.
    pub allow_test_key: bool,
}

/// Writes and checks argument records.
///
/// ```
/// use toolsift::fingerprint::{Caller, Fingerprinter, MasterKey, Settings};
/// use toolsift::value::Value;
///
/// let mut fingerprinter = Fingerprinter::new(&Settings::default(), &Value::Null)?;
/// fingerprinter.set_key(Some(&MasterKey::from_bytes(&[7; 32], false)?));
/// let caller = Caller { principal: "someone".into(), session_id: "s".into(), ..Caller::default() };
/// let recorded = fingerprinter.record("login", &Value::parse(r#"{"password": "hunter2"}"#)?, &caller);
/// assert_eq!(recorded.records, [("password".into(), r#"{"present":true}"#.into())]);
/// # Ok::<(), toolsift::Error>(())
/// ```
pub struct Fingerprinter {
    pub(super) prefix: String,
    keyring: Option<Keyring>,
    /// See [`Fingerprinter::for_one_run`].
    is_for_one_run: bool,
    /// The tools, and each argument's policy.
    pub catalog: Catalog,
}

/// What one call leaves on its span.
#[derive(Debug, PartialEq, Eq)]
pub struct Recorded {
    /// Whether the records carry hashes.
    pub status: Status,
    /// The scope's kind and id, when they do.
    pub scope: Option<(&'static str, String)>,
    /// Each recorded argument's name and record.
    pub records: Vec<(String, String)>,
    /// How many arguments the schema does not declare.
    pub undeclared: u32,
    /// One digest of all the undeclared arguments, in hex.
    pub undeclared_eq: Option<String>,
}

/// What one answer leaves on its span.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct RecordedAnswer {
    /// Its digest.
    pub digest: Option<Digest>,
    /// The digest of its error, if that differs.
    pub error: Option<Digest>,
    /// Its size, rounded.
    pub bytes: Option<u32>,
    /// Whether its error says that the tool does not exist.
    pub is_unknown_tool: bool,
}

/// The value of a span attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute<'a> {
    /// A record, a status or a scope.
    Text(&'a str),
    /// A count of arguments or bytes.
    Count(u32),
}

impl Fingerprinter {
    /// Starts with no key and no tools.
    pub fn new(settings: &Settings<'_>, rules: &Value<'_>) -> Result<Self> {
        let catalog = Catalog::new(Rules::read(rules)?, settings.wide);
        Ok(Self { prefix: checked_prefix(settings.prefix)?.into(), keyring: None, is_for_one_run: false, catalog })
    }

    /// For a key that is thrown away after one run. Fingerprints become [`public_bits`] in a secret order, so that
    /// their scores are the same in every run, and answers take a quicker hash. Do not store such records.
    pub fn for_one_run(self) -> Self {
        Self { is_for_one_run: true, ..self }
    }

    /// Replaces the master key, and forgets all that was derived from the last one.
    pub fn set_key(&mut self, key: Option<&MasterKey>) {
        self.keyring = key.map(|key| Keyring::new(key, &self.prefix));
    }

    /// What every attribute's name starts with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Eight hex digits that identify the key and are safe to log.
    pub fn key_id(&self) -> Option<String> {
        self.keyring.as_ref().map(Keyring::id)
    }

    /// Records one call. It cannot fail: what cannot be hashed is recorded as presence.
    pub fn record(&mut self, tool: &str, arguments: &Value<'_>, caller: &Caller<'_>) -> Recorded {
        self.record_by(Source::Own, tool, arguments, caller)
    }

    /// Records one call by the schema that `source` names.
    pub fn record_by(&mut self, source: Source, tool: &str, arguments: &Value<'_>, caller: &Caller<'_>) -> Recorded {
        let mut hasher = match (&mut self.keyring, arguments) {
            (None, _) => Err(Status::NoKey),
            (Some(keyring), Value::Object(_) | Value::Null) => {
                caller.scope().map(|scope| Hasher::new(keyring, scope, self.is_for_one_run))
            }
            _ => Err(Status::Error),
        };

        self.catalog.review_rules_by_call(tool, source, arguments);
        let mut pending = Vec::with_capacity(8);
        let undeclared = self.catalog.each_argument(tool, source, arguments, &mut |argument| {
            let draft = Draft::new(argument.policy, argument.value);
            let hashes = hasher.as_mut().map(|hasher| hasher.add(&draft, tool, argument.name)).unwrap_or_default();
            pending.push((argument.attribute.to_owned(), draft.record, hashes));
        });

        if let Ok(hasher) = &mut hasher {
            let compared = pending.iter().filter(|(_, record, hashes)| hashes.eq.is_some() || record.value.is_some());
            let given = arguments.entries().iter().filter(|(_, value)| !value.is_null());
            if compared.count() < given.count() {
                hasher.keyring.note_withheld(&hasher.eq.scope_id);
            }
        }
        let undeclared_eq = hasher.as_ref().ok().and_then(|hasher| {
            let message = self.catalog.undeclared_message(tool, source, arguments, &undeclared)?;
            Some(hex::encode(hasher.eq.key.digest(message.as_bytes())))
        });
        let status = hasher.as_ref().err().copied().unwrap_or(Status::Ok);
        let (scope, digests) = match &mut hasher {
            Ok(hasher) => (Some((hasher.scope.kind, hasher.eq.scope_id.clone())), hasher.batch.finish()),
            Err(_) => (None, &[][..]),
        };
        let records = pending.into_iter().map(|(name, record, hashes)| (name, hashes.fill(record, digests)));
        Recorded { status, scope, records: records.collect(), undeclared: undeclared.len() as u32, undeclared_eq }
    }

    /// All that an answer leaves on its span. The parameters are those of [`Fingerprinter::digests`].
    pub fn record_answer(
        &mut self,
        source: Source,
        tool: &str,
        (result, failed): (&Value<'_>, Option<bool>),
        arguments: &Value<'_>,
        caller: &Caller<'_>,
    ) -> RecordedAnswer {
        let (digest, error) = self.digests(source, tool, (result, failed), arguments, caller).unzip();
        // An answer with no digest may be a secret, so its size is recorded only if it is too large to be one.
        let is_large = |bytes| bytes >= LARGE_BYTES && self.keyring.is_some() && caller.scope().is_ok();
        let may_record = |&bytes: &u32| digest.is_some() || is_large(bytes) && self.catalog.records_results(tool);
        let is_error = || digest.is_some() && failed.unwrap_or_else(|| failure::shows_in(result, true));
        RecordedAnswer {
            digest,
            error: error.flatten(),
            bytes: Some(size_of(result)).filter(may_record),
            is_unknown_tool: is_error() && says_unknown_tool(result, tool),
        }
    }

    /// An answer's digest, and that of its error if the two differ. `failed` is `None` if the host does not know, and
    /// `arguments` is null if it no longer has them.
    ///
    /// There is no digest without a key and a verified caller, for an answer that was not read whole, or for an answer
    /// that holds a secret.
    pub fn digests(
        &mut self,
        source: Source,
        tool: &str,
        (result, failed): (&Value<'_>, Option<bool>),
        arguments: &Value<'_>,
        caller: &Caller<'_>,
    ) -> Option<(Digest, Option<Digest>)> {
        let keyring = self.keyring.as_mut()?;
        let eq = keyring.eq_key(&caller.scope().ok()?.text);
        let has_failed = || failed.unwrap_or_else(|| failure::shows_in(result, true));
        let is_fetched = self.catalog.fetches(tool, source, arguments) && !has_failed();
        let echoes = self.catalog.echoes(tool, source, arguments, result, keyring.has_withheld(&eq.scope_id))?;
        let masked = Masked::new(result, &echoes, is_fetched).filter(|masked| !masked.holds_secret)?;
        let digest = |bytes: &[u8]| match self.is_for_one_run {
            true => eq.key.digest(&hash(bytes).to_be_bytes()),
            false => eq.key.digest(bytes),
        };
        let mut error = None;
        // An MCP result shows whether it failed. Any other answer may be an error, unless the host says that it is not.
        let may_be_error = failed.is_none() && !matches!(result.get("content"), Value::Array(_));
        if masked.is_error_sized() && (may_be_error || has_failed()) {
            // Withheld arguments are skipped: a digest that depended on the words of a secret would confirm a guess at
            // it.
            let mut quotes = Quotes::new(tool);
            self.catalog.each_argument(tool, source, arguments, &mut |argument| {
                if !argument.policy.withholds(argument.value) {
                    quotes.add(argument.value);
                }
            });
            let without_ids = if is_fetched { Masked::new(result, &echoes, false) } else { None };
            let pattern = without_ids.as_ref().unwrap_or(&masked).error_pattern(&quotes);
            error = (pattern != masked.bytes).then(|| digest(&pattern));
        }
        Some((digest(&masked.bytes), error))
    }
}

impl Recorded {
    /// Visits each attribute: the two parts of its name that follow the prefix, and its value.
    pub fn each_attribute(&self, visit: &mut dyn FnMut([&str; 2], Attribute<'_>)) {
        visit([attributes::STATUS, ""], Attribute::Text(self.status.as_str()));
        let kind = self.scope.as_ref().map_or(NO_SCOPE_KIND, |(kind, _)| kind);
        visit([attributes::SCOPE_KIND, ""], Attribute::Text(kind));
        if let Some((_, id)) = &self.scope {
            visit([attributes::SCOPE_ID, ""], Attribute::Text(id));
        }
        for (name, record) in &self.records {
            visit([attributes::ARGUMENT, name], Attribute::Text(record));
        }
        if self.undeclared > 0 {
            visit([attributes::UNDECLARED, ""], Attribute::Count(self.undeclared));
        }
        if let Some(digest) = &self.undeclared_eq {
            visit([attributes::UNDECLARED_EQ, ""], Attribute::Text(digest));
        }
    }
}

impl RecordedAnswer {
    /// As [`Recorded::each_attribute`].
    pub fn each_attribute(&self, visit: &mut dyn FnMut([&str; 2], Attribute<'_>)) {
        for (name, digest) in [(attributes::RESULT_EQ, self.digest), (attributes::ERROR_EQ, self.error)] {
            digest.iter().for_each(|digest| visit([name, ""], Attribute::Text(&hex::encode(digest))));
        }
        self.bytes.iter().for_each(|&bytes| visit([attributes::RESULT_BYTES, ""], Attribute::Count(bytes)));
        if self.is_unknown_tool {
            visit([attributes::ERROR_KIND, ""], Attribute::Text(attributes::UNKNOWN_TOOL));
        }
    }
}

pub(super) fn checked_prefix(prefix: Option<&str>) -> Result<&str> {
    let prefix = prefix.unwrap_or(DEFAULT_PREFIX);
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    if prefix.len() <= LONGEST_PREFIX && prefix.split('.').all(is_word) {
        return Ok(prefix);
    }
    Err(Error::invalid(format!(
        "prefix must be up to {LONGEST_PREFIX} letters, digits, _ and -, with dots between words"
    )))
}

/// Gathers all of a call's messages in one batch, so that the SIMD lanes stay full.
struct Hasher<'k> {
    keyring: &'k mut Keyring,
    scope: Scope,
    eq: Rc<Derived>,
    batch: Batch,
    shuffles: bool,
}

/// Where in the batch one argument's hashes will be.
#[derive(Default)]
struct BatchPositions {
    eq: Option<usize>,
    features: Option<(Field, Range<usize>)>,
    /// If this is set, the digests at `features` are the random numbers that shuffle these bits.
    public_bits: Option<Bitset>,
}

impl<'k> Hasher<'k> {
    fn new(keyring: &'k mut Keyring, scope: Scope, shuffles: bool) -> Self {
        Self { eq: keyring.eq_key(&scope.text), keyring, scope, batch: Batch::default(), shuffles }
    }

    fn add(&mut self, draft: &Draft, tool: &str, argument: &str) -> BatchPositions {
        let eq = draft.canonical.as_ref().map(|text| self.batch.push(&self.eq.key, text.as_bytes()));
        let features = draft.features.as_ref().map(|(field, features)| {
            let key = &self.keyring.feature_key(*field, [&self.scope.text, &self.eq.scope_id], tool, argument).key;
            let start = self.batch.next_position();
            if self.shuffles {
                (0..SHUFFLE_DIGESTS).for_each(|number| _ = self.batch.push(key, &[number]));
            } else {
                features.iter().for_each(|feature| _ = self.batch.push(key, feature.as_bytes()));
            }
            (*field, start..self.batch.next_position())
        });
        let public_bits = draft.features.as_ref().filter(|_| self.shuffles).map(|(_, features)| public_bits(features));
        BatchPositions { eq, features, public_bits }
    }
}

impl BatchPositions {
    fn fill(self, mut record: Record, digests: &[Digest]) -> String {
        record.eq = self.eq.map(|position| digests[position]);
        let bits = |hashes| self.public_bits.map_or_else(|| Bitset::from_hashes(hashes), |bits| shuffled(bits, hashes));
        match self.features {
            Some((Field::Fp, positions)) => record.fp = Some(bits(&digests[positions])),
            Some((Field::Fpx, positions)) => record.fpx = Some(bits(&digests[positions])),
            None => {}
        }
        let text = record.to_json();
        if is_longer(&text, LONGEST_RECORD) { Record::default().to_json() } else { text }
    }
}
