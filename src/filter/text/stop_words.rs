//! English words that say nothing about a task. "off", "out", "up" and "down" are absent on
//! purpose: they tell `turn_off` from `turn_on`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::hash;

const DETERMINERS: &str = "an the this that these those some any each every either neither both such other another \
    no not much many more most few several own same";
const PRONOUNS: &str = "me my mine myself we us our ours ourselves you your yours yourself he him his himself she her \
    hers herself it its itself they them their theirs themselves something anything someone anyone";
const QUESTIONS: &str = "what which who whom whose when where why how whether";
const AUXILIARIES: &str = "am is are was were be been being do does did doing have has had having can cannot could \
    may might must shall should will would ll re ve don doesn didn isn aren wasn weren haven hasn couldn wouldn shouldn";
const PREPOSITIONS: &str = "about across after along among around as at before between by during for from in into of \
    on onto over per through to toward towards under until upon via with within without regarding including";
const CONNECTIVES: &str = "and or but nor if so than then because while although though also too very just only even \
    really quite here there however additionally finally lastly afterwards specifically etc";
const ASKING: &str = "please kindly hi hello hey thanks thank yes ok okay want wants wanted need needs needed like \
    wish help assist assistance interested tell give let know able possible try trying wondering";

pub fn contains(word: &str) -> bool {
    static HASHES: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
        let lists = [DETERMINERS, PRONOUNS, QUESTIONS, AUXILIARIES, PREPOSITIONS, CONNECTIVES, ASKING];
        lists.iter().flat_map(|list| list.split(' ')).map(hash).collect()
    });
    HASHES.contains(&hash(word))
}
