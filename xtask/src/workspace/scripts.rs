//! The settings that a package's build script makes with `Config`.
//!
//! They are Rust, so only running the script tells what they are. Stable cargo has no command for
//! that alone, and `cargo check` is the cheapest that includes it. So a script whose text shows that
//! it sets nothing is not run.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use cargo_metadata::{Message, Package};
use proc_macro2::{TokenStream, TokenTree};
use shader_build::Config;
use shader_build::session::plumbing::absolute;
use toml_edit::Item;

use super::features::Build;
use super::packages::{depends_on_shader_build, read};
use crate::failure::Failure;

/// What one package's script has set.
#[derive(Clone, Default)]
pub struct Script {
    pub config: Config,
    /// The files of which an edit may change that.
    pub inputs: Vec<PathBuf>,
}

/// The package's script, and whether it may set anything.
pub fn find(manifest: &Path) -> Option<(PathBuf, bool)> {
    let document = read(manifest);
    let name = match document.get("package")?.get("build") {
        Some(build) if build.as_bool() == Some(false) => return None,
        build => build.and_then(Item::as_str).unwrap_or("build.rs"),
    };
    let path = absolute(&manifest.with_file_name(name));
    let text = fs::read_to_string(&path).ok().filter(|_| depends_on_shader_build(&document))?;
    Some((path, may_configure(&text)))
}

/// It does if it names `Config`, or leaves the call of `compile` to another file or crate.
fn may_configure(text: &str) -> bool {
    fn add_words(tokens: TokenStream, words: &mut Vec<String>) {
        for token in tokens {
            match token {
                TokenTree::Ident(word) => words.push(word.to_string()),
                TokenTree::Group(group) => add_words(group.stream(), words),
                _ => {}
            }
        }
    }
    let mut words = Vec::new();
    add_words(text.trim_start_matches('\u{feff}').parse().unwrap_or_default(), &mut words);
    let is_plain = |rest: &[String]| matches!(rest, [_, new, last, ..] if new == "new" && last.ends_with("compile"));
    let has = |word: &str| words.iter().any(|it| it == word);
    let calls = has("shader_build") && (has("compile") || has("try_compile"));
    !calls || (0..words.len()).any(|at| words[at] == "Config" && !is_plain(&words[at..]))
}

/// What one `cargo check` told of the scripts that it ran.
pub struct Checked {
    /// By the package's manifest.
    out_dirs: HashMap<PathBuf, PathBuf>,
    /// By the same, the lists that rustc made of the sources of its script or else its library.
    source_lists: HashMap<PathBuf, Vec<PathBuf>>,
    /// What rustc said of each script, by its path.
    errors: HashMap<PathBuf, String>,
    log: String,
    workspace_root: PathBuf,
}

impl Checked {
    /// With `stops_early`, each script that can ends before it has compiled anything.
    pub fn run(build: &Build, roots: &[&Package], stops_early: bool) -> Result<Self, Failure> {
        let mut cargo = build.command("check", roots);
        cargo.envs(stops_early.then_some((Config::ONLY_ASKED, "1")));
        // An error in one crate must not keep the script of the next from running.
        cargo.args([
            "--keep-going",
            "--message-format=json",
            "--profile",
            build.settings.profile(),
        ]);
        cargo.args(build.has_examples.then_some("--examples"));
        cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let cannot = |error| format!("cannot run `cargo check`: {error}");
        let mut cargo = cargo.spawn().map_err(cannot)?;
        let (stdout, stderr) = (cargo.stdout.take(), cargo.stderr.take());
        let log = std::thread::spawn(|| stderr.map(show_progress).unwrap_or_default());

        let (mut manifests, mut out_dirs) = (HashMap::new(), Vec::new());
        let (mut source_lists, mut errors) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, String>::new());
        let messages = stdout.into_iter().flat_map(|it| Message::parse_stream(BufReader::new(it)));
        for message in messages.map_while(Result::ok) {
            match message {
                Message::CompilerArtifact(artifact) => {
                    let manifest = artifact.manifest_path.into_std_path_buf();
                    let built = artifact.filenames.first().map(|it| it.as_std_path());
                    let lists =
                        built.map(|it| source_lists_of(it, artifact.target.is_custom_build()));
                    source_lists
                        .entry(manifest.clone())
                        .or_default()
                        .extend(lists.into_iter().flatten());
                    manifests.insert(artifact.package_id, manifest);
                }
                Message::BuildScriptExecuted(it) => out_dirs.push((it.package_id, it.out_dir)),
                Message::CompilerMessage(it) if it.target.is_custom_build() => {
                    let all = errors.entry(it.target.src_path.into_std_path_buf()).or_default();
                    all.extend(it.message.rendered);
                }
                _ => {}
            }
        }
        cargo.wait().map_err(cannot)?;
        let out_dirs = out_dirs.into_iter().filter_map(|(id, out_dir)| {
            Some((manifests.get(&id)?.clone(), out_dir.into_std_path_buf()))
        });
        Ok(Self {
            out_dirs: out_dirs.collect(),
            source_lists,
            errors,
            log: log.join().unwrap_or_default(),
            workspace_root: build.metadata.workspace_root.clone().into(),
        })
    }

    /// `helpers` are the manifests of the crates that its script is built with, from folders.
    pub fn script(
        &self,
        name: &str,
        manifest: &Path,
        helpers: &[PathBuf],
    ) -> Option<Result<Script, Failure>> {
        let (file, printed) = match self.out_dirs.get(manifest) {
            Some(out_dir) => {
                let printed = fs::read_to_string(out_dir.with_file_name("output"));
                (out_dir.join(Config::FILE), printed.unwrap_or_default())
            }
            None => {
                let printed = self.printed_in_failure(name)?;
                let file = printed.lines().find_map(|it| it.strip_prefix(Config::ANNOUNCEMENT))?;
                (file.into(), printed)
            }
        };
        let config = match fs::read(&file).map(|bytes| Config::from_bytes(&bytes)) {
            Ok(Some(config)) => config,
            // The script has not called shader-build this time.
            Err(_) => Config::new(),
            Ok(None) => {
                let message =
                    format!("`{name}` has another release of shader-build than this program");
                return Some(Err(message.into()));
            }
        };
        let lists = helpers.iter().map(PathBuf::as_path).chain([manifest]);
        let lists = lists.filter_map(|it| Some((it == manifest, self.source_lists.get(it)?)));
        let is_scripts = |list: &&PathBuf| {
            list.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"build_script_"))
        };
        let lists =
            lists.flat_map(|(is_own, all)| all.iter().filter(move |it| !is_own || is_scripts(it)));
        let mut inputs: Vec<_> =
            lists.flat_map(|list| sources(list, &self.workspace_root)).collect();
        inputs.extend(named_inputs(&printed, manifest));
        Some(Ok(Script { config, inputs }))
    }

    /// Cargo shows what a script that failed has printed.
    fn printed_in_failure(&self, name: &str) -> Option<String> {
        let start = format!("failed to run custom build command for `{name} v");
        let lines = self.log.split_once(&start)?.1.lines();
        let lines = lines.take_while(|line| !line.starts_with("error"));
        Some(lines.flat_map(|line| [line.trim_start(), "\n"]).collect())
    }

    /// Why the script at `path` told nothing.
    pub fn failure(&self, name: &str, path: &Path) -> Failure {
        let from_cargo = self.log.find("error: ").map_or("", |start| &self.log[start..]);
        let cause = self.errors.get(path).map_or(from_cargo, String::as_str).trim_end();
        format!(
            "the settings of `{name}` are in its build script, which cargo could not run:\n{cause}"
        )
        .into()
    }
}

/// Gives all that cargo says, and shows what it is busy with, which may take minutes.
fn show_progress(stderr: impl Read) -> String {
    const BUSY: [&str; 4] = ["Blocking ", "Checking ", "Compiling ", "Download"];
    let mut log = String::new();
    for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        if line.starts_with(' ') && BUSY.iter().any(|it| line.trim_start().starts_with(it)) {
            anstream::eprintln!("{line}");
        }
        log.extend([&line, "\n"]);
    }
    log
}

/// rustc leaves `NAME-HASH.d` beside `libNAME-HASH.rlib`, and a script has a folder of its own.
fn source_lists_of(built: &Path, is_script: bool) -> Vec<PathBuf> {
    if is_script {
        let files = built.parent().and_then(|it| fs::read_dir(it).ok()).into_iter().flatten();
        let files = files.flatten().map(|entry| entry.path());
        return files.filter(|it| it.extension().is_some_and(|it| it == "d")).collect();
    }
    let stem = built.file_stem().and_then(|stem| stem.to_str()?.strip_prefix("lib"));
    Vec::from_iter(stem.map(|stem| built.with_file_name(format!("{stem}.d"))))
}

/// Each source has a rule of its own, with nothing after its colon.
fn sources(list: &Path, workspace_root: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(list).unwrap_or_default();
    let paths = text.lines().filter_map(|line| line.strip_suffix(':'));
    let paths = paths.map(|path| absolute(&workspace_root.join(path.replace("\\ ", " "))));
    paths.filter(|path| path.is_file()).collect()
}

/// The files that the script told cargo of before it called shader-build.
fn named_inputs(printed: &str, manifest: &Path) -> Vec<PathBuf> {
    let lines = printed.lines().take_while(|line| !line.starts_with(Config::ANNOUNCEMENT));
    let paths = lines.filter_map(|line| {
        line.strip_prefix("cargo:")?.trim_start_matches(':').strip_prefix("rerun-if-changed=")
    });
    let paths = paths.map(|path| absolute(&manifest.with_file_name("").join(path)));
    paths.filter(|path| path.is_file()).collect()
}

#[test]
fn only_a_script_that_may_set_something_is_run() {
    for (body, expected) in [
        ("shader_build::compile(); // no Config here", false),
        ("shader_build::Config::new().try_compile().unwrap();", false),
        ("shader_build::Config::new().define(\"N\", 8).compile();", true),
        ("let mut all = shader_build::Config::new(); all.dir(\"a\"); all.compile();", true),
        ("helper::build_shaders();", true),
    ] {
        assert_eq!(may_configure(&format!("fn main() {{\n{body}\n}}")), expected, "{body}");
    }
}
