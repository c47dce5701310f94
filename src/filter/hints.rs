//! What the host says about a tool: text that is searched, and is no part of the tool's definition.

use rustc_hash::FxHashMap;

use super::keywords::{Keywords, KeywordsBuilder};
use super::limits::{MAX_EMBEDDED, MAX_HINTS, MAX_SERVER_TEXT};
use super::text::hash;
use super::tool::Field;
use crate::Result;
use crate::value::Value;

/// How far a tool's cosine rises toward that of its nearest hint. A hint is phrased as a request, and requests are
/// nearer to each other than to descriptions. So a full rise would be unfair to the tools without hints.
const PULL: f32 = 0.5;

#[derive(Debug, Default)]
pub struct HintsBuilder {
    hints: Hints,
    words: KeywordsBuilder,
    server_words: KeywordsBuilder,
    /// By the hash of a hint, its position in `texts`.
    positions: FxHashMap<u64, u32>,
}

impl HintsBuilder {
    /// Reads the `hints` and the `aboutServer` of the tool at `slot`. Hints are kept only if they are to be embedded.
    pub fn add(&mut self, slot: usize, tool: &Value, embeds: bool) -> Result<()> {
        let given = tool.get("hints").items().iter().filter_map(Value::as_str).map(str::trim);
        let hints: Vec<&str> = given.filter(|hint| !hint.is_empty()).take(MAX_HINTS).collect();
        self.words.add(&|visit| hints.iter().for_each(|hint| visit(Field::Name, hint)))?;
        let server = tool.get("aboutServer").as_str().unwrap_or_default();
        self.server_words
            .add(&|visit| visit(Field::Summary, &server[..server.floor_char_boundary(MAX_SERVER_TEXT)]))?;
        for hint in hints.into_iter().filter(|_| embeds) {
            let text: String = hint.chars().take(MAX_EMBEDDED).collect();
            let position = *self.positions.entry(hash(&text)).or_insert(self.hints.texts.len() as u32) as usize;
            self.hints.texts.extend((position == self.hints.texts.len()).then_some(text));
            self.hints.owners.push((slot, position));
        }
        Ok(())
    }

    /// A hint's word that is also among the tool's `own` words counts once. Otherwise any hint would lift a tool above
    /// similar tools that have none.
    pub fn finish(self, own: &Keywords) -> Hints {
        let mut words = self.words.finish();
        words.subtract(own);
        Hints { words, server_words: self.server_words.finish(), ..self.hints }
    }
}

/// Indexed apart from the tools' own words. Otherwise a word of a server's instructions would seem common, and no
/// longer find the one tool that has it in its name.
#[derive(Debug, Default)]
pub struct Hints {
    pub words: Keywords,
    pub server_words: Keywords,
    /// Each distinct hint. They have vectors of their own, so that editing one embeds no tool again.
    pub texts: Vec<String>,
    /// A tool's slot, and the position in `texts` of one of its hints.
    owners: Vec<(usize, usize)>,
}

impl Hints {
    /// Turns the cosines of so many `tools`, followed by those of `texts`, into one for each tool.
    pub fn merge(&self, cosines: &mut Vec<f32>, tools: usize) {
        if self.owners.is_empty() || cosines.is_empty() {
            return;
        }
        let apart = cosines.clone();
        for &(slot, position) in &self.owners {
            let (own, hint) = (apart[slot], apart[tools + position]);
            cosines[slot] = cosines[slot].max(own + PULL * (hint - own));
        }
        cosines.truncate(tools);
        cosines.resize(tools.next_multiple_of(4), f32::NAN);
    }
}
