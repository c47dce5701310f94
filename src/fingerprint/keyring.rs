//! Keys derived from the master key, behind a bounded cache.

use std::mem;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MasterKey;
use super::features::Field;
use super::mac::MacKey;
use crate::value::hash;

/// The cache holds two generations of this many keys.
const GENERATION: usize = 2048;
/// A key with a longer name is derived each time, so that the cache's size in bytes is bounded too.
const LONGEST_CACHED_NAME: usize = 1024;

pub struct Keyring {
    master: MacKey,
    /// Every label starts with this.
    domain: String,
    /// The cache key of the last lookup, kept to reuse its buffer.
    name: String,
    recent: FxHashMap<String, Rc<Derived>>,
    older: FxHashMap<String, Rc<Derived>>,
    /// The [`bucket`] of each scope in which an argument was withheld. Unlike a key, that cannot be derived again, so
    /// it is never evicted. A scope that shares a bucket only loses some digests.
    withheld: FxHashSet<u16>,
}

pub struct Derived {
    pub key: MacKey,
    /// For a scope's `eq` key, the scope's id.
    pub scope_id: String,
}

impl Keyring {
    pub fn new(master: &MasterKey, prefix: &str) -> Self {
        Self {
            master: MacKey::new(master.bytes()),
            domain: [prefix, ".v1|"].concat(),
            name: String::new(),
            recent: FxHashMap::default(),
            older: FxHashMap::default(),
            withheld: FxHashSet::default(),
        }
    }

    /// Eight hex digits that tell keys apart and are safe to log.
    pub fn id(&self) -> String {
        hex::encode(&self.sign(&self.master, &["arg-key-id"])[..4])
    }

    pub fn eq_key(&mut self, scope: &str) -> Rc<Derived> {
        self.cached(&[scope], &|keyring| {
            let key = keyring.derive(&["arg-eq|", scope]);
            Derived { scope_id: hex::encode(&keyring.sign(&key, &["arg-scope-id"])[..8]), key }
        })
    }

    /// The key for one argument's fingerprints. It is cached under the scope's id, which is far shorter than its text.
    pub fn feature_key(&mut self, field: Field, [scope, id]: [&str; 2], tool: &str, argument: &str) -> Rc<Derived> {
        let purpose = match field {
            Field::Fp => "arg-fp|",
            Field::Fpx => "arg-fpx|",
        };
        self.cached(&[purpose, id, tool, "|", argument], &|keyring| Derived {
            key: keyring.derive(&[purpose, scope, "|", tool, "|", argument]),
            scope_id: String::new(),
        })
    }

    pub fn note_withheld(&mut self, scope_id: &str) {
        self.withheld.insert(bucket(scope_id));
    }

    /// Whether a call in this scope may have had an argument that was withheld.
    pub fn has_withheld(&self, scope_id: &str) -> bool {
        self.withheld.contains(&bucket(scope_id))
    }

    fn derive(&self, label: &[&str]) -> MacKey {
        MacKey::new(&self.sign(&self.master, label))
    }

    fn sign(&self, key: &MacKey, label: &[&str]) -> [u8; 32] {
        key.sign((self.domain.clone() + &label.concat()).as_bytes())
    }

    fn cached(&mut self, name: &[&str], make: &dyn Fn(&Self) -> Derived) -> Rc<Derived> {
        self.name.clear();
        self.name.extend(name.iter().copied());
        if let Some(derived) = self.recent.get(&self.name) {
            return Rc::clone(derived);
        }
        let derived = self.older.remove(&self.name).unwrap_or_else(|| Rc::new(make(self)));
        if self.name.len() <= LONGEST_CACHED_NAME {
            if self.recent.len() >= GENERATION {
                mem::swap(&mut self.recent, &mut self.older);
                self.recent.clear();
            }
            self.recent.insert(self.name.clone(), Rc::clone(&derived));
        }
        derived
    }
}

/// Sixteen bits of a scope's id, so that a set of them is bounded.
fn bucket(scope_id: &str) -> u16 {
    hash(scope_id.as_bytes()) as u16
}
