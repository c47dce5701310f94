//! The operator's rules, which come before every default.
//!
//! A mistyped rule would leave exposed what it was written to protect. So a rule that nearly names an argument is
//! reported, and if it would record less of that argument, the argument is withheld. It never records more.

use serde::Deserialize;

use super::shape::{Members, Shape};
use super::{Mode, Policy, defaults};
use crate::names::split_server;
use crate::near_name::{did_you_mean, near_name};
use crate::record::{Name, canonical};
use crate::value::Value;
use crate::{Error, Result};

const EVERY_TOOL: &str = "*";

/// The rules, in the order given.
#[derive(Default)]
pub struct Rules(Vec<Rule>);

struct Rule {
    tool: String,
    argument: String,
    policy: Policy,
    /// Whether a tool of exactly this name has been seen, and whether it had exactly this argument. A name that has
    /// matched is not a typo, so a rule for `note` then stops applying to `node`.
    is_tool_known: bool,
    is_argument_known: bool,
    is_reported: bool,
}

/// A tool's name and those of its arguments.
pub(super) type Signature<'a> = (&'a str, Vec<&'a str>);

/// Which tools the rules are checked against. A rule that matches none is a mistake only if no more can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// One call with no schema. Its tool may have other arguments.
    Call,
    /// Some tools. Others may follow.
    SomeTools,
    /// A whole list of tools.
    AllTools,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written<'a> {
    mode: Mode,
    #[serde(borrow)]
    values: Option<Vec<Value<'a>>>,
    range: Option<Vec<i64>>,
    fp: Option<bool>,
}

impl Rules {
    /// Reads `{ [tool or "*"]: { [argument]: rule } }`. Null is no rules.
    pub fn read(rules: &Value<'_>) -> Result<Self> {
        if !matches!(rules, Value::Null | Value::Object(_)) {
            return Err(Error::invalid("rules must be an object"));
        }
        let mut all = Vec::new();
        for (tool, arguments) in rules.entries() {
            let Value::Object(arguments) = arguments else {
                return Err(Error::invalid(format!("rules.{tool} must be an object of rules by argument")));
            };
            let reason = if tool == EVERY_TOOL { "a rule for every tool" } else { "a rule for this tool" };
            for (argument, rule) in arguments {
                let at_fault = |error| Error::invalid(format!("rules.{tool}.{argument}: {error}"));
                all.push(Rule {
                    tool: tool.to_string(),
                    argument: argument.to_string(),
                    policy: read_rule(rule, reason).map_err(at_fault)?,
                    is_tool_known: tool == EVERY_TOOL,
                    is_argument_known: false,
                    is_reported: false,
                });
            }
        }
        Ok(Self(all))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The policy of an argument that would otherwise have `default`.
    pub(super) fn policy(&self, tool: &str, argument: &str, shape: &Shape, default: Policy) -> Policy {
        let exact = self.exact(tool, argument);
        let policy = exact.map(|rule| rule.applied(shape, &default)).unwrap_or(default);
        let stricter = self.0.iter().filter(|rule| rule.records_less_than(&policy));
        let near = stricter.filter(|rule| rule.outranks(exact) && rule.nearly_names(tool, argument));
        match near.map(|rule| rule.policy.mode).min_by_key(|mode| *mode != Mode::Omit) {
            Some(Mode::Omit) => Policy::new(Mode::Omit, "a rule nearly names it"),
            Some(_) => Policy::new(Mode::Presence, "a rule nearly names it"),
            None => policy,
        }
    }

    /// Notes which rules these tools match, and returns a message for each that is mistaken, once.
    pub(super) fn review(&mut self, tools: &[Signature<'_>], coverage: Coverage) -> Vec<String> {
        for rule in &mut self.0 {
            for (_, arguments) in tools.iter().filter(|(tool, _)| rule.tool == *tool || rule.tool == EVERY_TOOL) {
                rule.is_tool_known = true;
                rule.is_argument_known |= arguments.contains(&rule.argument.as_str());
            }
        }
        let mut problems = Vec::new();
        for position in 0..self.0.len() {
            let rule = &self.0[position];
            if !rule.is_reported
                && let Some(problem) = self.near_miss(rule, tools).or_else(|| rule.miss(tools, coverage))
            {
                problems.push(problem);
                self.0[position].is_reported = true;
            }
        }
        problems.dedup();
        problems
    }

    fn exact(&self, tool: &str, argument: &str) -> Option<&Rule> {
        let rule_of = |tool| self.0.iter().find(|rule| rule.argument == argument && rule.tool == tool);
        rule_of(tool).or_else(|| rule_of(EVERY_TOOL))
    }

    fn near_miss(&self, rule: &Rule, tools: &[Signature<'_>]) -> Option<String> {
        let all = tools.iter().flat_map(|(tool, arguments)| arguments.iter().map(move |argument| (*tool, *argument)));
        let near: Vec<_> = all
            .filter(|(tool, argument)| rule.nearly_names(tool, argument) && rule.outranks(self.exact(tool, argument)))
            .collect();
        let meant = near_name(&rule.argument, near.iter().map(|(_, argument)| *argument))?;
        let (tool, _) = near.iter().find(|(_, argument)| *argument == meant)?;
        let problem = if rule.tool == *tool || rule.tool == EVERY_TOOL {
            format!("rules.{}.{} names no argument of {tool}; did you mean {meant}?", rule.tool, rule.argument)
        } else {
            format!("rules.{} is nearly the name of a tool; did you mean {tool}?", rule.tool)
        };
        let meanwhile = if rule.shows_values() { "" } else { " Meanwhile no more is recorded than the rule allows." };
        Some(problem + meanwhile)
    }
}

impl Rule {
    fn applied(&self, shape: &Shape, default: &Policy) -> Policy {
        let mut policy = self.policy.clone();
        // A rule can give a secret or an identifier an `fp`, but never an `fpx`.
        policy.fpx &= default.fpx;
        if policy.mode == Mode::Value && policy.members.is_empty() && policy.range.is_none() {
            policy.members = shape.closed_set();
            policy.members.extend(["true", "false"].map(String::from));
            policy.range = defaults::paging_range(&Name::new(&self.argument));
        }
        policy
    }

    fn shows_values(&self) -> bool {
        matches!(self.policy.mode, Mode::Value | Mode::Entity)
    }

    fn records_less_than(&self, other: &Policy) -> bool {
        let exposure = |policy: &Policy| match policy.mode {
            Mode::Omit => 0,
            Mode::Presence => 1,
            Mode::Equality | Mode::Fingerprint | Mode::List => 2 + u8::from(policy.fp || policy.fpx),
            Mode::Value | Mode::Entity => 4,
        };
        let narrows_values =
            other.mode == Mode::Value && (!self.policy.members.is_empty() || self.policy.range.is_some());
        exposure(&self.policy) < exposure(other) || narrows_values
    }

    /// Whether this rule, if it were spelt right, would take precedence over `exact`.
    fn outranks(&self, exact: Option<&Self>) -> bool {
        exact.is_none_or(|exact| exact.tool == EVERY_TOOL && self.tool != EVERY_TOOL)
    }

    fn nearly_names(&self, tool: &str, argument: &str) -> bool {
        // One server's `Region` is another's `region`. A rule that protects one of them protects both.
        let is_restyled = |written, name| !self.shows_values() && letters(written).eq(letters(name));
        let is_near = |written, name| near_name(written, [name]).is_some();
        let is_near_tool = || is_near(without_server(&self.tool), without_server(tool));
        (self.argument == argument
            || is_restyled(&self.argument, argument)
            || !self.is_argument_known && is_near(&self.argument, argument))
            && (self.tool == tool
                || self.tool == EVERY_TOOL
                || is_restyled(&self.tool, tool)
                || !self.is_tool_known && is_near_tool())
    }

    /// The message for a rule that matches nothing, once it is clear that nothing is still to come.
    fn miss(&self, tools: &[Signature<'_>], coverage: Coverage) -> Option<String> {
        let Self { tool, argument, .. } = self;
        let names = || tools.iter().map(|(name, _)| *name);
        match coverage {
            _ if self.is_argument_known => None,
            Coverage::Call => None,
            _ if names().any(|name| name == tool) => {
                Some(format!("rules.{tool}.{argument} names no argument of that tool"))
            }
            Coverage::SomeTools => None,
            Coverage::AllTools if self.is_tool_known => {
                Some(format!("rules.{tool}.{argument} names no argument of the tools known so far"))
            }
            Coverage::AllTools => {
                Some(format!("rules.{tool} names none of the tools known so far{}", did_you_mean(tool, names())))
            }
        }
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn without_server(tool: &str) -> &str {
    split_server(tool).map_or(tool, |(_, own_name)| own_name)
}

fn read_rule(rule: &Value<'_>, reason: &'static str) -> Result<Policy> {
    let rule: Written<'_> = match rule {
        Value::Object(_) => rule.typed()?,
        mode => Written { mode: mode.typed()?, values: None, range: None, fp: None },
    };
    let mut policy = Policy { text_is_list: true, lists_members: true, ..Policy::new(rule.mode, reason) };
    if rule.mode != Mode::Value && (rule.values.is_some() || rule.range.is_some()) {
        return Err(Error::invalid("values and range need the mode \"value\""));
    }
    match rule.fp {
        Some(true) if !policy.fp => {
            return Err(Error::invalid("fp needs the mode \"fingerprint\", \"list\" or \"value\""));
        }
        Some(false) => (policy.fp, policy.fpx) = (false, false),
        _ => {}
    }
    policy.range = match rule.range.as_deref() {
        None => None,
        Some(&[low, high]) if low <= high => Some((low, high)),
        Some(_) => return Err(Error::invalid("range must be [lowest, highest]")),
    };
    if let Some(values) = rule.values {
        policy.members = members(&values)
            .ok_or_else(|| Error::invalid("values must be one or more strings, finite numbers or booleans"))?;
    }
    Ok(policy)
}

fn members(values: &[Value<'_>]) -> Option<Members> {
    let is_scalar = |value: &Value<'_>| matches!(value, Value::Bool(_) | Value::Number(_) | Value::Text(_));
    (!values.is_empty() && values.iter().all(is_scalar)).then(|| values.iter().map(canonical::encode).collect())?
}
