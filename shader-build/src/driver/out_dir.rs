//! Writing and removing our own files in the output folder, and no others.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use shader_cache::Hash;
use shader_runtime::Target;

use super::Project;
use super::discover::Candidate;
use super::state::{STATE_FILE, Seen};
use crate::problem::Problem;
use crate::stamp::Stamp;

#[derive(Clone)]
pub struct OutDir(pub PathBuf);

impl OutDir {
    /// Refuses a folder where artifacts would be written over sources or other files of the user's.
    pub fn claim(
        path: PathBuf,
        project: &Project,
        candidates: &[Candidate],
    ) -> Result<Self, Problem> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let root = real(&path);
        let folders: Vec<_> = Target::ALL.iter().map(|target| root.join(target.name())).collect();
        let mut sources =
            project.inputs.iter().chain(&project.include).chain(project.packages.values());
        let is_among = |source: &&PathBuf| {
            let source = real(source);
            folders.iter().any(|folder| source.starts_with(folder))
        };
        let source = project
            .inputs
            .iter()
            .find(|input| real(input) == root)
            .or_else(|| sources.find(is_among));

        // After a first build, a file under an artifact's name may be one that a killed build wrote.
        let is_new = [STATE_FILE, "manifest.json"].iter().all(|ours| !root.join(ours).exists());
        let is_in_the_way = |file: &walkdir::DirEntry| {
            let under: Vec<_> = file
                .path()
                .iter()
                .skip(root.iter().count() + 1)
                .map(|part| part.to_string_lossy())
                .collect();
            let under = under.join("/");
            let name = under.rsplit_once('.').and_then(|(stem, _)| stem.split('@').next());
            file.file_type().is_file()
                && name.is_some_and(|name| {
                    candidates.binary_search_by(|it| it.name.as_str().cmp(name)).is_ok()
                })
        };
        let mut files = folders.iter().filter(|_| is_new).flat_map(walkdir::WalkDir::new).flatten();
        match source
            .cloned()
            .or_else(|| files.find(is_in_the_way).map(walkdir::DirEntry::into_path))
        {
            Some(theirs) => {
                let problem =
                    Problem::new(format!("artifacts would be written over {}", theirs.display()));
                Err(problem.help("give another `--out-dir`"))
            }
            None => Ok(Self(path)),
        }
    }

    /// How the file looks now, if it still holds what was `seen`.
    pub fn check(&self, relative: &str, seen: &Seen) -> Option<Seen> {
        let path = self.0.join(relative);
        let moment = SystemTime::now();
        let stamp = Stamp::of(&fs::metadata(&path).ok()?);
        if seen.stamp == Some(stamp) {
            return Some(*seen);
        }
        let is_same = Hash::of(&fs::read(&path).ok()?) == seen.hash;
        is_same
            .then(|| Seen { hash: seen.hash, stamp: stamp.is_settled_at(moment).then_some(stamp) })
    }

    /// Leaves the file untouched when it holds these bytes already. The stamp that it returns may
    /// not have settled.
    pub fn write(
        &self,
        relative: &str,
        bytes: &[u8],
        hash: Hash,
        before: Option<&Seen>,
    ) -> Result<Seen, Problem> {
        if let Some(seen) =
            before.filter(|seen| seen.hash == hash).and_then(|seen| self.check(relative, seen))
        {
            return Ok(seen);
        }
        let path = self.0.join(relative);
        let stamp = replace(&path, bytes, before.is_some());
        let stamp = stamp
            .map_err(|error| Problem::new(format!("cannot write {}: {error}", path.display())))?;
        Ok(Seen { hash, stamp: Some(stamp) })
    }

    /// Removes a file that we wrote, unless someone has changed it, and the folders that it empties.
    pub fn remove(&self, relative: &str, seen: &Seen) {
        let is_inside =
            Path::new(relative).components().all(|part| matches!(part, Component::Normal(_)));
        if is_inside
            && self.check(relative, seen).is_some()
            && fs::remove_file(self.0.join(relative)).is_ok()
        {
            let folders = Path::new(relative).ancestors().skip(1);
            let mut folders = folders.take_while(|folder| !folder.as_os_str().is_empty());
            folders.try_for_each(|folder| fs::remove_dir(self.0.join(folder))).ok();
        }
    }
}

/// Always makes a new file. A reader of the old one keeps it whole, a link is never written through,
/// and ext4 does not flush, as it would for a truncation or a rename.
fn replace(path: &Path, bytes: &[u8], is_known_to_differ: bool) -> io::Result<Stamp> {
    let mut file = match File::create_new(path) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            if !is_known_to_differ && fs::read(path).is_ok_and(|old| old == bytes) {
                return Ok(Stamp::of(&fs::metadata(path)?));
            }
            fs::remove_file(path)?;
            File::create_new(path)?
        }
        Err(_) => {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            File::create_new(path)?
        }
    };
    if let Err(error) = file.write_all(bytes) {
        fs::remove_file(path).ok();
        return Err(error);
    }
    Ok(Stamp::of(&file.metadata()?))
}
