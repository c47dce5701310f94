//! Tools' names, as a query, a description or a tool's answer writes them.

use std::iter::successors;

use super::slots::SlotTable;
use super::text::{fold, hash, identifiers, is_identifier, is_verb};
use crate::names::split_server;
use crate::unicode::fold_case;

/// What stands between the parts of a name such as `orders.list`.
const PATH_MARKS: [char; 3] = ['.', '/', ':'];

/// Equal for names that differ only in case, accents or width.
pub fn name_hash(name: &str) -> u64 {
    hash(&fold_case(&fold(name)))
}

/// A name without the servers that hosts and proxies put before it.
pub fn without_servers(name: &str) -> &str {
    successors(split_server(name), |(_, tool)| split_server(tool)).last().map_or(name, |(_, tool)| tool)
}

/// A name as its servers and its path, if it has any, and its last part: `mcp__team__docs` and `get_brief`.
pub fn split_prefix(name: &str) -> (&str, &str) {
    let own = without_servers(name);
    let last = &own[own.bytes().rposition(|byte| PATH_MARKS.contains(&byte.into())).map_or(0, |mark| mark + 1)..];
    let prefix = &name[..name.len() - last.len()];
    (prefix.strip_suffix(PATH_MARKS).or_else(|| prefix.strip_suffix("__")).unwrap_or(prefix), last)
}

/// Like [`split_prefix`], but a word before the verb counts too: `slack` and `post_message`.
pub fn split_namespace(name: &str) -> (&str, &str) {
    let before_verb = || {
        let (first, rest) = name.split_once(['_', '-'])?;
        (!is_verb(first) && is_verb(rest.split(['_', '-']).next()?)).then_some((first, rest))
    };
    Some(split_prefix(name)).filter(|(prefix, _)| !prefix.is_empty()).or_else(before_verb).unwrap_or(("", name))
}

/// Collects the hashes for [`Names`].
#[derive(Debug, Default)]
pub struct NamesBuilder {
    exact: Vec<u64>,
    whole: Vec<u64>,
    bare: Vec<u64>,
}

impl NamesBuilder {
    pub fn add(&mut self, name: &str) {
        let bare = split_namespace(name).1;
        self.exact.push(hash(name));
        self.whole.push(name_hash(name));
        self.bare.push(name_hash(if is_identifier(bare) { bare } else { name }));
    }

    pub fn finish(self) -> Names {
        Names { exact: self.exact, whole: SlotTable::new(&self.whole), bare: SlotTable::new(&self.bare) }
    }
}

/// Finds tools by name.
#[derive(Debug, Default)]
pub struct Names {
    exact: Vec<u64>,
    whole: SlotTable,
    /// Without their namespaces.
    bare: SlotTable,
}

impl Names {
    /// The shown tools with this [`name_hash`] or, if there are none, those that have it behind a namespace.
    pub fn find(&self, name: u64, shows: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let among = |table: &SlotTable| table.find(name).filter(|&slot| shows(slot)).collect::<Vec<_>>();
        Some(among(&self.whole)).filter(|slots| !slots.is_empty()).unwrap_or_else(|| among(&self.bare))
    }

    /// The tools whose whole names a text spells exactly. A name of one word must stand in backticks.
    pub fn spelled_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> {
        let names = identifiers(text).chain(text.split('`').skip(1).step_by(2));
        names.flat_map(move |name| self.whole.find(name_hash(name)).filter(move |&slot| self.exact[slot] == hash(name)))
    }
}
