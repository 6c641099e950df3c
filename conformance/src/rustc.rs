//! rustc and clippy as judges of a snippet, with no cargo in between.
//!
//! A snippet is a whole `main.rs`. It is compiled against the very libraries that the running
//! test was linked with, so it can use every dependency of this package and nothing is built
//! twice.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use crate::versions::VERSIONS;

/// A way to compile snippets.
#[derive(Clone, Default)]
pub struct Rustc {
    out_dir: Option<PathBuf>,
    edition: Option<u32>,
    /// Each with the folder that it was built in.
    libraries: Vec<(String, Arc<tempfile::TempDir>)>,
    /// The version that the crate `wgpu` is, if not the newest.
    older_wgpu: Option<u32>,
}

/// What came of a snippet.
#[derive(Debug)]
pub struct Outcome {
    /// Whether it compiled and, if it was run, ended well.
    pub success: bool,
    /// The compiler's errors and warnings.
    pub messages: Vec<Message>,
    /// What the program printed.
    pub stdout: String,
    /// What the program printed to standard error, and what the compiler said outside a message.
    pub stderr: String,
}

/// One error or warning.
#[derive(Debug)]
pub struct Message {
    pub is_error: bool,
    /// The line of the snippet that it points at, from 1.
    pub line: Option<usize>,
    /// As a user sees it.
    pub rendered: String,
}

/// Statements that must not compile, beside the nearest ones that must.
pub struct Mistake<'a> {
    pub wrong: &'a str,
    pub right: &'a str,
    /// A part of the error.
    pub says: &'a str,
}

impl Outcome {
    /// All that the compiler and the program complained of.
    pub fn report(&self) -> String {
        self.messages.iter().map(|message| &*message.rendered).chain([&*self.stderr]).collect()
    }

    #[track_caller]
    pub fn assert_ok(&self) -> &Self {
        assert!(self.success, "{}{}", self.report(), self.stdout);
        self
    }
}

impl Rustc {
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets `OUT_DIR`, where `include_shaders!` looks.
    pub fn bindings(self, out_dir: impl AsRef<Path>) -> Self {
        Self { out_dir: Some(out_dir.as_ref().to_owned()), ..self }
    }

    /// Compiles in this edition, and not in 2024.
    pub fn edition(self, edition: u32) -> Self {
        Self { edition: Some(edition), ..self }
    }

    /// Builds `source` as the crate `name`, which later snippets can use. Clippy must have nothing to say.
    #[track_caller]
    pub fn with_library(mut self, name: &str, source: &str) -> Self {
        let flags = ["--crate-type=lib", "--crate-name", name, "-Dwarnings"];
        let (outcome, folder) = self.compile("clippy-driver", source, &flags);
        outcome.assert_ok();
        self.libraries.push((name.to_owned(), folder.into()));
        self
    }

    /// Takes a snippet that is written for wgpu 31 to mean this version.
    pub fn wgpu(self, version: u32) -> Self {
        Self { older_wgpu: Some(version).filter(|it| *it != 31), ..self }
    }

    /// Runs a snippet for wgpu 31 on each version. It must end well, and print the same on all.
    #[track_caller]
    pub fn run_on_each_wgpu(&self, source: &str) -> Outcome {
        let [older @ .., newest] = VERSIONS.map(|it| (it, self.clone().wgpu(it).run(source)));
        for (version, outcome) in [&newest].into_iter().chain(&older) {
            assert!(outcome.success, "on wgpu {version}: {}{}", outcome.report(), outcome.stdout);
            assert_eq!(outcome.stdout, newest.1.stdout, "on wgpu {version}");
        }
        newest.1
    }

    /// Checks `source`, as `cargo check` does.
    pub fn check(&self, source: &str) -> Outcome {
        self.compile("rustc", source, &["--emit=metadata"]).0
    }

    /// Checks `source` with clippy. Any warning is a failure.
    pub fn clippy(&self, source: &str) -> Outcome {
        self.compile("clippy-driver", source, &["--emit=metadata", "-Dwarnings"]).0
    }

    /// Builds `source` and runs it.
    pub fn run(&self, source: &str) -> Outcome {
        let (mut outcome, folder) = self.compile("rustc", source, &[]);
        if outcome.success {
            let output = Command::new(folder.path().join("main")).output().expect("it starts");
            outcome.success = output.status.success();
            outcome.stdout = String::from_utf8_lossy(&output.stdout).into_owned();
            outcome.stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        }
        outcome
    }

    /// The errors in each of `bodies`, from one run of rustc. Each is the body of a function, and
    /// `prelude` stands before them all. It may use `any()`, which gives a value of any type.
    ///
    /// An unknown name stops rustc before it checks types, so keep such a body in a run of its own.
    #[track_caller]
    pub fn errors_of_each(&self, prelude: &str, bodies: &[impl AsRef<str>]) -> Vec<Vec<String>> {
        let mut source = format!("{prelude}\nfn any<T>() -> T {{ todo!() }}\nfn main() {{}}\n");
        let mut next_line = source.lines().count() + 1;
        let mut first_lines = Vec::new();
        for (index, body) in bodies.iter().map(AsRef::as_ref).enumerate() {
            first_lines.push(next_line);
            next_line += body.matches('\n').count() + 3;
            writeln!(source, "fn case_{index}() {{\n{body}\n;}}").unwrap();
        }
        let outcome = self.compile("rustc", &source, &["--emit=metadata", "-Awarnings"]).0;
        assert!(outcome.success || !outcome.messages.is_empty(), "{}", outcome.stderr);
        let mut errors = vec![Vec::new(); bodies.len()];
        for message in outcome.messages {
            let line = message.line.unwrap_or(0);
            match first_lines.partition_point(|first| *first <= line).checked_sub(1) {
                Some(case) => errors[case].push(message.rendered),
                None => panic!("an error outside every case:\n{}", message.rendered),
            }
        }
        errors
    }

    /// Asserts that each `wrong` fails with its message, and that each `right` compiles. They are
    /// bodies as for [`Rustc::errors_of_each`].
    #[track_caller]
    pub fn assert_mistakes(&self, prelude: &str, mistakes: &[Mistake]) {
        let bodies = |pick: for<'a> fn(&Mistake<'a>) -> &'a str| {
            self.errors_of_each(prelude, &mistakes.iter().map(pick).collect::<Vec<_>>())
        };
        let mut faults = bodies(|mistake| mistake.right).concat().concat();
        for (Mistake { wrong, says, .. }, errors) in mistakes.iter().zip(bodies(|it| it.wrong)) {
            if !errors.iter().any(|error| error.contains(says)) {
                let found = if errors.is_empty() { "nothing".to_owned() } else { errors.concat() };
                writeln!(faults, "`{wrong}` should say \"{says}\", but says:\n{found}").unwrap();
            }
        }
        assert!(faults.is_empty(), "{faults}");
    }

    fn compile(&self, program: &str, source: &str, flags: &[&str]) -> (Outcome, tempfile::TempDir) {
        let folder = tempfile::tempdir().expect("a scratch folder");
        let (mut source, mut libraries) = (source.to_owned(), LIBRARIES.clone());
        if let Some(version) = self.older_wgpu {
            source = source.replace("conformance::gpu", "conformance::versions::wgpu_31::gpu");
            source = source.replace("wgpu_31", &format!("wgpu_{version}"));
            libraries.retain(|flag| !flag.starts_with("--extern=wgpu="));
            let own = format!("--extern=wgpu_{version}=");
            libraries.iter_mut().for_each(|flag| *flag = flag.replace(&own, "--extern=wgpu="));
        }
        fs::write(folder.path().join("main.rs"), source).expect("the snippet is written");
        // The compiler beside our cargo is the one that can read our libraries.
        let sibling = Path::new(env!("CARGO")).with_file_name(program);
        let output = Command::new(if sibling.exists() { &sibling } else { Path::new(program) })
            .current_dir(folder.path())
            .args(["main.rs", "--error-format=json"])
            .arg(format!("--edition={}", self.edition.unwrap_or(2024)))
            .args(flags)
            .args(libraries)
            .args(self.libraries.iter().map(|(name, folder)| {
                format!("--extern={name}={}/lib{name}.rlib", folder.path().display())
            }))
            .envs(self.out_dir.iter().map(|out_dir| ("OUT_DIR", out_dir)))
            .output()
            .unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        let mut outcome = Outcome {
            success: output.status.success(),
            messages: Vec::new(),
            stdout: String::new(),
            stderr: String::new(),
        };
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(json) => outcome.messages.extend(message(&json)),
                Err(_) => writeln!(outcome.stderr, "{line}").unwrap(),
            }
        }
        (outcome, folder)
    }
}

/// `None` for the remarks that close a run.
fn message(json: &Value) -> Option<Message> {
    if json["level"] == "failure-note" || json["message"].as_str()?.starts_with("aborting due to") {
        return None;
    }
    let primary = json["spans"].as_array()?.iter().find(|span| span["is_primary"] == true);
    let mut expansions = std::iter::successors(primary, |span| span["expansion"].get("span"));
    let span = expansions.find(|span| span["file_name"] == "main.rs");
    Some(Message {
        is_error: json["level"] != "warning",
        line: span.and_then(|span| span["line_start"].as_u64()).map(|line| line as usize),
        rendered: json["rendered"].as_str()?.to_owned(),
    })
}

/// The flags that name the running test's own dependencies.
///
/// A target folder holds many builds of one crate, some of them stale. Cargo's fingerprint of the
/// test lists the fingerprints of the builds that it was linked with, which picks them out.
static LIBRARIES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let test = std::env::current_exe().expect("the test has a path");
    let deps = test.parent().expect("the test is in a folder");
    let fingerprints = deps.with_file_name(".fingerprint");
    let hash_of = |path: &Path| Some(path.file_stem()?.to_str()?.rsplit_once('-')?.1.to_owned());
    let list = |folder: &Path| -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder:?}: {error}"));
        entries.flatten().map(|entry| entry.path()).collect()
    };

    let own = fingerprints.join(format!("conformance-{}", hash_of(&test).expect("a hashed name")));
    let record =
        list(&own).into_iter().find(|path| path.extension().is_some_and(|it| it == "json"));
    let record = fs::read(record.expect("cargo describes the test")).expect("it can be read");
    let record: Value = serde_json::from_slice(&record).expect("cargo writes JSON");

    let units = list(&fingerprints);
    let mut flags = vec![format!("-Ldependency={}", deps.display())];
    for dependency in record["deps"].as_array().expect("the test has dependencies") {
        let name = dependency[1].as_str().expect("a crate's name");
        if name == "build_script_build" {
            continue;
        }
        let wanted =
            format!("{:016x}", dependency[3].as_u64().expect("a fingerprint").swap_bytes());
        // Another version of a crate has a name such as `wgpu_29`, and its files the crate's own.
        let own = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let own = if name[own.len()..].starts_with('_') { own } else { name };
        let library = units
            .iter()
            .filter(|unit| {
                fs::read(unit.join(format!("lib-{own}"))).is_ok_and(|it| it == wanted.as_bytes())
            })
            .filter_map(|unit| Some(deps.join(format!("lib{own}-{}.rlib", hash_of(unit)?))))
            .find(|library| library.exists())
            .unwrap_or_else(|| {
                panic!("`{name}` was rebuilt after this test: run cargo test again")
            });
        flags.push(format!("--extern={name}={}", library.display()));
    }
    flags
});
