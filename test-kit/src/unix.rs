//! What only Unix does for a test. These compile on Windows too and panic there, so that a test
//! which needs one can show as ignored, with its reason, where a `cfg` would hide it.

use std::path::Path;

/// Makes a symbolic link at `path`.
pub fn symlink(target: impl AsRef<Path>, path: impl AsRef<Path>) {
    let (target, path) = (target.as_ref(), path.as_ref());
    cfg_select! {
        unix => { std::os::unix::fs::symlink(target, path).unwrap() }
        _ => { panic!("only Unix links {path:?} to {target:?}") }
    }
}

/// A file's rights, such as `0o755`.
pub fn mode(path: impl AsRef<Path>) -> u32 {
    let rights = path.as_ref().metadata().unwrap().permissions();
    cfg_select! {
        unix => { std::os::unix::fs::PermissionsExt::mode(&rights) & 0o777 }
        _ => { panic!("only Unix has a mode for {rights:?}") }
    }
}

/// Sets what [`mode`] gives.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
    let path = path.as_ref();
    cfg_select! {
        unix => {
            std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap()
        }
        _ => { panic!("only Unix gives {path:?} the mode {mode:o}") }
    }
}
