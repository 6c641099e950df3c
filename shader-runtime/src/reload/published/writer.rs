//! The daemon's side of a folder.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::time::Duration;

use super::{Folder, Head, Manifest, Record};

const LOCK: &str = "daemon.lock";

/// The right to publish in a folder. Dropping it withdraws all that was published.
#[derive(Debug)]
pub struct Writer {
    folder: Folder,
    session: u64,
    /// The last number given to a record or a manifest.
    serial: u64,
    published: Option<Manifest>,
    pulse: File,
    lock: File,
}

impl Writer {
    /// `None` if another daemon has the folder.
    pub fn open(folder: Folder) -> io::Result<Option<Self>> {
        fs::create_dir_all(folder.path())?;
        // This fails in a folder that is another user's.
        #[cfg(unix)]
        fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let lock =
            File::options().create(true).append(true).read(true).open(folder.path().join(LOCK))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        // What a killed daemon left. The lock stays: another daemon may be about to ask for it.
        for entry in fs::read_dir(folder.path())?.flatten().filter(|it| it.file_name() != LOCK) {
            remove(&entry.path());
        }
        // No game knows of this file before a manifest names it, so its lock is free.
        let session = RandomState::new().hash_one(std::process::id());
        let pulse = File::create_new(folder.pulse(session))?;
        pulse.lock()?;
        Ok(Some(Self { folder, session, serial: 0, published: None, pulse, lock }))
    }

    /// Where it publishes.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether games can still find it. If not, drop it and open another.
    pub fn is_intact(&self) -> bool {
        self.folder.pulse(self.session).exists()
            && self.folder.path().join(LOCK).exists()
            && (self.published.is_none() || self.folder.manifest().exists())
    }

    /// Whether games can see a version of `shader`.
    pub fn has(&self, shader: &str) -> bool {
        self.published.as_ref().is_some_and(|manifest| manifest.shaders.contains_key(shader))
    }

    /// Makes one round visible, all at once or not at all.
    ///
    /// `records` are new or replace those of their names. Of the others, those that `keep` accepts
    /// stay as they are.
    pub fn publish<'a>(
        &mut self,
        records: impl IntoIterator<Item = io::Result<(&'a str, Record)>>,
        keep: impl Fn(&str) -> bool,
        errors: &[String],
    ) -> io::Result<()> {
        let mut manifest = self.published.clone().unwrap_or_default();
        manifest.errors = errors.to_vec();
        manifest.shaders.retain(|name, _| keep(name));
        let first_new = self.serial + 1;
        if let Err(error) = self.write(&mut manifest, records) {
            (first_new..=self.serial).for_each(|serial| self.remove_record(serial));
            return Err(error);
        }
        for (name, serial) in self.published.take().unwrap_or_default().shaders {
            if manifest.shaders.get(&name) != Some(&serial) {
                self.remove_record(serial);
            }
        }
        self.published = Some(manifest);
        Ok(())
    }

    fn write<'a>(
        &mut self,
        manifest: &mut Manifest,
        records: impl IntoIterator<Item = io::Result<(&'a str, Record)>>,
    ) -> io::Result<()> {
        for record in records {
            let (name, record) = record?;
            self.serial += 1;
            fs::write(self.folder.record(self.session, self.serial), record.encode())?;
            manifest.shaders.insert(name.to_owned(), self.serial);
        }
        if self.published.as_ref() == Some(manifest) {
            return Ok(());
        }
        self.serial += 1;
        let draft = self.folder.path().join("manifest.draft");
        fs::write(&draft, manifest.encode(Head::new(self.session, self.serial)))?;
        replace(&draft, &self.folder.manifest())
    }

    fn remove_record(&self, serial: u64) {
        remove(&self.folder.record(self.session, serial));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // If the folder was removed, the manifest there now may be another daemon's.
        if self.is_intact() {
            remove(&self.folder.manifest());
        }
        remove(&self.folder.pulse(self.session));
        for serial in self.published.take().unwrap_or_default().shaders.into_values() {
            self.remove_record(serial);
        }
        // Closing is not enough while a child that is being started shares the files.
        let _ = (self.pulse.unlock(), self.lock.unlock());
    }
}

/// On Windows, some file systems refuse to replace a file while a game or a virus scanner reads it.
/// That is soon over, so it is tried for a second or more.
fn replace(draft: &Path, path: &Path) -> io::Result<()> {
    let retries = if cfg!(windows) { 1000 } else { 0 };
    for _ in 0..retries {
        match fs::rename(draft, path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                std::thread::sleep(Duration::from_millis(1));
            }
            settled => return settled,
        }
    }
    fs::rename(draft, path)
}

/// A file that stays counts for nothing, and the next daemon tries again.
fn remove(path: &Path) {
    let _ = fs::remove_file(path);
}
