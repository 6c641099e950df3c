//! Reading the user's files: once each, by names that hold no absolute path.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use shader_cache::{Hash, Hasher};

pub use super::place::{Place, Root, SourcePath};
use super::problem::Problem;
use super::stamp::Stamp;
use super::view::Views;

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: u64 = 16 << 20;

/// Where the roots are on this machine. All are absolute.
#[derive(Clone, Debug, Default)]
pub struct Roots {
    pub dir: PathBuf,
    pub include: Vec<PathBuf>,
    /// Those of the settings, and the folders of libraries.
    pub packages: BTreeMap<String, PathBuf>,
    pub views: Views,
}

impl Roots {
    /// The folder that `name` stands for in a file under `importer`.
    pub fn package(&self, importer: &Root, name: &str) -> Option<Root> {
        self.names(importer).find(|(known, _)| *known == name).map(|(_, root)| root)
    }

    /// Every package that a file under `importer` can name. Of two namesakes, the first counts.
    pub fn names(&self, importer: &Root) -> impl Iterator<Item = (&str, Root)> {
        let Views { own, of_libraries } = &self.views;
        let libraries = of_libraries.get(importer).map_or(own, |view| &view.names);
        let folders = self.packages.keys().map(|name| (name.as_str(), Root::Package(name.clone())));
        let folders = folders.filter(|(_, root)| !of_libraries.contains_key(root));
        libraries.iter().map(|(name, root)| (name.as_str(), root.clone())).chain(folders)
    }

    pub fn resolve(&self, path: &SourcePath) -> PathBuf {
        let root = match &path.root {
            Root::Dir => None,
            Root::Include(index) => self.include.get(*index),
            Root::Package(name) => self.packages.get(name),
        };
        let mut resolved = root.unwrap_or(&self.dir).clone();
        resolved.extend(path.relative.split('/'));
        resolved
    }
}

/// The same for a file by whichever path or link it is reached.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl Identity {
    #[cfg(unix)]
    fn of(_: &Path, metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self((metadata.dev(), metadata.ino()))
    }

    #[cfg(not(unix))]
    fn of(path: &Path, _: &fs::Metadata) -> Self {
        Self(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

/// The index of each source that is the very file of an earlier one, with the index of that one.
pub fn aliases(sources: &[Option<Arc<Source>>]) -> Vec<(usize, usize)> {
    let mut firsts = HashMap::new();
    let pairs = sources.iter().enumerate().filter_map(|(index, source)| {
        let source = source.as_ref()?;
        Some((index, *firsts.entry((source.hash, &source.identity)).or_insert(index)))
    });
    pairs.filter(|(index, first)| index != first).collect()
}

/// One file's contents.
pub struct Source {
    contents: Contents,
    pub hash: Hash,
    pub stamp: Stamp,
    pub identity: Identity,
    derived: OnceLock<Box<dyn Any + Send + Sync>>,
}

enum Contents {
    /// With no byte-order mark, and LF for CRLF or CR.
    Text(String),
    /// The same, with U+FFFD for each byte that is not UTF-8. The first of those is on `line`.
    Lossy {
        text: String,
        line: usize,
    },
    Binary(Vec<u8>),
}

impl Source {
    fn read(path: &Path) -> io::Result<Option<Self>> {
        // Opening a pipe would wait for ever, so look first. The stamp must also predate the read.
        let metadata = match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => metadata,
            Err(error) if !is_absent(&error) => return Err(error),
            _ => return Ok(None),
        };
        if metadata.len() > MAX_FILE_SIZE {
            let limit = MAX_FILE_SIZE >> 20;
            return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
        }
        let stamp = Stamp::of(&metadata);
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        File::open(path)?.take(MAX_FILE_SIZE).read_to_end(&mut bytes)?;
        let is_spirv =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"));
        let contents = if is_spirv { Contents::Binary(bytes) } else { Contents::decode(bytes) };
        let hash = match &contents {
            // WGSL refuses this, but takes a file that really holds U+FFFD.
            Contents::Lossy { text, .. } => Hasher::new("not UTF-8").field(text).finish(),
            other => Hash::of(other.bytes()),
        };
        let identity = Identity::of(path, &metadata);
        Ok(Some(Self { hash, contents, stamp, identity, derived: OnceLock::new() }))
    }

    /// Empty for a file that is not text.
    pub fn text(&self) -> &str {
        match &self.contents {
            Contents::Text(text) | Contents::Lossy { text, .. } => text,
            Contents::Binary(_) => "",
        }
    }

    /// The offset of each line of its text.
    pub fn line_starts(&self) -> Vec<usize> {
        std::iter::once(0).chain(self.text().match_indices('\n').map(|(end, _)| end + 1)).collect()
    }

    pub fn is_utf8(&self) -> bool {
        matches!(self.contents, Contents::Text(_))
    }

    pub fn bytes(&self) -> &[u8] {
        self.contents.bytes()
    }

    /// Work on this file that all its users share, such as parsing it. A file keeps one such value.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl FnOnce(&Self) -> T) -> Option<&T> {
        self.derived.get_or_init(|| Box::new(derive(self))).downcast_ref()
    }
}

impl Contents {
    fn decode(bytes: Vec<u8>) -> Self {
        if bytes.contains(&0) || matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Self::Binary(bytes);
        }
        let with_lf = |text: &str| {
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
        };
        match String::from_utf8(bytes) {
            Ok(text) if text.starts_with('\u{feff}') || text.contains('\r') => {
                Self::Text(with_lf(&text))
            }
            Ok(text) => Self::Text(text),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                Self::Lossy {
                    text: with_lf(&String::from_utf8_lossy(error.as_bytes())),
                    line: valid.split(|byte| *byte == b'\n').count(),
                }
            }
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) | Self::Lossy { text, .. } => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

type Reading = Result<Option<Arc<Source>>, String>;

/// The files that one build has read. Each is read once, so all of the build sees the same bytes.
#[derive(Default)]
pub struct Sources {
    files: Mutex<HashMap<PathBuf, Arc<OnceLock<Reading>>>>,
    /// A job that still holds one of these must be given the same bytes again.
    forgotten: Mutex<HashMap<PathBuf, Weak<Source>>>,
}

impl Sources {
    pub fn read(&self, path: PathBuf) -> Reading {
        let slot = self.files.lock().unwrap().entry(path.clone()).or_default().clone();
        let read = || {
            let held = self.forgotten.lock().unwrap().remove(&path).and_then(|it| it.upgrade());
            match held {
                Some(source) => Ok(Some(source)),
                None => {
                    Source::read(&path).map(|file| file.map(Arc::new)).map_err(|e| e.to_string())
                }
            }
        };
        slot.get_or_init(read).clone()
    }

    /// Lets this build read `text` at a path where there is no file. Its folder must exist.
    pub fn invent(&self, path: PathBuf, text: String) -> io::Result<()> {
        let metadata = fs::metadata(path.parent().unwrap_or(&path))?;
        let (stamp, identity) = (Stamp::of(&metadata), Identity::of(&path, &metadata));
        let (hash, contents) = (Hash::of(text.as_bytes()), Contents::Text(text));
        let source = Source { hash, contents, stamp, identity, derived: OnceLock::new() };
        self.files.lock().unwrap().insert(path, Arc::new(Ok(Some(Arc::new(source))).into()));
        Ok(())
    }

    /// Frees a file that is unlikely to be needed again.
    pub fn forget(&self, path: &Path) {
        let mut files = self.files.lock().unwrap();
        if let Some(Ok(Some(source))) = files.get(path).and_then(|slot| slot.get()) {
            self.forgotten.lock().unwrap().insert(path.to_owned(), Arc::downgrade(source));
            files.remove(path);
        }
    }
}

/// What a compile read, and what it looked for and did not find.
pub type Probes = BTreeMap<SourcePath, Option<Arc<Source>>>;

/// A front end's only way to the disk. All that it asks for becomes part of the cache key.
pub struct Reader<'a> {
    pub roots: &'a Roots,
    base: &'a Path,
    sources: &'a Sources,
    probes: Mutex<Probes>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources, roots: &'a Roots, base: &'a Path) -> Self {
        Self { roots, base, sources, probes: Mutex::default() }
    }

    /// A reader of the same files that has probed none yet.
    pub fn fresh(&self) -> Self {
        Self::new(self.sources, self.roots, self.base)
    }

    /// The file at `path`, if there is one.
    pub fn bytes(&self, path: &SourcePath) -> Result<Option<Arc<Source>>, Problem> {
        if let Some(known) = self.probes.lock().unwrap().get(path) {
            return Ok(known.clone());
        }
        let reading = self.sources.read(self.roots.resolve(path));
        // A failure leaves no probe, so that asking again fails again.
        if let Ok(found) = &reading {
            self.probes.lock().unwrap().insert(path.clone(), found.clone());
        }
        reading
            .map_err(|error| Problem::new(format!("cannot read {}: {error}", self.display(path))))
    }

    /// As [`bytes`](Self::bytes), for a file that must be UTF-8.
    pub fn text(&self, path: &SourcePath) -> Result<Option<Arc<Source>>, Problem> {
        let source = self.lossy_text(path)?;
        match source.as_ref().map(|source| &source.contents) {
            Some(Contents::Lossy { text, line }) => {
                let at = text.find('\u{fffd}').unwrap_or(0);
                Err(self.not_text(path, &format!("is not UTF-8 at line {line}"), at))
            }
            _ => Ok(source),
        }
    }

    /// As [`text`](Self::text), for a language whose comments may be in any 8-bit encoding.
    pub fn lossy_text(&self, path: &SourcePath) -> Result<Option<Arc<Source>>, Problem> {
        let source = self.bytes(path)?;
        let cause = match source.as_ref().map(|source| &source.contents) {
            Some(Contents::Binary(bytes)) => match bytes[..] {
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "is saved as UTF-16".to_owned(),
                _ => {
                    let before = bytes.iter().take_while(|byte| **byte != 0);
                    let line = before.filter(|byte| **byte == b'\n').count() + 1;
                    format!("has a zero byte at line {line}, as text in UTF-16 has")
                }
            },
            _ => return Ok(source),
        };
        Err(self.not_text(path, &cause, 0))
    }

    fn not_text(&self, path: &SourcePath, cause: &str, at: usize) -> Problem {
        let problem = Problem::new(format!("{} {cause}", self.display(path)));
        problem.at(path.at(at..at)).help("save it as UTF-8")
    }

    /// The path as errors show it. It differs between checkouts, so keep it out of warnings.
    pub fn display(&self, path: &SourcePath) -> String {
        let absolute = self.roots.resolve(path);
        absolute.strip_prefix(self.base).unwrap_or(&absolute).display().to_string()
    }

    pub fn probes(&self) -> Probes {
        self.probes.lock().unwrap().clone()
    }
}
