//! Fingerprints a log's calls under a key that the host draws at random and shows to nobody.
//!
//! Every hash that leaves a reader is made here. The readers' own hashes have no key, so one of them would let its
//! holder test a guess at what it was made from.

use rustc_hash::FxHashMap;

use super::event::{Answer, Outcome, Request};
use crate::answer::{Headline, says_unknown_tool, size_of};
use crate::call::{Call, Records};
use crate::fingerprint::mac::MacKey;
use crate::fingerprint::policy::{Catalog, Source};
use crate::fingerprint::{Caller, Fingerprinter, MasterKey, Settings};
use crate::record::Record;
use crate::record::attributes::{DEFAULT_PREFIX, NO_SCOPE_KIND};
use crate::value::{Value, hash};

/// At this size `sources` is cleared, on the assumption that its conversations have ended.
const MAX_SOURCES: usize = 1 << 16;

pub struct Recorder {
    fingerprinter: Fingerprinter,
    key: Option<MacKey>,
    /// How each tool's first call in each conversation was classified. Were a schema to take
    /// over later, equal arguments would get different records.
    sources: FxHashMap<u64, Source>,
}

impl Recorder {
    pub fn new(key: Option<&MasterKey>) -> Option<Self> {
        let settings = Settings { wide: true, ..Settings::default() };
        let mut fingerprinter = Fingerprinter::new(&settings, &Value::Null).ok()?.for_one_run();
        fingerprinter.set_key(key);
        Some(Self { fingerprinter, key: key.map(|key| MacKey::new(key.bytes())), sources: FxHashMap::default() })
    }

    /// A keyed id for one of the readers' unkeyed hashes. Labels of derived keys are longer than 8 bytes, so no id can
    /// reveal such a key.
    pub fn id(&self, hash: u64) -> Option<u64> {
        Some(u64::from_be_bytes(self.key.as_ref()?.digest(&hash.to_be_bytes()).as_chunks().0[0]))
    }

    /// How a request's arguments are classified: by its schema if it came with one, or else by names and values.
    pub fn source(&mut self, conversation: u64, request: &Request<'_>) -> Source {
        let key = hash((conversation, request.server, request.tool));
        if let Some(source) = self.sources.get(&key) {
            return *source;
        }
        let source = if request.schema.get("properties").entries().is_empty() {
            Source::Own
        } else {
            let tool = [("name".into(), request.tool.into()), ("inputSchema".into(), request.schema.clone())];
            Source::Listed(self.fingerprinter.catalog.add_listed(&[Value::Object(tool.into())]).0)
        };
        if self.sources.len() >= MAX_SOURCES {
            self.sources.clear();
        }
        self.sources.insert(key, source);
        source
    }

    pub fn arguments(&mut self, subject: &Subject, tool: &str) -> Records {
        let recorded = self.fingerprinter.record_by(subject.source, tool, &subject.arguments, &subject.caller());
        let (kind, scope_id) = recorded.scope.unzip();
        let parsed = |(name, record): (_, String)| (name, Record::parse(&record).unwrap_or_default());
        Records {
            prefix: DEFAULT_PREFIX.to_owned(),
            status: Some(recorded.status.as_str().to_owned()),
            scope_kind: Some(kind.unwrap_or(NO_SCOPE_KIND).to_owned()),
            scope_id,
            arguments: recorded.records.into_iter().map(parsed).collect(),
            undeclared: recorded.undeclared,
            undeclared_eq: recorded.undeclared_eq.and_then(|digits| hex::FromHex::from_hex(digits).ok()),
            ..Records::default()
        }
    }

    /// Gives a call what is kept of its answer.
    pub fn answer(&mut self, subject: &Subject, answer: &Answer<'_>, call: &mut Call) {
        let failure;
        let result = match (answer.content, answer.outcome) {
            (Value::Null, _) | (_, Outcome::Cancelled) => return,
            (content, Outcome::Failed) => {
                let headline = Headline::of(content, &call.tool, &subject.arguments);
                call.unknown_tool = says_unknown_tool(content, &call.tool);
                let group = self.id(hash(&headline.pattern)).filter(|_| !headline.pattern.is_empty());
                call.error_group = group.map(|id| hex::encode(id.to_be_bytes()));
                failure =
                    Value::Object(vec![("isError".into(), Value::Bool(true)), ("content".into(), content.clone())]);
                &failure
            }
            (content, _) => content,
        };
        let result = (result, Some(answer.outcome == Outcome::Failed));
        let digests =
            self.fingerprinter.digests(subject.source, &call.tool, result, &subject.arguments, &subject.caller());
        if let Some(records) = &mut call.records {
            (records.answer, records.error) = (digests.map(|it| it.0), digests.and_then(|it| it.1));
        }
        call.result_bytes = Some(size_of(answer.content));
    }

    pub fn catalog(&self) -> &Catalog {
        &self.fingerprinter.catalog
    }
}

/// What is needed to record both a call's arguments and its answer. An answer may repeat a secret argument, which must
/// be masked there.
#[derive(Clone)]
pub struct Subject {
    pub conversation: u64,
    pub source: Source,
    pub arguments: Value<'static>,
}

impl Subject {
    fn caller(&self) -> Caller<'static> {
        let conversation_id = Value::Text(hex::encode(self.conversation.to_be_bytes()).into());
        Caller { principal: "log".into(), conversation_id, ..Caller::default() }
    }
}
