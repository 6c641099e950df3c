//! What an output folder remembers of its last build, so that the next needs only `stat`.
//!
//! The file is a header and then frames, each one [`Record`]. The last frame of a name counts, so
//! one edit appends one frame. A frame that is torn or damaged is ignored, which costs a rebuild.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use shader_cache::Hash;

use super::keys::encode;
use crate::source::SourcePath;
use crate::stamp::Stamp;

pub const STATE_FILE: &str = ".shader-build-state";
/// Ends in the format's version, which covers the frames and [`Record`] but not a record's body.
const HEADER: &[u8] = b"shader-build state 1\n";

/// One shader's last build, or that of the files that are made from all of them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The compiler that wrote it, and the only one that can read its body.
    pub compiler: Hash,
    /// Covers its settings. A failed build has none, so that it is tried again.
    pub key: Option<Hash>,
    pub outputs: Vec<(String, Seen)>,
    /// With nothing seen for a path that did not exist.
    pub inputs: Vec<(SourcePath, Option<Seen>)>,
    /// How many artifacts it has, counting a shared one once for each variant.
    pub artifacts: usize,
    pub has_warnings: bool,
    /// Covers the shader in the body, less its spans.
    pub digest: Hash,
    #[serde(skip)]
    pub body: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub hash: Hash,
    /// Only one that had settled: the same stamp then means the same bytes.
    pub stamp: Option<Stamp>,
}

/// Holds the folder's lock, so builds into one folder take turns.
pub struct State {
    file: File,
    bytes: Vec<u8>,
    /// Each name's last frame.
    frames: HashMap<String, Range<usize>>,
    /// Where the whole frames end.
    end: usize,
}

impl State {
    pub fn open(out_dir: &Path) -> io::Result<Self> {
        fs::create_dir_all(out_dir)?;
        let mut options = File::options();
        let mut file = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(out_dir.join(STATE_FILE))?;
        // Some network mounts have no locks. Damage from a second build only costs a rebuild.
        file.lock().ok();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let (mut frames, mut end) = (HashMap::new(), 0);
        if bytes.starts_with(HEADER) {
            end = HEADER.len();
            while let Some((frame, rest)) = Frame::split(&bytes[end..]) {
                let start = std::mem::replace(&mut end, bytes.len() - rest.len());
                match frame.contents {
                    [] => frames.remove(frame.name),
                    _ => frames.insert(frame.name.to_owned(), start..end),
                };
            }
        }
        Ok(Self { file, bytes, frames, end })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.frames.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> Option<Record> {
        let (frame, _) = Frame::split(&self.bytes[self.frames.get(name)?.clone()])?;
        let (checksum, contents) = frame.contents.split_first_chunk::<32>()?;
        if Hash::of(contents).as_bytes() != checksum {
            return None;
        }
        let (record, body): (Record, _) = postcard::take_from_bytes(contents).ok()?;
        Some(Record { body: body.to_vec(), ..record })
    }

    /// Saves frames made by [`frame`], each of which replaces the one of its name.
    pub fn save(mut self, changes: Vec<(String, Vec<u8>)>) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        for (name, _) in &changes {
            self.frames.remove(name);
        }
        let added: usize = changes.iter().map(|(_, frame)| frame.len()).sum();
        let live: usize = self.frames.values().map(Range::len).sum();
        let mut text = Vec::with_capacity(added);
        if self.end == 0 || self.end - live > live + added {
            self.end = 0;
            text.extend_from_slice(HEADER);
            self.frames
                .values()
                .for_each(|frame| text.extend_from_slice(&self.bytes[frame.clone()]));
        }
        changes.iter().for_each(|(_, frame)| text.extend_from_slice(frame));
        self.file.seek(SeekFrom::Start(self.end as u64))?;
        self.file.write_all(&text)?;
        if self.end + text.len() < self.bytes.len() {
            self.file.set_len((self.end + text.len()) as u64)?;
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Frame<'a> {
    name: &'a str,
    /// A checksum, the record and its body. Empty once the name is forgotten.
    contents: &'a [u8],
}

impl<'a> Frame<'a> {
    fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        postcard::take_from_bytes(bytes).ok()
    }
}

/// A change for [`State::save`]. With no record, the name is forgotten.
pub fn frame(name: &str, record: Option<&Record>) -> (String, Vec<u8>) {
    let (checksum, contents) = record.map_or((None, Vec::new()), |record| {
        let contents = [&encode(record)[..], &record.body].concat();
        (Some(Hash::of(&contents)), contents)
    });
    let checksum = checksum.as_ref().map_or(&[][..], |checksum| checksum.as_bytes());
    let head = encode(&(name, checksum.len() + contents.len()));
    (name.to_owned(), [&head[..], checksum, &contents].concat())
}
