//! Recognizes a secret by its name, its description or its tool's name, or by looking into a value.
//!
//! A hash confirms a guess, so a secret is never hashed. Taking a harmless value for one costs only
//! a comparison, and so a doubtful name counts as a secret.

mod prose;
mod redact;
mod text;
mod value;
mod words;

pub use prose::describes_secret;
pub use redact::{HIDDEN, redact, secrets_in};
pub use text::{as_json, spelled_out, url_password};
pub use value::{holds_secret, is_labelled_secret};
pub use words::{ends_in_other_secret, is_plainly_secret, is_secret, is_secret_itself};

use crate::record::{Name, has};

/// Whether a name counts something, like `max_tokens`. A number of that name is no secret.
pub fn is_count(name: &Name) -> bool {
    has!(name, "(max min num count limit budget length)s? & !num$, tokens$")
}

/// Whether it names a config or manifest, and not just the id of one.
pub fn is_config(name: &Name) -> bool {
    has!(name, "(config configuration kubeconfig manifest)s?") && !name.is_identifier() && !name.is_identifier_list()
}

/// Whether it names headers or environment variables, which hold secrets under any name.
/// Some names do so only for a container: the text `env` is likelier to be "production".
pub fn is_bundle(name: &Name, is_container: bool) -> bool {
    has!(name, "(headers envvars dotenv environ)$, headerss? & json$, (env environment)s? & (vars variables)$")
        || is_container && has!(name, "(env envs environment header)$")
}

/// Whether it names a secret, or anything that tends to hold one under some other name.
pub fn may_hold_secrets(name: &Name) -> bool {
    is_secret(name) || is_config(name) || has!(name, "(env environment header)s?")
}

/// Whether a tool's name says that it stores, checks or hands out secrets.
pub fn handles_secrets(tool: &Name) -> bool {
    // Most tokens and pins in tools' names are coins, pieces of text and pinned messages.
    let is_doubtful = |word: &str| matches!(word, "token" | "pin") && tool.words().next_back() != Some(word);
    tool.pairs().any(|(before, word)| is_plainly_secret(before, word) && !is_doubtful(word))
        || has!(
            tool,
            "(login signin authenticate keychain encrypt decrypt mfa)s?, (log sign)+ins?, (env printenv)$, \
             (access auth api refresh)+tokens?, vaults? & !(obsidian note file)s?, \
             fas? & (verify confirm enable submit code setup)s?, (env environment)+(var variable)s?"
        )
}

/// Whether a tool types into a page or device, where any text may be a password.
pub fn types_input(tool: &Name) -> bool {
    has!(
        tool,
        "(fill keyboard keystroke dialog)s?, ^(type computer)$, (type input enter)+texts?, (type press send)+keys?, \
         (type input press)s? & (browser playwright puppeteer mobile device android ios ui)s?"
    )
}
