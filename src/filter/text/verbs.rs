//! The verbs of APIs and of requests.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::hash;

/// The stage of a task that a tool serves, in the usual order of the stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Starts a session, or goes to the place where the work is.
    Open,
    /// Lists or searches for things whose ids the caller does not know.
    Find,
    /// Makes a new thing.
    Create,
    /// Returns a thing whose id the caller knows.
    Read,
    /// Acts on a thing that exists.
    #[default]
    Change,
    /// Gives input to a page or a screen.
    Interact,
    /// Makes earlier changes last.
    Finish,
}

bitflags::bitflags! {
    /// What a verb may do to the thing that it acts on. Empty for one that does not say, such as "run".
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// Leaves it as it is.
        const READ = 1;
        /// Makes it.
        const CREATE = 2;
        /// Alters it.
        const CHANGE = 4;
        /// Ends it.
        const DELETE = 8;
    }
}

const UNSAID: Effects = Effects::empty();
const WRITE: Effects = Effects::CREATE.union(Effects::CHANGE);

const STAGES: [(Stage, Effects, &str); 12] = [
    (Stage::Open, UNSAID, "open navigate goto connect login authenticate authorize init initialize launch"),
    (Stage::Find, Effects::READ, "search find list lookup query locate"),
    (Stage::Create, Effects::CREATE, "create new generate"),
    (Stage::Create, WRITE, "make post"),
    (
        Stage::Read,
        Effects::READ,
        "get read fetch retrieve show view describe inspect check download snapshot info details status",
    ),
    (Stage::Change, WRITE, "add append insert put set write"),
    (Stage::Change, Effects::CHANGE, "update edit patch modify change replace move"),
    (Stage::Change, Effects::DELETE, "delete destroy purge erase"),
    // Removing a part changes the whole.
    (Stage::Change, Effects::DELETE.union(Effects::CHANGE), "remove drop"),
    (Stage::Change, UNSAID, "send run execute perform manage use"),
    (Stage::Interact, UNSAID, "click tap type fill"),
    (Stage::Finish, UNSAID, "save submit commit publish finish"),
];

/// Other verbs that start a request. They are too specific to stand for one of the [`STAGES`].
const IMPERATIVES: &str = "analyse analyze apply approve archive ask assign attach book build buy calculate call \
    cancel choose clear close collect compare compute confirm convert copy count deploy determine draft draw \
    email encrypt enter estimate evaluate explain export extract filter fix format forward give go help \
    identify import install invite let log look mark measure merge notify obtain order organise organize pay pick \
    plan play plot predict prepare press print provide pull push rank recommend record refund remember remind \
    rename reply report reserve restart review scan schedule select share sort start stop store suggest summarise \
    summarize switch take tell test track transfer translate turn upload validate verify visit visualize watch";

static VERBS: LazyLock<FxHashMap<u64, Option<(Stage, Effects)>>> = LazyLock::new(|| {
    let lists =
        STAGES.iter().map(|&(stage, effects, verbs)| (Some((stage, effects)), verbs)).chain([(None, IMPERATIVES)]);
    lists.flat_map(|(meaning, verbs)| verbs.split(' ').map(move |verb| (hash(verb), meaning))).collect()
});

fn meaning_of(word: &str) -> Option<(Stage, Effects)> {
    let as_listed = |form: &str| *VERBS.get(&hash(form))?;
    as_listed(word).or_else(|| {
        let singular = word.strip_suffix('s')?;
        as_listed(singular).or_else(|| as_listed(singular.strip_suffix('e')?))
    })
}

/// The stage that a word such as "list" or "creates" stands for. Every API has these words.
pub fn stage_of(word: &str) -> Option<Stage> {
    meaning_of(word).map(|(stage, _)| stage)
}

/// The effects that such a word stands for.
pub fn effects_of(word: &str) -> Effects {
    meaning_of(word).map_or(UNSAID, |(_, effects)| effects)
}

/// Whether a word in lower case often starts a request.
pub fn is_verb(word: &str) -> bool {
    VERBS.contains_key(&hash(word))
}
