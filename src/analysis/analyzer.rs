//! Gathers calls in batches, keeping only what the rules need of each.

use rustc_hash::FxHashMap;

use super::attempt::{Argument, Attempt, Role, mark, names_a_target};
use super::recorded::{RecordedCall, Records};
use super::{AnalysisSummary, AnalyzeOptions, Report, duplicates};
use crate::record::attributes::Status;
use crate::value::Value;
use crate::value::tape::Budget;

/// How many calls the host sends at once.
pub const CALLS_PER_BATCH: usize = 256;

/// How much of one call is read. The total lets every call of a batch use all of its share.
pub const CALL_BUDGET: Budget = Budget { depth: 6, values: 1 << 12, text: 1 << 17, total: 1 << 26 };

/// Takes calls one by one, then finds what happened in them.
///
/// ```
/// use toolsift::analysis::{AnalyzeOptions, Analyzer, FindingKind};
/// use toolsift::value::Value;
///
/// let call = r#"{"tool": "deploy", "failed": true, "attributes": {"app.arg_scope_id": "5f3a9c0e7b1d2468"}}"#;
/// let mut analyzer = Analyzer::new(AnalyzeOptions::default());
/// for _ in 0..3 {
///     analyzer.push(&Value::parse(call)?);
/// }
/// assert_eq!(analyzer.finish().findings(0).next().unwrap().kind, FindingKind::RetryLoop);
/// # Ok::<(), toolsift::Error>(())
/// ```
#[derive(Default)]
pub struct Analyzer {
    pub(super) options: AnalyzeOptions,
    pub(super) attempts: Vec<Attempt>,
    /// One for each attempt.
    pub(super) origins: Vec<Origin>,
    pub(super) tools: Tools,
    pub(super) argument_names: Names,
    pub(super) scope_ids: Names,
    /// One for each scope id.
    pub(super) scope_labels: Vec<ScopeLabels>,
    pub(super) labels: Names,
    pub(super) summary: AnalysisSummary,
    /// One for each argument name.
    is_target: Vec<bool>,
}

/// Where an attempt came from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// Its index among the calls given.
    pub index: usize,
    /// Its scope, or else its status.
    pub scope: Result<u32, Option<Status>>,
    pub span: duplicates::Span,
}

/// Places in [`Analyzer::labels`].
pub(super) struct ScopeLabels {
    pub prefix: u32,
    pub kind: Option<u32>,
}

/// Numbers texts in the order that they first appear.
#[derive(Default)]
pub(super) struct Names {
    pub texts: Vec<Box<str>>,
    numbers: FxHashMap<u64, u32>,
}

impl Names {
    fn number(&mut self, text: &str) -> u32 {
        *self.numbers.entry(mark(text).get()).or_insert_with(|| {
            self.texts.push(text.into());
            self.texts.len() as u32 - 1
        })
    }

    pub fn text(&self, number: u32) -> &str {
        &self.texts[number as usize]
    }
}

/// Numbers tools in the order that they first appear. Two servers' tools of one name are two tools.
#[derive(Default)]
pub(super) struct Tools {
    pub names: Vec<(Option<Box<str>>, Box<str>)>,
    numbers: FxHashMap<u64, u32>,
}

impl Tools {
    fn number(&mut self, server: Option<&str>, name: &str) -> u32 {
        *self.numbers.entry(mark((server, name)).get()).or_insert_with(|| {
            self.names.push((server.map(Box::from), name.into()));
            self.names.len() as u32 - 1
        })
    }

    pub fn server(&self, number: u32) -> Option<&str> {
        self.names[number as usize].0.as_deref()
    }

    pub fn text(&self, number: u32) -> &str {
        &self.names[number as usize].1
    }
}

impl Analyzer {
    /// An analyzer with no calls yet.
    pub fn new(options: AnalyzeOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// Makes room for this many calls, if there is any. WebAssembly never returns outgrown memory.
    pub fn reserve(&mut self, calls: usize) {
        let _ = self.attempts.try_reserve_exact(calls).and_then(|()| self.origins.try_reserve_exact(calls));
    }

    /// Takes the next call. One that is malformed keeps its index, and is only counted.
    pub fn push(&mut self, call: &Value<'_>) {
        let Some(call) = RecordedCall::read(call) else {
            self.summary.malformed += 1;
            return;
        };
        let tool = self.tools.number(call.server, call.tool);
        let (scope, attempt) = match call.records() {
            Some(records) => {
                (Ok(self.scope(records)), Attempt::new(tool, self.arguments(records), records.unrecorded()))
            }
            None => (Err(call.status()), Attempt::new(tool, Vec::new(), 0)),
        };
        let index = self.attempts.len() + self.summary.malformed;
        self.origins.push(Origin { index, scope, span: duplicates::Span::of(&call) });
        self.attempts.push(Attempt { failed: call.failed, start: call.start, end: call.end, ..attempt });
    }

    /// Applies the rules to all the calls taken.
    pub fn finish(self) -> Report {
        Report::new(self)
    }

    fn scope(&mut self, records: Records<'_>) -> u32 {
        let scope = self.scope_ids.number(records.scope_id);
        if scope as usize == self.scope_labels.len() {
            let kind = records.scope_kind().map(|kind| self.labels.number(kind));
            self.scope_labels.push(ScopeLabels { prefix: self.labels.number(records.prefix), kind });
        }
        scope
    }

    fn arguments(&mut self, records: Records<'_>) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for (text, record) in records.arguments() {
            let name = self.argument_names.number(text);
            if name as usize == self.is_target.len() {
                self.is_target.push(names_a_target(text));
            }
            arguments.push(Argument {
                name,
                role: Role::of(self.is_target[name as usize], record.value.is_some()),
                value: record.value.as_deref().map(mark).or(record.eq.map(mark)),
                fingerprint: record.fp.or(record.fpx).unwrap_or_default(),
                is_wide: record.fp.is_none(),
            });
        }
        arguments
    }
}
