//! The variables that `cargo run` would give the game.
//!
//! `cargo run` itself cannot start it: after a later save it would build again, and might fail
//! when the old game has been stopped already.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::Package;
use toml_edit::{DocumentMut, Item};

const LIBRARY_PATH: &str = cfg_select! {
    windows => { "PATH" }
    target_os = "macos" => { "DYLD_FALLBACK_LIBRARY_PATH" }
    _ => { "LD_LIBRARY_PATH" }
};

/// Of two with one name, the later one counts.
pub fn of(package: &Package, program: &Path, linked_paths: &[PathBuf]) -> Vec<(String, OsString)> {
    let manifest = &package.manifest_path;
    let mut variables = configured();
    variables.extend(library_path(program, linked_paths).map(|it| (LIBRARY_PATH.into(), it)));
    let own = [
        ("CARGO_MANIFEST_DIR", manifest.parent().unwrap_or(manifest).to_string()),
        ("CARGO_MANIFEST_PATH", manifest.to_string()),
        ("CARGO_PKG_NAME", package.name.to_string()),
        ("CARGO_PKG_VERSION", package.version.to_string()),
    ];
    variables.extend(own.map(|(name, value)| (name.into(), value.into())));
    variables
}

/// Games are often linked dynamically while they are worked on.
fn library_path(program: &Path, linked_paths: &[PathBuf]) -> Option<OsString> {
    let profile = program.ancestors().skip(1).find(|folder| !folder.ends_with("examples"))?;
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    let printed =
        rustc.args(["--print", "target-libdir"]).output().ok().filter(|it| it.status.success());
    let standard = printed.map(|it| PathBuf::from(String::from_utf8_lossy(&it.stdout).trim_end()));
    let inherited = env::var_os(LIBRARY_PATH).unwrap_or_else(|| {
        // Setting the variable there takes these away.
        if cfg!(target_os = "macos") { "/usr/local/lib:/usr/lib" } else { "" }.into()
    });
    let built = linked_paths.iter().filter(|path| path.starts_with(profile)).cloned();
    let folders = built.chain([profile.join("deps"), profile.to_owned()]).chain(standard);
    let inherited = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
    env::join_paths(folders.chain(inherited)).ok()
}

/// `[env]` in cargo's configuration files, with the nearest file last.
fn configured() -> Vec<(String, OsString)> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders: Vec<_> = here.ancestors().map(|it| it.join(".cargo")).chain(home).collect();
    let mut variables = Vec::new();
    for folder in folders.iter().rev() {
        let read = |name| std::fs::read_to_string(folder.join(name)).ok();
        let text = read("config").or_else(|| read("config.toml")).unwrap_or_default();
        let document: DocumentMut = text.parse().unwrap_or_default();
        let table = document.get("env").and_then(Item::as_table_like);
        for (name, item) in table.into_iter().flat_map(|table| table.iter()) {
            let is = |key| item.get(key).and_then(Item::as_bool) == Some(true);
            let value = item.get("value").unwrap_or(item).as_str();
            variables.extend(value.filter(|_| is("force") || env::var_os(name).is_none()).map(
                |value| {
                    let value = if is("relative") {
                        folder.with_file_name("").join(value)
                    } else {
                        value.into()
                    };
                    (name.to_owned(), value.into())
                },
            ));
        }
    }
    variables
}
