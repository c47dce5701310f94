//! What looks fit to record in the clear, and is a person's own data.
//!
//! A server may build an enum from its caller's accounts or contacts, and may call a sum of money `limit`.

use super::shape::{Hints, Members, Shape};
use crate::record::Name;

/// From this many digits in a row, a member is an account, a telephone or a row of a database.
const MIN_DIGITS: usize = 6;

/// Whether a closed set lists people, or their addresses, numbers or files.
pub fn lists_own_data(name: &Name, members: &Members) -> bool {
    const PEOPLE: &[&str] = &[
        "user",
        "username",
        "person",
        "customer",
        "patient",
        "employee",
        "contact",
        "member",
        "owner",
        "assignee",
        "recipient",
        "payee",
        "beneficiary",
        "attendee",
        "account",
        "address",
        "phone",
        "surname",
    ];
    let last = name.words().next_back().unwrap_or_default();
    let names_people = PEOPLE.contains(&last.strip_suffix('s').filter(|_| last != "address").unwrap_or(last))
        || name.has_pair(PEOPLE, "name")
        || name.has_pair(&["first", "last", "full"], "name");
    let is_text = |member: &str| member.starts_with('"') && !matches!(member, "\"true\"" | "\"false\"");
    members.iter().any(|member| names_people && is_text(member) || is_own_data(member))
}

/// `member` is canonical JSON.
fn is_own_data(member: &str) -> bool {
    let Some(text) = member.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
        // Rates and sizes are round, in tens or in twos.
        let is_round = |number: u64| number.is_multiple_of(100) || number.is_multiple_of(1024);
        return member.len() >= MIN_DIGITS && member.parse().is_ok_and(|number| !is_round(number));
    };
    let is_address = text.split_once('@').is_some_and(|(user, host)| {
        !user.is_empty() && host.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
    });
    is_address
        || text.contains("://")
        || ["/home/", "/Users/", "\\\\Users\\\\", "**", "••"].iter().any(|part| text.contains(part))
        || is_grouped_number(text)
        || text.split(|it: char| !it.is_ascii_alphanumeric()).any(is_serial)
}

/// `+1 (555) 010-9999` or `DE89 3704 0044 0532`, but not a date or a range of years.
fn is_grouped_number(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let letters = text.bytes().filter(u8::is_ascii_uppercase).count();
    let starts_with_year = is_recent_year(text) && text.as_bytes().get(4).is_some_and(|it| !it.is_ascii_digit());
    digits > MIN_DIGITS
        && letters <= digits / 2
        && !text.contains(|it: char| it.is_lowercase() || "X*:×".contains(it))
        && !starts_with_year
}

/// A long number that is neither round nor a date, or letters and digits mixed at random.
fn is_serial(word: &str) -> bool {
    let runs = || word.as_bytes().chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    let is_number = |run: &[u8]| run.len() >= MIN_DIGITS && run[0].is_ascii_digit() && !run.ends_with(b"000");
    let is_date = word.len() == 8 && is_recent_year(word);
    runs().any(is_number) && !is_date || word.len() >= 8 && runs().count() >= 5
}

fn is_recent_year(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1', b'9', b'0'..=b'9', b'0'..=b'9', ..] | [b'2', b'0', b'0'..=b'3', b'0'..=b'9', ..])
}

/// Whether a number named for paging is an amount: its description says so, or its tool sets it.
pub fn is_amount(tool: &Name, name: &Name, shape: &Shape) -> bool {
    let is_what_tool_sets = tool.has(&["limit", "offset"]) && tool.words().any(|word| name.is(&[word]));
    !shape.hints(Hints::MENTIONS_RESULTS) && (shape.hints(Hints::MENTIONS_MONEY) || is_what_tool_sets)
}
