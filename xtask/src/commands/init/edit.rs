//! Changing the user's files so that a full disk or a kill leaves each of them whole.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::Failure;

/// A text file with LF, which is saved with its own line ends and byte-order mark.
pub struct Edit {
    pub path: PathBuf,
    pub text: String,
    pub original: String,
    has_mark: bool,
    has_crlf: bool,
}

impl Edit {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let saved = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| Failure::io("read", path, &error))?,
        };
        let text = saved.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (has_mark, has_crlf) = (saved.starts_with('\u{feff}'), saved.contains("\r\n"));
        Ok(Self { path: path.to_owned(), original: text.clone(), text, has_mark, has_crlf })
    }

    /// Writes the new text beside the file, or beside what it links to. Gives both paths.
    fn draft(&self) -> io::Result<(TempPath, PathBuf)> {
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        // `tempfile`'s own way to open one would give a new file no rights for others.
        let mut draft = tempfile::Builder::new().make_in(folder, |it| fs::File::create_new(it))?;
        if let Ok(old) = fs::metadata(&target) {
            // A rename would replace a file that we may not write.
            fs::File::options().write(true).open(&target)?;
            draft.as_file().set_permissions(old.permissions())?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).ok();
            }
        }
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let text = self.text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" });
        draft.as_file_mut().write_all(format!("{mark}{text}").as_bytes())?;
        draft.as_file().sync_all()?;
        Ok((draft.into_temp_path(), target))
    }
}

/// Changes no file until the disk has taken the new text of all.
pub fn save_all(edits: &[Edit]) -> Result<(), Failure> {
    let draft = |it: &Edit| it.draft().map_err(|error| Failure::io("write", &it.path, &error));
    let drafts: Vec<_> = edits.iter().map(draft).collect::<Result<_, _>>()?;
    drafts.into_iter().try_for_each(|(draft, target)| {
        draft.persist(&target).map_err(|failed| Failure::io("write", &target, &failed.error))
    })
}
