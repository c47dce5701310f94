//! Calls that a generic tool passes on, as in `call_tool({ name, arguments })`. Its own schema says nothing of them,
//! so they are judged by the inner tool's name, and by its schema if one is known.

use super::{Catalog, Policy};
use crate::fingerprint::secrets;
use crate::record::{Name, has};
use crate::value::Value;

/// Deep enough for a batch: `{ calls: [{ function: { name } }] }`.
const MAX_DEPTH: usize = 4;
const MAX_TOOL_NAME: usize = 128;
const TOOL_NOUNS: &[&str] = &["tool", "function", "action", "operation", "method", "mcp"];

/// Whether a tool's name says that it calls others.
pub fn is_dispatcher(tool: &Name) -> bool {
    has!(tool, "(call invoke execute exec run use dispatch proxy forward)s?") && tool.has(TOOL_NOUNS)
        || has!(tool, "^(call invoke dispatch)$")
}

struct InnerCall<'v> {
    tool: &'v str,
    /// The object that names the tool, and has its arguments as a member.
    holder: &'v Value<'v>,
}

/// The calls inside one call.
pub struct Forwarded<'v>(Vec<InnerCall<'v>>);

impl<'v> Forwarded<'v> {
    pub fn find(tool: &str, arguments: &'v Value<'v>) -> Self {
        let mut found = Self(Vec::new());
        found.search(arguments, &|| is_dispatcher(&Name::new(tool)), MAX_DEPTH);
        found
    }

    fn search(&mut self, holder: &'v Value<'v>, is_dispatcher: &dyn Fn() -> bool, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        for (name, member) in holder.entries() {
            match member.as_str() {
                Some(tool) if tool.len() <= MAX_TOOL_NAME && names_tool(name, is_dispatcher) => {
                    self.0.push(InnerCall { tool, holder });
                }
                _ => self.search(member, is_dispatcher, depth),
            }
        }
        holder.items().iter().for_each(|item| self.search(item, is_dispatcher, depth));
    }
}

/// Whether an argument holds a tool's name. This runs on every argument of every call, so it avoids [`Name::new`].
fn names_tool(argument: &str, is_dispatcher: &dyn Fn() -> bool) -> bool {
    let is_label = |rest: &str| ["name", "slug", "id"].iter().any(|label| rest.eq_ignore_ascii_case(label));
    let names = |noun: &&str| {
        argument.split_at_checked(noun.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(noun) && (rest.is_empty() || is_label(rest.trim_start_matches(['_', '-'])))
        })
    };
    TOOL_NOUNS.iter().any(names) || argument == "name" && is_dispatcher()
}

impl Catalog {
    /// Whether an inner tool hands out secrets.
    pub(super) fn forwards_to_secrets(&self, forwarded: &Forwarded<'_>) -> bool {
        forwarded.0.iter().any(|InnerCall { tool, .. }| {
            secrets::handles_secrets(&Name::new(tool)) || self.namesakes(tool).any(|known| known.gives_secrets)
        })
    }

    /// Whether an argument is, or contains, the arguments of an inner call that has a secret among them.
    pub(super) fn forwards_secret(&self, forwarded: &Forwarded<'_>, name: &str, value: &Value<'_>) -> bool {
        let has_secret = |call: &InnerCall<'_>| {
            let mut members = call.holder.entries().iter().filter(|(name, _)| names_arguments(name));
            members.any(|(_, arguments)| match arguments.as_str() {
                Some(text) => Value::parse(text).is_ok_and(|parsed| self.has_secret(call.tool, &parsed)),
                None => self.has_secret(call.tool, arguments),
            })
        };
        let may_hold_arguments = || !value.entries().is_empty() || !value.items().is_empty() || names_arguments(name);
        !forwarded.0.is_empty() && may_hold_arguments() && forwarded.0.iter().any(has_secret)
    }

    fn has_secret(&self, tool: &str, arguments: &Value<'_>) -> bool {
        arguments.entries().iter().filter(|(_, value)| !value.is_null()).any(|(name, value)| {
            let withholds = |policy: &Policy| policy.withholds(value);
            let mut declared = self.namesakes(tool).filter_map(|known| known.find(name)).peekable();
            match declared.peek() {
                Some(_) => declared.any(|argument| withholds(&argument.policy)),
                None => withholds(&self.inferred(tool, name, value)),
            }
        })
    }
}

fn names_arguments(name: &str) -> bool {
    has!(Name::new(name), "(arguments args params parameters input inputs kwargs payload)$")
}
