//! A pack: entries, their index, and a table of where each part of the index ends.
//!
//! The index is sorted, and read in 256 parts by a key's first byte, each when it is first needed.
//! So looking up one key costs the same in a large pack as in a small one.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::Hash;

const MAGIC: &[u8; 8] = b"shpack1\n";
const PARTS: usize = 256;
const MAX_OPEN: usize = 48;
pub const TRAILER: usize = PARTS * 4 + MAGIC.len();
pub const RECORD_SIZE: usize = 24;

/// One line of the index. With no length it is no entry, and only says when one was used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    pub prefix: u64,
    /// In microseconds since 1970.
    pub time: u64,
    pub offset: u32,
    pub length: u32,
}

pub fn prefix(key: &Hash) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|index| key.0[index]))
}

fn part_of(prefix: u64) -> usize {
    (prefix >> 56) as usize
}

impl Record {
    fn encode(&self) -> [u8; RECORD_SIZE] {
        let words = [self.prefix, self.time, u64::from(self.offset) << 32 | u64::from(self.length)];
        std::array::from_fn(|index| words[index / 8].to_be_bytes()[index % 8])
    }

    fn decode(bytes: &[u8; RECORD_SIZE]) -> Self {
        let word = |index: usize| u64::from_be_bytes(bytes.as_chunks().0[index]);
        Self {
            prefix: word(0),
            time: word(1),
            offset: (word(2) >> 32) as u32,
            length: word(2) as u32,
        }
    }
}

/// A pack before it is finished.
#[derive(Default)]
pub struct Draft {
    /// How many bytes of entries are in the file already.
    spilled: usize,
    /// The entries after those.
    bytes: Vec<u8>,
    records: Vec<Record>,
}

impl Draft {
    /// Adds an entry or, when `entry` is empty, the time of a use.
    pub fn add(&mut self, prefix: u64, time: u64, entry: &[u8]) -> Record {
        let offset = (self.spilled + self.bytes.len()) as u32;
        let record = Record { prefix, time, offset, length: entry.len() as u32 };
        self.bytes.extend_from_slice(entry);
        self.records.push(record);
        record
    }

    /// The bytes of an entry, not yet verified. `file` is the one that it has spilled to.
    pub fn entry(&self, record: &Record, file: Option<&File>) -> Option<Vec<u8>> {
        match (record.offset as usize).checked_sub(self.spilled) {
            Some(offset) => Some(self.bytes[offset..][..record.length as usize].to_vec()),
            None => read_at(file?, record.offset.into(), record.length as usize).ok(),
        }
    }

    pub fn size(&self) -> usize {
        self.spilled + self.bytes.len() + self.records.len() * RECORD_SIZE
    }

    pub fn in_memory(&self) -> usize {
        self.bytes.len()
    }

    /// Moves what is in memory to its place in `file`. After an error it is still in memory.
    pub fn spill(&mut self, mut file: &File) -> io::Result<()> {
        file.seek(SeekFrom::Start(self.spilled as u64))?;
        file.write_all(&self.bytes)?;
        self.spilled += self.bytes.len();
        self.bytes.clear();
        Ok(())
    }

    pub fn finish(mut self, file: &File) -> io::Result<()> {
        self.records.sort_unstable();
        self.records.iter().for_each(|record| self.bytes.extend_from_slice(&record.encode()));
        for part in 0..PARTS {
            let end = self.records.partition_point(|record| part_of(record.prefix) <= part);
            self.bytes.extend_from_slice(&(end as u32).to_be_bytes());
        }
        self.bytes.extend_from_slice(MAGIC);
        self.spill(file)
    }
}

pub struct Pack {
    pub path: PathBuf,
    pub size: u64,
    file: Option<File>,
    index_start: u64,
    /// How many records lie in each part and those before it.
    ends: Vec<u32>,
    parts: Vec<OnceLock<Vec<Record>>>,
}

impl Pack {
    /// Beyond a number of `others`, it opens its file for each read: macOS allows 256 at once.
    pub fn open(path: &Path, others: usize) -> io::Result<Self> {
        let damaged = || io::Error::from(io::ErrorKind::InvalidData);
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let trailer_start = size.checked_sub(TRAILER as u64).ok_or_else(damaged)?;
        let trailer = read_at(&file, trailer_start, TRAILER)?;
        let table = trailer.strip_suffix(MAGIC).ok_or_else(damaged)?;
        let ends: Vec<_> = table.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
        let index_size = u64::from(ends[PARTS - 1]) * RECORD_SIZE as u64;
        let index_start = trailer_start
            .checked_sub(index_size)
            .filter(|_| ends.is_sorted())
            .ok_or_else(damaged)?;
        let parts = (0..PARTS).map(|_| OnceLock::new()).collect();
        let file = (others < MAX_OPEN).then_some(file);
        Ok(Self { path: path.to_owned(), size, file, index_start, ends, parts })
    }

    fn read(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        match &self.file {
            _ if length == 0 => Ok(Vec::new()),
            Some(file) => read_at(file, offset, length),
            None => read_at(&File::open(&self.path)?, offset, length),
        }
    }

    fn read_records(&self, start: u32, end: u32) -> Vec<Record> {
        let offset = self.index_start + u64::from(start) * RECORD_SIZE as u64;
        let bytes = self.read(offset, (end - start) as usize * RECORD_SIZE).unwrap_or_default();
        bytes.as_chunks().0.iter().map(Record::decode).collect()
    }

    pub fn records(&self) -> Vec<Record> {
        self.read_records(0, self.ends[PARTS - 1])
    }

    pub fn find(&self, prefix: u64) -> impl Iterator<Item = &Record> {
        let part = part_of(prefix);
        let start = part.checked_sub(1).map_or(0, |before| self.ends[before]);
        let records = self.parts[part].get_or_init(|| self.read_records(start, self.ends[part]));
        let from = &records[records.partition_point(|record| record.prefix < prefix)..];
        from.iter()
            .take_while(move |record| record.prefix == prefix)
            .filter(|record| record.length > 0)
    }

    /// The bytes of an entry, not yet verified.
    pub fn entry(&self, record: &Record) -> Option<Vec<u8>> {
        let is_inside = u64::from(record.offset) + u64::from(record.length) <= self.index_start;
        is_inside.then(|| self.read(record.offset.into(), record.length as usize).ok())?
    }
}

/// Reads without the file's own position, which threads would fight over.
fn read_at(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset)?;
    #[cfg(windows)]
    if std::os::windows::fs::FileExt::seek_read(file, &mut bytes, offset)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}
