//! What the repository promises: its manual is true, and its API, layers and stored formats hold.

mod api;
mod formats;
mod layers;
mod manual;

use std::path::{Path, PathBuf};

/// Every file under `folder` with this extension, less build output.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let sources = entries
        .filter_entry(|entry| entry.depth() == 0 || !entry.path().join("CACHEDIR.TAG").exists());
    let paths = sources.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}
