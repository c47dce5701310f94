//! The mode of an argument that no rule names. The first match wins.

use super::shape::{self, Shape};
use super::{Mode, Policy};
use crate::record::Name;

const PAGE_RANGE: (i64, i64) = (0, 10_000);
const OFFSET_RANGE: (i64, i64) = (0, 10_000_000);

/// Classifies an argument. With a shape inferred from a value, `is_declared` is false, and nothing
/// is recorded as a value.
pub fn policy(tool: &Name, name: &Name, shape: &Shape, is_declared: bool) -> Policy {
    if is_cursor(name, shape) {
        return Policy::new(Mode::Equality, "a paging cursor");
    }
    if let Some(reason) = secrecy(tool, name, shape) {
        return Policy::new(Mode::Presence, reason);
    }
    let mut policy = hashed(tool, name, shape);
    if is_declared {
        policy = as_value(name, shape, policy);
    }
    policy.fpx &= !name.may_hold_secrets();
    policy
}

fn is_marked_secret(shape: &Shape) -> bool {
    shape.hints(shape::SECRET) || shape.items_hint(shape::SECRET)
}

fn is_cursor(name: &Name, shape: &Shape) -> bool {
    let is_described = name.has(&["after", "before"]) && shape.hints(shape::MENTIONS_CURSOR);
    (name.is_cursor() || is_described) && !name.is_secret() && !is_marked_secret(shape)
}

fn secrecy(tool: &Name, name: &Name, shape: &Shape) -> Option<&'static str> {
    let counts = name.has(&["max", "min", "num", "count", "limit", "budget", "length"]) || name.ends_with(&["tokens"]);
    if is_marked_secret(shape) {
        Some("the schema marks it as a secret")
    } else if shape.hints(shape::UNREADABLE) || shape.items_hint(shape::UNREADABLE) {
        Some("its schema could not be read")
    } else if is_typed_input(tool, name) && shape.open != shape::BOOLEAN {
        Some("typed into a page or device, so it may be a password")
    } else if shape.is_closed() || counts && shape.open == shape::NUMBER {
        None
    } else if name.is_secret() {
        Some("named like a secret")
    } else {
        name.is_config().then_some("a config or manifest, which may hold secrets")
    }
}

fn is_typed_input(tool: &Name, name: &Name) -> bool {
    const DEVICES: &[&str] = &["browser", "playwright", "puppeteer", "mobile", "device", "android", "ios", "ui"];
    let types = tool.has(&["fill", "keyboard", "keystroke", "dialog"])
        || tool.is(&["type", "computer"])
        || tool.has(&["type", "input", "press"]) && tool.has(DEVICES)
        || tool.has_pair(&["type", "input", "enter"], "text")
        || tool.has_pair(&["type", "press", "send"], "key");
    types && name.ends_with(&["text", "key", "keys", "value", "values", "fields", "elements", "input"])
}

/// Records members of a closed set and paging numbers as they are. Other values are still hashed.
fn as_value(name: &Name, shape: &Shape, otherwise: Policy) -> Policy {
    let members = shape.closed_set();
    let range = paging_range(name).filter(|_| shape.names(shape::NUMBER));
    let reason = match (shape.is_closed(), range) {
        (true, _) => "a closed set",
        (false, Some(_)) => "a paging number",
        (false, None) if members.is_empty() || otherwise.mode == Mode::List => return otherwise,
        (false, None) => "a closed set, or other values that are hashed",
    };
    // What lies outside a set that is only partly closed may be an identifier or an address.
    let fp = shape.is_closed() || otherwise.fp;
    let lists_members = shape.names(shape::ARRAY);
    Policy { members, lists_members, range, fp, fpx: otherwise.fpx, ..Policy::new(Mode::Value, reason) }
}

pub fn paging_range(name: &Name) -> Option<(i64, i64)> {
    let is_page = name.is(&["limit", "page", "pagesize", "perpage", "maxresults"]);
    is_page.then_some(PAGE_RANGE).or(name.is(&["offset"]).then_some(OFFSET_RANGE))
}

fn hashed(tool: &Name, name: &Name, shape: &Shape) -> Policy {
    let is_array = shape.names(shape::ARRAY);
    let text_is_list = shape.open & shape::STRING != 0;
    let holds_strings = |items: &Shape| items.open == shape::STRING || items.open == 0 && !items.members.is_empty();

    if name.is_identifier_list() || is_array && shape.items_hint(shape::UUID) {
        Policy { fp: false, fpx: false, text_is_list, ..Policy::new(Mode::List, "a list of identifiers") }
    } else if name.is_identifier() || shape.hints(shape::UUID | shape::DESCRIBED_AS_ID) {
        Policy::new(Mode::Equality, "an identifier")
    } else if is_email(name, shape) {
        Policy::new(Mode::Equality, "an e-mail address")
    } else if is_sql(tool, name, shape) {
        Policy::new(Mode::Equality, "SQL")
    } else if is_array && name.ends_with(&["argv", "args", "arguments", "command", "commands", "cmd"]) {
        Policy::new(Mode::Equality, "an array whose order is its meaning")
    } else if is_array && shape.items.as_deref().is_some_and(holds_strings) {
        Policy { text_is_list, ..Policy::new(Mode::List, "a list of strings") }
    } else if shape.names(shape::ARRAY | shape::OBJECT) {
        Policy { fpx: true, ..Policy::new(Mode::Equality, "a structured payload") }
    } else if shape.open == shape::NUMBER {
        Policy::new(Mode::Fingerprint, "a number")
    } else {
        Policy::new(Mode::Fingerprint, "free text")
    }
}

fn is_email(name: &Name, shape: &Shape) -> bool {
    let is_party = name.is(&["to", "from", "recipient", "recipients", "sender", "replyto", "attendees"]);
    shape.hints(shape::EMAIL_FORMAT)
        || shape.items_hint(shape::EMAIL_FORMAT)
        || name.ends_with(&["email", "emails", "mail", "cc", "bcc"])
        || name.has(&["email", "mail"]) && name.ends_with(&["address", "addresses", "to", "from"])
        || name.is(&["emailaddress"])
        || is_party && shape.hints(shape::MENTIONS_EMAIL)
}

fn is_sql(tool: &Name, name: &Name, shape: &Shape) -> bool {
    let is_statement = name.ends_with(&["query", "queries", "statement", "statements"]);
    name.mentions_sql() || is_statement && (tool.mentions_sql() || shape.hints(shape::MENTIONS_SQL))
}
