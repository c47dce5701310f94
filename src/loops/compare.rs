//! How one call of a tool differs from another.

use std::cmp::Ordering;
use std::iter;

use serde::Serialize;
use tsify::Tsify;

use super::allow::Role;
use super::{AnalyzeOptions, Argument, Attempt};
use crate::record::{Comparison, Similarity};

/// The weights of arguments in [`call_change`].
const SETTING_WEIGHT: usize = 1;
const CONTENT_WEIGHT: usize = 2;
/// Text that is known to have been replaced says more than a change of unknown size.
const REPLACED_WEIGHT: usize = 6;

/// How a call differs from another of its tool, as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum CallChange {
    /// Every argument is known to be equal.
    Same,
    /// Something changed, but most of the call is the same.
    Similar,
    /// Most of the call changed, or an identifier, a page or a cursor did.
    Different,
    /// No change shows, but one may hide in an argument that has no hash.
    Unknown,
}

/// How one argument differs between two calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ArgumentChangeKind {
    /// It is equal.
    Same,
    /// It changed, and the fingerprints overlap.
    Similar,
    /// It changed, and the fingerprints are unrelated or missing.
    Different,
    /// Only the later call has it.
    Added,
    /// Only the earlier call has it.
    Removed,
    /// Its value has no hash in at least one of the calls, so a change would not show.
    Unknown,
}

use ArgumentChangeKind as Change;

/// One argument across two calls.
pub struct Difference<'a> {
    /// As the earlier call had it, or else the later.
    pub argument: &'a Argument,
    pub change: Change,
    pub comparison: Option<Comparison>,
    weight: usize,
}

impl Difference<'_> {
    /// Whether the argument is known to have changed.
    pub fn is_change(&self) -> bool {
        !matches!(self.change, Change::Same | Change::Unknown)
    }
}

/// Each argument that either call has.
pub fn differences<'a>(
    earlier: &'a Attempt,
    later: &'a Attempt,
    options: &'a AnalyzeOptions,
) -> impl Iterator<Item = Difference<'a>> {
    let (mut before, mut after) = (earlier.arguments.iter().peekable(), later.arguments.iter().peekable());
    let one_sided = |argument, change| Difference { argument, change, comparison: None, weight: 0 };
    iter::from_fn(move || {
        let order = match (before.peek(), after.peek()) {
            (Some(old), Some(new)) => old.name.cmp(&new.name),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        Some(match order {
            Ordering::Less => one_sided(before.next()?, Change::Removed),
            Ordering::Greater => one_sided(after.next()?, Change::Added),
            Ordering::Equal => difference(before.next()?, after.next()?, options),
        })
    })
}

fn difference<'a>(old: &'a Argument, new: &'a Argument, options: &AnalyzeOptions) -> Difference<'a> {
    let (a, b) = (old.fingerprint, new.fingerprint);
    let is_measurable = a.count() > 0 && b.count() > 0 && old.is_wide == new.is_wide;
    let weight = if old.is_minor() || new.is_minor() { SETTING_WEIGHT } else { CONTENT_WEIGHT };
    let (change, comparison, weight) = match old.value.zip(new.value) {
        None => (Change::Unknown, None, 0),
        Some((before, after)) if before == after => (Change::Same, None, weight),
        Some(_) if !is_measurable => (Change::Different, None, weight),
        Some(_) => match a.compare_with(b, options.similarity, options.containment) {
            scores if scores.verdict == Similarity::Different => (Change::Different, Some(scores), REPLACED_WEIGHT),
            scores => (Change::Similar, Some(scores), weight),
        },
    };
    // A long query has no fingerprint, and so the role of a command. It counts as a query if either call shows that it
    // is one.
    Difference { argument: if new.role == Role::Query { new } else { old }, change, comparison, weight }
}

/// Judges the call as a whole: it is similar if it keeps its target, and at least half its weight.
pub fn call_change(earlier: &Attempt, later: &Attempt, options: &AnalyzeOptions) -> CallChange {
    if later.is_exactly(earlier) {
        return CallChange::Same;
    }
    let (mut stayed, mut went, mut added, mut removed, mut has_changed) = (0, 0, 0, 0, false);
    for difference in differences(earlier, later, options) {
        has_changed |= difference.is_change();
        match difference.change {
            Change::Similar | Change::Different if difference.argument.role == Role::Target => {
                return CallChange::Different;
            }
            Change::Same | Change::Similar => stayed += difference.weight,
            Change::Different => went += difference.weight,
            Change::Added => added += 1,
            Change::Removed => removed += 1,
            Change::Unknown => {}
        }
    }
    // Supplying a missing argument, or dropping a refused one, leaves the rest as it was.
    // Putting one in place of another is a change.
    went += usize::min(added, removed) * CONTENT_WEIGHT;
    match (has_changed, stayed >= went) {
        (false, _) => CallChange::Unknown,
        (true, true) => CallChange::Similar,
        (true, false) => CallChange::Different,
    }
}
