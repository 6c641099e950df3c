//! The store's files on disk, and the names by which it knows its own.

use std::collections::hash_map::RandomState;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::pack::{Draft, Pack};

/// The format's version. Another format gets another folder, so the two never meet.
pub const FORMAT: &str = "v1";
pub const PACK: &str = "pack";
pub const UNFINISHED: &str = "unfinished";
const NAME_LENGTH: usize = 32;
const TAG: &str =
    "Signature: 8a477f597d28d172789f06886806bc55\n# This folder is a cache of shader-build.\n";

/// The folder of one store.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The store under `dir`, which need not exist yet.
    pub fn new(dir: &Path) -> Self {
        Self(dir.join(FORMAT))
    }

    /// The store under `SHADER_CACHE_DIR`, or else in the user's cache folder, if there is one.
    /// A relative path starts at `base`, since cargo runs each build script in another folder.
    pub fn from_environment(base: impl FnOnce() -> PathBuf) -> Option<Self> {
        let named = std::env::var_os("SHADER_CACHE_DIR").filter(|dir| !dir.is_empty());
        let usual =
            || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("shader-build"));
        let anchor = |dir: PathBuf| if dir.is_absolute() { dir } else { base().join(dir) };
        named.map(PathBuf::from).map(anchor).or_else(usual).map(|dir| Self::new(&dir))
    }

    /// Where its files are.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Our own files with this extension. Nothing else in the folder is ever read or removed.
    pub(crate) fn list(&self, extension: &str) -> Vec<PathBuf> {
        let is_ours = |name: &str| {
            name.split_once('.').is_some_and(|(stem, found)| {
                found == extension
                    && stem.len() == NAME_LENGTH
                    && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
            })
        };
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
            .map(|entry| entry.path())
            .collect()
    }

    /// The packs that open, and the paths of those that are damaged.
    pub(crate) fn open_packs(&self) -> (Vec<Pack>, Vec<PathBuf>) {
        // A pack that has gone was merged into a newer one, which a second listing shows.
        let mut attempts = 0..3;
        'listing: loop {
            let (mut packs, mut damaged) = (Vec::new(), Vec::new());
            for path in self.list(PACK) {
                match Pack::open(&path, packs.len()).map_err(|error| error.kind()) {
                    Ok(pack) => packs.push(pack),
                    Err(ErrorKind::NotFound) if attempts.next().is_some() => continue 'listing,
                    Err(ErrorKind::InvalidData) => damaged.push(path),
                    Err(_) => {}
                }
            }
            return (packs, damaged);
        }
    }

    pub(crate) fn begin(&self) -> io::Result<Unfinished> {
        let random = RandomState::new();
        let name =
            format!("{:016x}{:016x}", random.hash_one(std::process::id()), random.hash_one(()));
        let path = self.0.join(format!("{name}.{UNFINISHED}"));
        if !self.0.exists() {
            fs::create_dir_all(&self.0)?;
            fs::write(self.0.join("CACHEDIR.TAG"), TAG)?;
        }
        Ok(Unfinished { file: File::create_new(&path)?, path })
    }

    /// The file whose lock is held while packs are rewritten. Readers and writers never take it.
    pub(crate) fn lock_file(&self) -> io::Result<File> {
        // Windows refuses to lock a file that is open only for appending.
        File::options()
            .create(true)
            .truncate(false)
            .read(true)
            .write(true)
            .open(self.0.join("lock"))
    }
}

/// The file of a pack that no other process reads yet.
pub struct Unfinished {
    pub file: File,
    path: PathBuf,
}

impl Unfinished {
    /// Gives the pack's path. There is no sync: after a power cut, a torn pack is a miss.
    pub fn finish(self, draft: Draft) -> io::Result<PathBuf> {
        let pack = self.path.with_extension(PACK);
        let written = draft.finish(&self.file).and_then(|()| fs::rename(&self.path, &pack));
        written.inspect_err(|_| drop(fs::remove_file(&self.path))).map(|()| pack)
    }
}
