//! The operator's rules, which come before every default.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::shape::{Members, Shape};
use super::{Mode, Policy, defaults};
use crate::record::{Name, canonical};
use crate::value::Value;
use crate::{Error, Result};

const EVERY_TOOL: &str = "*";

/// Rules by tool, then by argument.
#[derive(Default)]
pub struct Rules(FxHashMap<String, Vec<(String, Policy)>>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule<'a> {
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
        let mut by_tool = FxHashMap::default();
        for (tool, arguments) in rules.entries() {
            let Value::Object(arguments) = arguments else {
                return Err(Error::invalid(format!("rules.{tool} must be an object of rules by argument")));
            };
            let reason = if tool == EVERY_TOOL { "a rule for every tool" } else { "a rule for this tool" };
            let mut policies = Vec::new();
            for (argument, rule) in arguments {
                let at_fault = |error| Error::invalid(format!("rules.{tool}.{argument}: {error}"));
                policies.push((argument.to_string(), read_rule(rule, reason).map_err(at_fault)?));
            }
            by_tool.insert(tool.to_string(), policies);
        }
        Ok(Self(by_tool))
    }

    /// The arguments that this tool's own rules name.
    pub(super) fn arguments_of(&self, tool: &str) -> impl Iterator<Item = &str> {
        self.0.get(tool).into_iter().flatten().map(|(argument, _)| argument.as_str())
    }

    /// The policy that a rule gives this argument, which would otherwise have `default`.
    pub(super) fn policy(&self, tool: &str, argument: &str, shape: &Shape, default: &Policy) -> Option<Policy> {
        let rule_of = |tool| self.0.get(tool)?.iter().find(|(name, _)| name == argument);
        let mut policy = rule_of(tool).or_else(|| rule_of(EVERY_TOOL))?.1.clone();
        // A rule can give a secret or an identifier an `fp`, but never an `fpx`.
        policy.fpx &= default.fpx;
        if policy.mode == Mode::Value && policy.members.is_empty() && policy.range.is_none() {
            policy.members = shape.closed_set();
            policy.members.extend(["true", "false"].map(String::from));
            policy.range = defaults::paging_range(&Name::new(argument));
        }
        Some(policy)
    }
}

fn read_rule(rule: &Value<'_>, reason: &'static str) -> Result<Policy> {
    let rule: Rule<'_> = match rule {
        Value::Object(_) => rule.typed()?,
        mode => Rule { mode: mode.typed()?, values: None, range: None, fp: None },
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
