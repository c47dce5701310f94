//! People say "fix" and "folder" where tools say "edit" and "directory".

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::hash;

/// Everyday words, and the words that tools use for them. A row reads one way only.
const ROWS: &[(&str, &str)] = &[
    // What is to be done.
    ("fix correct change modify amend adjust alter rewrite revise tweak bump", "edit update"),
    ("edit", "update"),
    ("update", "edit"),
    ("remove erase discard purge wipe", "delete"),
    ("delete", "remove"),
    ("make compose", "create"),
    ("save store", "write"),
    ("append insert", "add"),
    ("add", "append"),
    ("rename relocate tidy organize organise", "move"),
    ("duplicate clone", "copy"),
    ("find locate", "search"),
    ("search", "find"),
    ("summarize summarise say contain", "read content"),
    ("visit browse goto", "navigate"),
    ("tap", "click"),
    ("choose pick", "select"),
    ("enter fill", "type"),
    ("execute", "run"),
    ("run", "execute"),
    ("halt abort kill terminate", "stop cancel"),
    ("reboot", "restart"),
    ("undo", "revert restore"),
    ("purchase", "buy order"),
    ("buy", "purchase order"),
    ("reserve", "book"),
    ("book", "reserve"),
    ("compute", "calculate"),
    ("respond answer", "reply"),
    ("notify ping dm", "message send"),
    ("remember memorize memorise recall forget", "memory knowledge"),
    ("suggest", "recommend"),
    ("visualize visualise plot", "chart"),
    // What it is done to.
    ("folder subfolder dir", "directory"),
    ("directory", "folder"),
    ("document readme", "file"),
    ("website site webpage homepage dashboard online", "browser web page"),
    ("button link menu checkbox", "click element"),
    ("login signin", "browser form"),
    ("picture photo pic poster logo", "image"),
    ("image", "photo picture"),
    ("film", "movie"),
    ("song", "track music"),
    ("people", "person user"),
    ("colleague teammate coworker", "user member"),
    ("client", "customer"),
    ("firm business", "company"),
    ("mail inbox", "email"),
    ("meeting appointment agenda", "calendar event"),
    ("todo chore", "task"),
    ("bug ticket defect", "issue"),
    ("pr", "pull request"),
    ("ci pipeline", "workflow job"),
    ("db sql", "database"),
    ("excel spreadsheet", "sheet workbook"),
    ("slide deck ppt powerpoint", "presentation"),
    ("information", "info details"),
    ("headline", "news"),
    ("cost", "price"),
    ("bill", "invoice"),
    ("rain snow sunny", "weather"),
    ("route directions nearby", "map location"),
    ("newest recent", "latest"),
    ("today tomorrow yesterday tonight", "current time"),
];

/// The words that tools use for a query's word, separated by spaces. Only inflections are removed from the word,
/// because stemming would confuse "terminal" with "terminate", and "busy" with "business".
pub fn synonyms(word: &str) -> &'static str {
    static BY_WORD: LazyLock<FxHashMap<u64, &str>> = LazyLock::new(|| {
        ROWS.iter().flat_map(|&(words, synonyms)| words.split(' ').map(move |word| (hash(word), synonyms))).collect()
    });
    let mut forms = ["", "s", "es", "d", "ed", "ing"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    forms.find_map(|form| BY_WORD.get(&hash(form))).copied().unwrap_or_default()
}
