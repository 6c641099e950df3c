//! Keeping `manifest.json` true of a whole output folder, whichever builds filled it.
//!
//! It lists the shaders of this build, those that other builds and shards left in the folder, and
//! those of the packages that have a folder of their own inside it.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use shader_build::parallel;
use shader_build::session::plumbing::{Derived, Neighbour, STATE_FILE};
use shader_build::session::{Outcome, Report};
use shader_cache::{Hash, Hasher};

use crate::failure::Failure;
use crate::json::manifest::{self, Entry, FILE};

/// The names under which the output folder's state holds the manifest, and the folders of packages.
pub const MANIFEST: &str = "manifest";
const PACKAGE_FOLDERS: &str = "package folders";

/// One package's entries in the last manifest, by their shaders' digests. With them, a change to one
/// shader describes no other again.
pub type KnownEntries = HashMap<Hash, Entry>;

/// Refuses a folder that has a `manifest.json` of someone else's, before anything is built.
pub fn check_is_ours(out_dir: &Path) -> Result<(), Failure> {
    let (path, mut text) = (out_dir.join(FILE), Vec::new());
    let Ok(mut file) = File::open(&path) else { return Ok(()) };
    file.by_ref().take(manifest::START.len() as u64).read_to_end(&mut text).ok();
    // The session judges what only looks like ours, and what a power cut may have left of it.
    let is_wreck = manifest::START.as_bytes().starts_with(&text) || text.iter().all(|it| *it == 0);
    if text == manifest::START.as_bytes()
        || (is_wreck && out_dir.join(STATE_FILE).exists())
        || (file.read_to_end(&mut text).is_ok() && manifest::is_ours(&text))
    {
        return Ok(());
    }
    let help = "move it, or give another `--out-dir`";
    Err(format!("{} was not written by shader-build; {help}", path.display()).into())
}

/// Completes the output folder. A fault in doing so fails the build, as an artifact's would.
pub fn write_manifest(package: Option<&str>, outcome: &mut Outcome, known: &mut KnownEntries) {
    let folders = package_folders(outcome);
    write_manifest_with(package, outcome, &folders, known);
}

/// As [`write_manifest`], where `folders` are now those of packages.
pub fn write_manifest_with(
    package: Option<&str>,
    outcome: &mut Outcome,
    folders: &BTreeSet<String>,
    known: &mut KnownEntries,
) {
    let Some(out_dir) = outcome.out_dir().map(Path::to_owned) else { return };
    let neighbours = outcome.neighbours();
    let read = |folder: &Path| fs::read_to_string(folder.join(FILE)).unwrap_or_default();
    let nested: Vec<_> = folders.iter().map(|name| (name, read(&out_dir.join(name)))).collect();

    let mut context = Hasher::new("manifest");
    context.field(env!("CARGO_PKG_VERSION")).field(format!("{package:?}"));
    for neighbour in &neighbours {
        context.field(format!("{:?}", neighbour.package())).field(neighbour.digest());
    }
    nested.iter().for_each(|(name, text)| _ = context.field(name).field(text));
    let make = |reports: &[Report]| {
        let own = reports.iter().filter(|report| report.is_recorded);
        let describe = |it: &Report| Some(manifest::entry(package, &it.shader()?));
        let own = parallel::map(own, |it| {
            Some((it, known.get(&it.digest()).cloned().or_else(|| describe(it))?))
        });
        let own: Vec<_> = own.into_iter().flatten().collect();
        *known = own.iter().map(|(it, entry)| (it.digest(), entry.clone())).collect();
        let mut entries = Vec::from_iter(own.into_iter().map(|(it, entry)| (&it.name, entry)));
        entries.extend(neighbour_entries(&neighbours, || read(&out_dir)));
        entries.sort_by_key(|(name, _)| *name);
        let inside = nested.iter().flat_map(|(name, text)| {
            manifest::entries_of(text)
                .map(|entry| manifest::in_folder(entry, name).as_bytes().into())
        });
        let entries = entries.into_iter().map(|(_, entry)| entry).chain(inside);
        Derived { files: vec![(FILE.to_owned(), manifest::document(entries))], memo: Vec::new() }
    };
    // The first release kept no record of the manifest of several packages.
    outcome.adopt(MANIFEST, FILE, manifest::is_ours);
    set_package_folders(outcome, folders);
    let derived = outcome.derive(MANIFEST, context.finish().as_bytes(), make);
    let faults = [derived.err(), outcome.save().err()];
    outcome.diagnostics.extend(faults.iter().flatten().flat_map(|it| it.diagnostics()).cloned());
}

/// A shader that another release built keeps the entry that the `old` manifest has for it.
fn neighbour_entries(
    neighbours: &[Neighbour],
    old: impl FnOnce() -> String,
) -> Vec<(&String, Entry)> {
    let describe = |it: &Neighbour| Some(manifest::entry(it.package(), &it.shader()?));
    let entries = parallel::map(neighbours, describe);
    let old = if entries.contains(&None) { old() } else { String::new() };
    let by_path: HashMap<_, _> = manifest::entries_of(&old)
        .flat_map(|entry| manifest::paths_of(entry).into_iter().map(move |path| (path, entry)))
        .collect();
    let kept = |it: &Neighbour| Some(by_path.get(it.first_path()?)?.as_bytes().into());
    let pairs = neighbours.iter().zip(entries);
    pairs.filter_map(|(it, entry)| Some((&it.name, entry.or_else(|| kept(it))?))).collect()
}

/// The folders inside the output folder that a build of several packages made. Any other folder
/// there is the user's, or the `--out-dir` of a build of its own.
pub fn package_folders(outcome: &Outcome) -> BTreeSet<String> {
    let Some(out_dir) = outcome.out_dir() else { return BTreeSet::new() };
    let mut names: BTreeSet<_> = match outcome.recall(PACKAGE_FOLDERS) {
        Some(names) => names.lines().map(str::to_owned).collect(),
        // The first release left only its manifest to tell by.
        None => {
            let text = fs::read_to_string(out_dir.join(FILE)).unwrap_or_default();
            let paths = manifest::entries_of(&text).flat_map(manifest::paths_of);
            paths.filter_map(|path| Some(path.split_once('/')?.0.to_owned())).collect()
        }
    };
    let is_name = |name: &str| Path::new(name).file_name().is_some_and(|own| own == name);
    names.retain(|name| is_name(name) && out_dir.join(name).join(STATE_FILE).exists());
    names
}

pub fn set_package_folders(outcome: &mut Outcome, folders: &BTreeSet<String>) {
    outcome.remember(PACKAGE_FOLDERS, &Vec::from_iter(folders.iter().cloned()).join("\n"));
}
