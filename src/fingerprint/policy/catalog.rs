//! The known tools, and the policy of each of their arguments.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use super::shape::{self, Shape};
use super::{Mode, Policy, Rules, defaults, schema};
use crate::record::Name;
use crate::value::Value;
use crate::value::tape::Budget;

/// How much of each tool's definition the host reads.
pub const TOOL_BUDGET: Budget = Budget { depth: 64, values: 100_000, text: 1 << 22, total: 1 << 27 };

/// With no schemas, a call's first arguments up to this many get records.
pub const MOST_INFERRED: usize = 64;
const LONGEST_INFERRED_NAME: usize = 64;

/// Tools by name. Until it is given some, it classifies arguments by their names and values.
pub struct Catalog {
    rules: Rules,
    wide: bool,
    has_schemas: bool,
    tools: Vec<Tool>,
    positions: FxHashMap<String, usize>,
}

struct Tool {
    name: String,
    arguments: Vec<Declared>,
    positions: FxHashMap<String, usize>,
}

struct Declared {
    name: String,
    attribute: String,
    policy: Policy,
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
        Self { rules, wide, has_schemas: false, tools: Vec::new(), positions: FxHashMap::default() }
    }

    /// Forgets every tool.
    pub fn clear(&mut self) {
        self.tools.clear();
        self.positions.clear();
    }

    /// Adds tools, replacing any of the same name. Returns what the operator should hear about.
    pub fn add(&mut self, definitions: &[Value<'_>]) -> Vec<String> {
        self.has_schemas = true;
        let mut problems = Vec::new();
        let mut added = FxHashMap::<String, usize>::default();
        for (number, definition) in definitions.iter().enumerate() {
            let Some(name) = definition.get("name").as_str() else {
                problems.push(format!("tools[{number}] has no readable name, so its calls get no argument records"));
                continue;
            };
            let position = *self.positions.entry(name.into()).or_insert(self.tools.len());
            let is_namesake = added.insert(name.into(), position).is_some();
            let tool = self.classify(name, definition.get("inputSchema"));
            let unmatched = self.rules.arguments_of(name).filter(|argument| tool.find(argument).is_none());
            problems
                .extend(unmatched.map(|argument| format!("rules.{name}.{argument} names no argument of that tool")));
            match self.tools.get_mut(position) {
                Some(known) if is_namesake => known.merge(tool),
                Some(known) => *known = tool,
                None => self.tools.push(tool),
            }
        }
        for position in added.into_values() {
            self.tools[position].separate_dotted_names();
        }
        problems
    }

    /// Whether tools have been given, even none.
    pub fn has_schemas(&self) -> bool {
        self.has_schemas
    }

    /// Every argument of every tool.
    pub fn plan(&self) -> Vec<PlanEntry> {
        let declared = self.tools.iter().flat_map(|tool| tool.arguments.iter().map(move |argument| (tool, argument)));
        let entries = declared.map(|(tool, Declared { name, policy, .. })| PlanEntry {
            tool: tool.name.clone(),
            argument: name.clone(),
            mode: policy.mode,
            reason: policy.reason,
        });
        entries.collect()
    }

    /// Visits the arguments that get a record, and returns how many are undeclared.
    /// All of an unknown tool's are, or its calls would pass for equal calls with no arguments.
    pub fn each_argument(&self, tool: &str, arguments: &Value<'_>, visit: &mut dyn FnMut(Argument<'_>)) -> u32 {
        let known = self.tool(tool);
        let (mut inferred, mut undeclared) = (0, 0);
        for (name, value) in arguments.entries().iter().filter(|(_, value)| !value.is_null()) {
            let mut record = |attribute, policy: &Policy| {
                if policy.mode != Mode::Omit {
                    visit(Argument { name, attribute, value, policy });
                }
            };
            if let Some(declared) = known.and_then(|tool| tool.find(name)) {
                record(&declared.attribute, &declared.policy);
            } else if !self.has_schemas && inferred < MOST_INFERRED && looks_like_identifier(name) {
                inferred += 1;
                record(name, &self.policy(tool, name, &Shape::of_value(value)));
            } else {
                undeclared += 1;
            }
        }
        undeclared
    }

    /// Whether any policy that this attribute could have been written under passes the test.
    pub fn any_policy(&self, tool: &str, attribute: &str, passes: &dyn Fn(&Policy) -> bool) -> bool {
        if !self.has_schemas {
            let [text, number, object] = [shape::STRING, shape::NUMBER, shape::OBJECT].map(Shape::of_types);
            let shapes = [text, number, object, Shape::array_of(shape::STRING)];
            return looks_like_identifier(attribute)
                && shapes.iter().any(|shape| passes(&self.policy(tool, attribute, shape)));
        }
        let Some(tool) = self.tool(tool) else { return false };
        let declared = tool.find(attribute).or_else(|| tool.find(&attribute.replace(ESCAPED_DOT, ".")));
        declared.is_some_and(|declared| declared.attribute == attribute && passes(&declared.policy))
    }

    fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.get(*self.positions.get(name)?)
    }

    fn classify(&self, name: &str, input_schema: &Value<'_>) -> Tool {
        let mut tool = Tool { name: name.into(), arguments: Vec::new(), positions: FxHashMap::default() };
        for (argument, shape) in schema::arguments(input_schema) {
            let policy = self.policy(name, argument, &shape);
            tool.declare(Declared { name: argument.into(), attribute: argument.into(), policy });
        }
        tool
    }

    fn policy(&self, tool: &str, argument: &str, shape: &Shape) -> Policy {
        let default = defaults::policy(&Name::new(tool), &Name::new(argument), shape, self.has_schemas);
        let mut policy = self.rules.policy(tool, argument, shape, &default).unwrap_or(default);
        policy.fpx &= self.wide;
        policy
    }
}

const ESCAPED_DOT: &str = "%2E";

impl Tool {
    fn find(&self, argument: &str) -> Option<&Declared> {
        self.arguments.get(*self.positions.get(argument)?)
    }

    fn declare(&mut self, declared: Declared) {
        let position = *self.positions.entry(declared.name.clone()).or_insert(self.arguments.len());
        match self.arguments.get_mut(position) {
            None => self.arguments.push(declared),
            Some(known) if known.policy == declared.policy => {}
            Some(known) => known.policy = Policy::new(Mode::Presence, "two tools of this name disagree about it"),
        }
    }

    fn merge(&mut self, namesake: Self) {
        for declared in namesake.arguments {
            self.declare(declared);
        }
    }

    /// Backends that nest dotted keys would lose `filter` or `filter.name` if a span had both.
    fn separate_dotted_names(&mut self) {
        for Declared { name, attribute, .. } in &mut self.arguments {
            let mut parents = name.match_indices('.').take(TOOL_BUDGET.depth).map(|(end, _)| &name[..end]);
            if parents.any(|parent| self.positions.contains_key(parent)) {
                *attribute = name.replace('.', ESCAPED_DOT);
            }
        }
    }
}

fn looks_like_identifier(name: &str) -> bool {
    name.len() <= LONGEST_INFERRED_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}
