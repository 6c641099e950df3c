//! What an earlier build left in `--out-dir` when it had other packages.
//!
//! One package fills the folder itself, and several get a folder each. The driver tidies only the
//! folders that it builds into.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use shader_build::Config;
use shader_build::driver::{self, Derived, Project, Request, STATE_FILE, absolute};
use shader_cache::Store;

use crate::cli::BuildArgs;
use crate::failure::Failure;
use crate::json::manifest;
use crate::workspace::Member;

#[derive(Default, Deserialize)]
struct Manifest {
    shaders: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    package: Option<String>,
}

/// Call it before the build, which replaces the manifest that says what is ours.
pub fn remove(args: &BuildArgs, members: &[Member]) -> Result<(), Failure> {
    let Some(root) = args.out_dir.as_deref().map(absolute) else { return Ok(()) };
    let is_unused = |folder: &Path| {
        members.iter().all(|member| member.out_dir != folder) && folder.join(STATE_FILE).exists()
    };
    if root.join(STATE_FILE).exists() {
        return if is_unused(&root) { empty(&root) } else { Ok(()) };
    }
    let folders = fs::read_dir(&root).into_iter().flatten().flatten().map(|entry| entry.path());
    let unused: Vec<_> = folders.filter(|folder| is_unused(folder)).collect();
    if unused.is_empty() {
        return Ok(());
    }
    // Any other folder there is the `--out-dir` of a build of its own.
    let text = fs::read(root.join(manifest::FILE)).unwrap_or_default();
    let joint: Manifest = serde_json::from_slice(&text).unwrap_or_default();
    let listed: BTreeSet<_> =
        joint.shaders.into_iter().filter_map(|it| Some(root.join(it.package?))).collect();
    unused.iter().filter(|folder| listed.contains(*folder)).try_for_each(|folder| empty(folder))
}

/// A build of no shaders removes our artifacts, and spares those that someone has edited.
fn empty(folder: &Path) -> Result<(), Failure> {
    let project = Project::loose(&[], folder, &Config::new())?;
    let request = Request { out_dir: Some(folder.to_owned()), ..Request::default() };
    let mut outcome = driver::build(&project, &request, &Arc::new(Store::new(None, 0)), &())?;
    outcome.derive("manifest", b"", |_| Derived { files: Vec::new(), memo: Vec::new() })?;
    outcome.save()?;
    fs::remove_file(folder.join(STATE_FILE)).and_then(|()| fs::remove_dir(folder)).ok();
    Ok(())
}
