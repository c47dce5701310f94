//! Hides the secrets in text that is shown to its owner, who may be sharing a screen or pasting a report.

use std::ops::Range;

use super::is_plainly_secret;
use super::text::{is_secret_name, url_password};

/// Stands where a secret was.
pub const HIDDEN: &str = "[hidden]";

/// How the keys of well-known services begin.
const KEY_PREFIXES: [&str; 11] =
    ["sk-", "sk_", "rk_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xox", "AKIA", "AIza"];
const MIN_PREFIXED_BYTES: usize = 16;
const MIN_RANDOM_BYTES: usize = 20;
/// With only a space after its name, a shorter value is prose: "Unexpected token '<'".
const MIN_UNMARKED_BYTES: usize = 6;
/// A value is read only this far. Otherwise a long line of names would take quadratic time.
const MAX_VALUE_BYTES: usize = 8192;

/// Short flags mean something else to each program. These take a password.
const PASSWORD_FLAGS: [(&str, &str); 6] =
    [("mysql", "-p"), ("mariadb", "-p"), ("mongo", "-p"), ("sshpass", "-p"), (" login ", "-p"), ("redis-cli", "-a")];
/// How far before a flag its program is looked for.
const MAX_COMMAND_BYTES: usize = 200;

const QUOTES: [char; 2] = ['"', '\''];
const SPACES: [char; 2] = [' ', '\t'];
/// What may close a name, as in `env["TOKEN"]`, or in JSON within JSON.
const CLOSERS: [char; 4] = ['"', '\'', '\\', ']'];

/// The range of each secret that a name, a flag, a URL or its own form reveals, in order. Ranges may overlap.
pub fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let in_urls = text.match_indices("://").filter_map(|(sign, _)| url_password(text.as_bytes(), sign));
    let ascii_words = words_in(text, |it| it.is_ascii_alphanumeric());
    let unnamed = ascii_words.filter_map(|word| key_at(&word).or_else(|| password_of_flag(&word)));
    let names = words_in(text, char::is_alphanumeric).filter(|word| word.text.contains(char::is_alphabetic));
    // Judging a name is slow, and few words have a value, so that comes last.
    let named = names.filter_map(|name| value_after(&name).filter(|_| names_secret(&name)));
    let parts = unnamed.chain(named).chain(private_keys(text)).map(|part| range_of(part, text));
    let mut secrets = Vec::from_iter(in_urls.chain(parts));
    secrets.retain(|secret| !secret.is_empty());
    secrets.sort_by_key(|secret| secret.start);
    secrets
}

/// The text with [`HIDDEN`] in place of each secret.
pub fn redact(text: &str) -> String {
    let (mut shown, mut copied) = (String::new(), 0);
    for secret in secrets_in(text) {
        if secret.start >= copied {
            shown.extend([&text[copied..secret.start], HIDDEN]);
        }
        copied = copied.max(secret.end);
    }
    shown + &text[copied..]
}

/// A word, and the text on either side of it.
struct Word<'t> {
    before: &'t str,
    text: &'t str,
    after: &'t str,
    /// The word and all after it.
    onwards: &'t str,
}

fn words_in(all: &str, is_letter: fn(char) -> bool) -> impl Iterator<Item = Word<'_>> {
    all.split(move |it| !is_letter(it) && !"_-+".contains(it)).filter(|text| !text.is_empty()).map(|text| {
        let Range { start, end } = range_of(text, all);
        Word { before: &all[..start], text, after: &all[end..], onwards: &all[start..] }
    })
}

fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn up_to(text: &str, ends: impl FnMut(char) -> bool) -> &str {
    text[..text.floor_char_boundary(MAX_VALUE_BYTES)].split(ends).next().unwrap_or(text)
}

/// A JSON web token, a key with a well-known prefix, or a long random word.
fn key_at<'t>(&Word { text, onwards, .. }: &Word<'t>) -> Option<&'t str> {
    if text.len() < MIN_PREFIXED_BYTES {
        return None;
    }
    if text.starts_with("eyJ") {
        // A JSON web token has three parts.
        return Some(up_to(onwards, |it| !it.is_ascii_alphanumeric() && !"_-.".contains(it)));
    }
    let is_prefixed = KEY_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    let is_phrase = text.chars().all(|it| it.is_ascii_lowercase() || "_-".contains(it));
    (is_prefixed && !is_phrase || text.split(['_', '-']).any(is_random)).then_some(text)
}

/// Whether a word looks random. A long name, such as `Base64EncoderFactory`, is mostly whole words with one number at
/// most.
fn is_random(part: &str) -> bool {
    let numbers = part.split(|it: char| !it.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let in_words: usize = part.split(|it: char| !it.is_ascii_lowercase()).map(str::len).filter(|&it| it >= 3).sum();
    let has_small = part.contains(|it: char| it.is_ascii_lowercase());
    let has_capital = part.contains(|it: char| it.is_ascii_uppercase());
    let is_mixed = [numbers > 0, has_small, has_capital].into_iter().filter(|&has| has).count() > 1;
    part.len() >= MIN_RANDOM_BYTES && is_mixed && (numbers > 1 || 2 * in_words < part.len())
}

/// The password in `mysql -pabc`, `sshpass -p abc` or `curl -u ann:abc`.
fn password_of_flag<'t>(&Word { before, text, onwards, .. }: &Word<'t>) -> Option<&'t str> {
    text.strip_prefix('-')?;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_COMMAND_BYTES))..];
    let command = near.rsplit(['\n', ';', '|', '&']).next()?;
    if command.contains("curl") && ["-u", "--user"].contains(&text) {
        return Some(value_at(&onwards[text.len()..]).text.split_once(':')?.1);
    }
    let (_, flag) =
        PASSWORD_FLAGS.iter().find(|(program, flag)| command.contains(program) && text.starts_with(flag))?;
    value_at(&onwards[flag.len()..]).unless_reference()
}

/// The value in `password: abc`, `env["API_KEY"] = "abc"`, `--token abc` or `Bearer abc`.
fn value_after<'t>(name: &Word<'t>) -> Option<&'t str> {
    let after = name.after.trim_start_matches(CLOSERS);
    // A form or an environment may be a list of names and values.
    let in_pair = after.trim_start_matches(|it: char| it.is_whitespace() || it == ',' || CLOSERS.contains(&it));
    let after = in_pair.strip_prefix("value").map_or(after, |rest| rest.trim_start_matches(CLOSERS));
    let Some((sign, rest)) = sign_at(after.trim_start_matches(SPACES), name.before.ends_with('<')) else {
        return value_after_space(name, after);
    };
    let (lower, value) = (name.text.to_lowercase(), value_at(rest));
    match sign {
        ">" => Some(up_to(rest, |it| it == '<')),
        _ if value.is_quoted => value.unless_reference(),
        // These headers' values have several words.
        ":" if lower.ends_with("authorization") || lower.ends_with("cookie") => {
            Some(up_to(rest.trim_start_matches(SPACES), |it| "\n\r\"'\\".contains(it)))
        }
        // A type stands before the value: `password: str = "abc"`.
        ":" if value.after.starts_with(" = ") => value_at(&value.after[" = ".len()..]).unless_reference(),
        // Real tokens are not plain words, so this is prose: "Invalid token: expired".
        ":" if ["token", "credentials", "auth"].contains(&&*lower) && value.is_plain_word() => None,
        _ => value.unless_reference(),
    }
}

/// Whether a word names a secret: alone, in a URL's query, or with the word before it, as in "API key" or "IDENTIFIED
/// BY".
fn names_secret(name: &Word<'_>) -> bool {
    let lower = &*name.text.to_lowercase();
    let signs_url =
        name.before.ends_with(['?', '&']) && (["key", "sig"].contains(&lower) || lower.ends_with("signature"));
    let previous = name.before.strip_suffix(' ').and_then(|it| it.rsplit(|it: char| !it.is_alphabetic()).next());
    let is_with = |previous: &str| is_plainly_secret(previous, lower) || (previous, lower) == ("identified", "by");
    signs_url || is_secret_name(name.text) || previous.is_some_and(|previous| is_with(&previous.to_lowercase()))
}

/// The sign that gives a name its value, and the text after it.
fn sign_at(text: &str, is_in_tag: bool) -> Option<(&'static str, &str)> {
    let mut signs = ["::", "==", "=>", ":=", "=", ":", "：", ">"].into_iter();
    let (sign, rest) = signs.find_map(|sign| Some((sign, text.strip_prefix(sign)?)))?;
    let is_assignment = match sign {
        "::" => false,
        "==" => value_at(rest).is_quoted,
        ">" => is_in_tag,
        _ => true,
    };
    is_assignment.then_some((sign, rest))
}

/// The value after a name and a space. A flag takes whatever follows. Any other name may be part of a sentence, so what
/// follows must look like a secret.
fn value_after_space<'t>(name: &Word<'_>, after: &'t str) -> Option<&'t str> {
    if name.text.starts_with("--") {
        return value_at(after.strip_prefix([' ', ','])?).unless_reference();
    }
    let value = value_at(after.strip_prefix(' ').filter(|_| name.after.starts_with(' '))?);
    let has_digit = value.text.contains(|it: char| it.is_ascii_digit());
    let is_value = value.is_quoted || has_digit || name.text == "Bearer";
    value.unless_reference().filter(|text| is_value && text.len() >= MIN_UNMARKED_BYTES)
}

/// A word, or what stands in quotation marks.
struct Literal<'t> {
    text: &'t str,
    after: &'t str,
    is_quoted: bool,
}

impl<'t> Literal<'t> {
    fn is_plain_word(&self) -> bool {
        self.text.len() < MIN_PREFIXED_BYTES && !self.text.contains(|it: char| it.is_ascii_digit() || it == '_')
    }

    /// `$TOKEN` only says where the secret is, and `--verbose` is the next flag.
    fn unless_reference(&self) -> Option<&'t str> {
        let is_variable = |name: &str| name.chars().all(|it| it.is_ascii_uppercase() || "_{}".contains(it));
        let is_reference = self.text.strip_prefix('$').is_some_and(is_variable) || self.text.starts_with("--");
        (!is_reference).then_some(self.text)
    }
}

fn value_at(text: &str) -> Literal<'_> {
    let text = text.trim_start_matches(SPACES);
    let opened = text.trim_start_matches('\\');
    let (from, value) = if let Some(inner) = opened.strip_prefix(QUOTES) {
        // In JSON within JSON, the marks themselves are escaped.
        let (has_escapes, mut is_escaped) = (opened.len() == text.len(), false);
        let closes = |it: char| {
            let closes = it == '\n' || opened.starts_with(it) && !is_escaped;
            is_escaped = has_escapes && it == '\\' && !is_escaped;
            closes
        };
        (inner, up_to(inner, closes))
    } else {
        (text, up_to(text, |it| it.is_whitespace() || "\"'&".contains(it)).trim_end_matches([',', ';']))
    };
    Literal { text: value.trim_end_matches('\\'), after: &from[value.len()..], is_quoted: opened.starts_with(QUOTES) }
}

fn private_keys(text: &str) -> impl Iterator<Item = &str> {
    text.split("-----BEGIN ").skip(1).filter_map(|block| {
        let (_, key) = block.split_once("-----").filter(|(kind, _)| kind.contains("PRIVATE KEY"))?;
        key.split("-----END").next()
    })
}
