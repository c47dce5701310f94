//! What the words of a name say about its value.

const SECRETS: &[&str] =
    &["password", "passwd", "passphrase", "passcode", "secret", "token", "credential", "authorization", "cookie"];
/// These end too many ordinary words to count unless they stand alone.
const SHORT_SECRETS: &[&str] = &["otp", "totp", "pin", "pincode", "pwd", "auth", "bearer", "jwt", "dsn", "cvv", "cvc"];
const SECRET_KEYS: &[&str] =
    &["api", "access", "private", "secret", "signing", "encryption", "master", "license", "ssh"];
/// What may follow a secret's name with no break, as in `passwordhash`.
const FORMS: &[&str] = &["value", "hash", "text", "json", "pem", "data", "id"];
const PAGING_TOKENS: &[&str] = &["page", "next", "continuation", "sync", "pagination", "paging"];
const IDENTIFIERS: &[&str] = &["id", "uuid", "guid", "sha", "arn"];

/// A name as lower-case words, from snake, kebab or camel case.
///
/// ```
/// use toolsift::record::Name;
///
/// assert!(Name::new("openAIApiKey").is_secret());
/// assert!(!Name::new("tokenizer").is_secret());
/// ```
pub struct Name(Vec<String>);

impl Name {
    /// Splits a name, or any other text.
    pub fn new(name: &str) -> Self {
        let mut words = Vec::new();
        for run in name.as_bytes().split(|byte| !byte.is_ascii_alphabetic()) {
            let mut word = String::new();
            for (position, letter) in run.iter().enumerate() {
                if starts_word(run, position) {
                    words.push(std::mem::take(&mut word));
                }
                word.push(letter.to_ascii_lowercase().into());
            }
            words.extend((!word.is_empty()).then_some(word));
        }
        Self(words)
    }

    pub(crate) fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether the whole name is one of these, written with its words run together.
    pub(crate) fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.0.concat().as_str())
    }

    /// Whether any word is one of these, or its plural.
    pub(crate) fn has(&self, words: &[&str]) -> bool {
        self.words().any(|word| words.contains(&word) || words.contains(&singular(word)))
    }

    pub(crate) fn ends_with(&self, words: &[&str]) -> bool {
        self.words().next_back().is_some_and(|last| words.contains(&last))
    }

    /// Whether one of `firsts` is followed by `second` or its plural, apart or run together.
    pub(crate) fn has_pair(&self, firsts: &[&str], second: &str) -> bool {
        (0..self.0.len()).any(|position| self.is_pair_at(position, firsts, second))
    }

    fn is_pair_at(&self, position: usize, firsts: &[&str], second: &str) -> bool {
        match bare(&self.0[position]).strip_suffix(second) {
            Some("") => position > 0 && firsts.contains(&self.0[position - 1].as_str()),
            Some(start) => firsts.iter().any(|first| start.ends_with(first)),
            None => false,
        }
    }

    /// A paging token is none, unless the name has another reason: `page_access_token` has.
    pub fn is_secret(&self) -> bool {
        let is_secret_at = |(position, word): (usize, &str)| {
            SECRETS.iter().any(|secret| bare(word).ends_with(secret))
                && !self.is_pair_at(position, PAGING_TOKENS, "token")
        };
        self.words().enumerate().any(is_secret_at)
            || self.has(SHORT_SECRETS)
            || self.has_pair(SECRET_KEYS, "key")
            || self.has_pair(&["connection"], "string")
    }

    /// Whether it names a secret, or a bundle that tends to hold one under some other name.
    pub fn may_hold_secrets(&self) -> bool {
        self.is_secret() || self.is_config() || self.has(&["env", "environment", "header"])
    }

    pub(crate) fn is_config(&self) -> bool {
        let names_one = self.is_identifier() || self.is_identifier_list();
        self.has(&["config", "configuration", "kubeconfig", "manifest"]) && !names_one
    }

    /// Whether it names a position in a paged result.
    pub fn is_cursor(&self) -> bool {
        self.has(&["cursor"]) || self.has_pair(PAGING_TOKENS, "token")
    }

    /// Whether it names one thing by a code, so that a changed value is another thing.
    pub fn is_identifier(&self) -> bool {
        self.ends_with(IDENTIFIERS) || self.0.len() > 1 && self.ends_with(&["number"])
    }

    pub(crate) fn mentions_sql(&self) -> bool {
        // `SQLite` splits after its second letter.
        self.words().any(|word| word.ends_with("sql")) || self.has(&["postgres"]) || self.has_pair(&["sq"], "lite")
    }

    pub(crate) fn is_identifier_list(&self) -> bool {
        self.ends_with(&["ids", "uuids", "guids", "shas", "arns", "streams"])
            || self.0.len() > 1 && self.ends_with(&["numbers"])
    }
}

fn bare(word: &str) -> &str {
    singular(FORMS.iter().find_map(|form| word.strip_suffix(form)).unwrap_or(word))
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Words start at the capitals of `pageSize` and `APIKey`, but not at the `D` of `userIDs`.
fn starts_word(letters: &[u8], position: usize) -> bool {
    let is_lower = |position: usize| letters.get(position).is_some_and(u8::is_ascii_lowercase);
    let is_plural = letters.get(position + 1) == Some(&b's') && !is_lower(position + 2);
    position > 0 && !is_lower(position) && (is_lower(position - 1) || is_lower(position + 1) && !is_plural)
}
