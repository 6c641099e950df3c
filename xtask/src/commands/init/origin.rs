//! Where the new dependencies come from: the same place as this program, so that the two agree.

use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use shader_build::session::plumbing::absolute;
use toml_edit::{DocumentMut, InlineTable};

use crate::cli::InitArgs;

pub enum Origin {
    Registry,
    /// The reference is a key such as `rev` or `branch`, and its value.
    Git {
        url: String,
        reference: Option<(String, String)>,
    },
    Checkout(PathBuf),
}

impl Origin {
    pub fn find(args: &InitArgs, metadata: &Metadata) -> Result<Self, String> {
        if let Some(url) = &args.git {
            return Ok(Self::Git { url: url.clone(), reference: None });
        }
        if let Some(path) = args.path.as_deref().map(absolute) {
            let wrong = || format!("{} is not a checkout of shader-build", path.display());
            return Self::checkout(&path).ok_or_else(wrong);
        }
        // Our crates work only with their own kin, so one that the workspace has already decides.
        let dependencies = || metadata.packages.iter().flat_map(|package| &package.dependencies);
        let kin = ["shader-runtime", "shader-build", env!("CARGO_PKG_NAME")].into_iter();
        let mut kin = kin.flat_map(|name| dependencies().filter(move |it| it.name == name));
        let in_workspace = kin.find_map(|it| match (&it.path, &it.source) {
            (Some(path), _) => Self::checkout(path.parent()?.as_std_path()),
            (None, source) => Some(Self::git(&source.as_ref()?.repr).unwrap_or(Self::Registry)),
        });
        let installed = || Self::git(&installed_source()?);
        // Unpacked or vendored archives lie side by side too, but in no workspace.
        let built_in = || {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
            Self::checkout(folder).filter(|_| folder.join("Cargo.toml").is_file())
        };
        Ok(in_workspace.or_else(installed).or_else(built_in).unwrap_or(Self::Registry))
    }

    fn checkout(folder: &Path) -> Option<Self> {
        let has = |name: &&str| folder.join(name).join("Cargo.toml").is_file();
        ["shader-build", "shader-runtime"].iter().all(has).then(|| Self::Checkout(folder.into()))
    }

    /// From cargo's `git+URL[?KEY=VALUE][#COMMIT]`.
    fn git(source: &str) -> Option<Self> {
        let source = source.strip_prefix("git+")?;
        let commit = source.split_once('#').map(|(_, commit)| ("rev", commit));
        let reference = commit.or_else(|| source.split_once('?')?.1.split_once('='));
        Some(Self::Git {
            url: source.split(['?', '#']).next()?.to_owned(),
            reference: reference.map(|(key, value)| (key.into(), value.replace("%2F", "/"))),
        })
    }

    pub fn dependency(&self, name: &str) -> InlineTable {
        let mut table = InlineTable::new();
        let mut set = |key: &str, value: &str| table.insert(key, value.into());
        match self {
            Self::Registry => set(
                "version",
                concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR")),
            ),
            Self::Checkout(folder) => set("path", &folder.join(name).to_string_lossy()),
            Self::Git { url, reference } => {
                set("git", url).or(reference.as_ref().and_then(|(key, value)| set(key, value)))
            }
        };
        table
    }
}

/// `cargo install` lists each program beside its `bin`, as `NAME VERSION (SOURCE)`.
fn installed_source() -> Option<String> {
    let list = std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
    let list: DocumentMut = std::fs::read_to_string(list).ok()?.parse().ok()?;
    let start = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    list.get("v1")?
        .as_table()?
        .iter()
        .find_map(|(id, _)| Some(id.strip_prefix(start)?.strip_suffix(')')?.to_owned()))
}
