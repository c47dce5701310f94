//! Finds the spans that show a call a second time.

use std::{iter, mem};

use rustc_hash::FxHashMap;

use super::table::Row;
use crate::call::Call;
use crate::loops::attempt::{Hash64, Outcome, hash};

/// How many spans of one call are followed outwards: a client, a server, and gateways between.
const MAX_HOPS: usize = 8;

/// A span and its parent. The tool is part of each hash, so only spans of one tool ever match.
/// The server is not, since a client and a server may know it by different names.
#[derive(Clone, Copy)]
pub struct Span {
    own: Option<Hash64>,
    parent: Option<Hash64>,
}

impl Span {
    pub fn of(call: &Call) -> Self {
        // In OpenTelemetry, an id of all zeros means no id.
        fn stated(id: &Option<String>) -> Option<&str> {
            id.as_deref().filter(|id| id.bytes().any(|digit| digit != b'0'))
        }
        let span = |id| Some(hash((&call.tool, stated(&call.trace_id), stated(id)?)));
        Self { own: span(&call.span_id), parent: span(&call.parent_span_id) }
    }
}

/// Marks all copies of a span but one, and all but one of the nested spans of a call. The one that stays
/// is the outermost with a scope id, because a client also sees the calls that never arrive.
pub fn find(rows: &[Row]) -> Vec<bool> {
    let mut kept_copies = FxHashMap::<Hash64, u32>::default();
    kept_copies.reserve(rows.iter().filter(|row| row.span.own.is_some()).count());
    let mut scope_sizes = FxHashMap::<u32, usize>::default();
    rows.iter().filter_map(|row| row.scope.ok()).for_each(|scope| *scope_sizes.entry(scope).or_default() += 1);
    // Prefer the copy with an answer, since a file may end before it. Then prefer the copy in the larger scope, since a
    // resumed session repeats the calls of the session that it continues.
    let fullness = |position: u32| {
        let row = &rows[position as usize];
        (row.attempt.outcome != Outcome::Unanswered, row.scope.ok().and_then(|scope| scope_sizes.get(&scope)))
    };
    let mut is_duplicate = vec![false; rows.len()];
    for (span, position) in rows.iter().zip(0..).filter_map(|(row, position)| Some((row.span.own?, position))) {
        let kept = kept_copies.entry(span).or_insert(position);
        if *kept != position {
            let is_fuller = fullness(position) > fullness(*kept);
            is_duplicate[if is_fuller { mem::replace(kept, position) } else { position } as usize] = true;
        }
    }

    let has_scope = |call: usize| rows[call].scope.is_ok();
    let outer_span = |&inner: &usize| {
        let outer = *kept_copies.get(&rows[inner].span.parent?)? as usize;
        // A tool may call itself with other arguments, which shows only within a scope.
        let is_recursion = rows[outer].scope == rows[inner].scope
            && rows[outer].attempt.arguments_hash() != rows[inner].attempt.arguments_hash();
        (!is_recursion).then_some(outer)
    };
    for call in 0..rows.len() {
        let outer_spans = || iter::successors(outer_span(&call), outer_span).take(MAX_HOPS);
        // A span that is its own ancestor has ids that mean nothing.
        if outer_spans().any(|outer| outer == call) {
            continue;
        }
        is_duplicate[call] |= outer_spans().any(|outer| has_scope(outer) || !has_scope(call));
        for outer in outer_spans().filter(|&outer| has_scope(call) && !has_scope(outer)) {
            is_duplicate[outer] = true;
        }
    }
    is_duplicate
}
