//! Where a package's shaders are published.

use std::env;
use std::path::{Path, PathBuf};

/// One package's folder.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder that `SHADER_RELOAD_DIR`, or else the user's home, has for `package`.
    pub fn of(package: &Path) -> Self {
        let chosen = env::var_os("SHADER_RELOAD_DIR").filter(|root| !root.is_empty());
        // A game and its daemon seldom share a working folder, but they do share the package.
        Self::under(&chosen.map_or_else(default_root, |root| package.join(root)), package)
    }

    /// The folder that `root` has for `package`.
    pub fn under(root: &Path, package: &Path) -> Self {
        let package = package.canonicalize().unwrap_or_else(|_| package.to_owned());
        Self(root.join(format!("{:016x}", fnv1a(package.as_os_str().as_encoded_bytes()))))
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The manifest's file.
    pub fn manifest(&self) -> PathBuf {
        self.0.join("manifest")
    }

    /// The file that is locked while the daemon of `session` lives.
    pub fn pulse(&self, session: u64) -> PathBuf {
        self.0.join(format!("{session:016x}.pulse"))
    }

    /// A record's file.
    pub fn record(&self, session: u64, serial: u64) -> PathBuf {
        self.0.join(format!("{session:016x}-{serial}.shader"))
    }

    /// Whether no other user can have written what this user can read in it.
    pub fn is_private(&self) -> bool {
        self.0.metadata().is_ok_and(|metadata| {
            cfg_select! {
                unix => { std::os::unix::fs::MetadataExt::mode(&metadata) & 0o077 == 0 }
                _ => { metadata.is_dir() }
            }
        })
    }
}

/// It depends on no variable that an editor and a terminal are likely to set differently.
fn default_root() -> PathBuf {
    let caches = cfg_select! {
        windows => { "AppData/Local" }
        target_os = "macos" => { "Library/Caches" }
        _ => { ".cache" }
    };
    let home = env::home_dir().filter(|home| home.is_absolute() && home.is_dir());
    home.map_or_else(env::temp_dir, |home| home.join(caches)).join("shader-reload")
}

/// The standard library's hashers may change between releases, and the two sides are built apart.
fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
