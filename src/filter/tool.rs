//! The text of one tool.

use super::limits::MAX_EMBEDDED;
use super::names::split_prefix;
use super::text::{first_sentence, spaced};
use crate::value::Value;

/// Where a schema keeps further schemas that describe the same parameter.
const NESTED: [&str; 6] = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"];
/// Levels of schema that are followed, references included. Deeper words say little about a tool.
const MAX_NESTING: usize = 16;
/// References followed in one schema. Each is compared with those before it.
const MAX_REFERENCES: usize = 64;
/// Parameters that are read for what a tool depends on.
const MAX_PARAMETERS: usize = 64;

/// The parts of a tool that weigh differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Name,
    /// The first sentence of the description, which also counts as a part of that.
    Summary,
    Description,
    /// Parameters' names and allowed values.
    Labels,
    /// Parameters' descriptions.
    Details,
}

pub const FIELDS: usize = 5;

/// One of the top-level properties of a tool's input.
pub struct Parameter<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub is_required: bool,
    /// Whether the schema lists its values.
    pub is_closed: bool,
}

/// A tool in MCP's shape. A part of the wrong type reads as empty.
pub struct Tool<'a> {
    pub name: &'a str,
    /// The name without its servers and its path.
    pub short_name: &'a str,
    pub title: &'a str,
    pub description: &'a str,
    /// The first sentence of the description, which says what the tool does. The rest tends to say how.
    pub summary: &'a str,
    schema: &'a Value<'a>,
}

impl<'a> Tool<'a> {
    pub fn read(tool: &'a Value<'a>) -> Self {
        let text = |key| tool.get(key).as_str().unwrap_or_default();
        Self {
            name: text("name"),
            short_name: split_prefix(text("name")).1,
            title: text("title"),
            description: text("description"),
            summary: first_sentence(text("description")),
            schema: tool.get("inputSchema"),
        }
    }

    /// The tool's own parameters.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'a>> {
        let required = self.schema.get("required").items();
        self.schema.get("properties").entries().iter().take(MAX_PARAMETERS).map(|(name, schema)| Parameter {
            name,
            description: schema.get("description").as_str().unwrap_or_default(),
            is_required: required.iter().take(MAX_PARAMETERS).any(|listed| listed.as_str() == Some(name)),
            is_closed: !schema.get("enum").is_null(),
        })
    }

    /// Visits everything that keywords are taken from.
    pub fn each_text(&self, visit: &mut dyn FnMut(Field, &str)) {
        visit(Field::Name, self.name);
        visit(Field::Description, self.title);
        visit(Field::Summary, self.summary);
        visit(Field::Description, self.description);
        self.each_keyword(&mut |keyword, value| match keyword {
            "description" => visit(Field::Details, value.as_str().unwrap_or_default()),
            "const" | "enum" => texts_in(value).for_each(|text| visit(Field::Labels, text)),
            "properties" => value.entries().iter().for_each(|(name, _)| visit(Field::Labels, name)),
            _ => {}
        });
    }

    /// Visits each keyword of the input's schema and of the schemas in it, with its value.
    pub fn each_keyword(&self, visit: &mut dyn FnMut(&str, &Value)) {
        SchemaWalk { root: self.schema, followed: Vec::new(), visit }.schema(self.schema, 0);
    }

    /// What the embedder is given: the whole tool, its name alone, and its name with its summary
    /// if the description goes on after that.
    pub fn embedded_texts(&self) -> [String; 3] {
        let words = spaced(self.name);
        let name = if words.is_empty() { self.name.to_owned() } else { words };
        let mut whole = name.clone();
        append(&mut whole, ": ", if self.description.is_empty() { self.title } else { self.description });
        let is_shorter = self.summary != self.description.trim();
        let brief = if is_shorter { format!("{name}: {}", self.summary) } else { String::new() };
        for (parameter, schema) in self.schema.get("properties").entries() {
            append(&mut whole, "\n", &spaced(parameter));
            append(&mut whole, ": ", schema.get("description").as_str().unwrap_or_default());
        }
        [whole, name, brief].map(|text| text.chars().take(MAX_EMBEDDED).collect())
    }
}

fn append(text: &mut String, separator: &str, more: &str) {
    if !more.trim_ascii().is_empty() {
        text.push_str(separator);
        text.push_str(more.trim_ascii());
    }
}

/// Reads only the definitions that a schema refers to: some servers attach all of theirs to every tool.
struct SchemaWalk<'a, 'v> {
    root: &'a Value<'a>,
    followed: Vec<&'a str>,
    visit: &'v mut dyn FnMut(&str, &Value),
}

impl<'a> SchemaWalk<'a, '_> {
    fn schema(&mut self, schema: &'a Value<'a>, depth: usize) {
        if depth > MAX_NESTING {
            return;
        }
        for (keyword, value) in schema.entries() {
            (self.visit)(keyword, value);
            match keyword.as_ref() {
                "properties" => value.entries().iter().for_each(|(_, property)| self.schema(property, depth + 1)),
                "$ref" => {
                    if let Some(target) = self.follow(value) {
                        self.schema(target, depth + 1);
                    }
                }
                keyword if NESTED.contains(&keyword) => {
                    one_or_many(value).iter().for_each(|nested| self.schema(nested, depth + 1));
                }
                _ => {}
            }
        }
    }

    /// Follows each reference once, so that recursion and sharing cost nothing.
    fn follow(&mut self, reference: &'a Value<'a>) -> Option<&'a Value<'a>> {
        let pointer = reference.as_str().filter(|&pointer| pointer != "#")?;
        if self.followed.len() >= MAX_REFERENCES || self.followed.contains(&pointer) {
            return None;
        }
        self.followed.push(pointer);
        self.root.resolve(pointer)
    }
}

/// The text that a value is, or the texts that it lists.
pub fn texts_in<'a>(value: &'a Value<'a>) -> impl Iterator<Item = &'a str> {
    one_or_many(value).iter().filter_map(Value::as_str)
}

fn one_or_many<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    match value {
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}
