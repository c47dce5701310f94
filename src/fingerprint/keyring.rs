//! Keys derived from the master key, behind a bounded cache.

use std::mem;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::MasterKey;
use super::features::Field;
use super::mac::MacKey;

/// The cache holds two generations of this many keys.
const GENERATION: usize = 2048;
/// A longer label is derived each time, so that the cache's size in bytes is bounded too.
const LONGEST_CACHED_LABEL: usize = 1024;

pub struct Keyring {
    master: MacKey,
    /// Every label starts with this.
    domain: String,
    /// The label last asked for; its buffer is reused.
    label: String,
    recent: FxHashMap<String, Rc<MacKey>>,
    older: FxHashMap<String, Rc<MacKey>>,
}

impl Keyring {
    pub fn new(master: &MasterKey, prefix: &str) -> Self {
        Self {
            master: MacKey::new(master.bytes()),
            domain: [prefix, ".v1|"].concat(),
            label: String::new(),
            recent: FxHashMap::default(),
            older: FxHashMap::default(),
        }
    }

    /// Eight hex digits that tell keys apart and are safe to log.
    pub fn id(&self) -> String {
        hex::encode(&self.master.sign([&self.domain, "arg-key-id"].concat().as_bytes())[..4])
    }

    /// The message whose hash, under a scope's `eq` key, begins with the scope's id.
    pub fn scope_id_message(&self) -> String {
        [&self.domain, "arg-scope-id"].concat()
    }

    pub fn eq_key(&mut self, scope: &str) -> Rc<MacKey> {
        self.derive(&["arg-eq|", scope])
    }

    pub fn feature_key(&mut self, field: Field, scope: &str, tool: &str, argument: &str) -> Rc<MacKey> {
        let purpose = match field {
            Field::Fp => "arg-fp|",
            Field::Fpx => "arg-fpx|",
        };
        self.derive(&[purpose, scope, "|", tool, "|", argument])
    }

    fn derive(&mut self, parts: &[&str]) -> Rc<MacKey> {
        self.label.clone_from(&self.domain);
        self.label.extend(parts.iter().copied());
        if let Some(key) = self.recent.get(&self.label) {
            return Rc::clone(key);
        }
        let remembered = self.older.remove(&self.label);
        let key = remembered.unwrap_or_else(|| Rc::new(MacKey::new(&self.master.sign(self.label.as_bytes()))));
        if self.label.len() <= LONGEST_CACHED_LABEL {
            if self.recent.len() >= GENERATION {
                mem::swap(&mut self.recent, &mut self.older);
                self.recent.clear();
            }
            self.recent.insert(self.label.clone(), Rc::clone(&key));
        }
        key
    }
}
