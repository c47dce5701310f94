//! Which tools take a value that looks like one in the request.
//!
//! "close PLAT-482" shares no word with a tracker's tools, but their schemas show keys such as `PROJ-123`.

use rustc_hash::FxHashMap;

use super::keywords::Posting;
use super::text::{Term, example_of_pattern, shape_of, tokens};
use super::tool::{Tool, texts_in};

/// Only what follows one of these words in a description is an example. Otherwise "UTF-8" would pass for an issue key.
const CUES: [&str; 6] = ["e.g", "eg", "example", "examples", "like", "such"];

/// The tools that show each [`shape_of`] a value.
#[derive(Debug, Default)]
pub struct Shapes(FxHashMap<Term, Vec<Posting>>);

impl Shapes {
    pub fn add(&mut self, slot: usize, tool: &Tool) {
        let mut add = |example: &str| {
            let Some(list) = shape_of(example).map(|shape| self.0.entry(shape).or_default()) else { return };
            if list.last().is_none_or(|last| last.slot != slot as u32) {
                list.push(Posting { slot: slot as u32, weight: 1.0 });
            }
        };
        examples_in(tool.description).for_each(&mut add);
        tool.each_keyword(&mut |keyword, value| match keyword {
            "examples" | "example" => texts_in(value).for_each(&mut add),
            "pattern" => texts_in(value).for_each(|pattern| add(&example_of_pattern(pattern))),
            "description" => texts_in(value).flat_map(examples_in).for_each(&mut add),
            _ => {}
        });
    }

    /// In order of slot.
    pub fn holders(&self, shape: Term) -> &[Posting] {
        self.0.get(&shape).map_or(&[], Vec::as_slice)
    }
}

/// A value that starts with a sign, as `#general` does, needs no cue.
fn examples_in(description: &str) -> impl Iterator<Item = &str> {
    // Every shape has a digit or a sign, and most descriptions have neither.
    let may_have_shape = description.bytes().any(|byte| matches!(byte, b'0'..=b'9' | b'#' | b'@'));
    let mut is_cued = false;
    tokens(if may_have_shape { description } else { "" }).filter(move |token| {
        is_cued = is_cued || CUES.iter().any(|cue| cue.eq_ignore_ascii_case(token));
        is_cued || token.starts_with(['#', '@'])
    })
}
