//! One tool's declared arguments, each with its policy.

use rustc_hash::FxHashMap;

use super::{Mode, Policy, TOOL_BUDGET};
use crate::fingerprint::secrets;
use crate::record::Name;
use crate::value::Value;

const ESCAPED_DOT: &str = "%2E";

#[derive(PartialEq)]
pub struct Tool {
    pub name: String,
    pub arguments: Vec<Declared>,
    /// Whether its name, description or output schema says that it hands out secrets.
    pub gives_secrets: bool,
    /// Whether its schema marks undeclared arguments as secrets.
    pub admits_other_secrets: bool,
    positions: FxHashMap<String, usize>,
}

#[derive(PartialEq)]
pub struct Declared {
    pub name: String,
    pub attribute: String,
    pub policy: Policy,
}

impl Tool {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            arguments: Vec::new(),
            gives_secrets: secrets::handles_secrets(&Name::new(name)),
            admits_other_secrets: false,
            positions: FxHashMap::default(),
        }
    }

    /// The names of the arguments that are never hashed.
    pub fn withheld(&self) -> impl Iterator<Item = &str> {
        let withheld = self.arguments.iter().filter(|declared| declared.policy.withholds(&Value::Null));
        withheld.map(|declared| declared.name.as_str())
    }

    pub fn find(&self, argument: &str) -> Option<&Declared> {
        self.arguments.get(*self.positions.get(argument)?)
    }

    pub fn policy_of_attribute(&self, attribute: &str) -> Option<&Policy> {
        let declared = self.find(attribute).or_else(|| self.find(&attribute.replace(ESCAPED_DOT, ".")))?;
        (declared.attribute == attribute).then_some(&declared.policy)
    }

    /// Adds an argument. If a list has two tools of this name whose policies for it differ, only its presence is
    /// recorded.
    pub fn declare(&mut self, name: &str, policy: Policy) {
        let position = *self.positions.entry(name.into()).or_insert(self.arguments.len());
        match self.arguments.get_mut(position) {
            None => self.arguments.push(Declared { name: name.into(), attribute: name.into(), policy }),
            Some(known) if known.policy == policy => {}
            Some(known) => known.policy = Policy::new(Mode::Presence, "two tools of this name disagree about it"),
        }
    }

    /// Backends that nest dotted keys would lose `filter` or `filter.name` if a span had both.
    pub fn separate_dotted_names(&mut self) {
        for Declared { name, attribute, .. } in &mut self.arguments {
            let mut parents = name.match_indices('.').take(TOOL_BUDGET.depth).map(|(end, _)| &name[..end]);
            if parents.any(|parent| self.positions.contains_key(parent)) {
                *attribute = name.replace('.', ESCAPED_DOT);
            }
        }
    }
}
