use std::fs;

use shader_build::Target;
use test_kit::Project;

use crate::{TARGETS, fragment};

const IMPORTER: &str = "import package::lib::shade::shade;\n@fragment fn main() -> @location(0) vec4f { return vec4f(shade(), 0.0, 0.0, N); }";

fn library(shade: f32) -> String {
    format!("fn shade() -> f32 {{ return {shade:?}; }}\n")
}

fn project() -> Project {
    Project::new()
        .settings(TARGETS)
        .file("shaders/lib/shade.wgsl", library(0.5))
        .file("shaders/a.wgsl", IMPORTER.replace('N', "1.0"))
        .file("shaders/b.wgsl", IMPORTER.replace('N', "2.0"))
        .file("shaders/alone.wgsl", fragment(3))
}

#[test]
fn a_second_build_compiles_nothing_with_or_without_its_output_folder() {
    let project = project();
    let first = project.build().assert_ok();
    assert_eq!((first.compiled, first.cached), (15, 0));
    assert_eq!((project.build().compiled, project.build().cached), (0, 15));
    let bytes: Vec<_> = first.all_artifacts().iter().map(|it| it.bytes()).collect();
    fs::remove_dir_all(project.path("out")).unwrap();
    let again = project.build().assert_ok();
    assert_eq!((again.compiled, again.cached), (0, 15));
    assert_eq!(again.all_artifacts().iter().map(|it| it.bytes()).collect::<Vec<_>>(), bytes);
}

#[test]
fn an_edit_rebuilds_its_users_and_no_others() {
    let project = project();
    project.build().assert_ok();
    assert_eq!(project.file("shaders/alone.wgsl", fragment(4)).build().recompiled, ["alone"]);
    assert_eq!(
        project.file("shaders/lib/shade.wgsl", library(0.25)).build().recompiled,
        ["a", "b"]
    );
    let back = project.file("shaders/lib/shade.wgsl", library(0.5)).build().assert_ok();
    assert_eq!(back.compiled, 0);
    assert!(back.artifact("a", Target::Wgsl).text().contains("0.5"));
}

#[test]
fn a_comment_runs_no_back_end_and_rewrites_no_artifact() {
    let project = project();
    let times = |built: test_kit::Built| {
        Vec::from_iter(
            built.all_artifacts().iter().map(|it| it.path.metadata().unwrap().modified().unwrap()),
        )
    };
    let before = times(project.build().assert_ok());
    let built =
        project.file("shaders/lib/shade.wgsl", format!("// Mid grey.\n\n{}", library(0.5))).build();
    assert_eq!(built.compiled, 0);
    assert_eq!(times(built), before);
}

#[test]
fn a_rewrite_with_the_same_size_and_time_is_seen() {
    let project = Project::new();
    let path = project.path("shaders/a.wgsl");
    let time = std::time::SystemTime::now() - std::time::Duration::from_secs(100);
    for shade in 100..140 {
        project.file("shaders/a.wgsl", fragment(shade));
        // Where there is no change time, only the tick's own rewrites can be told apart.
        if cfg!(unix) {
            fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        }
        if shade % 20 == 0 {
            std::thread::sleep(std::time::Duration::from_millis(80));
        }
        assert!(project.build().artifact("a", Target::Wgsl).text().contains(&shade.to_string()));
    }
}

#[test]
fn another_checkout_hits_the_same_cache() {
    let first = project();
    first.build().assert_ok();
    let second = project()
        .file("shaders/alone.wgsl", format!("\u{feff}{}", fragment(3).replace('\n', "\r\n")));
    fs::rename(first.path("cache"), second.path("cache")).unwrap();
    assert_eq!(second.build().assert_ok().compiled, 0);
}

#[test]
fn an_option_is_part_of_the_key() {
    let project = project();
    project.build().assert_ok();
    assert_eq!(
        project.settings(&format!("{TARGETS}\nshader.a.bounds-checks = false")).build().recompiled,
        ["a"]
    );
}

#[test]
fn a_changed_or_missing_artifact_is_put_back() {
    let project = project();
    let built = project.build().assert_ok();
    let (changed, missing) = (built.artifact("a", Target::Spirv), built.artifact("b", Target::Msl));
    let bytes = (changed.bytes(), missing.bytes());
    fs::write(&changed.path, vec![0; bytes.0.len()]).unwrap();
    fs::remove_file(&missing.path).unwrap();
    assert_eq!(project.build().assert_ok().compiled, 0);
    assert_eq!((changed.bytes(), missing.bytes()), bytes);
}

#[test]
fn stale_artifacts_are_removed_and_nothing_else() {
    let project = project();
    let built = project.build().assert_ok();
    let [edited, removed] =
        [Target::Wgsl, Target::Spirv].map(|target| built.artifact("alone", target).path);
    let (broken, untargeted) =
        (built.artifact("b", Target::Wgsl).path, built.artifact("a", Target::Msl).path);
    project.file("out/spirv/mine.spv", "mine").file("out/wgsl/alone.wgsl", "mine now");
    fs::remove_file(project.path("shaders/alone.wgsl")).unwrap();
    project
        .file("shaders/b.wgsl", "@fragment fn main( {}")
        .settings("targets = [\"spirv\", \"wgsl\"]")
        .build()
        .error();
    assert!(edited.exists() && project.path("out/spirv/mine.spv").exists());
    assert!(
        !removed.exists()
            && !broken.exists()
            && !untargeted.exists()
            && !project.path("out/msl").exists()
    );
}

#[test]
fn a_damaged_state_file_costs_only_time() {
    let (project, mut random) = (project(), fastrand::Rng::with_seed(11));
    let expected = project.build().assert_ok().shaders;
    let path = project.path("out/.shader-build-state");
    for round in 0..60 {
        let mut bytes = fs::read(&path).unwrap();
        let at = random.usize(..bytes.len());
        if round % 2 == 0 {
            bytes[at] ^= 1 << random.u8(..8)
        } else {
            bytes.truncate(at)
        }
        fs::write(&path, bytes).unwrap();
        let built = project.build().assert_ok();
        assert_eq!((built.compiled, built.cached), (0, 15));
        assert_eq!(built.shaders, expected);
        assert!(built.all_artifacts().iter().all(|artifact| artifact.path.exists()));
    }
}

#[test]
fn a_broken_shader_keeps_its_bindings_and_fails_the_build() {
    let project = project();
    project.bindings().assert_ok();
    let built = project.file("shaders/alone.wgsl", "@fragment fn main( {}").bindings();
    assert_eq!(built.error().shader.as_deref(), Some("alone"));
    let rust = fs::read_to_string(built.out_dir.join("shader-build/shaders.rs")).unwrap();
    assert!(rust.contains("compile_error!") && rust.contains("mod alone"));
    assert!(built.artifact("alone", Target::Wgsl).path.exists());
    assert_eq!(project.bindings().errors().len(), 1);
}
