//! The mode of an argument that no rule names. The first match wins.

use super::shape::{Hints, Shape, Types};
use super::{Mode, Policy, personal};
use crate::fingerprint::secrets;
use crate::record::Name;

const PAGE_RANGE: (i64, i64) = (0, 10_000);
const OFFSET_RANGE: (i64, i64) = (0, 10_000_000);

/// Classifies an argument. With a shape inferred from a value, `is_declared` is false, and nothing
/// is recorded as a value.
pub fn policy(tool: &Name, name: &Name, shape: &Shape, is_declared: bool) -> Policy {
    if is_cursor(name, shape) {
        return Policy::new(Mode::Equality, "a paging cursor");
    }
    if let Some(reason) = secrecy(name, shape).or_else(|| secrecy_by_tool(tool, name, shape)) {
        return Policy::new(Mode::Presence, reason);
    }
    let mut policy = hashed(tool, name, shape);
    if is_declared {
        policy = as_value(tool, name, shape, policy);
    }
    policy.fpx &= !secrets::may_hold_secrets(name);
    Policy { looks_inside: true, ..policy }
}

pub(super) fn is_cursor(name: &Name, shape: &Shape) -> bool {
    let is_described = name.has(&["after", "before"]) && shape.hints(Hints::MENTIONS_CURSOR);
    (name.is_cursor() || is_described)
        && !secrets::is_secret(name)
        && !shape.or_items_hint(Hints::SECRET | Hints::HOLDS_SECRET)
}

/// Why an argument, or a member of one, must not be hashed.
pub(super) fn secrecy(name: &Name, shape: &Shape) -> Option<&'static str> {
    let is_container = shape.open.intersects(Types::ARRAY | Types::OBJECT);
    if shape.or_items_hint(Hints::SECRET) {
        Some("the schema marks it as a secret")
    } else if shape.or_items_hint(Hints::UNREADABLE) {
        Some("its schema could not be read")
    } else if is_flag(shape) || shape.open == Types::NUMBER && secrets::is_count(name) {
        None
    } else if shape.is_closed() {
        lists_secrets(name, shape).then_some("its schema spells out a secret")
    } else if secrets::is_secret(name) {
        Some("named like a secret")
    } else if shape.or_items_hint(Hints::DESCRIBED_AS_SECRET) {
        Some("described as a secret")
    } else if shape.hints(Hints::HOLDS_SECRET) {
        Some("it has a secret among its members")
    } else if secrets::is_bundle(name, is_container) {
        Some("headers or an environment, which may hold secrets")
    } else {
        secrets::is_config(name).then_some("a config or manifest, which may hold secrets")
    }
}

fn is_flag(shape: &Shape) -> bool {
    shape.open == Types::BOOLEAN && shape.members.is_empty()
}

/// A choice of `auth` or `token` among short words picks a method or a coin. Any other lists secrets themselves.
fn lists_secrets(name: &Name, shape: &Shape) -> bool {
    let members = shape.closed_set();
    let is_word = |member: &String| member.len() <= 16 && !member.contains(|it: char| it.is_ascii_digit());
    let may_be_kind = name.ends_with(&["auth", "authorization", "credentials", "cookies", "token", "tokens"]);
    let is_choice = may_be_kind && members.len() > 1 && members.iter().all(is_word) && !name.has(&["api", "access"]);
    (secrets::is_secret_itself(name) || shape.hints(Hints::DESCRIBED_AS_SECRET)) && !is_choice
}

fn secrecy_by_tool(tool: &Name, name: &Name, shape: &Shape) -> Option<&'static str> {
    let is_input = name.ends_with(&["text", "key", "keys", "value", "values", "fields", "elements", "input"]);
    if is_flag(shape) {
        None
    } else if is_input && secrets::types_input(tool) {
        Some("typed into a page or device, so it may be a password")
    } else {
        secrets::carries_tools_secret(tool, name).then_some("its tool is named for a secret")
    }
}

/// Records members of a closed set and paging numbers as they are. Other values are still hashed.
fn as_value(tool: &Name, name: &Name, shape: &Shape, otherwise: Policy) -> Policy {
    let members = shape.closed_set();
    if personal::lists_own_data(name, &members) {
        return Policy::new(Mode::Equality, "a closed set of someone's own data");
    }
    let range = paging_range(name).filter(|_| shape.names(Types::NUMBER) && !personal::is_amount(tool, name, shape));
    let reason = match (shape.is_closed(), range) {
        (true, _) => "a closed set",
        (false, Some(_)) => "a paging number",
        (false, None) if members.is_empty() || otherwise.mode == Mode::List => return otherwise,
        (false, None) => "a closed set, or other values that are hashed",
    };
    // What lies outside a set that is only partly closed may be an identifier or an address.
    let fp = shape.is_closed() || otherwise.fp;
    let lists_members = shape.names(Types::ARRAY);
    Policy { members, lists_members, range, fp, fpx: otherwise.fpx, ..Policy::new(Mode::Value, reason) }
}

pub fn paging_range(name: &Name) -> Option<(i64, i64)> {
    let is_page = name.is(&["limit", "page", "pagesize", "perpage", "maxresults"]);
    is_page.then_some(PAGE_RANGE).or(name.is(&["offset"]).then_some(OFFSET_RANGE))
}

fn hashed(tool: &Name, name: &Name, shape: &Shape) -> Policy {
    let is_array = shape.names(Types::ARRAY);
    let text_is_list = shape.open.contains(Types::STRING);
    let holds_strings =
        |items: &Shape| items.open == Types::STRING || items.open.is_empty() && !items.members.is_empty();

    if name.is_identifier_list() || is_array && shape.items_hint(Hints::UUID) {
        Policy { fp: false, fpx: false, text_is_list, ..Policy::new(Mode::List, "a list of identifiers") }
    } else if name.is_identifier() || shape.hints(Hints::UUID | Hints::DESCRIBED_AS_ID) {
        Policy::new(Mode::Equality, "an identifier")
    } else if is_email(name, shape) {
        Policy::new(Mode::Equality, "an e-mail address")
    } else if is_sql(tool, name, shape) {
        Policy::new(Mode::Equality, "SQL")
    } else if is_array && name.ends_with(&["argv", "args", "arguments", "command", "commands", "cmd"]) {
        Policy::new(Mode::Equality, "an array whose order is its meaning")
    } else if is_array && shape.items.as_deref().is_some_and(holds_strings) {
        Policy { text_is_list, ..Policy::new(Mode::List, "a list of strings") }
    } else if shape.names(Types::ARRAY | Types::OBJECT) {
        Policy { fpx: true, ..Policy::new(Mode::Equality, "a structured payload") }
    } else if shape.open == Types::NUMBER {
        Policy::new(Mode::Fingerprint, "a number")
    } else if is_payload(name) {
        Policy::new(Mode::Equality, "a payload, as text")
    } else {
        Policy::new(Mode::Fingerprint, "free text")
    }
}

/// The `body` of a comment is prose; that of a request is not.
fn is_payload(name: &Name) -> bool {
    name.has(&["payload"])
        || name.ends_with(&["args", "arguments", "kwargs", "params", "parameters", "json"])
        || name.has_pair(&["request", "req", "response", "http", "post", "json", "raw", "api"], "body")
        || name.has_pair(&["request", "post", "form", "json"], "data")
}

fn is_email(name: &Name, shape: &Shape) -> bool {
    let is_party = name.is(&["to", "from", "recipient", "recipients", "sender", "replyto", "attendees"]);
    shape.or_items_hint(Hints::EMAIL_FORMAT)
        || name.ends_with(&["email", "emails", "mail", "cc", "bcc"])
        || name.has(&["email", "mail"]) && name.ends_with(&["address", "addresses", "to", "from"])
        || name.is(&["emailaddress"])
        || is_party && shape.hints(Hints::MENTIONS_EMAIL)
}

fn is_sql(tool: &Name, name: &Name, shape: &Shape) -> bool {
    let is_statement = name.ends_with(&["query", "queries", "statement", "statements"]);
    name.mentions_sql() || is_statement && (tool.mentions_sql() || shape.hints(Hints::MENTIONS_SQL))
}
