//! Finds the spans that show a call a second time.

use std::iter;

use rustc_hash::FxHashMap;

use super::analyzer::Origin;
use super::attempt::{Attempt, Mark, mark};
use super::recorded::RecordedCall;

/// How many spans of one call are followed outwards: a client, a server, and gateways between.
const MOST_HOPS: usize = 8;

/// A span and its parent. The tool is part of each mark, so only spans of one tool ever match.
/// The server is not, since a client and a server may know it by different names.
#[derive(Clone, Copy)]
pub struct Span {
    own: Option<Mark>,
    parent: Option<Mark>,
}

impl Span {
    pub fn of(call: &RecordedCall<'_>) -> Self {
        let span = |id: &str| (!id.is_empty()).then(|| mark((call.tool, call.trace_id, id)));
        Self { own: span(call.span_id), parent: span(call.parent_span_id) }
    }
}

/// Marks later copies of a span, and all but one of the nested spans of a call. The one that stays
/// is the outermost with a scope id, because a client also sees the calls that never arrive.
pub fn find(origins: &[Origin], attempts: &[Attempt]) -> Vec<bool> {
    let mut first_copies = FxHashMap::<u64, u32>::default();
    let is_later_copy = |(origin, position): (&Origin, u32)| {
        origin.span.own.is_some_and(|span| *first_copies.entry(span.get()).or_insert(position) != position)
    };
    let mut is_duplicate: Vec<bool> = origins.iter().zip(0..).map(is_later_copy).collect();

    let has_scope = |call: usize| origins[call].scope.is_ok();
    let outer_span = |&inner: &usize| {
        let outer = *first_copies.get(&origins[inner].span.parent?.get())? as usize;
        // A tool may call itself with other arguments, which shows only within a scope.
        let is_recursion = origins[outer].scope == origins[inner].scope
            && attempts[outer].arguments_mark() != attempts[inner].arguments_mark();
        (!is_recursion).then_some(outer)
    };
    for call in 0..origins.len() {
        let outer_spans = || iter::successors(outer_span(&call), outer_span).take(MOST_HOPS);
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
