//! One caller's attempts in time order, each linked to those that it follows.

use rustc_hash::FxHashMap;

use super::{AnalyzeOptions, Attempt, CallChange, call_change};

/// The attempts, and what every rule needs to know of them. Calls are named by position.
pub struct Timeline<'a> {
    pub calls: Vec<&'a Attempt>,
    pub options: &'a AnalyzeOptions,
    links: Vec<Links>,
}

struct Links {
    same_tool: Option<u32>,
    equal: Option<u32>,
    /// How many calls up to and including this one made progress.
    progress: u32,
}

impl<'a> Timeline<'a> {
    pub fn new(calls: impl IntoIterator<Item = &'a Attempt>, options: &'a AnalyzeOptions) -> Self {
        let calls = Vec::from_iter(calls);
        let mut latest_of_tool = FxHashMap::<u64, u32>::default();
        let mut latest_equal = FxHashMap::<u64, u32>::default();
        let mut progress = 0;
        let mut links = Vec::with_capacity(calls.len());
        for (call, position) in calls.iter().zip(0..) {
            let equal = call.identity.and_then(|identity| latest_equal.insert(identity.get(), position));
            let is_known = call.same_result && equal.is_some_and(|equal| !calls[equal as usize].failed);
            progress += u32::from(!call.failed && !is_known);
            links.push(Links { same_tool: latest_of_tool.insert(call.tool.into(), position), equal, progress });
        }
        Self { calls, options, links }
    }

    /// The last call of the same tool before this one.
    pub fn previous_of_tool(&self, call: usize) -> Option<usize> {
        self.links[call].same_tool.map(|position| position as usize)
    }

    /// The last equal call before this one.
    pub fn previous_equal(&self, call: usize) -> Option<usize> {
        self.links[call].equal.map(|position| position as usize)
    }

    /// How many calls after `earlier`, up to and including `later`, succeeded with something new.
    pub fn progress(&self, earlier: usize, later: usize) -> u32 {
        self.links[later].progress - self.links[earlier].progress
    }

    /// Whether both calls failed, close enough in time to belong together.
    pub fn fails_again(&self, earlier: usize, later: usize) -> bool {
        let (earlier, later) = (self.calls[earlier], self.calls[later]);
        earlier.failed && later.failed && later.is_within(self.options.failure_window_ms, earlier)
    }

    /// Whether `later` can be an answer to a failure of `earlier`.
    pub fn follows_failure(&self, earlier: usize, later: usize) -> bool {
        self.calls[later].follows_failure(self.options.failure_window_ms, self.calls[earlier])
    }

    pub fn change(&self, earlier: usize, later: usize) -> CallChange {
        call_change(self.calls[earlier], self.calls[later], self.options)
    }

    /// Gives `visit` each chain of two calls or more. `predecessor` names the earlier call that a
    /// call continues, and never names one twice.
    pub fn chains(&self, predecessor: &dyn Fn(usize) -> Option<usize>, visit: &mut dyn FnMut(&[usize])) {
        let mut successors = vec![None; self.calls.len()];
        for call in 0..self.calls.len() {
            if let Some(earlier) = predecessor(call) {
                successors[earlier] = Some(call);
            }
        }
        let mut chain = Vec::new();
        for first in 0..self.calls.len() {
            chain.clear();
            let mut next = Some(first);
            while let Some(call) = next {
                chain.push(call);
                next = successors[call].take();
            }
            if chain.len() > 1 {
                visit(&chain);
            }
        }
    }
}
