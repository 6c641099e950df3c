//! Paths as the settings hold them.

use std::path::{Component, Path, PathBuf};

/// An absolute path with no `.` or `..`, which keeps the user's symbolic links where it can.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir {
            plain.push(component);
            continue;
        }
        // The parent of a link is the parent of what it points to.
        if plain.is_symlink() {
            plain = plain.canonicalize().unwrap_or(plain);
        }
        plain.pop();
    }
    plain
}
