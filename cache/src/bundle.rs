//! Sharing entries with a team, many to a request.
//!
//! A server is far away, so entries travel in *bundles*. A bundle is itself an entry, whose value
//! lists other entries under their own keys. Its key only says where to look: whatever is in it is
//! used only if a build then asks for that very key. A large bundle has further parts, each under the
//! hash of its contents, which the first part names.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::folder::FORMAT;
use crate::{Hash, Store, entry};

/// A part is full at this size, so that no request takes long.
const PART_SIZE: usize = 2 << 20;

/// A store that a team shares. It is not trusted to be whole.
pub trait Remote: Send + Sync {
    /// The body under `name`, which is ASCII letters, digits and a hyphen.
    fn get(&self, name: &str) -> Option<Vec<u8>>;

    /// Whether it is also meant for what is quicker to make than to fetch.
    fn is_for_everything(&self) -> bool;

    /// Whether entries that it lacks should be put.
    fn takes_uploads(&self) -> bool;

    /// Offers an entry. It should return at once, and upload in the background.
    fn put(&self, name: &str, body: Vec<u8>);

    /// Hears that what `get` gave for `name` was not that entry.
    fn reject(&self, name: &str);

    /// Waits, for a bounded time, until the uploads are done. Gives what went wrong, once.
    fn finish(&self) -> Option<String>;
}

/// What one build exchanges with a remote store.
pub struct Exchange<'a> {
    store: &'a Store,
    remote: &'a dyn Remote,
    /// For each key that was asked for, the hash of the value that the remote has.
    known: Mutex<HashMap<Hash, Option<Hash>>>,
}

impl<'a> Exchange<'a> {
    /// Gives nothing if the store has no remote behind it.
    pub fn new(store: &'a Store) -> Option<Self> {
        Some(Self { store, remote: store.remote()?, known: Mutex::default() })
    }

    /// The store at the other end.
    pub fn remote(&self) -> &dyn Remote {
        self.remote
    }

    /// Brings the entries of a bundle into the store. Returns whether the remote has it.
    pub fn download(&self, key: &Hash) -> bool {
        let Some(first) = self.fetch(key) else { return false };
        let mut rest = &first[..];
        let Some(parts) = take_field(&mut rest) else { return false };
        self.unpack(rest);
        let parts = parts.as_chunks().0.iter().filter_map(|part| self.fetch(&Hash(*part)));
        parts.for_each(|part| self.unpack(&part));
        true
    }

    /// Gives the remote a bundle of the store's entries under `keys`, unless it has just that. One
    /// that is not `is_whole` replaces no other.
    pub fn upload(&self, key: &Hash, keys: &[Hash], is_whole: bool) {
        let theirs = self.theirs(key);
        if keys.is_empty() || (theirs.is_some() && !is_whole) {
            return;
        }
        let (mut names, mut part) = (Vec::new(), Vec::new());
        for (own, value) in keys.iter().filter_map(|it| Some((it, self.store.get_local(it)?))) {
            if !part.is_empty() && part.len() + value.len() > PART_SIZE {
                let name = Hash::of(&part);
                if theirs.is_none() || self.theirs(&name) != Some(name) {
                    self.send(&name, &part);
                }
                names.extend(name.0);
                part.clear();
            }
            part.extend(own.0);
            put_field(&mut part, &value);
        }
        let mut first = Vec::new();
        put_field(&mut first, &names);
        first.append(&mut part);
        if theirs != Some(Hash::of(&first)) {
            self.send(key, &first);
        }
    }

    /// The remote's copy is read, because one that is damaged or out of date is as good as none.
    fn theirs(&self, key: &Hash) -> Option<Hash> {
        let known = self.known.lock().unwrap().get(key).copied();
        known.unwrap_or_else(|| self.fetch(key).map(|value| Hash::of(&value)))
    }

    fn fetch(&self, key: &Hash) -> Option<Vec<u8>> {
        let name = remote_name(key);
        let body = self.remote.get(&name);
        let value = body.as_ref().and_then(|body| entry::value(key, body));
        if body.is_some() && value.is_none() {
            self.remote.reject(&name);
        }
        let hash = value.as_deref().map(Hash::of);
        self.known.lock().unwrap().insert(*key, hash);
        value
    }

    fn send(&self, key: &Hash, value: &[u8]) {
        let hash = Hash::of(value);
        self.known.lock().unwrap().insert(*key, Some(hash));
        self.remote.put(&remote_name(key), entry::seal(key, value));
    }

    fn unpack(&self, mut part: &[u8]) {
        while let Some((key, mut rest)) = part.split_first_chunk()
            && let Some(value) = take_field(&mut rest)
        {
            self.store.put(&Hash(*key), value);
            part = rest;
        }
    }
}

fn remote_name(key: &Hash) -> String {
    format!("{FORMAT}-{key}")
}

fn put_field(bytes: &mut Vec<u8>, field: &[u8]) {
    bytes.extend((field.len() as u32).to_be_bytes());
    bytes.extend_from_slice(field);
}

fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?);
    bytes.split_off(..length as usize)
}
