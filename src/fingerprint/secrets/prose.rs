//! Whether a description says that its value is a secret.
//!
//! A mention is not enough: "The name of the secret" and "Needs a token with the repo scope" describe
//! none. What counts is the noun that the description opens with.

use super::words::{is_plainly_secret, linked_pairs};
use crate::record::{Name, has};

const STARTS_PHRASE: &str =
    "(the a an this your its their you we they i de del du pour para da do della di fur zum des)";

/// Takes the start of a description, and `all` of its words.
pub fn describes_secret(description: &str, all: &Name) -> bool {
    let mut clauses = description.split(|it| ".,;:()[]\n。，；：（）".contains(it)).map(Name::new);
    let is_qualifier = |it: &Name| it.is_empty() || has!(it, "^(optional required deprecated)$, ^(if when unless)");
    has!(all, "(keep kept it this)+secrets?, never+logged")
        || clauses.find(|clause| !is_qualifier(clause)).is_some_and(|clause| opens_with_secret(&clause, all))
}

fn opens_with_secret(clause: &Name, all: &Name) -> bool {
    let phrase = &clause[..clause.chunks(1).take_while(|word| !ends_noun_phrase(word)).count()];
    // English puts the noun last, but for participles. Romance languages put it before "de", and others near the start.
    let is_noun = |at: usize| {
        let mut rest = phrase[at + 1..].chunks(1);
        let next = rest.find(|word| !has!(word, "(value string itself chosen given shown known set), *(ing ed)"));
        next.is_none_or(|word| has!(word, STARTS_PHRASE)) || at < 2 && !phrase[at].is_ascii()
    };
    (0..phrase.len()).any(|at| is_secret_noun(&phrase[..=at], all) && is_noun(at))
        || linked_pairs(phrase).any(|(first, last)| is_plainly_secret(first, last))
}

fn ends_noun_phrase(word: &[String]) -> bool {
    has!(
        word,
        "(whether why what how here for of to used use that which in on at from with by if when until before after as \
         is are must should will obtained returned issued provided generated sent received required associated \
         granted needed using via without like such can may within into)"
    )
}

/// Whether the last of `words` is a secret. A token, a key or a code needs a sign of that among `all` the words.
fn is_secret_noun(words: &[String], all: &Name) -> bool {
    let mut last = words.iter().rev().map(String::as_str);
    let (word, before) = (last.next().unwrap_or_default(), last.next().unwrap_or_default());
    let has_purpose = || {
        has!(
            all,
            "(encrypt decrypt authenticate unlock)s?, (encrypting encryption decrypting decryption sign signing \
             authenticating authentication authenticator authorize authorization auth oauth bearer login)"
        )
    };
    match word {
        "token" if has!(all, "(page paging pagination paginated cursor continuation)s?") => false,
        "token" => has!(words, "(access api refresh session bot secret your hub lab slack) token$") || has_purpose(),
        "key" if has_purpose() => true,
        "code" if has!(all, "(authenticator mfa otp sms texted)s?") => true,
        "sensitive" | "confidential" => before.is_empty(),
        _ => is_plainly_secret(before, word),
    }
}
