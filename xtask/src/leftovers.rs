//! What earlier builds of packages left in `--out-dir`.
//!
//! One package fills the folder itself, and several get a folder each. A session tidies only the
//! folders that it builds into, so this removes a package from the place that it no longer has.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use shader_build::Config;
use shader_build::session::plumbing::{Coverage, Derived, STATE_FILE, absolute};
use shader_build::session::{Outcome, Project, Request, Session};
use shader_cache::Store;

use crate::cli::{BuildArgs, PackageArgs};
use crate::failure::Failure;
use crate::listing;
use crate::workspace::{self, Member};

/// A build of a whole workspace speaks for the packages that have left it, too.
pub fn coverage(args: &BuildArgs) -> Coverage {
    let PackageArgs { manifest_path, package } = &args.settings.packages;
    let is_whole = |root: &std::path::PathBuf| {
        manifest_path.as_deref().is_none_or(|named| absolute(named).parent() == Some(root))
    };
    let workspace = (args.out_dir.is_some() && args.is_for_packages() && package.is_empty())
        .then(|| workspace::root(manifest_path.as_deref()));
    Coverage { packages: Vec::new(), workspace: workspace.filter(is_whole) }
}

/// Call it before the build.
pub fn remove(args: &BuildArgs, members: &[Member]) -> Result<(), Failure> {
    let Some(root) = args.out_dir.as_deref().map(absolute) else { return Ok(()) };
    let is_joint = members.len() > 1;
    let mut inside = fs::read_dir(&root).into_iter().flatten().flatten();
    let has_folders = inside.any(|entry| entry.path().join(STATE_FILE).exists());
    if !args.is_for_packages() || !(is_joint || has_folders) {
        return Ok(());
    }
    listing::check_is_ours(&root)?;
    let names: Vec<_> = members.iter().filter_map(Member::name).map(str::to_owned).collect();
    let covering = |packages| Coverage { packages, ..coverage(args) };
    let mut outcome =
        open(&root, if is_joint { covering(names.clone()) } else { Coverage::default() })?;
    let mut folders = listing::package_folders(&outcome);
    for name in folders.clone() {
        let (folder, is_member) = (root.join(&name), names.contains(&name));
        let packages = Vec::from_iter(is_member.then(|| name.clone()));
        if !(is_joint && is_member) && clear(&folder, covering(packages))? {
            folders.remove(&name);
        }
    }
    // They are recorded before they are made, in case this build is killed.
    folders.extend(names.into_iter().filter(|_| is_joint));
    listing::set_package_folders(&mut outcome, &folders);
    Ok(outcome.save()?)
}

/// Takes an output folder's lock. As a build of no shaders, it removes our artifacts of the packages
/// in `coverage`, and spares those that someone has edited.
pub fn open(folder: &Path, coverage: Coverage) -> Result<Outcome, Failure> {
    let project = Project::loose(&[], folder, &Config::new())?;
    let mut request = Request::new(folder);
    (request.threads, request.coverage) = (Some(std::num::NonZero::<usize>::MIN), coverage);
    let session = Session::with_store(Arc::new(Store::new(None, 0)));
    let mut outcome = session.begin(&project, &request, &())?;
    outcome.diagnostics.clear();
    Ok(outcome)
}

/// Returns whether nothing of ours is left.
fn clear(folder: &Path, coverage: Coverage) -> Result<bool, Failure> {
    let mut outcome = open(folder, coverage)?;
    if outcome.shares_its_folder() {
        listing::write_manifest(None, &mut outcome, &mut Default::default());
        return Ok(false);
    }
    outcome.derive(listing::MANIFEST, b"", |_| Derived::default())?;
    outcome.save()?;
    fs::remove_file(folder.join(STATE_FILE)).ok();
    if !folder.is_symlink() {
        fs::remove_dir(folder).ok();
    }
    Ok(true)
}
