//! Getting and putting entries.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::folder::{Folder, Unfinished};
use crate::pack::{self, Draft, Pack, Record};
use crate::upkeep::{self, PACK_SIZE};
use crate::{Hash, Remote, entry};

/// A slow build writes a pack this often, so that little is lost when it is stopped.
const WRITE_INTERVAL: Duration = Duration::from_secs(2);
/// Entries go to the pack's file in runs of this size, so that no thread waits long for another.
const SPILL_SIZE: usize = 128 << 10;
/// Offsets in a pack have 32 bits.
const MAX_VALUE_SIZE: usize = 1 << 30;

/// A cache that any number of threads and processes may use at once.
pub struct Store {
    folder: Option<Folder>,
    limit: u64,
    remote: Option<Arc<dyn Remote>>,
    /// Listed on first use.
    packs: RwLock<Option<Vec<Pack>>>,
    pending: Mutex<Pending>,
    failure: Mutex<Option<io::Error>>,
    /// Why the last eviction failed.
    overflow: Mutex<Option<io::Error>>,
    has_told_of_overflow: AtomicBool,
}

/// What is not in a pack yet.
#[derive(Default)]
struct Pending {
    draft: Draft,
    file: Option<Unfinished>,
    /// The rest stays in memory, and the fault is reported when the pack is finished.
    cannot_spill: bool,
    entries: HashMap<Hash, Record>,
    since: Option<Instant>,
}

impl Pending {
    fn spill(&mut self, folder: &Folder) -> io::Result<()> {
        let unfinished = self.file.take().map_or_else(|| folder.begin(), Ok)?;
        self.draft.spill(&self.file.insert(unfinished).file)
    }
}

impl Store {
    /// With no folder, entries last only until the next flush.
    pub fn new(folder: Option<Folder>, limit: u64) -> Self {
        Self {
            folder,
            limit,
            remote: None,
            packs: RwLock::default(),
            pending: Mutex::default(),
            failure: Mutex::default(),
            overflow: Mutex::default(),
            has_told_of_overflow: AtomicBool::new(false),
        }
    }

    /// The store that `SHADER_CACHE_DIR` and `SHADER_CACHE_SIZE` describe. A relative folder
    /// starts at `base`.
    pub fn from_environment(base: impl FnOnce() -> PathBuf) -> Result<Self, String> {
        Ok(Self::new(Folder::from_environment(base), upkeep::limit_from_environment()?))
    }

    /// Puts `remote` behind this store.
    pub fn with_remote(mut self, remote: Arc<dyn Remote>) -> Self {
        self.remote = Some(remote);
        self
    }

    /// The store behind this one.
    pub fn remote(&self) -> Option<&dyn Remote> {
        self.remote.as_deref()
    }

    /// Its folder, if it has one.
    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_ref()
    }

    /// The most bytes that it keeps.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// Stores `value` under `key`.
    pub fn put(&self, key: &Hash, value: &[u8]) {
        self.add(key, &entry::seal(key, value));
    }

    /// The last value that was put under `key`. It never waits on a server.
    pub fn get_local(&self, key: &Hash) -> Option<Vec<u8>> {
        {
            let pending = self.pending.lock().unwrap();
            if let Some(record) = pending.entries.get(key) {
                let file = pending.file.as_ref().map(|unfinished| &unfinished.file);
                return entry::value(key, &pending.draft.entry(record, file)?);
            }
        }
        let value = self.read(key)?;
        self.pending.lock().unwrap().draft.add(pack::prefix(key), now(), &[]);
        Some(value)
    }

    /// Writes what is pending, and keeps the store tidy and within its limit. Later reads see what
    /// other processes have written. An error says why entries were lost; the store still works.
    pub fn flush(&self) -> io::Result<()> {
        let pending = std::mem::take(&mut *self.pending.lock().unwrap());
        self.write(pending);
        let packs = self.packs.write().unwrap().take();
        if let (Some(folder), Some(packs)) = (&self.folder, packs) {
            let sizes: Vec<_> = packs.into_iter().map(|pack| pack.size).collect();
            // Failing only to merge loses nothing, and the next flush tries again.
            let is_over = sizes.iter().sum::<u64>() > self.limit;
            *self.overflow.lock().unwrap() =
                folder.tidy(&sizes, self.limit).err().filter(|_| is_over);
        }
        self.failure.lock().unwrap().take().map_or(Ok(()), Err)
    }

    /// A warning, if the last flush could not bring the store within its limit. It is given once.
    pub fn take_overflow(&self) -> Option<String> {
        let (error, folder) = (self.overflow.lock().unwrap().take()?, self.folder.as_ref()?.path());
        (!self.has_told_of_overflow.swap(true, Ordering::Relaxed)).then(|| {
            format!(
                "the cache in {} is over its limit, and cannot be shrunk: {error}",
                folder.display()
            )
        })
    }

    fn list_packs(&self) {
        if self.packs.read().unwrap().is_none() {
            let open =
                || self.folder.as_ref().map(|folder| folder.open_packs().0).unwrap_or_default();
            self.packs.write().unwrap().get_or_insert_with(open);
        }
    }

    fn read(&self, key: &Hash) -> Option<Vec<u8>> {
        self.list_packs();
        let packs = self.packs.read().unwrap();
        let records = packs
            .iter()
            .flatten()
            .flat_map(|pack| pack.find(pack::prefix(key)).map(move |record| (pack, record)));
        let mut found: Vec<_> = records.collect();
        found.sort_by_key(|(_, record)| record.time);
        found.into_iter().rev().find_map(|(pack, record)| entry::value(key, &pack.entry(record)?))
    }

    fn add(&self, key: &Hash, entry: &[u8]) {
        if entry.len() > MAX_VALUE_SIZE {
            return;
        }
        let mut pending = self.pending.lock().unwrap();
        let record = pending.draft.add(pack::prefix(key), now(), entry);
        pending.entries.insert(*key, record);
        let age = pending.since.get_or_insert_with(Instant::now).elapsed();
        if pending.draft.size() >= PACK_SIZE || age >= WRITE_INTERVAL {
            // The lock is kept, so that no reader falls between the memory and the pack.
            self.write(std::mem::take(&mut *pending));
        } else if let Some(folder) = &self.folder
            && pending.draft.in_memory() >= SPILL_SIZE
            && !pending.cannot_spill
        {
            pending.cannot_spill = pending.spill(folder).is_err();
        }
    }

    fn write(&self, Pending { draft, file, .. }: Pending) {
        let Some(folder) = self.folder.as_ref().filter(|_| draft.size() > 0) else { return };
        self.list_packs();
        match file.map_or_else(|| folder.begin(), Ok).and_then(|file| file.finish(draft)) {
            Ok(path) => {
                let mut packs = self.packs.write().unwrap();
                let packs = packs.get_or_insert_default();
                packs.extend(Pack::open(&path, packs.len()));
            }
            Err(error) => *self.failure.lock().unwrap() = Some(error),
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.flush().ok();
        }
    }
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64
}
