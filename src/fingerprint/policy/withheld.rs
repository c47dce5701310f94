//! Keeps withheld values out of two other digests. The digest of the undeclared arguments could include a secret whose
//! name was misspelt, and the digest of the answer could include a secret that the tool repeats.

use super::forwarded::{Forwarded, is_dispatcher};
use super::shape::Shape;
use super::{Catalog, Policy, Source};
use crate::fingerprint::results::{Echoes, has_no_content, takes_no_content};
use crate::fingerprint::secrets;
use crate::record::{Name, canonical};
use crate::value::Value;

/// More undeclared arguments than this get no digest.
const MAX_UNDECLARED: usize = 64;

impl Catalog {
    /// What the digest of a call's undeclared arguments hashes. An unknown tool has none: its schema might have
    /// marked any of them as a secret.
    pub fn undeclared_message(
        &self,
        tool: &str,
        source: Source,
        arguments: &Value<'_>,
        undeclared: &[(&str, &Value<'_>)],
    ) -> Option<String> {
        let known = self.tool(tool, source);
        if !(1..=MAX_UNDECLARED).contains(&undeclared.len()) || known.is_none() && !self.infers_for(source) {
            return None;
        }
        let may_be_secret = known
            .is_some_and(|tool| tool.admits_other_secrets || tool.withheld().any(|name| arguments.get(name).is_null()));
        let forwarded = Forwarded::find(tool, arguments);
        let members = undeclared.iter().map(|&(name, value)| {
            let is_withheld = may_be_secret
                || self.inferred(tool, name, value).withholds(value)
                || self.forwards_secret(&forwarded, name, value);
            (name.into(), if is_withheld { Value::Null } else { value.clone() })
        });
        Some(["undeclared|", &canonical::encode(&Value::Object(members.collect()))?].concat())
    }

    /// What to strike out of a tool's answer, or `None` if the answer must get no digest. `arguments` is null if
    /// unknown. In that case `follows_secret` says whether an earlier call in the scope had a withheld argument.
    pub fn echoes(
        &self,
        tool: &str,
        source: Source,
        arguments: &Value<'_>,
        result: &Value<'_>,
        follows_secret: bool,
    ) -> Option<Echoes> {
        let known = self.tool(tool, source);
        if known.map_or_else(|| secrets::handles_secrets(&Name::new(tool)), |tool| tool.gives_secrets) {
            return None;
        }
        let forwarded = Forwarded::find(tool, arguments);
        if self.forwards_to_secrets(&forwarded) || arguments.is_null() && is_dispatcher(&Name::new(tool)) {
            return None;
        }
        let is_withheld = |name: &str, value: &Value<'_>| match known.and_then(|tool| tool.find(name)) {
            _ if self.forwards_secret(&forwarded, name, value) => true,
            Some(declared) => declared.policy.withholds(value),
            None => !self.infers_for(source) || self.inferred(tool, name, value).withholds(value),
        };
        let given = arguments.entries().iter().filter(|(name, value)| !value.is_null() && is_withheld(name, value));
        let withheld: Vec<_> = given.map(|(_, value)| value).collect();
        let may_echo = match (arguments, known) {
            (Value::Object(_), _) => !withheld.is_empty(),
            (_, Some(tool)) => tool.withheld().next().is_some(),
            (_, None) => secrets::types_input(&Name::new(tool)),
        };
        match (may_echo, arguments) {
            (false, _) => Some(Echoes::default()),
            // Without the arguments, a secret among them cannot be struck out.
            (true, Value::Null) if follows_secret => None,
            (true, _) => Echoes::new(&withheld, result),
        }
    }

    /// Whether a call only fetches, so that a new id in its answer means a new item. `arguments` is null if unknown.
    pub fn fetches(&self, tool: &str, source: Source, arguments: &Value<'_>) -> bool {
        if !arguments.is_null() {
            return has_no_content(arguments);
        }
        self.tool(tool, source).is_some_and(|known| takes_no_content(known.arguments.iter().map(|it| it.name.as_str())))
    }

    /// Whether a tool of this name could have had its answer recorded.
    pub fn records_results(&self, tool: &str) -> bool {
        let mut namesakes = self.namesakes(tool).peekable();
        match namesakes.peek() {
            Some(_) => namesakes.any(|tool| !tool.gives_secrets),
            None => !secrets::handles_secrets(&Name::new(tool)),
        }
    }

    pub(in crate::fingerprint) fn inferred(&self, tool: &str, name: &str, value: &Value<'_>) -> Policy {
        self.policy(tool, name, &Shape::of_value(value), false)
    }
}
