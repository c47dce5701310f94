//! Finds closed sets that hold personal data.
//!
//! An enum's values are usually recorded in the clear, but a server may build one from its caller's accounts or
//! contacts.

use std::net::Ipv4Addr;

use super::shape::Members;
use crate::record::{Name, has};

/// From this many digits in a row, a member is an account, a telephone or a row of a database.
const MIN_DIGITS: usize = 6;
/// The same, where the argument is an identifier or the digits end a label, as in `Checking 4821`.
const MIN_LABEL_DIGITS: usize = 4;

const STREETS: &str =
    "Street St Road Rd Avenue Ave Lane Ln Drive Boulevard Blvd Way Court Place Square Rue rue Calle Rua Via";
const DOCUMENTS: &str = "pdf doc docx xls xlsx ppt pptx csv txt jpg jpeg png zip";

/// Whether a closed set lists people, or their addresses, numbers or files.
pub fn lists_own_data(name: &Name, members: &Members) -> bool {
    // `customer_id` and `card_number` still name a customer and a card.
    let suffixes = name.rchunks(1).take_while(|word| has!(word, "(id name number no num handle ref)s?"));
    let is_owned = has!(name, "(first last full)+names?")
        || has!(
            name[..name.len() - suffixes.count()],
            "(user username login person people customer client patient employee contact member owner assignee \
             reviewer manager doctor student guest tenant recipient sender payee payer beneficiary attendee account \
             card wallet address phone mobile email mailbox surname empfanger empfaenger kunde konto benutzer usuario \
             cliente cuenta conta destinatario destinataire utilisateur compte)s?$"
        );
    let may_be_person = has!(name, "(to from by for with cc bcc who author name)$");
    let is_identifier = name.is_identifier() || name.is_identifier_list();
    members.iter().filter(|member| !matches!(member.trim_matches('"'), "true" | "false")).any(|member| {
        let text = member.trim_matches('"');
        is_owned
            || is_own_data(member)
            || is_identifier && text.split(|it: char| !it.is_ascii_digit()).any(is_label_number)
            || is_full_name(text, may_be_person)
            || is_street_address(text)
            || is_numbered_label(text)
            || is_document(text)
            || text.parse::<Ipv4Addr>().is_ok_and(|address| !address.is_unspecified() && !address.is_loopback())
    })
}

fn is_capitalized(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

/// `Maria Lopez` and `Dr. Weiss`. No list has every name, so any two capitalized words count. The exception is a phrase
/// such as `In Progress`, in an argument that does not ask for a person.
fn is_full_name(text: &str, may_be_person: bool) -> bool {
    let Some((first, rest)) = text.split_once(' ') else { return false };
    is_capitalized(first.trim_end_matches(['.', ',']))
        && rest.rsplit(' ').next().is_some_and(is_capitalized)
        && (may_be_person || !is_among(first, "In On To No Not All Any"))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `12 Elm Street, Leeds` or `Hauptstraße 5`.
fn is_street_address(text: &str) -> bool {
    let words = || text.split([' ', ',', '.']);
    let is_street = |word: &str| {
        is_among(word, STREETS) || ["straße", "strasse", "straat", "gatan"].iter().any(|it| word.ends_with(it))
    };
    words().any(is_street) && words().any(|word| word.starts_with(|it: char| it.is_ascii_digit()))
}

/// `Visa ending in 4242` or `Savings (9930)`, but not a standard such as `ISO 8601`.
fn is_numbered_label(text: &str) -> bool {
    text.trim_end_matches(')').rsplit_once(' ').is_some_and(|(label, last)| {
        let number = last.trim_start_matches(['(', '#', 'x', '*', '.', '…', '-']);
        label.contains(char::is_lowercase) && number.bytes().all(|it| it.is_ascii_digit()) && is_label_number(number)
    })
}

fn is_label_number(digits: &str) -> bool {
    let is_round = digits.ends_with("00") || digits.parse().is_ok_and(u32::is_power_of_two);
    digits.len() >= MIN_LABEL_DIGITS && !is_round && !is_recent_year(digits)
}

fn is_document(text: &str) -> bool {
    text.rsplit_once('.')
        .is_some_and(|(stem, ending)| stem.contains(char::is_alphanumeric) && is_among(ending, DOCUMENTS))
}

/// `member` is canonical JSON.
fn is_own_data(member: &str) -> bool {
    let Some(text) = member.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
        // Rates and sizes are round in decimal or in binary, and account numbers seldom are.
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
