//! Whether a description says that its value is a secret.
//!
//! A mention is not enough: "The name of the secret" and "Needs a token with the repo scope" describe
//! none. What counts is the noun that the description opens with.

use super::is_plainly_secret;
use super::words::is_among;
use crate::record::Name;

/// The words that end an opening noun phrase.
const LINKS: &str = "\
    whether why what how here for of to used use that which in on at from with by if when until before after as is \
    are must should will obtained returned issued provided generated sent received required associated granted \
    needed using via without like such can may within into";
/// These start another phrase: "Enter the password", "The password the user chose".
const OPENERS: &str = "the a an this your its their you we they i";
/// "The key" and "the token" are secrets beside one of these.
const PURPOSES: &str = "encrypt encrypts encrypting encryption decrypt decrypts decrypting decryption sign signing \
                        authenticate authenticates authenticating authentication authenticator authorize \
                        authorization auth oauth bearer login unlock unlocks";
const PAGING: &[&str] = &["page", "paging", "pagination", "paginated", "cursor", "continuation"];

/// Reads the start of a description, in which `all` are the words.
pub fn describes_secret(description: &str, all: &Name) -> bool {
    let warns = all.has_pair(&["keep", "kept", "it", "this"], "secret") || all.has_pair(&["never"], "logged");
    let mut clauses = description.split(|it| ".,;:()[]\n。，；：（）".contains(it)).map(Name::new);
    let is_aside = |clause: &Name| {
        clause.is(&["", "optional", "required", "deprecated"])
            || clause.words().next().is_some_and(|first| is_among(first, "if when unless"))
    };
    warns || clauses.find(|clause| !is_aside(clause)).is_some_and(|clause| opens_with_secret(&clause, all))
}

fn opens_with_secret(clause: &Name, all: &Name) -> bool {
    let phrase: Vec<_> = clause.pairs().take_while(|(_, word)| !is_among(word, LINKS)).collect();
    let has_purpose = || all.words().any(|word| is_among(word, PURPOSES));
    let is_secret = |&(before, word): &(&str, &str)| match word {
        "token" => {
            !all.has(PAGING)
                && (is_among(before, "access api refresh session bot secret your hub lab slack") || has_purpose())
        }
        "key" => is_plainly_secret(before, word) || has_purpose(),
        "code" => is_plainly_secret(before, word) || all.has(&["authenticator", "mfa", "otp", "sms", "texted"]),
        "sensitive" | "confidential" => before.is_empty(),
        _ => is_plainly_secret(before, word),
    };
    // English puts the noun last. Romance languages put it first, before "de".
    let is_noun = |word: &str| !is_among(word, "value string itself") && !is_participle(word);
    let mut nouns = phrase
        .split(|(_, word)| is_among(word, OPENERS))
        .filter_map(|part| part.iter().rfind(|pair| is_secret(pair) || is_noun(pair.1)));
    let is_linked = |three: &[(&str, &str)]| is_among(three[1].1, "de di") && is_plainly_secret(three[0].1, three[2].1);
    let leads = |pair: &[(&str, &str)]| {
        is_among(pair[1].1, "de del du pour para da do della di fur zum des") && is_secret(&pair[0])
    };
    nouns.any(is_secret)
        || phrase.windows(2).take(4).any(leads)
        || phrase.windows(3).take(2).any(is_linked)
        || phrase.iter().take(2).any(is_foreign_secret)
}

/// As in "The password protecting the file".
fn is_participle(word: &str) -> bool {
    word.ends_with("ing") || word.ends_with("ed") || is_among(word, "chosen given shown known set")
}

/// A word in another script is told by its stem, wherever it stands.
fn is_foreign_secret(&(before, word): &(&str, &str)) -> bool {
    !word.is_ascii() && is_plainly_secret(before, word)
}
