//! The verbs of APIs and of requests.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::hash;

/// What a tool does, in the order in which a task tends to need it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Starts a session, or goes to the place where the work is.
    Open,
    /// Gives things that the caller could not name.
    Find,
    /// Makes a new thing.
    Create,
    /// Gives a thing that the caller can name.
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

const STEPS: [(Step, Effects, &str); 12] = [
    (Step::Open, UNSAID, "open navigate goto connect login authenticate authorize init initialize launch"),
    (Step::Find, Effects::READ, "search find list lookup query locate"),
    (Step::Create, Effects::CREATE, "create new generate"),
    (Step::Create, WRITE, "make post"),
    (
        Step::Read,
        Effects::READ,
        "get read fetch retrieve show view describe inspect check download snapshot info details status",
    ),
    (Step::Change, WRITE, "add append insert put set write"),
    (Step::Change, Effects::CHANGE, "update edit patch modify change replace move"),
    (Step::Change, Effects::DELETE, "delete destroy purge erase"),
    // Removing a part changes the whole.
    (Step::Change, Effects::DELETE.union(Effects::CHANGE), "remove drop"),
    (Step::Change, UNSAID, "send run execute perform manage use"),
    (Step::Interact, UNSAID, "click tap type fill"),
    (Step::Finish, UNSAID, "save submit commit publish finish"),
];

/// Verbs that start a request, and that say too much about a tool to be one of the [`STEPS`].
const IMPERATIVES: &str = "analyse analyze apply approve archive ask assign attach book build buy calculate call \
    cancel choose clear close collect compare compute confirm convert copy count deploy determine draft draw \
    email encrypt enter estimate evaluate explain export extract filter fix format forward give go help \
    identify import install invite let log look mark measure merge notify obtain order organise organize pay pick \
    plan play plot predict prepare press print provide pull push rank recommend record refund remember remind \
    rename reply report reserve restart review scan schedule select share sort start stop store suggest summarise \
    summarize switch take tell test track transfer translate turn upload validate verify visit visualize watch";

static VERBS: LazyLock<FxHashMap<u64, Option<(Step, Effects)>>> = LazyLock::new(|| {
    let lists = STEPS.iter().map(|&(step, effects, verbs)| (Some((step, effects)), verbs)).chain([(None, IMPERATIVES)]);
    lists.flat_map(|(meaning, verbs)| verbs.split(' ').map(move |verb| (hash(verb), meaning))).collect()
});

fn meaning_of(word: &str) -> Option<(Step, Effects)> {
    let as_listed = |form: &str| *VERBS.get(&hash(form))?;
    as_listed(word).or_else(|| {
        let singular = word.strip_suffix('s')?;
        as_listed(singular).or_else(|| as_listed(singular.strip_suffix('e')?))
    })
}

/// The step that a word such as "list" or "creates" stands for. Every API has these words.
pub fn step_of(word: &str) -> Option<Step> {
    meaning_of(word).map(|(step, _)| step)
}

/// The effects that such a word stands for.
pub fn effects_of(word: &str) -> Effects {
    meaning_of(word).map_or(UNSAID, |(_, effects)| effects)
}

/// Whether a word in lower case often starts a request.
pub fn is_verb(word: &str) -> bool {
    VERBS.contains_key(&hash(word))
}
