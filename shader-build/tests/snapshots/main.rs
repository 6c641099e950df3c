//! What every target makes of each probe is kept beside it, so that a change of output shows in a
//! diff. With `RECORD_SNAPSHOTS=1` the test writes them, and `SHADER_PROBES` picks probes by name.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;
use test_kit::{ArtifactFile, Target, build_file, probe, run};

#[test]
#[ignore = "needs glslang, DXC and spirv-dis"]
fn each_probe_gives_its_snapshot() {
    let wanted = env::var("SHADER_PROBES").unwrap_or_default();
    let mut probes = files(|extension| extension != "snap");
    probes.retain(|path| path.to_string_lossy().contains(&wanted));
    assert!(!probes.is_empty(), "no probe has `{wanted}` in its name");
    let changes: Vec<_> = probes.par_iter().filter_map(|path| change(path)).collect();
    assert!(
        changes.is_empty(),
        "{}\nIf that is meant, run with RECORD_SNAPSHOTS=1 and read `git diff probes`.",
        changes.join("\n")
    );
}

#[test]
fn each_snapshot_has_its_probe() {
    let mut snapshots = files(|extension| extension == "snap");
    assert!(!snapshots.is_empty());
    snapshots.retain(|path| !path.with_extension("").exists());
    assert_eq!(snapshots, Vec::<PathBuf>::new());
}

fn files(is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(probe("")).min_depth(2).sort_by_file_name();
    let all = all.into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|it| is_wanted(&it.to_string_lossy()))).collect()
}

/// The first line that differs from the snapshot.
fn change(probe: &Path) -> Option<String> {
    let (path, now) = (probe.with_added_extension("snap"), snapshot(probe));
    if env::var_os("RECORD_SNAPSHOTS").is_some() {
        fs::write(&path, &now).unwrap();
    }
    let before = fs::read_to_string(&path).unwrap_or_default();
    (before != now).then(|| {
        let same = before.lines().zip(now.lines()).take_while(|(a, b)| a == b).count();
        let [before, now] = [&before, &now].map(|text| text.lines().nth(same).unwrap_or(""));
        format!("{}:{}\n- {before}\n+ {now}", path.display(), same + 1)
    })
}

fn snapshot(probe: &Path) -> String {
    let built = build_file(probe, Target::ALL);
    let mut text = String::new();
    for it in &built.diagnostics {
        let place = it.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        _ = writeln!(text, "==== {:?}{place}: {}", it.level, it.message);
    }
    let mut shown: Vec<(Vec<u8>, String)> = Vec::new();
    for artifact in built.all_artifacts() {
        let name = artifact.path.file_name().unwrap().display();
        let name = format!("{}/{name}", artifact.target);
        let bytes = artifact.bytes();
        let contents = match shown.iter().find(|(earlier, _)| *earlier == bytes) {
            Some((_, earlier)) => format!("the same as {earlier}"),
            None => contents(&artifact),
        };
        _ = writeln!(text, "==== {name}\n{}\n{}\n", usage(&artifact), contents.trim_end());
        shown.push((bytes, name));
    }
    text
}

fn usage(ArtifactFile { usage, .. }: &ArtifactFile) -> String {
    let mut text = String::new();
    if let Some(version) = &usage.version {
        _ = writeln!(text, "version {version}");
    }
    for feature in &usage.features {
        _ = writeln!(text, "needs {feature}");
    }
    for it in &usage.entry_points {
        let profile = it.profile.as_ref().map(|it| format!(" as {it}")).unwrap_or_default();
        _ = writeln!(text, "entry point {}: {:?} {}{profile}", it.source_name, it.stage, it.name);
    }
    for it in &usage.slots {
        let symbol = it.symbol.as_ref().map(|it| format!(" as {it}")).unwrap_or_default();
        let (class, space, index) = (it.class, it.space, it.index);
        _ = writeln!(text, "slot {} ({:?}): {class:?} {space}.{index}{symbol}", it.name, it.role);
    }
    text
}

fn contents(artifact: &ArtifactFile) -> String {
    match artifact.target {
        Target::Spirv | Target::SpirvWgpu => {
            run(Command::new("spirv-dis").args(["--no-header", "--no-indent"]).arg(&artifact.path))
                .unwrap()
        }
        // DXC makes it of the HLSL that is shown, so its digest says enough.
        Target::Dxil => artifact.bytes()[4..20].iter().map(|byte| format!("{byte:02x}")).collect(),
        _ => artifact.text(),
    }
}
