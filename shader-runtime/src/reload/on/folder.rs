//! Reading one package's folder, and believing it only while its daemon lives.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::reload::published::{Folder, Head, Manifest, Record};

#[derive(Debug)]
pub(super) struct FolderReader {
    folder: Folder,
    /// The newest manifest of a living daemon, or why it cannot be read.
    current: Option<(Head, Result<Manifest, String>)>,
}

impl FolderReader {
    pub fn new(package: &str) -> Self {
        Self { folder: Folder::of(Path::new(package)), current: None }
    }

    /// Whether anything is different from the last look.
    pub fn look(&mut self) -> bool {
        let Some((head, mut rest)) = self.living_manifest() else {
            return self.current.take().is_some();
        };
        if self.current.as_ref().is_some_and(|(known, _)| *known == head) {
            return false;
        }
        let mut body = Vec::new();
        if rest.read_to_end(&mut body).is_err() {
            return false;
        }
        let manifest = Manifest::decode(&head, &body).map_err(|error| error.to_string());
        self.current = Some((head, manifest));
        true
    }

    fn living_manifest(&self) -> Option<(Head, impl Read + use<>)> {
        let mut file =
            BufReader::with_capacity(Head::MAX_LEN, File::open(self.folder.manifest()).ok()?);
        let mut line = String::new();
        file.by_ref().take(Head::MAX_LEN as u64).read_line(&mut line).ok()?;
        let head = Head::parse(&line)?;
        // Only games ever ask for this lock, so asking cannot get in a daemon's way.
        let pulse = File::open(self.folder.pulse(head.session)).ok()?;
        let is_alive = matches!(pulse.try_lock_shared(), Err(TryLockError::WouldBlock));
        (is_alive && self.folder.is_private()).then_some((head, file))
    }

    /// What is published, with the session that its records belong to.
    pub fn manifest(&self) -> Option<(u64, &Manifest)> {
        let (head, manifest) = self.current.as_ref()?;
        Some((head.session, manifest.as_ref().ok()?))
    }

    pub fn fault(&self) -> Option<&String> {
        self.current.as_ref()?.1.as_ref().err()
    }

    pub fn record(&self, session: u64, serial: u64) -> io::Result<Record> {
        Record::decode(&fs::read(self.folder.record(session, serial))?)
    }
}
