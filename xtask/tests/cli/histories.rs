//! Whatever has happened to a project, its next build gives the bytes of a clean one, and no build
//! harms a file of the user's.
//!
//! `SHADER_TEST_HISTORIES=100..400` tries those seeds. A seed fixes the steps, but not the moment at
//! which a kill lands.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;
use test_kit::Project;

use crate::{Ran, Running, command, fragment};

const STEPS: usize = 40;
const STATE: &str = ".shader-build-state";
/// Both are built into one output folder.
const INPUTS: [&str; 2] = ["shaders", "extra"];
const FOLDERS: &[&str] = &["shaders", "shaders/post", "shaders/linked", "away/0/in", "away/1/in"];
const STEMS: &[&str] = &["a", "b", "c", "d"];
const TARGETS: &[&str] = &["wgsl", "spirv", "wgsl,spirv,msl", "spirv,hlsl,msl,glsl-es"];

fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("SHADER_TEST_HISTORIES") else { return default };
    let (first, end) = text.split_once("..").expect("a range such as 0..300");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn any_history_of_wgsl_ends_as_a_clean_build_does() {
    seeds(0..6).for_each(|seed| History::new(seed, false).check());
}

#[test]
#[ignore = "needs glslang"]
fn any_history_with_glsl_ends_as_a_clean_build_does() {
    seeds(0..3).for_each(|seed| History::new(seed, true).check());
}

struct History {
    project: Project,
    random: Rng,
    has_glsl: bool,
    targets: &'static str,
    /// The user's files in the output folder.
    theirs: BTreeMap<String, Vec<u8>>,
    /// Printed if the test fails.
    log: Vec<String>,
}

impl Drop for History {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log.join("\n"));
        }
    }
}

impl History {
    fn new(seed: u64, has_glsl: bool) -> Self {
        let project = Project::new().file("extra/e.wgsl", fragment(0)).file("temporary/.keep", "");
        let (random, log) = (Rng::with_seed(seed), vec![format!("seed {seed}")]);
        Self { project, random, has_glsl, targets: TARGETS[2], theirs: BTreeMap::new(), log }
    }

    fn check(mut self) {
        for folder in ["shaders", "away/0", "away/1"] {
            self.write_libraries(folder);
        }
        (0..8).for_each(|_| self.write_source());
        for _ in 0..STEPS {
            self.step();
            let now = all_files(&self.project.path("out"));
            for (path, bytes) in &self.theirs {
                assert_eq!(now.get(path), Some(bytes), "the user's {path}");
            }
        }

        let build_all = |history: &Self, out: &str, cache: &str| {
            INPUTS.map(|input| {
                let mut build = history.build(&[input], out);
                Ran::of(build.env("SHADER_CACHE_DIR", history.project.path(cache))).status
            })
        };
        let statuses = build_all(&self, "clean", "clean cache");
        let mut expected = all_files(&self.project.path("clean"));
        build_all(&self, "out", "cache");
        // The user does as the errors say, and moves what is in the way.
        for (path, bytes) in std::mem::take(&mut self.theirs) {
            let file = self.project.path("out").join(&path);
            assert_eq!(fs::read(&file).unwrap(), bytes, "the user's {path}");
            match expected.contains_key(&path) {
                true => fs::remove_file(file).unwrap(),
                false => _ = expected.insert(path, bytes),
            }
        }
        assert_eq!(build_all(&self, "out", "cache"), statuses);
        let found = all_files(&self.project.path("out"));
        assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
        for (path, bytes) in expected {
            assert!(found[&path] == bytes, "{path} differs");
        }
    }

    fn step(&mut self) {
        match self.random.u8(..24) {
            0..4 => self.write_source(),
            4..6 => {
                let folder = self.pick(&["shaders", "away/0", "away/1"]);
                self.write_libraries(folder);
            }
            6 => {
                let path = self.source_path();
                self.act("remove", [&path], |[path]| fs::remove_file(path));
            }
            7..9 => {
                let (from, to) = (self.source_path(), self.source_path());
                self.act("rename", [&from, &to], |[from, to]| fs::rename(from, to));
            }
            9 => {
                let [from, to] = [(); 2].map(|()| self.pick(&["shaders/post", "shaders/moved"]));
                self.act("rename", [from, to], |[from, to]| fs::rename(from, to));
            }
            10 => {
                let (target, path) = (self.source_path(), self.source_path());
                self.act("link", [&target, &path], link);
            }
            11 => {
                let target = self.pick(&["away/0/in", "away/1/in", "shaders/post"]);
                self.act("link", [target, "shaders/linked"], link);
            }
            12 => self.targets = self.pick(TARGETS),
            13..15 => self.write_users_file(),
            15 => {
                let path = self.output_path();
                self.theirs.remove(&path);
                self.act("remove", [&format!("out/{path}")], |[path]| fs::remove_file(path));
            }
            16..18 => {
                let input = self.pick(&["shaders", "shaders", "extra"]);
                self.finish(&[&[input]]);
            }
            18 => {
                let path = self.source_path();
                self.finish(&[&[if path.starts_with("away") { "shaders/post" } else { &path }]]);
            }
            19 => {
                self.finish(&[&["shaders", "--shard=1/2"], &["shaders", "--shard=2/2"], &["extra"]])
            }
            20 => self.finish(&[&["shaders", "--shard=2/3"]]),
            _ => self.kill_a_build(),
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// A step that the state of the project does not allow is skipped.
    fn act<const N: usize>(
        &mut self,
        what: &str,
        paths: [&str; N],
        action: fn([&Path; N]) -> std::io::Result<()>,
    ) {
        let whole = paths.map(|path| self.project.path(path));
        let result = action(whole.each_ref().map(|path| path.as_path()));
        self.log.push(format!("{what} {paths:?}: {result:?}"));
    }

    fn write(&mut self, path: &str, text: &str) -> bool {
        let whole = self.project.path(path);
        let result =
            fs::create_dir_all(whole.parent().unwrap()).and_then(|()| fs::write(whole, text));
        self.log.push(format!("write {path} {text:?}: {result:?}"));
        result.is_ok()
    }

    fn source_path(&mut self) -> String {
        let name = match self.has_glsl && self.random.bool() {
            true => format!("{}.{}", self.pick(&["g", "h"]), self.pick(&["frag", "vert"])),
            false => format!("{}.wgsl", self.pick(STEMS)),
        };
        format!("{}/{name}", self.pick(FOLDERS))
    }

    fn write_source(&mut self) {
        let (path, shade) = (self.source_path(), self.random.u8(..4));
        let text = match self.random.u8(..10) {
            _ if !path.ends_with("wgsl") => format!(
                "#version 450\n#include \"{}\"\nlayout(location = 0) out float x;\nvoid main() {{ x = SHADE + {shade}.0; }}",
                self.pick(&["shade.h", "../shade.h"])
            ),
            0 => fragment("broken"),
            1 => "const NO_SHADER = 1;".into(),
            2 => fragment(shade) + "@compute @workgroup_size(1) fn more() {}",
            3..6 => {
                format!("import package::shade::SHADE;\n{}", fragment(format!("SHADE + {shade}")))
            }
            _ => fragment(shade),
        };
        self.write(&path, &text);
    }

    fn write_libraries(&mut self, folder: &str) {
        let shade = self.random.u8(..4);
        self.write(&format!("{folder}/shade.wgsl"), &format!("const SHADE = {shade};"));
        self.write(&format!("{folder}/shade.h"), &format!("#define SHADE {shade}.0"));
    }

    /// That of an artifact or the manifest, or where one may come to be.
    fn output_path(&mut self) -> String {
        let present = Vec::from_iter(all_files(&self.project.path("out")).into_keys());
        let (target, extension) = [("wgsl", "wgsl"), ("spirv", "spv")][self.random.usize(..2)];
        let folder = self.pick(&["", "post/", "mine/"]);
        let likely = format!("{target}/{folder}{}.{extension}", self.pick(STEMS));
        let visible = present.into_iter().filter(|path| !path.contains("/.")).collect::<Vec<_>>();
        let (index, is_present) = (self.random.u32(..) as usize, self.random.bool());
        visible.get(index % visible.len().max(1)).filter(|_| is_present).cloned().unwrap_or(likely)
    }

    fn write_users_file(&mut self) {
        // A first build refuses such a folder as a whole.
        if !self.project.path("out").join(STATE).exists() {
            return;
        }
        let (path, text) = (self.output_path(), format!("mine {}", self.random.u32(..)));
        if self.write(&format!("out/{path}"), &text) {
            self.theirs.insert(path, text.into_bytes());
        }
    }

    fn build(&self, arguments: &[&str], out: &str) -> Command {
        let mut build =
            command(&self.project, &["build", "--out-dir", out, "--targets", self.targets]);
        build.args(arguments).env("TMPDIR", self.project.path("temporary"));
        build
    }

    fn start(&mut self, arguments: &[&str]) -> Running {
        self.log.push(format!("build {arguments:?} for {}", self.targets));
        Running(self.build(arguments, "out").stderr(Stdio::null()).spawn().unwrap())
    }

    /// Runs the builds at the same time.
    fn finish(&mut self, builds: &[&[&str]]) {
        let running: Vec<_> = builds.iter().map(|arguments| self.start(arguments)).collect();
        for mut build in running {
            assert!(matches!(build.0.wait().unwrap().code(), Some(0..=2)));
        }
    }

    /// Kills it once it has changed the output folder a few times. Often a shader is then deleted,
    /// which leaves the next build no way to know its artifacts by making them again.
    fn kill_a_build(&mut self) {
        self.targets = self.pick(TARGETS);
        self.write_source();
        let (mut changes, out) = (self.random.u8(1..4), self.project.path("out"));
        let look = || {
            let entries = walkdir::WalkDir::new(&out).into_iter().flatten();
            Vec::from_iter(entries.filter_map(|it| it.metadata().ok()?.modified().ok()))
        };
        let (mut last, mut build) = (look(), self.start(&["shaders"]));
        while changes > 0 && build.0.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
            changes -= u8::from(std::mem::replace(&mut last, look()) != last);
        }
        self.log.push(format!("kill, having ended with {:?}", build.0.try_wait().unwrap()));
        drop(build);
        if self.random.bool() {
            let path = format!("shaders/{}.wgsl", self.pick(STEMS));
            self.act("remove", [&path], |[path]| fs::remove_file(path));
        }
    }
}

/// Puts a link in the place of whatever is at `path`.
fn link([target, path]: [&Path; 2]) -> std::io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    match target.is_dir() {
        true => std::os::windows::fs::symlink_dir(target, path),
        false => std::os::windows::fs::symlink_file(target, path),
    }
}

/// Hidden ones too, but for the state.
fn all_files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|it| it.file_type().is_file() && it.file_name() != STATE);
    let named = |file: walkdir::DirEntry| {
        let name = file.path().strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
        (name, fs::read(file.path()).unwrap())
    };
    files.map(named).collect()
}
