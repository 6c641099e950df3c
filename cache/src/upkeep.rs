//! Keeping the store small and quick: merging, eviction, checking and emptying.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::Duration;

use crate::entry;
use crate::folder::{Folder, PACK, UNFINISHED};
use crate::pack::{self, Draft, Pack, RECORD_SIZE, Record, TRAILER};

/// The limit, in bytes, when `SHADER_CACHE_SIZE` gives none.
pub const DEFAULT_LIMIT: u64 = 1 << 30;
/// A pack is written when it has this many bytes.
pub const PACK_SIZE: usize = 16 << 20;
/// This many packs of about one size become one, so each byte is rewritten only a few times.
const MERGE_COUNT: usize = 8;
/// An unfinished pack of this age was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(600);

/// Reads a size such as `500M`, `2GiB` or `1000000`. The units are powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let digits = text.trim_end_matches(|letter: char| letter.is_alphabetic());
    let unit = text[digits.len()..].to_ascii_lowercase();
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|known| *known == unit.trim_end_matches('b').trim_end_matches('i'));
    match (digits.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err(format!("`{text}` is not a size such as 500M or 2G")),
    }
}

pub fn limit_from_environment() -> Result<u64, String> {
    let text = std::env::var("SHADER_CACHE_SIZE").ok().filter(|text| !text.is_empty());
    text.map_or(Ok(DEFAULT_LIMIT), |text| {
        parse_size(&text).map_err(|error| format!("SHADER_CACHE_SIZE: {error}"))
    })
}

/// What a store holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Distinct keys.
    pub entries: usize,
    /// Files.
    pub packs: usize,
    /// Their size.
    pub bytes: u64,
}

/// What some packs say of one key.
#[derive(Default)]
struct History {
    /// The newest entry, and the index of its pack.
    newest: Option<(Record, usize)>,
    used: u64,
}

fn histories(packs: &[Pack]) -> HashMap<u64, History> {
    let mut histories = HashMap::<_, History>::new();
    for (index, pack) in packs.iter().enumerate() {
        for record in pack.records() {
            let history = histories.entry(record.prefix).or_default();
            history.used = history.used.max(record.time);
            history.newest = history.newest.max((record.length > 0).then_some((record, index)));
        }
    }
    histories
}

impl Folder {
    /// Counts what is stored.
    pub fn stats(&self) -> Stats {
        let (packs, damaged) = self.open_packs();
        let damaged_bytes =
            damaged.iter().filter_map(|path| fs::metadata(path).ok()).map(|file| file.len());
        Stats {
            entries: histories(&packs).values().filter(|history| history.newest.is_some()).count(),
            packs: packs.len() + damaged.len(),
            bytes: packs.iter().map(|pack| pack.size).chain(damaged_bytes).sum(),
        }
    }

    /// Removes the least recently used entries until the rest take at most `limit` bytes.
    pub fn collect(&self, limit: u64) -> io::Result<()> {
        self.locked(|| self.evict(limit))
    }

    /// Reads every entry, and removes what is damaged. Returns how many entries and packs were.
    pub fn verify(&self) -> io::Result<usize> {
        self.locked(|| {
            let (packs, unreadable) = self.open_packs();
            let mut damaged = unreadable.len();
            for pack in packs {
                let records = pack.records();
                let bad = records
                    .iter()
                    .filter(|record| record.length > 0 && whole_entry(&pack, record).is_none());
                let count = bad.count().max(usize::from(!records.is_sorted()));
                if count > 0 {
                    damaged += count;
                    self.merge(vec![pack])?;
                }
            }
            remove(unreadable).map(|()| damaged)
        })
    }

    /// Removes every entry, and no file that the store did not write.
    pub fn clean(&self) -> io::Result<()> {
        self.locked(|| remove([self.list(PACK), self.list(UNFINISHED)].concat()))
    }

    /// Does what packs of these `sizes` call for, unless another process is doing it.
    pub(crate) fn tidy(&self, sizes: &[u64], limit: u64) -> io::Result<()> {
        let is_over = sizes.iter().sum::<u64>() > limit;
        if !is_over && crowded(sizes.iter().copied(), |size| *size).is_empty() {
            return Ok(());
        }
        let lock = self.lock_file()?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(()),
            locked => locked?,
        }
        if is_over {
            // Some room is left, so that the next build need not do this again.
            return self.evict(limit / 5 * 4);
        }
        self.remove_abandoned()?;
        crowded(self.open_packs().0, |pack| pack.size)
            .into_iter()
            .try_for_each(|packs| self.merge(packs))
    }

    fn locked<T: Default>(&self, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        if !self.path().exists() {
            return Ok(T::default());
        }
        let lock: File = self.lock_file()?;
        lock.lock()?;
        work()
    }

    fn merge(&self, packs: Vec<Pack>) -> io::Result<()> {
        let kept = histories(&packs).into_iter().collect();
        self.rewrite(packs, kept, &HashSet::new())
    }

    fn remove_abandoned(&self) -> io::Result<()> {
        let is_abandoned = |path: &PathBuf| {
            let age =
                fs::metadata(path).and_then(|file| file.modified()).map(|time| time.elapsed());
            matches!(age, Ok(Ok(age)) if age > ABANDONED)
        };
        remove(self.list(UNFINISHED).into_iter().filter(is_abandoned).collect())
    }

    fn evict(&self, limit: u64) -> io::Result<()> {
        let (packs, damaged) = self.open_packs();
        // One file that cannot be removed must not keep all the others.
        let tidied = remove(damaged).and(self.remove_abandoned());

        let mut kept: Vec<_> =
            histories(&packs).into_iter().filter(|(_, history)| history.newest.is_some()).collect();
        kept.sort_unstable_by_key(|(prefix, history)| (std::cmp::Reverse(history.used), *prefix));
        // Each entry may need two records, and each pack has a trailer.
        let trailers = (packs.len() as u64).min(limit / PACK_SIZE as u64 * 2 + 1) * TRAILER as u64;
        let mut room = limit.saturating_sub(trailers);
        let fits = |(_, history): &&(u64, History)| {
            let size = history.newest.map_or(0, |(record, _)| u64::from(record.length))
                + 2 * RECORD_SIZE as u64;
            room.checked_sub(size).map(|left| room = left).is_some()
        };
        kept.truncate(kept.iter().take_while(fits).count());

        // A large pack that loses nothing is not worth copying.
        let mut survivors = vec![0; packs.len()];
        kept.iter()
            .filter_map(|(_, history)| history.newest)
            .for_each(|(_, pack)| survivors[pack] += 1);
        let is_intact = |(index, pack): &(usize, &Pack)| {
            is_large(pack.size) && pack.records().len() == survivors[*index]
        };
        let intact = packs.iter().enumerate().filter(is_intact).map(|(index, _)| index).collect();
        self.rewrite(packs, kept, &intact).and(tidied)
    }

    /// Replaces `packs`, less the `intact` ones, by new packs with what is `kept`. The new ones
    /// appear first, so a reader always finds an entry in one or the other.
    fn rewrite(
        &self,
        packs: Vec<Pack>,
        mut kept: Vec<(u64, History)>,
        intact: &HashSet<usize>,
    ) -> io::Result<()> {
        kept.sort_unstable_by_key(|(_, history)| {
            history.newest.map(|(record, pack)| (pack, record.offset))
        });
        let mut draft = Draft::default();
        for (prefix, History { newest, used }) in kept {
            if let Some((record, pack)) = newest.filter(|(_, pack)| !intact.contains(pack)) {
                let Some(entry) = whole_entry(&packs[pack], &record) else { continue };
                draft.add(prefix, record.time, &entry);
            }
            if newest.is_none_or(|(record, _)| record.time < used) {
                draft.add(prefix, used, &[]);
            }
            if draft.size() >= PACK_SIZE {
                self.begin()?.finish(std::mem::take(&mut draft))?;
            }
        }
        if draft.size() > 0 {
            self.begin()?.finish(draft)?;
        }
        let replaced = packs.into_iter().enumerate().filter(|(index, _)| !intact.contains(index));
        remove(replaced.map(|(_, pack)| pack.path).collect())
    }
}

fn whole_entry(pack: &Pack, record: &Record) -> Option<Vec<u8>> {
    pack.entry(record).filter(|bytes| {
        entry::open(bytes).is_some_and(|(key, _)| pack::prefix(&key) == record.prefix)
    })
}

fn is_large(size: u64) -> bool {
    size >= PACK_SIZE as u64 / 2
}

/// The groups of small packs that are due to be merged.
fn crowded<T>(packs: impl IntoIterator<Item = T>, size: impl Fn(&T) -> u64) -> Vec<Vec<T>> {
    let mut by_class = BTreeMap::<_, Vec<_>>::new();
    for pack in packs.into_iter().filter(|pack| !is_large(size(pack))) {
        by_class.entry((size(&pack) >> 14).max(1).ilog(MERGE_COUNT as u64)).or_default().push(pack);
    }
    by_class.into_values().filter(|class| class.len() >= MERGE_COUNT).collect()
}

/// Tries every path, and gives the first error.
fn remove(paths: Vec<PathBuf>) -> io::Result<()> {
    let errors = paths.iter().filter_map(|path| fs::remove_file(path).err());
    let errors: Vec<_> = errors.filter(|error| error.kind() != ErrorKind::NotFound).collect();
    errors.into_iter().next().map_or(Ok(()), Err)
}
