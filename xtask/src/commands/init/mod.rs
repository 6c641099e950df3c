//! `init`: adds what a package lacks, and leaves all that it has as it is.

mod build_script;
mod edit;
mod features;
mod library;
mod manifest;
mod origin;
mod wesl;
mod wgpu;

use std::fs;
use std::path::Path;

use cargo_metadata::{Edition, Metadata, Package};
use shader_build::session::plumbing::absolute;

use crate::cli::InitArgs;
use crate::failure::Failure;
use crate::output::Output;
use crate::workspace;
use edit::Edit;
use origin::Origin;

pub fn run(args: &InitArgs, output: &Output) -> Result<bool, Failure> {
    let metadata = workspace::metadata(args.packages.manifest_path.as_deref())?;
    let package = choose_package(&metadata, args)?;
    let manifest_path = package.manifest_path.as_std_path();
    let folder = manifest_path.parent().unwrap_or(manifest_path);
    let origin = Origin::find(args, &metadata)?;
    let wgpu = wgpu::choose(args, &metadata, package, output);
    if package.edition < Edition::E2021 {
        output.warning(format!(
            "the bindings need edition 2021 or later, and this package has {}",
            package.edition
        ));
    }

    // Nothing is written until every edit is known to be possible.
    let mut manifest = Edit::open(manifest_path)?;
    let root = Edit::open(metadata.workspace_root.join("Cargo.toml").as_std_path())?;
    let layout = manifest::set_up_package(
        &mut manifest.text,
        &root.text,
        &origin,
        wgpu,
        args.wgpu.is_some(),
    )?;
    let argument = wgpu.map(|version| format!("wgpu_{version}")).unwrap_or_default();
    let crate_root = args
        .lib
        .then(|| library::set_up(package, &mut manifest.text, &argument, output))
        .transpose()?;
    let shared_dir = || Some(metadata.workspace_metadata["shaders"]["dir"].as_str()?.to_owned());
    let dir =
        layout.dir.or_else(|| wesl::root(folder)).or_else(shared_dir).unwrap_or("shaders".into());
    let (wesl, dir) = (wesl::set_up(folder, &manifest.text, &dir)?, folder.join(dir));
    manifest::turn_on_features(&mut manifest.text, &root.text, &dir)?;
    let mut script = Edit::open(&folder.join(&layout.build_script))?;
    build_script::add_call(&mut script.text)
        .map_err(|reason| format!("cannot edit {}: {reason}", script.path.display()))?;
    let is_first_run = layout.has_new_bindings || script.text != script.original;
    let mut edits = vec![manifest, script, wesl];
    edits.extend(crate_root);
    let mut entries = fs::read_dir(&dir).into_iter().flatten().flatten();
    if entries.all(|entry| entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let (name, text) = if args.lib {
            library::FIRST_FILE
        } else {
            ("triangle.wgsl", include_str!("first.wgsl"))
        };
        let mut first = Edit::open(&dir.join(name))?;
        first.text = text.replace('\r', "");
        edits.push(first);
    }

    edits.retain(|edit| edit.text != edit.original);
    edit::save_all(&edits)?;
    for edit in &edits {
        output.status(
            if edit.original.is_empty() { "Created" } else { "Updated" },
            &edit.path.display().to_string(),
        );
    }
    match edits.is_empty() {
        true => output.status("Finished", &format!("{} is set up already", package.name)),
        false if args.lib => {
            let name = package.name.replace('-', "_");
            output.status("Next", &format!("depend on it, and write `import {name}::FILE::NAME;`"))
        }
        // Only a library or a cargo feature was added to a package that had all the rest.
        false if !is_first_run => {}
        false => output.status(
            "Next",
            &format!(
                "add `mod shaders {{ shader_runtime::include_shaders!({argument}); }}` to the game"
            ),
        ),
    }
    Ok(true)
}

fn choose_package<'a>(metadata: &'a Metadata, args: &InitArgs) -> Result<&'a Package, Failure> {
    let here = absolute(args.packages.manifest_path.as_deref().unwrap_or(Path::new("Cargo.toml")));
    let holds_here = |package: &&Package| {
        package.manifest_path.parent().is_some_and(|folder| here.starts_with(folder))
    };
    let nearest = metadata
        .packages
        .iter()
        .filter(holds_here)
        .max_by_key(|package| package.manifest_path.as_str().len());
    match (
        &workspace::named_packages(metadata, &args.packages)?[..],
        nearest,
        &metadata.packages[..],
    ) {
        (&[package], ..) | ([], Some(package), _) | ([], None, [package]) => Ok(package),
        _ => {
            let names: Vec<_> =
                metadata.packages.iter().map(|package| package.name.as_str()).collect();
            Err(format!("choose one package with `-p`: {}", names.join(", ")).into())
        }
    }
}
