//! What a build script prints for cargo. A line break in the user's text never starts a directive.

use std::fs;
use std::path::Path;

use crate::config::Project;
use crate::model::diagnostic::{Diagnostic, Level, distinct};
use crate::session::Outcome;
use crate::sort;

pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in distinct(diagnostics) {
        let directive = if diagnostic.level == Level::Error { "error" } else { "warning" };
        for line in diagnostic.without_level().split(['\n', '\r']) {
            println!("cargo::{directive}={line}");
        }
    }
}

/// For a path that does not exist, which would rerun the script for ever, or that a directive
/// cannot hold, this names the nearest folder above it.
pub fn rerun_if_changed(path: &Path, out_dir: &Path) {
    let can_be_named = |path: &&Path| {
        path.to_str().is_some_and(|text| !text.contains(['\n', '\r']) && text.trim() == text)
            && path.exists()
    };
    let Some(path) = path.ancestors().find(can_be_named) else { return };
    if !out_dir.starts_with(path) {
        return println!("cargo::rerun-if-changed={}", path.display());
    }
    // Cargo scans a folder whole, and this one holds its own output.
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    for child in visible.map(|entry| entry.path()) {
        if !out_dir.starts_with(&child) && can_be_named(&child.as_path()) {
            println!("cargo::rerun-if-changed={}", child.display());
        }
    }
}

/// All in a package's `folder`, but for what tools write there, and for other packages.
pub fn rerun_for_package(folder: &Path, out_dir: &Path) {
    const TOOLS: &[&str] = &[".git", ".hg", ".jj", ".svn", ".idea", ".vs"];
    let is_foreign = |path: &Path| {
        TOOLS.iter().any(|name| path.ends_with(name))
            || ["CACHEDIR.TAG", "Cargo.toml"].iter().any(|mark| path.join(mark).exists())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let (foreign, own): (Vec<_>, Vec<_>) = entries.partition(|path| is_foreign(path));
    if foreign.is_empty() && !out_dir.starts_with(folder) {
        return rerun_if_changed(folder, out_dir);
    }
    // The folder that holds our output is cargo's, even where it has no tag.
    let watched = own.iter().filter(|path| path.exists() && !out_dir.starts_with(path));
    watched.for_each(|path| rerun_if_changed(path, out_dir));
}

/// The files outside `dir` that were read or looked for, and the outside compilers.
pub fn rerun_for_dependencies(project: &Project, outcome: &Outcome, out_dir: &Path) {
    let probed =
        Vec::from_iter(outcome.probed_paths().iter().map(|path| crate::config::absolute(path)));
    let outside =
        probed.iter().filter(|path| !project.inputs.iter().any(|dir| path.starts_with(dir)));
    let nearest =
        sort::distinct(outside.filter_map(|path| path.ancestors().find(|path| path.exists())));
    nearest.into_iter().for_each(|path| rerun_if_changed(path, out_dir));
    for (tool, files) in &outcome.tools {
        println!("cargo::rerun-if-env-changed={}", tool.variable());
        println!("cargo::rerun-if-env-changed=VULKAN_SDK");
        files.iter().for_each(|path| rerun_if_changed(path, out_dir));
    }
}

/// Makes rustc fail on the package, though its script has succeeded.
///
/// The bindings hold each error as a `compile_error!`, but the package may not include them. So it
/// is also told to rename a native library that it does not have. rustc refuses that in `cargo check`
/// too, and only after expanding macros, so where the bindings are included only they speak.
pub fn leave_to_rustc(errors: &[Diagnostic]) {
    println!("cargo::rustc-link-lib=a shader has an error, which is in the warnings above:none");
    // There is no such file, so the script runs until the errors are mended, whichever file does it.
    println!("cargo::rerun-if-changed=a shader has an error");
    for Diagnostic { file, line, column, message, .. } in distinct(errors) {
        let (line, column) = (line.unwrap_or(1), column.unwrap_or(1));
        let file = file.as_deref().unwrap_or(Path::new("")).display();
        let text = format!("{file}:{line}:{column}: error: {message}");
        println!("cargo::warning={}", text.replace(char::is_control, " "));
    }
}
