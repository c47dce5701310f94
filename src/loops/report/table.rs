//! The calls of an analysis, with only what the rules need of each. Texts are kept once, by number.

use std::hash::Hash;
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::UnmatchedArgument;
use super::duplicates::Span;
use super::timeline::Timeline;
use crate::call::{Call, Records, Search};
use crate::loops::allow::Role;
use crate::loops::attempt::{ToolId, Unrecorded, hash};
use crate::loops::{AnalyzeOptions, Argument, Attempt, Hash64, Outcome};
use crate::near_name::near_name;
use crate::record::Record;
use crate::record::attributes::{APPROXIMATE, Status};

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    servers: Interner<()>,
    pub tools: Interner<Tool>,
    pub arguments: Interner<ArgumentName>,
    pub scopes: Interner<ScopeName>,
    pub definitions: Interner<Box<str>>,
    pub errors: Interner<ErrorClass>,
}

pub struct Row {
    pub attempt: Attempt,
    /// Its index among the calls given.
    pub index: usize,
    /// Its scope or, if it has none, the status that says why.
    pub scope: Result<u32, Option<Status>>,
    pub span: Span,
    pub definition: Option<u32>,
    pub error: Option<u32>,
    pub result_bytes: Option<u32>,
    /// The input and output tokens of its turn.
    pub tokens: Option<[u32; 2]>,
    pub search: Option<Search>,
    pub says_unknown_tool: bool,
    /// Whether a guard refused it, so that the tool never ran.
    pub is_blocked: bool,
    /// Whether it is known to have had no arguments.
    pub has_no_arguments: bool,
    /// Whether its tracer dropped attributes, and whether it cut records short.
    pub has_dropped: bool,
    pub has_truncated: bool,
}

/// Two servers' tools of one name are two tools.
#[derive(Default)]
pub struct Tool {
    pub server: Option<Box<str>>,
    pub name: Box<str>,
    pub is_built_in: bool,
    /// Whether any of its calls succeeded.
    pub has_worked: bool,
    pub takes_arguments: bool,
    works_without_arguments: bool,
    was_said_unknown: bool,
}

impl Tool {
    /// A tool that ever worked exists, whatever an error says.
    pub fn is_unknown(&self) -> bool {
        self.was_said_unknown && !self.has_worked
    }
}

/// A class of errors that, unlike a digest, can be compared across scopes.
pub struct ErrorClass {
    pub name: Box<str>,
    /// Whether it stands for a log's text. Otherwise it is a span's `error.type`, which many errors share.
    pub is_text: bool,
}

pub struct ArgumentName {
    pub text: Box<str>,
    pub role: Role,
}

pub struct ScopeName {
    pub id: Box<str>,
    pub kind: Option<Box<str>>,
    pub prefix: Box<str>,
}

impl Table {
    pub fn push(&mut self, call: &Call, index: usize, options: &AnalyzeOptions) {
        let scope = call.records.as_ref().ok_or(None).and_then(|records| self.scope(records));
        let none = Records::default();
        let records = call.records.as_ref().filter(|_| scope.is_ok()).unwrap_or(&none);
        let mut arguments = Vec::with_capacity(records.arguments.len());
        for (name, record) in &records.arguments {
            // An ignored name is noted too, to show that the option matched.
            let argument = self.argument(name, record);
            arguments.extend((!options.ignores(name)).then_some(argument));
        }
        let unrecorded = Unrecorded {
            undeclared: records.undeclared,
            undeclared_hash: records.undeclared_eq.map(hash),
            lost: call.truncated_records.saturating_add(call.dropped_attributes).saturating_add(records.removed),
        };
        let outcome = Outcome::of(call.failed, call.unanswered.is_some());
        let [start, end] = [call.time, call.end_time].map(|time| time.filter(|it| it.is_finite()).unwrap_or(f64::NAN));
        let attempt = Attempt {
            outcome,
            // An error that holds a secret has no digest, but a log still shows which error it is.
            answer: (records.answer.map(hash).or(call.error_group.as_ref().map(hash)))
                .filter(|_| outcome != Outcome::Unanswered),
            error: records.error.map(hash),
            turn: call.turn.as_ref().map(|turn| hash(turn.as_text())),
            start,
            end: end.max(start),
            is_approximate: scope.is_ok_and(|it| self.scopes[it].kind.as_deref() == Some(APPROXIMATE)),
            ..Attempt::new(self.tool(call), arguments, unrecorded)
        };
        let tool = &mut self.tools.items[attempt.tool as usize];
        let has_no_arguments = scope.is_ok() && records.arguments.is_empty() && attempt.unrecorded == 0;
        tool.is_built_in |= call.built_in;
        tool.takes_arguments |= scope.is_ok() && !has_no_arguments;
        tool.has_worked |= outcome == Outcome::Success;
        tool.works_without_arguments |= has_no_arguments && outcome == Outcome::Success;
        tool.was_said_unknown |= call.unknown_tool && outcome == Outcome::Failure;
        let error = call.error_group.as_deref().or(call.error_type.as_deref()).filter(|_| attempt.failed());
        let is_text = call.error_group.is_some();
        self.rows.push(Row {
            attempt,
            index,
            scope,
            span: Span::of(call),
            definition: call.definition.as_deref().map(|hash| self.definitions.number(hash, || hash.into())),
            error: error.map(|name| self.errors.number(name, || ErrorClass { name: name.into(), is_text })),
            result_bytes: call.result_bytes,
            tokens: call.input_tokens.map(|input| [input, call.output_tokens.unwrap_or(0)]),
            search: call.search,
            says_unknown_tool: call.unknown_tool,
            is_blocked: call.error_type.as_deref() == Some("blocked"),
            has_no_arguments,
            has_dropped: call.dropped_attributes > 0,
            has_truncated: call.truncated_records > 0,
        });
    }

    pub fn error_of(&self, position: usize) -> Option<&ErrorClass> {
        self.rows[position].error.map(|error| &self.errors[error])
    }

    /// Whether a call failed with no arguments, and no such call of its tool ever worked.
    pub fn lacks_arguments(&self, position: usize) -> bool {
        let row = &self.rows[position];
        row.has_no_arguments && row.attempt.failed() && !self.tool_of(position).works_without_arguments
    }

    /// The names to ignore that no comparable call has. Without such calls, nothing shows that a name is wrong.
    pub fn unmatched(&self, options: &AnalyzeOptions) -> Vec<UnmatchedArgument> {
        let known = || self.arguments.items.iter().map(|name| &*name.text);
        let is_unmatched = |name: &&String| !self.scopes.items.is_empty() && known().all(|it| it != *name);
        let with_near =
            |name: &String| UnmatchedArgument { name: name.clone(), near: near_name(name, known()).map(String::from) };
        options.ignore_arguments.iter().filter(is_unmatched).map(with_near).collect()
    }

    /// The given rows of each scope, in time order.
    pub fn by_scope(&self, rows: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut scopes = vec![Vec::new(); self.scopes.items.len()];
        for position in rows {
            if let Ok(scope) = self.rows[position].scope {
                scopes[scope as usize].push(position);
            }
        }
        scopes.retain(|positions| !positions.is_empty());
        scopes.iter_mut().for_each(|positions| self.sort_by_time(positions));
        scopes
    }

    /// A call with no time is placed right after the call that was given before it.
    fn sort_by_time(&self, positions: &mut [usize]) {
        let mut latest = f64::NEG_INFINITY;
        let with_time = |&position: &usize| {
            let start = self.attempt(position).start;
            latest = if start.is_nan() { latest } else { start };
            (latest, position)
        };
        let mut calls: Vec<_> = positions.iter().map(with_time).collect();
        calls.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        positions.iter_mut().zip(calls).for_each(|(position, (_, sorted))| *position = sorted);
    }

    /// The rows of one scope, as the rules take them.
    pub fn timeline<'a>(&'a self, scope: &[usize], options: &'a AnalyzeOptions) -> Timeline<'a> {
        Timeline::new(scope.iter().map(|&it| self.attempt(it)).collect(), options)
    }

    pub fn attempt(&self, position: usize) -> &Attempt {
        &self.rows[position].attempt
    }

    pub fn tool_of(&self, position: usize) -> &Tool {
        &self.tools[self.attempt(position).tool]
    }

    pub fn scope_of(&self, position: usize) -> Option<&ScopeName> {
        self.rows[position].scope.ok().map(|scope| &self.scopes[scope])
    }

    fn scope(&mut self, records: &Records) -> Result<u32, Option<Status>> {
        let id = records.scope_id.as_deref().ok_or_else(|| Some(records.known_status().unwrap_or(Status::Error)))?;
        let kind = || records.scope_kind.as_deref().map(Box::from);
        Ok(self.scopes.number(id, || ScopeName { id: id.into(), kind: kind(), prefix: records.prefix.as_str().into() }))
    }

    fn tool(&mut self, call: &Call) -> ToolId {
        let server = self.servers.number(&call.server, || ());
        let new_tool = || Tool {
            server: call.server.as_deref().map(Box::from),
            name: call.tool.as_str().into(),
            ..Tool::default()
        };
        ToolId { server, tool: self.tools.number((server, &call.tool), new_tool) }
    }

    fn argument(&mut self, text: &str, record: &Record) -> Argument {
        let name = self.arguments.number(text, || ArgumentName { text: text.into(), role: Role::named(text) });
        let (value, fingerprint) = (record.value.as_deref(), record.fp.or(record.fpx));
        Argument {
            name,
            role: self.arguments[name].role.given(fingerprint.is_some()),
            is_choice: value.is_some(),
            value: value.map(hash).or(record.eq.map(hash)),
            fingerprint: fingerprint.unwrap_or_default(),
            is_wide: record.fp.is_none(),
        }
    }
}

/// Numbers things in the order that they first appear.
pub struct Interner<T> {
    pub items: Vec<T>,
    numbers: FxHashMap<Hash64, u32>,
}

impl<T> Interner<T> {
    fn number(&mut self, key: impl Hash, make: impl FnOnce() -> T) -> u32 {
        *self.numbers.entry(hash(key)).or_insert_with(|| {
            self.items.push(make());
            self.items.len() as u32 - 1
        })
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T> Index<u32> for Interner<T> {
    type Output = T;

    fn index(&self, number: u32) -> &T {
        &self.items[number as usize]
    }
}
