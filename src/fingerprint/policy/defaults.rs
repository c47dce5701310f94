//! The mode of an argument that no rule names. Read the table, in its three parts, from the top: in each,
//! the first row that matches decides. `has!` takes a [pattern](crate::record::Pattern) of words.

use Mode::{Equality, Fingerprint, List, Presence, Value};

use super::shape::{Hints, Shape, Types};
use super::{Mode, Policy, personal};
use crate::fingerprint::secrets::{self, handles_secrets, is_secret, is_secret_itself, types_input};
use crate::record::{Name, has};

struct Argument<'a> {
    tool: &'a Name,
    name: &'a Name,
    shape: &'a Shape,
}

/// A test, what it decides, and the reason that `plan` gives.
type Row<Decision> = (fn(&Argument<'_>) -> bool, Decision, &'static str);

const PRESENCE: Option<Mode> = Some(Presence);
const NO_SECRET: Option<Mode> = None;
/// A mode, whether it allows `fp`, and whether `fpx`.
type Hashing = (Mode, bool, bool);
const EQUALITY: Hashing = (Equality, false, false);
const EQUALITY_WITH_FPX: Hashing = (Equality, false, true);
const LIST: Hashing = (List, true, true);
const LIST_WITHOUT_FP: Hashing = (List, false, false);
const FINGERPRINT: Hashing = (Fingerprint, true, true);

/// What is never hashed, and its exceptions. `NO_SECRET` goes on to the next part.
#[rustfmt::skip]
const SECRETS: &[Row<Option<Mode>>] = &[
    (|it| it.shape.or_items_hint(Hints::SECRET), PRESENCE, "the schema marks it as a secret"),
    (|it| (it.name.is_cursor() || has!(it.name, "(after before)s?") && it.shape.hints(Hints::MENTIONS_CURSOR))
        && !is_secret(it.name) && !it.shape.or_items_hint(Hints::HOLDS_SECRET), Some(Equality), "a paging cursor"),
    (|it| it.shape.or_items_hint(Hints::UNREADABLE), PRESENCE, "its schema could not be read"),
    (|it| it.shape.open == Types::BOOLEAN && it.shape.members.is_empty(), NO_SECRET, "a flag"),

    (|it| has!(it.name, "(text key keys value values fields elements input)$") && types_input(it.tool),
        PRESENCE, "typed into a page or device, so it may be a password"),
    // In `set_secret(key, value)`, `key` is only a name. It is a secret if the tool is named for keys.
    (|it| (has!(it.name, "(value val data content text plaintext string input payload body code new old current)s?$")
        || has!(it.name, "key$") && has!(it.tool, "(key apikey encrypt decrypt)s?")
        || has!(it.name, "number$") && has!(it.tool, "(card number)s?")) && handles_secrets(it.tool),
        PRESENCE, "its tool is named for a secret"),
    (|it| it.shape.open == Types::NUMBER && secrets::is_count(it.name), NO_SECRET, "a count, such as max_tokens"),

    (|it| has!(it.name, "(auth authorization credentials cookies token tokens)$ & !(api access)s?")
        && it.shape.is_closed() && is_choice_of_words(it.shape), NO_SECRET, "a choice of method or coin"),
    (|it| it.shape.is_closed() && (is_secret_itself(it.name) || it.shape.hints(Hints::DESCRIBED_AS_SECRET)),
        PRESENCE, "its schema spells out a secret"),
    (|it| it.shape.is_closed(), NO_SECRET, "a kind, such as secret_type"),

    (|it| is_secret(it.name), PRESENCE, "named like a secret"),
    (|it| it.shape.or_items_hint(Hints::DESCRIBED_AS_SECRET), PRESENCE, "described as a secret"),
    (|it| it.shape.hints(Hints::HOLDS_SECRET), PRESENCE, "it has a secret among its members"),
    (|it| secrets::is_bundle(it.name, it.shape.open.intersects(Types::ARRAY | Types::OBJECT)),
        PRESENCE, "headers or an environment, which may hold secrets"),
    (|it| secrets::is_config(it.name), PRESENCE, "a config or manifest, which may hold secrets"),
];

/// What may be recorded in the clear. Only a schema can allow that, and only for its members or a range.
#[rustfmt::skip]
const SHOWN: &[Row<Mode>] = &[
    (|it| personal::lists_own_data(it.name, &it.shape.closed_set()), Equality, "a closed set of someone's own data"),
    (|it| it.shape.is_closed(), Value, "a closed set"),
    (|it| paging_number(it).is_some(), Value, "a paging number"),
    (|it| !it.shape.closed_set().is_empty(), Value, "a closed set, or other values that are hashed"),
];

/// How the rest is hashed. What no row matches is free text, and gets a fingerprint.
#[rustfmt::skip]
const HASHED: &[Row<Hashing>] = &[
    (|it| it.name.is_identifier_list() || it.shape.names(Types::ARRAY) && it.shape.items_hint(Hints::UUID),
        LIST_WITHOUT_FP, "a list of identifiers"),
    (|it| it.name.is_identifier() || it.shape.hints(Hints::UUID | Hints::DESCRIBED_AS_ID), EQUALITY, "an identifier"),
    (|it| it.shape.or_items_hint(Hints::EMAIL_FORMAT)
        || has!(it.name, "(email emails mail cc bcc)$, (email mail)s? & (address addresses to from)$, ^email+address$")
        || has!(it.name, "^(to from recipient recipients sender attendees)$, ^reply+to$")
        && it.shape.hints(Hints::MENTIONS_EMAIL), EQUALITY, "an e-mail address"),
    (|it| it.name.mentions_sql() || has!(it.name, "(query queries statement statements)$")
        && (it.tool.mentions_sql() || it.shape.hints(Hints::MENTIONS_SQL)), EQUALITY, "SQL"),
    (|it| it.shape.names(Types::ARRAY) && has!(it.name, "(argv args arguments command commands cmd)$"),
        EQUALITY, "an array whose order is its meaning"),
    (|it| it.shape.is_list_of_strings(), LIST, "a list of strings"),
    (|it| it.shape.names(Types::ARRAY | Types::OBJECT), EQUALITY_WITH_FPX, "a structured payload"),
    (|it| it.shape.open == Types::NUMBER, FINGERPRINT, "a number"),
    // The `body` of a comment is prose; that of a request is not.
    (|it| has!(it.name, "payloads?, (args arguments kwargs params parameters json)$, (request post form json)+datas?, \
        (request req response http post json raw api)+bodys?"), EQUALITY, "a payload, as text"),
];

fn first_match<Decision: Copy>(rows: &[Row<Decision>], argument: &Argument<'_>) -> Option<(Decision, &'static str)> {
    rows.iter().find(|(matches, ..)| matches(argument)).map(|&(_, decision, reason)| (decision, reason))
}

/// Whether a member of an argument is a secret.
pub fn withholds(name: &Name, shape: &Shape) -> bool {
    matches!(first_match(SECRETS, &Argument { tool: &Name::new(""), name, shape }), Some((PRESENCE, _)))
}

/// Classifies an argument. With a shape inferred from a value, `is_declared` is false.
pub fn policy(tool: &Name, name: &Name, shape: &Shape, is_declared: bool) -> Policy {
    let argument = &Argument { tool, name, shape };
    if let Some((Some(mode), reason)) = first_match(SECRETS, argument) {
        return Policy::new(mode, reason);
    }
    let ((mode, fp, fpx), reason) = first_match(HASHED, argument).unwrap_or((FINGERPRINT, "free text"));
    let fpx = fpx && !secrets::may_hold_secrets(name);
    let text_is_list = mode == List && shape.open.contains(Types::STRING);
    let policy = match is_declared.then(|| first_match(SHOWN, argument)).flatten() {
        Some((Equality, reason)) => Policy::new(Equality, reason),
        // A list whose items may also lie outside the closed set is hashed as a list.
        Some((_, reason)) if mode != List || shape.is_closed() || paging_number(argument).is_some() => {
            let (members, lists_members, range) =
                (shape.closed_set(), shape.names(Types::ARRAY), paging_number(argument));
            Policy { members, lists_members, range, fp: fp || shape.is_closed(), fpx, ..Policy::new(Value, reason) }
        }
        _ => Policy { fp, fpx, text_is_list, ..Policy::new(mode, reason) },
    };
    Policy { looks_inside: true, ..policy }
}

pub fn paging_range(name: &Name) -> Option<(i64, i64)> {
    let is_page = has!(name, "^(limit page)$, ^page+size$, ^per+page$, ^max+results$");
    is_page.then_some((0, 10_000)).or(has!(name, "^offset$").then_some((0, 10_000_000)))
}

/// The range of a paging number. A `limit` is a sum of money instead if its description mentions money, or if its tool
/// is named for it, as `set_card_limit` is.
fn paging_number(Argument { tool, name, shape }: &Argument<'_>) -> Option<(i64, i64)> {
    let is_amount =
        shape.hints(Hints::MENTIONS_MONEY) || has!(tool, "(limit offset)s?") && tool.contains(&name.concat());
    paging_range(name).filter(|_| shape.names(Types::NUMBER) && (!is_amount || shape.hints(Hints::MENTIONS_RESULTS)))
}

fn is_choice_of_words(shape: &Shape) -> bool {
    let members = shape.closed_set();
    members.len() > 1 && members.iter().all(|it| it.len() <= 16 && !it.contains(|it: char| it.is_ascii_digit()))
}
