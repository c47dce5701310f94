//! Bindings for [`crate::fingerprint`]. All but the bitset functions see keys or raw arguments.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::fingerprint::policy::TOOL_BUDGET;
use crate::fingerprint::policy::{Coverage, ListedId, PlanEntry, Source};
use crate::fingerprint::results::RESULT_BUDGET;
use crate::fingerprint::{self, ARGUMENT_BUDGET, Attribute, Caller, ExplainSettings, MasterKey, Settings};
use crate::fingerprint::{Explanation, Validation};
use crate::record::canonical::{push_escaped, push_integer};
use crate::record::{Bitset, Comparison, ToolSpan};
use crate::value::tape::Budget;
use crate::value::{Value, tape};
use crate::wasm::{to_js, wipe};
use crate::{Error, Result};

/// The budget for each argument of a call.
#[wasm_bindgen(js_name = argumentBudget)]
pub fn argument_budget() -> Result<Ts<Budget>> {
    to_js(&ARGUMENT_BUDGET)
}

/// The budget for a call's result.
#[wasm_bindgen(js_name = resultBudget)]
pub fn result_budget() -> Result<Ts<Budget>> {
    to_js(&RESULT_BUDGET)
}

/// The budget for each tool given to a fingerprinter.
#[wasm_bindgen(js_name = schemaBudget)]
pub fn schema_budget() -> Result<Ts<Budget>> {
    to_js(&TOOL_BUDGET)
}

/// The result of `addListed`.
#[derive(Serialize, Tsify)]
pub struct ListedTool {
    /// Absent if it could not be read.
    id: Option<u32>,
    /// What the operator should hear about.
    problems: Vec<String>,
}

/// The core of a fingerprinter.
#[wasm_bindgen]
pub struct Recorder {
    fingerprinter: fingerprint::Fingerprinter,
    allow_test_key: bool,
}

#[wasm_bindgen]
impl Recorder {
    /// Takes `[settings, rules]`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &[u8]) -> Result<Self> {
        wipe::freed_memory();
        let [settings, rules] = parts(tape::decode(options)?)?;
        let settings: Settings<'_> = settings.typed()?;
        let fingerprinter = fingerprint::Fingerprinter::new(&settings, &rules)?;
        Ok(Self { fingerprinter, allow_test_key: settings.allow_test_key })
    }

    /// What every attribute's name starts with.
    pub fn prefix(&self) -> String {
        self.fingerprinter.prefix().into()
    }

    /// Takes a key as text or an array of bytes, and returns its id.
    #[wasm_bindgen(js_name = setKey)]
    pub fn set_key(&mut self, key: &[u8]) -> Result<Option<String>> {
        wipe::stack_after(|| {
            self.fingerprinter.set_key(Some(&master_key(&tape::decode(key)?, self.allow_test_key)?));
            Ok(self.fingerprinter.key_id())
        })
    }

    /// Zeroes the key and all that was derived from it.
    #[wasm_bindgen(js_name = forgetKey)]
    pub fn forget_key(&mut self) {
        self.fingerprinter.set_key(None);
    }

    /// Checks the rules against an array of definitions, which may be a whole list of tools.
    #[wasm_bindgen(js_name = reviewRules)]
    pub fn review_rules(&mut self, definitions: &[u8], is_whole: bool) -> Result<()> {
        let coverage = if is_whole { Coverage::AllTools } else { Coverage::SomeTools };
        self.fingerprinter.catalog.review_rules(tape::decode(definitions)?.items(), coverage);
        Ok(())
    }

    /// The mistaken rules that have been found since this was last asked.
    #[wasm_bindgen(js_name = takeRuleProblems)]
    pub fn take_rule_problems(&mut self) -> Vec<String> {
        self.fingerprinter.catalog.take_rule_problems()
    }

    /// Takes an array of definitions, and returns an array of problems.
    #[wasm_bindgen(js_name = addTools)]
    pub fn add_tools(&mut self, definitions: &[u8], replace_all: bool) -> Result<Vec<String>> {
        let definitions = tape::decode(definitions)?;
        if replace_all {
            self.fingerprinter.catalog.clear();
        }
        Ok(self.fingerprinter.catalog.add(definitions.items()))
    }

    /// Takes an array of a view's definitions of one name.
    #[wasm_bindgen(js_name = addListed)]
    pub fn add_listed(&mut self, namesakes: &[u8]) -> Result<Ts<ListedTool>> {
        let (id, problems) = self.fingerprinter.catalog.add_listed(tape::decode(namesakes)?.items());
        to_js(&ListedTool { id, problems })
    }

    /// Marks a view's tool as used. False if it must be added again.
    #[wasm_bindgen(js_name = touchListed)]
    pub fn touch_listed(&mut self, tool: &str, id: ListedId) -> bool {
        self.fingerprinter.catalog.touch_listed(tool, id)
    }

    /// Whether this is one of the fingerprinter's own tools.
    pub fn owns(&self, tool: &str) -> bool {
        self.fingerprinter.catalog.owns(tool)
    }

    /// How each argument is recorded: those of its own tools, then those of an array of definitions.
    pub fn plan(&self, listed: &[u8]) -> Result<Vec<Ts<PlanEntry>>> {
        let catalog = &self.fingerprinter.catalog;
        catalog.plan().iter().chain(&catalog.plan_of(tape::decode(listed)?.items())).map(to_js).collect()
    }

    /// Takes `[tool, caller, arguments]`, and returns two lines for each attribute: its name, escaped
    /// as in JSON, and its value. A count starts with `#`. Records are JSON, which is slow to nest in JSON.
    pub fn record(&mut self, call: &[u8], is_listed: bool, id: Option<ListedId>) -> Result<String> {
        wipe::stack_after(|| {
            let [tool, caller, arguments] = parts(tape::decode(call)?)?;
            let source = if is_listed { Source::Listed(id) } else { Source::Own };
            let tool = tool.as_str().unwrap_or_default();
            let recorded = self.fingerprinter.record_by(source, tool, &arguments, &to_caller(caller)?);
            let mut lines = String::with_capacity(768);
            recorded.each_attribute(&mut |name, value| self.push_attribute(&mut lines, name, value));
            Ok(lines)
        })
    }

    /// Takes `[tool, caller, arguments, result]`, and returns the result's attributes as `record` does the call's.
    #[wasm_bindgen(js_name = recordResult)]
    pub fn record_result(
        &mut self,
        call: &[u8],
        failed: Option<bool>,
        is_listed: bool,
        id: Option<ListedId>,
    ) -> Result<String> {
        wipe::stack_after(|| {
            let [tool, caller, arguments, result] = parts(tape::decode(call)?)?;
            let source = if is_listed { Source::Listed(id) } else { Source::Own };
            let (tool, caller) = (tool.as_str().unwrap_or_default(), to_caller(caller)?);
            let recorded = self.fingerprinter.record_answer(source, tool, (&result, failed), &arguments, &caller);
            let mut lines = String::with_capacity(128);
            recorded.each_attribute(&mut |name, value| self.push_attribute(&mut lines, name, value));
            Ok(lines)
        })
    }

    /// Takes `[tool, name, value, name, value, …]`.
    pub fn validate(&self, span: &[u8]) -> Result<Ts<Validation>> {
        wipe::stack_after(|| {
            let span = tape::decode(span)?;
            let (tool, pairs) = span.items().split_first().unwrap_or((&Value::Null, &[]));
            let mut attributes = Vec::new();
            for [name, value] in pairs.as_chunks().0 {
                attributes.push((name.as_str(), value));
            }
            to_js(&self.fingerprinter.validate(tool.as_str().unwrap_or_default(), &attributes))
        })
    }
}

impl Recorder {
    fn push_attribute(&self, lines: &mut String, [family, name]: [&str; 2], value: Attribute<'_>) {
        lines.extend([self.fingerprinter.prefix(), ".", family]);
        push_escaped(lines, name);
        lines.push('\n');
        match value {
            Attribute::Text(text) => lines.push_str(text),
            Attribute::Count(count) => {
                lines.push('#');
                push_integer(lines, count.into());
            }
        }
        lines.push('\n');
    }
}

/// The names of the attributes that identify a tool's span.
#[wasm_bindgen(js_name = toolSpanAttributes)]
pub fn tool_span_attributes() -> Vec<String> {
    ToolSpan::attributes().map(String::from).collect()
}

/// Takes a span's name, then the values of those attributes. Returns the tool's name, which may be empty, or nothing
/// for a span that is not a tool's.
#[wasm_bindgen(js_name = toolOfSpan)]
pub fn tool_of_span(span: &[u8]) -> Result<Option<String>> {
    let span = tape::decode(span)?;
    let (name, values) = span.items().split_first().unwrap_or((&Value::Null, &[]));
    let text = |wanted: &str| ToolSpan::attributes().zip(values).find(|(name, _)| *name == wanted)?.1.as_str();
    Ok(ToolSpan::of(name.as_str().unwrap_or_default(), &text).map(|found| found.tool.unwrap_or_default().into()))
}

/// Takes `[key, allowTestKey]`, and returns the key's bytes.
#[wasm_bindgen(js_name = loadKey)]
pub fn load_key(input: &[u8]) -> Result<Vec<u8>> {
    wipe::freed_memory();
    wipe::stack_after(|| {
        let [key, allow_test_key] = parts(tape::decode(input)?)?;
        Ok(master_key(&key, allow_test_key.is_true())?.bytes().to_vec())
    })
}

/// Writes a key as text.
#[wasm_bindgen(js_name = keyText)]
pub fn key_text(bytes: &[u8]) -> Result<String> {
    wipe::freed_memory();
    wipe::stack_after(|| Ok(MasterKey::from_bytes(bytes, false)?.to_text()))
}

/// Takes `[value, key, settings, caller]`.
#[wasm_bindgen(js_name = explainFingerprint)]
pub fn explain_fingerprint(input: &[u8]) -> Result<Ts<Explanation>> {
    wipe::freed_memory();
    wipe::stack_after(|| {
        let [value, key, settings, caller] = parts(tape::decode(input)?)?;
        let settings: ExplainSettings<'_> = settings.typed()?;
        let key = master_key(&key, settings.allow_test_key)?;
        to_js(&fingerprint::explain(&value, &key, &settings, &to_caller(caller)?)?)
    })
}

/// The set bits, ascending.
#[wasm_bindgen(js_name = decodeFingerprint)]
pub fn decode_fingerprint(hex: &str) -> Result<Vec<u8>> {
    Ok(bitset("fingerprint", hex)?.bits().collect())
}

/// How two fingerprints overlap.
#[wasm_bindgen(js_name = compareFingerprints)]
pub fn compare_fingerprints(a: &str, b: &str) -> Result<Ts<Comparison>> {
    to_js(&bitset("the first fingerprint", a)?.compare(bitset("the second fingerprint", b)?))
}

fn parts<const COUNT: usize>(array: Value<'_>) -> Result<[Value<'_>; COUNT]> {
    let Value::Array(items) = array else { return Err(Error::invalid("the input could not be read")) };
    items.try_into().map_err(|_| Error::invalid("the input could not be read"))
}

fn to_caller(fields: Value<'_>) -> Result<Caller<'_>> {
    let [principal, conversation_id, session_id, session_digest, client_name, client_version, now] = parts(fields)?;
    Ok(Caller { principal, conversation_id, session_id, session_digest, client_name, client_version, now })
}

fn master_key(key: &Value<'_>, allow_test_key: bool) -> Result<MasterKey> {
    let byte = |item: &Value<'_>| item.as_f64().unwrap_or_default() as u8;
    match key {
        Value::Array(items) => MasterKey::from_bytes(&items.iter().map(byte).collect::<Vec<_>>(), allow_test_key),
        _ => MasterKey::from_text(key.as_str().unwrap_or_default(), allow_test_key),
    }
}

fn bitset(name: &str, hex: &str) -> Result<Bitset> {
    Bitset::from_hex(hex).ok_or_else(|| Error::invalid(format!("{name} must be 32 hex digits")))
}
