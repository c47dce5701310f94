//! Finds the names in `ignoreArguments` that are misspelt.
//!
//! A guard has no schemas, and a name that has matched nothing may belong to a tool that is yet to be called. So a
//! name counts as misspelt only once a call has an argument with a similar one.

use std::mem;

use crate::loops::AnalyzeOptions;
use crate::near_name::did_you_mean;
use crate::value::Value;

/// Comparing names is slow, and a call may have any number of arguments.
const MAX_COMPARED: usize = 32;

pub struct Typos {
    /// The names that have neither matched nor been reported.
    unmatched: Vec<String>,
    problems: Vec<String>,
}

impl Typos {
    pub fn new(options: &AnalyzeOptions) -> Self {
        Self { unmatched: options.ignore_arguments.clone(), problems: Vec::new() }
    }

    pub fn look_in(&mut self, arguments: &Value<'_>, options: &AnalyzeOptions) {
        self.unmatched.retain(|name| {
            if arguments.has(name) {
                return false;
            }
            let given = arguments.entries().iter().take(MAX_COMPARED).map(|(given, _)| given.as_ref());
            let hint = did_you_mean(name, given.filter(|given| !options.ignores(given)));
            if !hint.is_empty() {
                self.problems.push(format!("ignoreArguments has {name}, which has matched no argument{hint}"));
            }
            hint.is_empty()
        });
    }

    pub fn take_problems(&mut self) -> Vec<String> {
        mem::take(&mut self.problems)
    }
}
