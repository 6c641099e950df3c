//! Writing and removing our own files in the output folder, and no others.
//!
//! A file is ours while it holds the bytes that a [`Record`] gives for its path. That stays true
//! wherever a build is killed: the record is written before its files, and each file is put in place
//! by a rename.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use shader_cache::Hash;
use shader_runtime::Target;

use super::discover::Candidate;
use super::origin::real;
use super::request::Request;
use super::state::{self, Record, STATE_FILE, Seen, State};
use crate::config::Project;
use crate::model::problem::Problem;
use crate::model::source::is_absent;
use crate::model::stamp::Stamp;

/// A disk writes whole blocks, whose sizes are multiples of this.
const SECTOR: usize = 512;

/// Holds the folder's lock, so builds into one folder take turns.
pub struct OutDir {
    pub path: PathBuf,
    pub state: State,
    /// Whether all that is in it may be replaced.
    is_owned: bool,
}

pub struct NewFile<'a> {
    /// Under the output folder.
    pub path: &'a str,
    /// Its contents, in order.
    pub pieces: Vec<&'a [u8]>,
    pub hash: Hash,
}

/// What it takes to have a file in place.
pub enum Step<'a> {
    Keep(&'a str, Seen),
    Create(NewFile<'a>),
    Replace(NewFile<'a>),
}

impl OutDir {
    /// Refuses a folder where artifacts would be written over sources, and a new one where they
    /// might meet files of the user's. Then it waits for its turn.
    pub fn claim(
        path: &Path,
        project: &Project,
        request: &Request,
        candidates: &[Candidate],
    ) -> Result<Self, Problem> {
        let root = real(path);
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

        let is_new = || {
            !request.owns_out_dir
                && [STATE_FILE, "manifest.json"].iter().all(|ours| !root.join(ours).exists())
        };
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
        let mut files =
            folders.iter().filter(|_| is_new()).flat_map(walkdir::WalkDir::new).flatten();
        // Another build may have started meanwhile, and then the file is likely to be its own.
        let file = files.find(is_in_the_way).filter(|_| is_new());
        if let Some(theirs) = source.cloned().or(file.map(walkdir::DirEntry::into_path)) {
            let problem =
                Problem::new(format!("artifacts would be written over {}", theirs.display()));
            return Err(problem.help("give another `--out-dir`"));
        }
        let state = State::open(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path: path.to_owned(), state, is_owned: request.owns_out_dir })
    }

    /// How the file looks now, if it still holds what was `seen`.
    pub fn check(&self, relative: &str, seen: &Seen) -> Option<Seen> {
        let path = self.path.join(relative);
        let moment = SystemTime::now();
        let stamp = Stamp::of(&fs::metadata(&path).ok().filter(fs::Metadata::is_file)?);
        if seen.stamp == Some(stamp) {
            return Some(*seen);
        }
        let is_same = hash_of(&path)? == seen.hash;
        is_same
            .then(|| Seen { hash: seen.hash, stamp: stamp.is_settled_at(moment).then_some(stamp) })
    }

    /// For each file, how to put it in place, or why that would lose something of the user's.
    pub fn plan<'a>(
        &self,
        files: impl Iterator<Item = NewFile<'a>>,
        before: &Record,
    ) -> Vec<Result<Step<'a>, Problem>> {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for (path, seen) in &before.outputs {
            by_path.entry(path.as_str()).or_default().push(*seen);
        }
        let step = |file: NewFile<'a>| {
            let written = by_path.get(file.path).map_or(&[][..], Vec::as_slice);
            self.step(file, written)
        };
        files.map(step).collect()
    }

    /// `written` is all that we may have left at the file's path.
    fn step<'a>(&self, file: NewFile<'a>, written: &[Seen]) -> Result<Step<'a>, Problem> {
        let path = self.path.join(file.path);
        let is_plain_file = match fs::symlink_metadata(&path) {
            Err(error) if is_absent(&error) => return Ok(Step::Create(file)),
            found => found.map_err(|error| cannot_write(&path, &error))?.is_file(),
        };
        for seen in written {
            match self.check(file.path, seen) {
                Some(now) if now.hash == file.hash => return Ok(Step::Keep(file.path, now)),
                Some(_) if is_plain_file => return Ok(Step::Replace(file)),
                _ => {}
            }
        }
        if let Some(now) = self.check(file.path, &Seen { hash: file.hash, stamp: None }) {
            return Ok(Step::Keep(file.path, now));
        }
        // A power cut leaves a file full of zeros, or cut at a sector. Any other cut is an edit.
        let is_wreck = |old: Vec<u8>| {
            (old.len().is_multiple_of(SECTOR) && file.pieces.concat().starts_with(&old))
                || old.iter().all(|it| *it == 0)
        };
        if self.is_owned
            || (is_plain_file && !written.is_empty() && fs::read(&path).is_ok_and(is_wreck))
        {
            return Ok(Step::Replace(file));
        }
        let cause = match written {
            [] => "was not written by shader-build",
            _ => "was changed after shader-build wrote it",
        };
        Err(Problem::new(format!("{} {cause}, so it is not replaced", path.display()))
            .help("move or delete that file, or give another `--out-dir`"))
    }

    /// Takes the steps, and lists the files in `record`. Their stamps may not have settled.
    pub fn write(
        &self,
        name: &str,
        steps: &[Step],
        before: &Record,
        record: &mut Record,
    ) -> Result<(), Problem> {
        let new = steps.iter().filter_map(|step| match step {
            Step::Keep(..) => None,
            Step::Create(file) | Step::Replace(file) => {
                Some((file.path.to_owned(), Seen { hash: file.hash, stamp: None }))
            }
        });
        let mut outputs: Vec<_> = new.collect();
        if !outputs.is_empty() {
            let new: HashSet<_> =
                outputs.iter().map(|(path, it)| (path.clone(), it.hash)).collect();
            let old =
                before.outputs.iter().filter(|(path, it)| !new.contains(&(path.clone(), it.hash)));
            outputs.extend(old.cloned());
            // With no key, whoever finds this record builds the shader again.
            let intent = Record { outputs, origin: record.origin.clone(), ..Record::default() };
            let noted = self.state.save_now(state::frame(name, Some(&intent)));
            noted.map_err(|error| cannot_write(&self.path.join(STATE_FILE), &error))?;
        }
        for step in steps {
            record.outputs.push(match step {
                Step::Keep(path, seen) => ((*path).to_owned(), *seen),
                Step::Create(file) | Step::Replace(file) => {
                    let stamp = self
                        .put(file, matches!(step, Step::Replace(_)))
                        .map_err(|error| cannot_write(&self.path.join(file.path), &error))?;
                    (file.path.to_owned(), Seen { hash: file.hash, stamp: Some(stamp) })
                }
            });
        }
        Ok(())
    }

    /// Removes the files of `before` that `record` does not have. One that cannot be removed, as
    /// while a game on Windows has it open, passes to `record`, and the next build tries again.
    pub fn remove_others(&self, before: &Record, record: &mut Record) {
        let kept: HashSet<_> = record.outputs.iter().map(|(path, _)| path).collect();
        let mut stuck = Vec::new();
        for (relative, seen) in &before.outputs {
            if !Path::new(relative).components().all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            if before.key.is_none() {
                fs::remove_file(self.draft_of(relative)).ok();
            }
            if !kept.contains(relative) && self.remove(relative, seen).is_err() {
                stuck.push((relative.clone(), *seen));
            }
        }
        record.key.take_if(|_| !stuck.is_empty());
        record.outputs.append(&mut stuck);
    }

    /// Removes a file that we wrote, unless someone has changed it, and the folders that it empties.
    fn remove(&self, relative: &str, seen: &Seen) -> io::Result<()> {
        let path = self.path.join(relative);
        if !path.is_symlink() && self.check(relative, seen).is_some() {
            fs::remove_file(&path)?;
        }
        let folders = path.ancestors().skip(1);
        // On Windows, `remove_dir` takes a link to a folder however full that is.
        for folder in folders.take_while(|folder| *folder != self.path && !folder.is_symlink()) {
            if fs::remove_dir(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
                break;
            }
        }
        Ok(())
    }

    /// Always makes a new file, so that a reader of the old one keeps it whole.
    fn put(&self, new: &NewFile, is_taken: bool) -> io::Result<Stamp> {
        let (path, draft) = (self.path.join(new.path), self.draft_of(new.path));
        let mut file = create(&draft)?;
        let placed = write_pieces(&mut file, &new.pieces).and_then(|()| {
            // ext4 would flush for a rename over a file.
            if is_taken {
                fs::remove_file(&path)?;
            }
            fs::rename(&draft, &path)
        });
        if placed.is_err() {
            fs::remove_file(&draft).ok();
        }
        placed.and_then(|()| Ok(Stamp::of(&file.metadata()?)))
    }

    /// Where a file is until it is whole. A later build can tell the name, and so remove it.
    fn draft_of(&self, relative: &str) -> PathBuf {
        let digest = Hash::of(relative.as_bytes()).to_string();
        self.path.join(relative).with_file_name(format!(".shader-build-{digest:.16}"))
    }
}

fn write_pieces(file: &mut File, pieces: &[&[u8]]) -> io::Result<()> {
    if let [whole] = pieces {
        return file.write_all(whole);
    }
    let mut writer = BufWriter::with_capacity(256 << 10, file);
    pieces.iter().try_for_each(|piece| writer.write_all(piece))?;
    writer.flush()
}

/// Another job may remove the folder while it is still empty, so making it can take a few tries.
fn create(path: &Path) -> io::Result<File> {
    const TRIES: usize = 8;
    let mut folder = Ok(());
    for _ in 0..TRIES {
        match File::create(path) {
            Err(error) if is_absent(&error) => folder = fs::create_dir_all(path.with_file_name("")),
            created => return created,
        }
    }
    folder.and_then(|()| File::create(path))
}

fn hash_of(path: &Path) -> Option<Hash> {
    fs::read(path).ok().map(|bytes| Hash::of(&bytes))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    Problem::new(format!("cannot write {}: {error}", path.display()))
}
