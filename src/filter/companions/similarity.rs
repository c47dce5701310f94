//! How far two tools are about the same things, going by their words and by how their names start.

use super::Profile;
use crate::filter::Catalog;
use crate::filter::keywords::idf;
use crate::filter::text::Stage;

/// The part of two tools' similarity that comes from their names. Their words give the rest.
const NAME_SHARE: f32 = 0.3;
/// If more names than this start with one word, the word names a product and not a subject.
const MAX_FAMILY: usize = 40;

/// The similarity of each tool to the one at `slot`, from 0 to 1. It searches the catalog for that tool's terms, and
/// divides each score by the tool's own.
pub fn similarity(catalog: &Catalog, profiles: &[Profile], slot: usize) -> Vec<f32> {
    let own = &profiles[slot];
    let mut scores = vec![0.0_f32; catalog.size().next_multiple_of(4)];
    for postings in own.terms().iter().map(|&term| catalog.keywords.postings(term)) {
        let worth = idf(postings.len(), catalog.size());
        postings.iter().for_each(|posting| scores[posting.slot as usize] += worth * posting.weight);
    }
    let own_score = scores[slot].max(f32::MIN_POSITIVE);
    let is_related = related_by_name(own, profiles);
    for (score, other) in scores.iter_mut().zip(profiles) {
        let by_name = if is_related(other) { NAME_SHARE } else { 0.0 };
        *score = by_name + (1.0 - NAME_SHARE) * (*score / own_score).min(1.0);
    }
    scores
}

/// Tests whether a tool goes with `own` whatever their descriptions say. A small [`Profile::family`] has one subject, so
/// all its tools go together. A server or a product has many subjects, so only a tool that prepares for `own` counts:
/// one that opens a session, one that finds an id that `own` takes, or any tool if `own` acts on a page.
fn related_by_name(own: &Profile, profiles: &[Profile]) -> impl Fn(&Profile) -> bool {
    let in_family = |other: &Profile| own.family != 0 && (own.server, own.family) == (other.server, other.family);
    let family_size = profiles.iter().filter(|other| in_family(other)).count();
    let is_subject = family_size <= MAX_FAMILY && family_size < profiles.len();
    let is_one_of_several = own.server != 0 && profiles.iter().any(|other| other.server != own.server);
    move |other| {
        let may_supply = other.stage == Stage::Find && !own.id_nouns.is_empty();
        let prepares = other.stage == Stage::Open || may_supply || own.stage == Stage::Interact;
        if in_family(other) {
            is_subject || prepares
        } else {
            is_one_of_several && own.server == other.server && prepares
        }
    }
}
