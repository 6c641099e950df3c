//! The build farm, with buildbox-casd as the server and its worker.

mod faults;
mod login;

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use test_kit::Project;

use crate::remote::free_port;
use crate::{Ran, Running, await_that, command, tree};

const SECRET: &str = "s3cret-w0rd";
const VARIANTS: usize = 4;
/// Unless the farm fails, no run is then made on this machine.
const NO_CORES: (&str, &str) = ("SHADER_REMOTE_LOCAL_JOBS", "0");

/// A server, and a folder that its worker shares with the test.
struct Farm {
    _server: Running,
    port: u16,
    site: Project,
}

fn await_port(port: u16) {
    await_that(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
}

impl Farm {
    fn start() -> Self {
        let (site, port) = (Project::new().file("shared/.keep", ""), free_port());
        let mut casd = Command::new("casd");
        casd.arg(port.to_string())
            .arg(site.path("storage"))
            .env("WORKER_FOLDER", site.path("shared"));
        let server = casd.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let _server = Running(server.expect("`scripts/test` installs the server"));
        await_port(port);
        Self { _server, port, site }
    }

    fn address(&self) -> String {
        format!("grpc://127.0.0.1:{}", self.port)
    }

    /// Writes a script around glslang, and gives its path. On the worker it first does `there`, and
    /// on this machine `here`, in the shared folder.
    fn wrapper(&self, there: &str, here: &str) -> String {
        let (path, folder) = (self.site.path("shared/glslang"), self.site.path("shared"));
        let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let real = on_path.iter().map(|it| it.join("glslang")).find(|it| it.exists()).unwrap();
        let text = format!(
            "#!/bin/sh\nown=$PWD\ncd '{}'\nif [ -z \"$IS_CLIENT\" ]; then :; {there}\nelse :; {here}\nfi\n\
             cd \"$own\"\nexec '{}' \"$@\"\n",
            folder.display(),
            real.display()
        );
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path.display().to_string()
    }
}

/// One GLSL shader, whose variants each take a run.
fn game(variants: usize) -> Project {
    let values: Vec<_> = (0..variants).collect();
    let source = "#version 450\n#include \"shade.h\"\nlayout(location = 0) out float x;\nvoid main() { x = SHADE; }";
    let project =
        Project::new().file("src/main.rs", "").settings(&format!("variants.N = {values:?}"));
    project.file("shaders/a.frag", source).file("shaders/shade.h", "#define SHADE float(N)")
}

struct Built {
    ran: Ran,
    files: BTreeMap<String, Vec<u8>>,
}

/// With an empty cache and one core.
fn try_build(project: &Project, environment: &[(&str, &str)]) -> Ran {
    ["out", "cache"].iter().for_each(|folder| _ = fs::remove_dir_all(project.path(folder)));
    let mut build = command(project, &["build", "-j1", "--out-dir=out", "--message-format=json"]);
    build.env("IS_CLIENT", "1").env("SHADER_REMOTE_TIMEOUT", "600");
    let ran = Ran::of(build.envs(environment.iter().copied()));
    assert!(!ran.stdout.contains(SECRET) && !ran.stderr.contains(SECRET));
    ran
}

fn build(project: &Project, environment: &[(&str, &str)]) -> Built {
    Built { ran: try_build(project, environment).exits(0), files: tree(&project.path("out")) }
}

fn build_on(address: &str, project: &Project, more: &[(&str, &str)]) -> Built {
    build(project, &[&[("SHADER_REMOTE_EXECUTOR", address)], more].concat())
}

impl Built {
    /// The runs whose results came from a worker, and the actions that were answered.
    fn farmed(&self) -> [usize; 2] {
        let line = self.ran.stderr.lines().find_map(|line| line.trim().strip_prefix("Farmed "));
        let words: Vec<_> = line.unwrap_or_default().split(' ').collect();
        [0, 5].map(|at| words.get(at).and_then(|it| it.parse().ok()).unwrap_or(0))
    }

    /// It has the bytes of `local`, and one warning with `reason` or else none.
    #[track_caller]
    fn assert_like(self, local: &Self, reason: Option<&str>) -> Self {
        let warnings = self.ran.lines("diagnostic");
        let says = |reason| {
            warnings.len() == 1 && warnings[0]["message"].as_str().unwrap().contains(reason)
        };
        assert!(reason.map_or(warnings.is_empty(), says), "{warnings:?}");
        assert!(self.files == local.files);
        self
    }
}

#[test]
#[ignore = "needs buildbox-casd, glslang and slangc"]
fn a_farm_builds_the_same_bytes_in_batches() {
    let (farm, project) = (Farm::start(), game(VARIANTS));
    let slang =
        "import shade;\n[shader(\"fragment\")] float main() : SV_Target { return shade(); }";
    project
        .file("shaders/b.slang", slang)
        .file("shaders/shade.slang", "float shade() { return N; }");
    // An argument is no shell's to read.
    let arguments = r#"glslang-args = ["--preamble-text", "// it's $(exit 1) \"; exit 1"]"#;
    project.settings(&format!("variants.N = [0, 1, 2, 3]\n{arguments}"));
    let local = build(&project, &[]);
    let one_at_a_time = [NO_CORES, ("SHADER_REMOTE_JOBS", "1")];
    let [runs, actions] =
        build_on(&farm.address(), &project, &one_at_a_time).assert_like(&local, None).farmed();
    assert!(runs == 2 * VARIANTS && actions < runs, "{runs} runs in {actions} actions");

    // A worker's refusal reads as this machine's.
    project.file("shaders/shade.h", "#define SHADE missing + N");
    let on_farm =
        try_build(&project, &[("SHADER_REMOTE_EXECUTOR", &farm.address()), NO_CORES]).exits(1);
    assert_eq!(on_farm.lines("diagnostic"), try_build(&project, &[]).lines("diagnostic"));
    assert!(on_farm.stderr.contains("Farmed 8 of 8"), "{}", on_farm.stderr);
}

#[test]
#[ignore = "needs buildbox-casd and glslang"]
fn the_cores_work_beside_the_farm() {
    let (farm, project) = (Farm::start(), game(20));
    // A run here lasts until the worker has made some, so that both get their turn.
    let waits = "[ \"$1\" = --version ] || until [ -e begun ]; do sleep 0.1; done; echo >> here";
    let wrapper = farm
        .wrapper("[ \"$1\" != --version ] || { [ ! -e first ] || : > begun; : > first; }", waits);
    let settings = [("SHADER_GLSLANG", &*wrapper), ("SHADER_REMOTE_JOBS", "1")];
    let [runs, _] = build_on(&farm.address(), &project, &settings).farmed();
    let here = fs::read(farm.site.path("shared/here")).unwrap().len() - 1;
    assert!(runs > 0 && here > 0 && runs + here == 20, "{runs} and {here}");
}

#[test]
#[ignore = "needs buildbox-casd and glslang"]
fn the_worker_gets_the_platform_properties() {
    let (farm, project) = (Farm::start(), game(1));
    let wrapper = farm.wrapper("id -u > user", "");
    let platform = ("SHADER_REMOTE_PLATFORM", "unixUID=1234,OSFamily=linux");
    build_on(&farm.address(), &project, &[NO_CORES, ("SHADER_GLSLANG", &wrapper), platform]);
    assert_eq!(fs::read_to_string(farm.site.path("shared/user")).unwrap(), "1234\n");
}

#[test]
#[ignore = "needs buildbox-casd, glslang and spirv-opt"]
fn cheap_runs_stay_here() {
    let (farm, project) = (Farm::start(), game(1));
    project.settings("defines.N = 1\noptimize = 'speed'");
    let ran = build_on(&farm.address(), &project, &[NO_CORES]).ran;
    assert!(ran.stderr.contains("Farmed 1 of 2 runs"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs buildbox-casd and glslang"]
fn files_too_large_for_one_message_make_the_trip() {
    let (farm, project) = (Farm::start(), game(1));
    // The source is in the module that comes back.
    let padding = format!("#define SHADE 1.0\n#define UNUSED {}", "1 + ".repeat(1 << 20));
    project.file("shaders/shade.h", padding).settings("debug-info = true");
    let built = build_on(&farm.address(), &project, &[NO_CORES]);
    assert_eq!(built.assert_like(&build(&project, &[]), None).farmed(), [1, 1]);
}

#[test]
#[ignore = "needs buildbox-casd and glslang"]
fn the_same_server_is_the_teams_cache() {
    let (farm, project) = (Farm::start(), game(VARIANTS));
    let address = farm.address();
    let cache = [("SHADER_CACHE_REMOTE", &*address), ("SHADER_CACHE_REMOTE_TIMEOUT", "60")];
    let alone = build(&project, &cache);
    let writer = build_on(
        &address,
        &project,
        &[cache[0], cache[1], ("SHADER_CACHE_REMOTE_WRITE", "1"), NO_CORES],
    );
    assert_eq!(writer.assert_like(&alone, None).ran.counts(), [VARIANTS as u64, 0, 0]);
    assert_eq!(
        build(&project, &cache).assert_like(&alone, None).ran.counts(),
        [0, VARIANTS as u64, 0]
    );
}
