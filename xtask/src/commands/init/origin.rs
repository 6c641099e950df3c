//! Where the new dependencies come from: the same place as this program, so that the two agree.

use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use shader_build::driver::absolute;
use toml_edit::{DocumentMut, InlineTable};

use crate::cli::InitArgs;

pub enum Origin {
    Registry,
    Git { url: String, revision: Option<String> },
    Checkout(PathBuf),
}

impl Origin {
    pub fn find(args: &InitArgs, metadata: &Metadata) -> Self {
        if let Some(url) = &args.git {
            return Self::Git { url: url.clone(), revision: None };
        }
        if let Some(path) = &args.path {
            return Self::Checkout(absolute(path));
        }
        let dependencies = metadata.packages.iter().flat_map(|package| &package.dependencies);
        let in_xtask = dependencies
            .filter(|it| it.name == env!("CARGO_PKG_NAME"))
            .find_map(|it| it.source.as_ref());
        let source = in_xtask.map(ToString::to_string).or_else(installed_source);
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(""));
        match source.as_deref().and_then(|source| source.strip_prefix("git+")) {
            Some(source) => {
                let url = source.split(['?', '#']).next().unwrap_or(source).to_owned();
                Self::Git {
                    url,
                    revision: source.split_once('#').map(|(_, revision)| revision.to_owned()),
                }
            }
            None if built_in.join("shader-build").is_dir() && built_in.join("xtask").is_dir() => {
                Self::Checkout(built_in.to_owned())
            }
            None => Self::Registry,
        }
    }

    pub fn dependency(&self, name: &str) -> InlineTable {
        let mut table = InlineTable::new();
        let mut set = |key, value: &str| table.insert(key, value.into());
        match self {
            Self::Registry => set(
                "version",
                concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR")),
            ),
            Self::Checkout(folder) => set("path", &folder.join(name).to_string_lossy()),
            Self::Git { url, revision } => {
                set("git", url).or(revision.as_ref().and_then(|revision| set("rev", revision)))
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
