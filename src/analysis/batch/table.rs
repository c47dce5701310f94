//! The calls of an analysis, with only what the rules need of each. Texts are kept once, by number.

use std::hash::Hash;
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::duplicates::Span;
use super::recorded::{RecordedCall, Records};
use crate::analysis::rules::{Argument, Attempt, Hash64, Role, hash, names_a_target};
use crate::record::attributes::Status;

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub tools: Interner<Tool>,
    pub arguments: Interner<ArgumentName>,
    pub scopes: Interner<ScopeName>,
}

pub struct Row {
    pub attempt: Attempt,
    /// Its index among the calls given.
    pub index: usize,
    /// Its scope, or else its status.
    pub scope: Result<u32, Option<Status>>,
    pub span: Span,
}

/// Two servers' tools of one name are two tools.
pub struct Tool {
    pub server: Option<Box<str>>,
    pub name: Box<str>,
}

pub struct ArgumentName {
    pub text: Box<str>,
    is_target: bool,
}

pub struct ScopeName {
    pub id: Box<str>,
    pub kind: Option<Box<str>>,
    pub prefix: Box<str>,
}

impl Table {
    pub fn push(&mut self, call: &RecordedCall<'_>, index: usize) {
        let new_tool = || Tool { server: call.server.map(Box::from), name: call.tool.into() };
        let tool = self.tools.number((call.server, call.tool), new_tool);
        let scope = call.records.ok_or(None).and_then(|records| self.scope(records));
        let attempt = match call.records.filter(|_| scope.is_ok()) {
            Some(records) => Attempt::new(tool, self.arguments(records), records.unrecorded()),
            None => Attempt::new(tool, Vec::new(), 0),
        };
        let attempt = Attempt { failed: call.failed, start: call.start, end: call.end, ..attempt };
        self.rows.push(Row { attempt, index, scope, span: Span::of(call) });
    }

    /// The given rows of each scope, in time order. A call with no time stays behind the one given before it.
    pub fn by_scope(&self, rows: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut scopes = vec![Vec::<(f64, usize)>::new(); self.scopes.items.len()];
        for position in rows {
            let Row { attempt, scope: Ok(scope), .. } = &self.rows[position] else { continue };
            let calls = &mut scopes[*scope as usize];
            let latest = calls.last().map_or(f64::NEG_INFINITY, |(time, _)| *time);
            calls.push((if attempt.start.is_nan() { latest } else { attempt.start }, position));
        }
        let in_order = |mut calls: Vec<(f64, usize)>| {
            calls.sort_by(|a, b| a.0.total_cmp(&b.0));
            calls.into_iter().map(|(_, position)| position).collect()
        };
        scopes.into_iter().filter(|calls| !calls.is_empty()).map(in_order).collect()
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

    fn scope(&mut self, records: Records<'_>) -> Result<u32, Option<Status>> {
        let id = records.scope_id().ok_or_else(|| Some(records.status()))?;
        let kind = || records.scope_kind().map(Box::from);
        Ok(self.scopes.number(id, || ScopeName { id: id.into(), kind: kind(), prefix: records.prefix().into() }))
    }

    fn arguments(&mut self, records: Records<'_>) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for (text, record) in records.arguments() {
            let new_name = || ArgumentName { text: text.into(), is_target: names_a_target(text) };
            let name = self.arguments.number(text, new_name);
            arguments.push(Argument {
                name,
                role: Role::of(self.arguments[name].is_target, record.value.is_some()),
                value: record.value.as_deref().map(hash).or(record.eq.map(hash)),
                fingerprint: record.fp.or(record.fpx).unwrap_or_default(),
                is_wide: record.fp.is_none(),
            });
        }
        arguments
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
