//! `init --lib`: what a crate needs beyond a game's set-up for others to import its shaders.

use std::fs;
use std::path::Path;

use cargo_metadata::{Package, TargetKind};
use proc_macro2::{TokenStream, TokenTree};
use toml_edit::{Item, value};
use walkdir::{DirEntry, WalkDir};

use super::edit::Edit;
use super::manifest::{edit, table_at};
use crate::failure::Failure;
use crate::output::Output;

pub const FIRST_FILE: (&str, &str) = ("color.wgsl", include_str!("first_library.wgsl"));

/// Edits the manifest's `text`, and gives the edit of the crate's root, which includes the bindings
/// for other crates to name. `argument` is that of `include_shaders!`.
pub fn set_up(
    package: &Package,
    text: &mut String,
    argument: &str,
    output: &Output,
) -> Result<Edit, Failure> {
    let is_library =
        |kind: &TargetKind| matches!(kind, TargetKind::Lib | TargetKind::RLib | TargetKind::DyLib);
    let target = package.targets.iter().find(|it| it.kind.iter().any(is_library));
    let target = target.ok_or_else(|| {
        let is_foreign = |kind: &_| matches!(kind, TargetKind::CDyLib | TargetKind::StaticLib);
        let help = match package.targets.iter().flat_map(|it| &it.kind).any(is_foreign) {
            true => "add \"rlib\" to its `crate-type`",
            false => "give it a `src/lib.rs`, which may be empty",
        };
        format!("no crate can depend on `{}`: {help}", package.name)
    })?;
    let names_module = edit(text, |root| {
        // Any name will do that no other crate of a build has. One for a native library serves too.
        let links = value(format!("{}-shaders", package.name));
        table_at(root, &["package"])?.entry("links").or_insert(links);
        let shaders = table_at(root, &["package", "metadata", "shaders"])?;
        if shaders.get("library").and_then(Item::as_bool) != Some(true) {
            shaders.insert("library", value(true));
        }
        Ok(shaders.contains_key("library-module"))
    })?;

    let mut root = Edit::open(target.src_path.as_std_path())?;
    let words = top_words(&root.text);
    let has = |pattern: &[&str]| words.windows(pattern.len()).any(|it| it == pattern);
    if has(&["mod", "shaders"]) && !has(&["pub", "mod", "shaders"]) && !names_module {
        output.warning(format!(
            "other crates name `shaders`, so make that module `pub` in {}",
            target.src_path
        ));
    } else if !has(&["mod", "shaders"]) && !names_module {
        let folder = target.src_path.parent().unwrap_or(&target.src_path);
        if includes_bindings(folder.as_std_path()) {
            output.warning("this crate includes its bindings elsewhere than in `pub mod shaders`, so give that module's path as `library-module`");
        } else {
            let gap = match &root.text {
                text if text.is_empty() => "",
                text if text.ends_with('\n') => "\n",
                _ => "\n\n",
            };
            root.text += &format!(
                "{gap}/// The types and constants of this crate's shaders.\npub mod shaders {{\n    shader_runtime::include_shaders!({argument});\n}}\n"
            );
        }
    }
    Ok(root)
}

/// Its words outside any bracket, with a mark for each bracket, as in `pub(crate)`.
fn top_words(code: &str) -> Vec<String> {
    let tokens = code.parse::<TokenStream>().unwrap_or_default().into_iter();
    tokens
        .map(|it| if let TokenTree::Ident(word) = it { word.to_string() } else { String::new() })
        .collect()
}

fn includes_bindings(folder: &Path) -> bool {
    // A program beside the library is another crate.
    let is_own =
        |it: &DirEntry| !["main.rs", "bin", "target"].iter().any(|name| it.file_name() == *name);
    let mut files = WalkDir::new(folder).into_iter().filter_entry(is_own).flatten();
    files.any(|file| {
        file.path().extension().is_some_and(|it| it == "rs")
            && fs::read_to_string(file.path()).is_ok_and(|it| it.contains("include_shaders!"))
    })
}
