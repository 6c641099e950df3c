//! What an output folder remembers of its last build, so that the next needs only `stat`.
//!
//! The file is a header and then frames, each one [`Record`]. The last frame of a name counts, so
//! one edit appends a frame or two. A frame that is torn or damaged is ignored. Only the records
//! prove which files are ours, so a build that is killed while it saves must not lose any.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use shader_cache::Hash;

use super::keys::encode;
use crate::model::source::SourcePath;
use crate::model::stamp::Stamp;

/// The file in which an output folder records its builds.
pub const STATE_FILE: &str = ".shader-build-state";
/// Ends in the format's version, which covers the frames and [`Record`] but not a record's body.
const HEADER: &[u8] = b"shader-build state 1\n";
/// Comes between a record and its [`Origin`]. The first release wrote no origins, and takes one for
/// the start of a body that it cannot read.
const ORIGIN_MARK: &[u8] = b"\xff\xff\xffo";
/// The length of a [`gap`].
const GAP: usize = 6;

/// One shader's last build, or that of the files that are made from all of them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The compiler that wrote it, and the only one that can read its body.
    pub compiler: Hash,
    /// Covers its settings. A failed build has none, so that it is tried again.
    pub key: Option<Hash>,
    /// While its files are being written, a path is here with both its old and its new contents.
    pub outputs: Vec<(String, Seen)>,
    /// With nothing seen for a path that did not exist.
    pub inputs: Vec<(SourcePath, Option<Seen>)>,
    /// How many artifacts it has, counting a shared one once for each variant.
    pub artifacts: usize,
    /// With no body, whether its file looks like a shader all the same.
    pub has_warnings: bool,
    /// Covers the shader in the body, less its spans.
    pub digest: Hash,
    #[serde(skip)]
    pub origin: Option<Origin>,
    #[serde(skip)]
    pub body: Vec<u8>,
}

/// Where a record's sources were. Its folders are relative to the output folder, so that a project
/// can be moved.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Loose files have none, and neither has a package that a build script builds.
    pub package: Option<String>,
    pub package_folder: Option<String>,
    /// Where the shader's name starts.
    pub dir: String,
    /// Under `dir`.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub hash: Hash,
    /// Only one that had settled: the same stamp then means the same bytes.
    pub stamp: Option<Stamp>,
}

/// The records as they were when the file was opened. It holds the file's lock.
pub struct State {
    log: Mutex<Log>,
    bytes: Vec<u8>,
    /// Each name's last frame.
    frames: HashMap<String, Range<usize>>,
    /// Whether another build had the lock first.
    pub has_waited: bool,
}

struct Log {
    file: File,
    /// Where the whole frames end.
    end: usize,
    /// Whether something follows them.
    is_torn: bool,
    /// The frames that this build has saved so far.
    saved: HashMap<String, Vec<u8>>,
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
        let has_waited = file.try_lock().is_err() && file.lock().is_ok();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let (mut frames, mut end) = (HashMap::new(), 0);
        if bytes.starts_with(HEADER) {
            end = HEADER.len();
            while let Some((frame, rest)) = Frame::split(&bytes[end..]) {
                let start = std::mem::replace(&mut end, bytes.len() - rest.len());
                match frame.contents {
                    _ if frame.name.is_empty() => None,
                    [] => frames.remove(frame.name),
                    _ => frames.insert(frame.name.to_owned(), start..end),
                };
            }
        }
        let log = Log { file, end, is_torn: end < bytes.len(), saved: HashMap::new() };
        Ok(Self { log: Mutex::new(log), bytes, frames, has_waited })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.frames.keys()
    }

    pub fn get(&self, name: &str) -> Option<Record> {
        let (frame, _) = Frame::split(&self.bytes[self.frames.get(name)?.clone()])?;
        let (checksum, contents) = frame.contents.split_first_chunk::<32>()?;
        if Hash::of(contents).as_bytes() != checksum {
            return None;
        }
        let (record, rest): (Record, _) = postcard::take_from_bytes(contents).ok()?;
        let (origin, body) = match rest.strip_prefix(ORIGIN_MARK) {
            Some(rest) => postcard::take_from_bytes(rest).ok()?,
            None => (None, rest),
        };
        Some(Record { origin, body: body.to_vec(), ..record })
    }

    /// Saves one frame while the build goes on.
    pub fn save_now(&self, (name, frame): (String, Vec<u8>)) -> io::Result<()> {
        let mut log = self.log.lock().unwrap();
        log.append(&frame)?;
        log.saved.insert(name, frame);
        Ok(())
    }

    /// Saves frames made by [`frame`], each of which replaces the one of its name.
    pub fn save(mut self, changes: Vec<(String, Vec<u8>)>) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let mut log = self.log.into_inner().unwrap();
        let mut saved = std::mem::take(&mut log.saved);
        self.frames.retain(|name, _| !saved.contains_key(name));
        for (name, _) in &changes {
            self.frames.remove(name);
            saved.remove(name);
        }
        let kept = || {
            let old = self.frames.values().map(|frame| &self.bytes[frame.clone()]);
            old.chain(saved.values().map(Vec::as_slice))
        };
        let added = changes.iter().map(|(_, frame)| frame.as_slice());
        let kept_size: usize = kept().map(<[u8]>::len).sum();
        let live = kept_size + added.clone().map(<[u8]>::len).sum::<usize>();
        if log.end > HEADER.len() + kept_size + live + GAP {
            log.replace_all(kept().chain(added).collect::<Vec<_>>().concat())
        } else {
            // A few at a time, as all of them together are as large as every record.
            Vec::from_iter(added).chunks(256).try_for_each(|frames| log.append(&frames.concat()))
        }
    }
}

impl Log {
    fn append(&mut self, frames: &[u8]) -> io::Result<()> {
        // A failure below leaves a part of a frame.
        if std::mem::replace(&mut self.is_torn, true) {
            self.file.set_len(self.end as u64)?;
        }
        if self.end == 0 {
            self.write_at(0, HEADER)?;
            self.end = HEADER.len();
        }
        self.write_at(self.end, frames)?;
        (self.end, self.is_torn) = (self.end + frames.len(), false);
        Ok(())
    }

    /// Leaves only `frames`, which are shorter than what is there.
    fn replace_all(&mut self, frames: Vec<u8>) -> io::Result<()> {
        let copy = self.end;
        self.append(&frames)?;
        for (offset, bytes) in moves_to_front(&frames, copy) {
            self.write_at(offset, &bytes)?;
        }
        self.file.set_len((HEADER.len() + frames.len()) as u64)
    }

    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset as u64))?;
        self.file.write_all(bytes)
    }
}

/// The writes that bring `frames` from `copy`, where they end the file, to its front. Other builds
/// wait for the lock of this very file, so a new one cannot take its place. Instead one whole copy is
/// always in force, and a write of a few bytes switches to the other.
fn moves_to_front(frames: &[u8], copy: usize) -> [(usize, Vec<u8>); 3] {
    let start = HEADER.len();
    let mut front = [frames, &gap(copy - start)].concat();
    let rest = front.split_off(GAP);
    [(start, gap(copy - start).into()), (start + GAP, rest), (start, front)]
}

/// The start of a frame with no name, which hides the `length` bytes from there on.
fn gap(length: usize) -> [u8; GAP] {
    // The length of the contents as postcard reads it: seven bits a byte, padded to five bytes.
    let bits = |index: u32| ((length - GAP) as u64 >> (7 * index)) as u8 & 0x7f;
    [0, bits(0) | 0x80, bits(1) | 0x80, bits(2) | 0x80, bits(3) | 0x80, bits(4)]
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
        let contents =
            [&encode(record), ORIGIN_MARK, &encode(&record.origin), &record.body].concat();
        (Some(Hash::of(&contents)), contents)
    });
    let checksum = checksum.as_ref().map_or(&[][..], |checksum| checksum.as_bytes());
    let head = encode(&(name, checksum.len() + contents.len()));
    (name.to_owned(), [&head[..], checksum, &contents].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(name: &str, artifacts: usize) -> (String, Vec<u8>) {
        frame(name, Some(&Record { artifacts, ..Record::default() }))
    }

    fn read(folder: &Path) -> [Option<usize>; 3] {
        let state = State::open(folder).unwrap();
        ["a", "b", "gone"].map(|name| state.get(name).map(|record| record.artifacts))
    }

    #[test]
    fn a_kill_at_any_byte_of_a_compaction_loses_no_record() {
        let folder = tempfile::tempdir().unwrap();
        let old = (0..4).flat_map(|number| ["a", "b", "gone"].map(|name| numbered(name, number)));
        let old: Vec<_> = old.chain([frame("gone", None)]).flat_map(|(_, frame)| frame).collect();
        let live = [numbered("b", 3).1, numbered("a", 3).1].concat();
        let mut file = [HEADER, &old, &live].concat();
        for (offset, bytes) in moves_to_front(&live, HEADER.len() + old.len()) {
            // The kernel does not split a write within one page.
            let step = if bytes.len() == GAP { GAP } else { 1 };
            for (index, piece) in bytes.chunks(step).enumerate() {
                file[offset + index..][..step].copy_from_slice(piece);
                fs::write(folder.path().join(STATE_FILE), &file).unwrap();
                assert_eq!(read(folder.path()), [Some(3), Some(3), None]);
            }
        }
        assert!(file.starts_with(&[HEADER, &live].concat()));
    }

    #[test]
    fn the_file_stays_small_and_keeps_what_was_saved_early() {
        let folder = tempfile::tempdir().unwrap();
        for round in 0..40 {
            let state = State::open(folder.path()).unwrap();
            state.save_now(numbered("b", round)).unwrap();
            state.save(vec![numbered("a", round), frame("gone", None)]).unwrap();
            assert_eq!(read(folder.path()), [Some(round), Some(round), None]);
            let size = folder.path().join(STATE_FILE).metadata().unwrap().len();
            assert!(size < 8 * numbered("a", 0).1.len() as u64);
        }
    }
}
