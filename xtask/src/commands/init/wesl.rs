//! `wesl.toml`, by which wgsl-analyzer resolves the imports that a build does.
//!
//! It follows only a `path`, to a folder with a `wesl.toml` of its own, and reads the other keys
//! only at the top of the file.

use std::path::{Component, Path, PathBuf};

use shader_build::session::plumbing::{Crate, WESL_FILE, absolute};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, table, value};

use super::edit::Edit;
use crate::failure::Failure;

const START: &str = "# Tells editors where the shaders are. `cargo shader init` adds new libraries.
edition = \"2026_pre\"
package-manager = \"cargo\"
";

/// The folder of shaders that an existing file gives.
pub fn root(folder: &Path) -> Option<String> {
    let document: DocumentMut = Edit::open(&folder.join(WESL_FILE)).ok()?.text.parse().ok()?;
    let root = document.get("root").or_else(|| document.get("package")?.get("root"));
    Some(root?.as_str()?.to_owned())
}

/// For the package in `folder`, whose manifest is `manifest`. A file that is there only gets the
/// dependencies that it lacks, and the new paths of those that have moved.
pub fn set_up(folder: &Path, manifest: &str, dir: &str) -> Result<Edit, Failure> {
    let mut file = Edit::open(&folder.join(WESL_FILE))?;
    let is_new = file.text.trim().is_empty();
    let parsed = if is_new { START } else { &file.text }.parse::<DocumentMut>();
    let mut document =
        parsed.map_err(|error| format!("cannot read {}: {error}", file.path.display()))?;
    let before = document.to_string();
    if is_new {
        document["root"] = value(dir);
    }
    for (name, path) in dependencies(folder, manifest) {
        let listed = document.entry("dependencies").or_insert(table()).as_table_like_mut();
        // `dependencies = "auto"` is left as it is.
        let Some(listed) = listed else { continue };
        let new = relative(folder, &path);
        let entry = listed.entry(&name).or_insert(value(InlineTable::from_iter([("path", &new)])));
        let leads_elsewhere =
            |old: &str| folder.join(old).canonicalize().ok() != path.canonicalize().ok();
        let old = entry.as_table_like_mut().and_then(|it| it.get_mut("path")?.as_value_mut());
        if let Some(old) = old.filter(|it| it.as_str().is_some_and(leads_elsewhere)) {
            let decor = old.decor().clone();
            *old = new.into();
            *old.decor_mut() = decor;
        }
    }
    if document.to_string() != before {
        file.text = document.to_string();
    }
    Ok(file)
}

/// The path dependencies that are libraries, and those of `packages` that are some package's root.
fn dependencies(folder: &Path, manifest: &str) -> Vec<(String, PathBuf)> {
    let crates = Crate::read(folder).dependencies.into_iter().filter_map(|dependency| {
        let (library, path) = dependency.path.map(|path| (Crate::read(&path), path))?;
        library.is_library.then(|| (dependency.rename.unwrap_or(library.name), path))
    });
    let manifest: DocumentMut = manifest.parse().unwrap_or_default();
    let keys = ["package", "metadata", "shaders", "packages"];
    let packages = keys.iter().try_fold(manifest.as_item(), |item, key| item.get(key));
    let packages = packages.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
    let packages = packages.filter_map(|(name, dir)| {
        let dir = absolute(&folder.join(dir.as_str()?));
        let is_owner = |it: &&Path| {
            let root = root(it).unwrap_or("shaders".to_owned());
            it.join(WESL_FILE).is_file() && absolute(&it.join(root)) == dir
        };
        Some((name.to_owned(), dir.ancestors().find(is_owner)?.to_owned()))
    });
    crates.chain(packages).collect()
}

/// The file allows no absolute path.
fn relative(base: &Path, path: &Path) -> String {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(path.components().skip(shared)).map(|it| it.as_os_str().to_string_lossy());
    steps.collect::<Vec<_>>().join("/")
}
