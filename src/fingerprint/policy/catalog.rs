//! The known tools, and the policy of each of their arguments.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use super::forwarded::Forwarded;
use super::listed::{ListedId, ListedTools};
use super::shape::{Shape, Types};
use super::tool::{Declared, Tool};
use super::{Coverage, Mode, Policy, Rules, defaults, schema};
use crate::record::Name;
use crate::value::Value;
use crate::value::tape::Budget;

/// How much of each tool's definition the host reads: far more than any real one, yet quick to refuse.
pub const TOOL_BUDGET: Budget = Budget { depth: 64, values: 100_000, text: 1 << 22, total: 1 << 27 };

/// With no schemas, a call's first arguments up to this many get records. Tracing SDKs keep 128 attributes.
pub const MAX_INFERRED: usize = 64;
/// With no schema, the caller chooses the argument's name, so a long name may itself be data.
const MAX_INFERRED_NAME: usize = 64;

/// A fingerprinter's own tools, and those of its views. A *view* records calls by the tools that one server listed.
/// Until the fingerprinter is given tools of its own, it infers each policy from the argument's name and value.
pub struct Catalog {
    rules: Rules,
    wide: bool,
    own: Option<ToolList>,
    listed: ListedTools,
    /// Messages about mistaken rules, until they are taken.
    rule_problems: Vec<String>,
}

/// Whose schema a call is recorded by.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The fingerprinter's own tool of that name.
    Own,
    /// A view's tool, or none if the view's list lacks it. A client must not choose attribute names, so nothing is
    /// inferred here.
    Listed(Option<ListedId>),
}

#[derive(Default)]
struct ToolList {
    tools: Vec<Tool>,
    positions: FxHashMap<String, usize>,
}

/// One argument of a call that is to be recorded.
pub struct Argument<'a> {
    /// Its name in the call.
    pub name: &'a str,
    /// Its name in the attribute.
    pub attribute: &'a str,
    /// Its value, which is not null.
    pub value: &'a Value<'a>,
    /// Its policy, which is not `omit`.
    pub policy: &'a Policy,
}

/// How one argument is recorded, and why.
#[derive(Debug, Serialize, Tsify)]
pub struct PlanEntry {
    /// The tool's name.
    pub tool: String,
    /// The argument's name.
    pub argument: String,
    /// How much of it is recorded.
    pub mode: Mode,
    /// The rule or default that decided, in words.
    pub reason: &'static str,
}

impl Catalog {
    /// Starts with no schemas. Unless `wide`, no policy allows `fpx`.
    pub fn new(rules: Rules, wide: bool) -> Self {
        Self { rules, wide, own: None, listed: ListedTools::default(), rule_problems: Vec::new() }
    }

    /// Forgets the fingerprinter's own tools.
    pub fn clear(&mut self) {
        self.own = Some(ToolList::default());
    }

    /// Checks the rules against tools. Do so before adding them: a rule that nothing has matched may be a typo.
    pub fn review_rules(&mut self, definitions: &[Value<'_>], coverage: Coverage) {
        let signatures = definitions.iter().filter_map(|definition| {
            Some((definition.get("name").as_str()?, schema::argument_names(definition.get("inputSchema"))))
        });
        let has_tools = !definitions.is_empty() || self.own.as_ref().is_some_and(|own| !own.tools.is_empty());
        if !self.rules.is_empty() && has_tools {
            self.rule_problems.extend(self.rules.review(&signatures.collect::<Vec<_>>(), coverage));
        }
    }

    /// Checks the rules against a call's argument names, if its tool has no schema.
    pub fn review_rules_by_call(&mut self, tool: &str, source: Source, arguments: &Value<'_>) {
        if !self.rules.is_empty() && self.infers_for(source) {
            let names = arguments.entries().iter().map(|(name, _)| name.as_ref());
            let names = names.filter(|name| looks_like_identifier(name)).take(MAX_INFERRED).collect();
            self.rule_problems.extend(self.rules.review(&[(tool, names)], Coverage::Call));
        }
    }

    /// What the reviews have found since this was last asked.
    pub fn take_rule_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.rule_problems)
    }

    /// Adds tools of its own, replacing any of the same name. Returns what the operator should hear about.
    pub fn add(&mut self, definitions: &[Value<'_>]) -> Vec<String> {
        let (tools, problems) = self.classify(definitions);
        let own = self.own.get_or_insert_default();
        for tool in tools {
            let entry = own.entry(&tool.name);
            *entry = tool;
        }
        problems
    }

    /// Takes a view's definitions of one name. Returns their id, and the first time, their problems.
    pub fn add_listed(&mut self, namesakes: &[Value<'_>]) -> (Option<ListedId>, Vec<String>) {
        let (mut tools, problems) = self.classify(namesakes);
        match tools.pop().map(|tool| self.listed.intern(tool)) {
            Some((id, is_new)) => (Some(id), if is_new { problems } else { Vec::new() }),
            None => (None, problems),
        }
    }

    /// Marks a view's tool as used. False if it has been evicted, and must be added again.
    pub fn touch_listed(&mut self, tool: &str, id: ListedId) -> bool {
        self.listed.touch(tool, id)
    }

    /// Whether this is one of the fingerprinter's own tools.
    pub fn owns(&self, tool: &str) -> bool {
        self.tool(tool, Source::Own).is_some()
    }

    /// Whether this tool's policies are inferred, because no schema is known for it.
    pub fn infers(&self, tool: &str) -> bool {
        self.own.is_none() && self.listed.named(tool).next().is_none()
    }

    /// Every argument of the fingerprinter's own tools.
    pub fn plan(&self) -> Vec<PlanEntry> {
        plan(self.own.as_ref().map_or(&[], |own| &own.tools))
    }

    /// Every argument of these tools, which are not kept.
    pub fn plan_of(&self, definitions: &[Value<'_>]) -> Vec<PlanEntry> {
        plan(&self.classify(definitions).0)
    }

    /// Visits the arguments that get a record, and returns the undeclared ones. Every argument of an unknown tool is
    /// undeclared. Otherwise all of its calls would look like the same call with no arguments.
    pub fn each_argument<'v>(
        &self,
        tool: &str,
        source: Source,
        arguments: &'v Value<'v>,
        visit: &mut dyn FnMut(Argument<'_>),
    ) -> Vec<(&'v str, &'v Value<'v>)> {
        let known = self.tool(tool, source);
        let infers = self.infers_for(source);
        let forwarded = Forwarded::find(tool, arguments);
        let (mut inferred, mut undeclared) = (0, Vec::new());
        for (name, value) in arguments.entries().iter().filter(|(_, value)| !value.is_null()) {
            let mut record = |attribute, policy: &Policy| {
                if policy.looks_inside && self.forwards_secret(&forwarded, name, value) {
                    let policy = &Policy::new(Mode::Presence, "it passes a secret on to another tool");
                    visit(Argument { name, attribute, value, policy });
                } else if policy.mode != Mode::Omit {
                    visit(Argument { name, attribute, value, policy });
                }
            };
            if let Some(declared) = known.and_then(|tool| tool.find(name)) {
                record(&declared.attribute, &declared.policy);
            } else if infers && inferred < MAX_INFERRED && looks_like_identifier(name) {
                inferred += 1;
                record(name, &self.inferred(tool, name, value));
            } else {
                undeclared.push((name.as_ref(), value));
            }
        }
        undeclared
    }

    /// Whether any policy that this attribute could have been written under passes the test.
    pub fn any_policy(&self, tool: &str, attribute: &str, passes: &dyn Fn(&Policy) -> bool) -> bool {
        if self.infers(tool) {
            let [text, number, object] = [Types::STRING, Types::NUMBER, Types::OBJECT].map(Shape::of_types);
            let shapes = [text, number, object, Shape::array_of(Types::STRING)];
            return looks_like_identifier(attribute)
                && shapes.iter().any(|shape| passes(&self.policy(tool, attribute, shape, false)));
        }
        self.namesakes(tool).filter_map(|tool| tool.policy_of_attribute(attribute)).any(passes)
    }

    pub(super) fn infers_for(&self, source: Source) -> bool {
        matches!(source, Source::Own) && self.own.is_none()
    }

    pub(super) fn namesakes(&self, name: &str) -> impl Iterator<Item = &Tool> {
        self.tool(name, Source::Own).into_iter().chain(self.listed.named(name))
    }

    pub(super) fn tool(&self, name: &str, source: Source) -> Option<&Tool> {
        match source {
            Source::Own => self.own.as_ref().and_then(|own| own.tools.get(*own.positions.get(name)?)),
            Source::Listed(id) => self.listed.get(name, id?),
        }
    }

    /// One tool for each name, and what the operator should hear about.
    fn classify(&self, definitions: &[Value<'_>]) -> (Vec<Tool>, Vec<String>) {
        let (mut list, mut problems) = (ToolList::default(), Vec::new());
        for (number, definition) in definitions.iter().enumerate() {
            let Some(name) = definition.get("name").as_str() else {
                problems.push(format!("tools[{number}] has no readable name, so its calls get no argument records"));
                continue;
            };
            let tool = list.entry(name);
            tool.gives_secrets |=
                schema::holds_secret(definition.get("outputSchema")) || schema::is_described_as_secret(definition);
            tool.admits_other_secrets |= schema::admits_other_secrets(definition.get("inputSchema"));
            for (argument, shape) in schema::arguments(definition.get("inputSchema")) {
                tool.declare(argument, self.policy(name, argument, &shape, true));
            }
        }
        list.tools.iter_mut().for_each(Tool::separate_dotted_names);
        (list.tools, problems)
    }

    pub(super) fn policy(&self, tool: &str, argument: &str, shape: &Shape, is_declared: bool) -> Policy {
        let mut default = defaults::policy(&Name::new(tool), &Name::new(argument), shape, is_declared);
        default.fpx &= self.wide;
        self.rules.policy(tool, argument, shape, default)
    }
}

impl ToolList {
    fn entry(&mut self, name: &str) -> &mut Tool {
        let position = *self.positions.entry(name.into()).or_insert(self.tools.len());
        if position == self.tools.len() {
            self.tools.push(Tool::new(name));
        }
        &mut self.tools[position]
    }
}

fn plan(tools: &[Tool]) -> Vec<PlanEntry> {
    let declared = tools.iter().flat_map(|tool| tool.arguments.iter().map(move |argument| (tool, argument)));
    let entries = declared.map(|(tool, Declared { name, policy, .. })| PlanEntry {
        tool: tool.name.clone(),
        argument: name.clone(),
        mode: policy.mode,
        reason: policy.reason,
    });
    entries.collect()
}

fn looks_like_identifier(name: &str) -> bool {
    name.len() <= MAX_INFERRED_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}
