use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;
use test_kit::Project;

use crate::{Running, await_that, command, fragment, link, package, run, signal, tree, workspace};

/// Enough shaders for a save to get a quick round.
const MANY: usize = 60;

pub struct Daemon {
    process: Running,
    lines: Receiver<Value>,
    project: Project,
}

impl Daemon {
    pub fn command(project: &Project) -> Command {
        command(project, &["watch", "--message-format=json", "--out-dir=out"])
    }

    pub fn start(project: &Project, more: &[&str]) -> Self {
        Self::spawn(project, Self::command(project).args(more))
    }

    /// Returns after the first round.
    pub fn spawn(project: &Project, watch: &mut Command) -> Self {
        let mut process =
            Running(watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let (stdout, (sender, lines)) =
            (BufReader::new(process.0.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        let daemon = Self { process, lines, project: project.clone() };
        daemon.round();
        daemon
    }

    /// The lines up to and with the next `finished`.
    #[track_caller]
    pub fn round(&self) -> Vec<Value> {
        let mut lines: Vec<Value> = Vec::new();
        while lines.last().is_none_or(|line| line["reason"] != "finished") {
            lines.push(self.lines.recv_timeout(Duration::from_secs(120)).expect("no round came"));
        }
        lines
    }

    /// The shaders that the next round compiles.
    #[track_caller]
    fn compiled(&self) -> Vec<String> {
        let lines = self.round().into_iter().filter(|line| line["cached"] == false);
        lines.map(|line| line["shader"].as_str().unwrap().to_owned()).collect()
    }

    /// Waits until a shader's artifact holds a number, whichever round puts it there.
    #[track_caller]
    pub fn builds(&self, shader: &str, number: u32) {
        let path = self.project.path(&format!("out/wgsl/{shader}.wgsl"));
        await_that(|| fs::read_to_string(&path).is_ok_and(|it| it.contains(&number.to_string())));
    }

    /// Waits for the round after which a shader's artifact holds `text`.
    #[track_caller]
    pub fn reaches(&self, shader: &str, text: impl ToString) {
        let path = self.project.path(&format!("out/wgsl/{shader}.wgsl"));
        while {
            self.round();
            !fs::read_to_string(&path).is_ok_and(|found| found.contains(&text.to_string()))
        } {}
    }
}

fn survives_the_ways_people_work(shaders: usize, flags: &[&str]) {
    let project = package(shaders)
        .settings("packages.engine = \"vendor/engine\"")
        .file("vendor/engine/shade.wgsl", "const SHADE = 20.0;");
    project
        .file("shaders/lit.wgsl", format!("import engine::shade::SHADE;\n{}", fragment("SHADE")));
    let daemon = Daemon::start(&project, flags);

    project
        .file("shaders/.s0.wgsl.swp", "x")
        .file("shaders/s0.wgsl~", "x")
        .file("shaders/s0.wgsl.tmp", fragment(101));
    fs::rename(project.path("shaders/s0.wgsl.tmp"), project.path("shaders/s0.wgsl")).unwrap();
    assert_eq!(daemon.compiled(), ["s0"]);
    project.file("shaders/s1.wgsl", fragment(102));
    daemon.reaches("s1", 102);
    project.file("vendor/engine/shade.wgsl", "const SHADE = 103.0;");
    daemon.reaches("lit", 103);

    project.file("shaders/s1.wgsl", fragment("oops"));
    while !daemon.round().iter().any(|line| line["line"] == 3) {}
    project.file("shaders/s1.wgsl", fragment(104));
    daemon.reaches("s1", 104);

    project.file("shaders/new/deep/a.wgsl", fragment(105));
    daemon.reaches("new/deep/a", 105);
    fs::rename(project.path("shaders/new"), project.path("shaders/moved")).unwrap();
    daemon.reaches("moved/deep/a", 105);
    project.file("shaders/moved/deep/a.wgsl", fragment(106));
    daemon.reaches("moved/deep/a", 106);
    assert!(!project.path("out/wgsl/new").exists());

    project.settings("tragets = []");
    while daemon.round().last().unwrap()["success"] == true {}
    project.settings("dir = \"other\"");
    while !daemon.round()[0]["message"].as_str().is_some_and(|message| message.contains("other")) {}
    for shade in [107, 108] {
        fs::remove_dir_all(project.path("other")).ok();
        project.file("other/b.wgsl", fragment(shade));
        daemon.reaches("b", shade);
    }
    project.file("other/b.wgsl", fragment(109));
    daemon.reaches("b", 109);
}

#[test]
fn events_survive_the_ways_people_work() {
    survives_the_ways_people_work(2, &[]);
}

#[test]
fn quick_rounds_survive_the_ways_people_work() {
    survives_the_ways_people_work(MANY, &[]);
}

#[test]
fn polling_survives_the_ways_people_work() {
    survives_the_ways_people_work(2, &["--poll"]);
}

#[test]
fn a_branch_switch_is_not_a_round_for_each_file() {
    let project = package(500);
    let daemon = Daemon::start(&project, &[]);
    (0..500).for_each(|number| {
        drop(project.file(&format!("shaders/s{number}.wgsl"), fragment(number + 1000)))
    });
    // It is one round unless a busy machine stalls the writer.
    let (mut compiled, mut rounds) = (0, 0);
    while compiled < 500 {
        compiled += daemon.compiled().len();
        rounds += 1;
    }
    assert!(compiled == 500 && rounds <= 5, "{compiled} in {rounds} rounds");
}

#[test]
fn the_last_of_many_quick_saves_is_built() {
    let project = package(1);
    let daemon = Daemon::start(&project, &[]);
    for shade in 1000..1100 {
        project.file("shaders/s0.wgsl", fragment(shade));
        std::thread::sleep(Duration::from_millis(shade % 7));
    }
    daemon.reaches("s0", 1099);
}

#[test]
fn a_second_daemon_leaves() {
    let project = package(1);
    let _first = Daemon::start(&project, &[]);
    assert!(run(&project, &["watch"]).exits(2).stderr.contains("already running"));
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no console here to send Ctrl-C to")]
fn ctrl_c_ends_a_daemon_and_another_can_start() {
    let project = package(1);
    let mut daemon = Daemon::start(&project, &[]);
    signal(daemon.process.0.id(), "INT");
    assert!(daemon.process.0.wait().unwrap().success());
    Daemon::start(&project, &[]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs a write that no event tells of")]
fn a_quick_round_says_what_a_full_one_would_and_a_full_one_follows() {
    let project = package(MANY);
    let daemon = Daemon::start(&project, &[]);
    // No event tells of a write through another hard link.
    fs::hard_link(project.path("shaders/s7.wgsl"), project.path("elsewhere")).unwrap();
    project.file("elsewhere", fragment(1001));
    project.file("draft", format!("const ADDED = 1002;\n{}", fragment("ADDED")));
    fs::rename(project.path("draft"), project.path("shaders/s3.wgsl")).unwrap();
    let round = daemon.round();
    assert!(round.len() == 2 && round[0]["shader"] == "s3", "{round:?}");
    assert_eq!([&round[1]["compiled"], &round[1]["cached"]], [1, MANY - 1]);
    assert_eq!(daemon.compiled(), ["s7"]);
    run(&project, &["build", "--out-dir=fresh"]).exits(0);
    assert!(tree(&project.path("out")) == tree(&project.path("fresh")));
}

#[test]
fn the_manifest_follows_constants_as_a_fresh_build_would() {
    let shader = |value| format!("const GAIN = {value}.0;\n{}", fragment("GAIN"));
    let project = package(MANY).file("shaders/s1.wgsl", shader(200));
    let daemon = Daemon::start(&project, &[]);
    for (name, value) in [("s1", 201), ("s2", 202), ("s1", 203)] {
        project.file(&format!("shaders/{name}.wgsl"), shader(value));
        daemon.reaches(name, value);
    }
    run(&project, &["build", "--out-dir=fresh"]).exits(0);
    let manifest = |folder| fs::read_to_string(project.path(folder).join("manifest.json")).unwrap();
    assert!(manifest("out").contains("203.0") && manifest("out") == manifest("fresh"));
}

#[test]
fn a_shader_that_another_imports_is_built_with_it() {
    let project = package(MANY);
    let source = |shade| format!("const SHADE = {shade};\n{}", fragment("SHADE"));
    project
        .file("shaders/s0.wgsl", source(1001))
        .file("shaders/s1.wgsl", fragment("package::s0::SHADE + 1"));
    let daemon = Daemon::start(&project, &[]);
    project.file("draft", source(1002));
    fs::rename(project.path("draft"), project.path("shaders/s0.wgsl")).unwrap();
    assert_eq!(daemon.compiled(), ["s0", "s1"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine makes no symbolic links")]
fn a_loop_of_links_does_not_start_round_after_round() {
    for flags in [&[][..], &["--poll"]] {
        let project = package(1);
        link(&project, ".", "shaders/loop");
        let daemon = Daemon::start(&project, flags);
        // Each round with wrong settings is reported, so extra ones would show.
        project.file("draft", "[package");
        fs::rename(project.path("draft"), project.path("Cargo.toml")).unwrap();
        assert_eq!(daemon.round().pop().unwrap()["success"], false);
        let lines =
            std::iter::from_fn(|| daemon.lines.recv_timeout(Duration::from_millis(500)).ok());
        assert!(lines.take(10).count() < 10);
    }
}

#[test]
fn games_are_told_of_wrong_settings() {
    let project = package(1);
    let daemon = Daemon::start(&project, &[]);
    let says = |text: &str| {
        let mut files = tree(&project.path("reload")).into_iter();
        let (_, manifest) = files.find(|(path, _)| path.ends_with("/manifest")).unwrap();
        String::from_utf8_lossy(&manifest).contains(text)
    };
    project.settings("tragets = []");
    while !daemon.round()[0]["message"].to_string().contains("tragets") {}
    assert!(says("unknown key `tragets`") && says("s0"));
    project.settings("");
    while daemon.round().pop().unwrap()["success"] == false {}
    assert!(!says("tragets") && says("s0"));
}

#[test]
fn packages_that_join_or_leave_the_workspace_leave_nothing_behind() {
    let names = ["a", "b", "c"];
    let project = workspace(&names.map(|name| (name, "[package.metadata.shaders]")));
    names
        .iter()
        .for_each(|name| drop(project.file(&format!("{name}/shaders/{name}.wgsl"), fragment(1))));
    run(&project, &["build", "a/shaders", "--out-dir=out/mine"]).exits(0);
    let daemon = Daemon::start(&project, &[]);
    for (members, expected) in [
        (&["a", "b"][..], &["a/wgsl/a.wgsl", "b/wgsl/b.wgsl", "mine/wgsl/a.wgsl"][..]),
        (&["b"], &["mine/wgsl/a.wgsl", "wgsl/b.wgsl"]),
        (&["a", "c"], &["a/wgsl/a.wgsl", "c/wgsl/c.wgsl", "mine/wgsl/a.wgsl"]),
    ] {
        project.file("draft", format!("[workspace]\nmembers = {members:?}\nresolver = \"3\""));
        fs::rename(project.path("draft"), project.path("Cargo.toml")).unwrap();
        assert_eq!(daemon.round().pop().unwrap()["success"], true);
        let files = tree(&project.path("out")).into_keys();
        assert_eq!(files.filter(|it| !it.ends_with("manifest.json")).collect::<Vec<_>>(), expected);
    }
}

#[test]
#[ignore = "needs slangc"]
fn an_edit_to_a_slang_module_is_published_to_games() {
    let shader =
        "import shade;\n[shader(\"fragment\")] float4 paint() : SV_Target { return shade(); }";
    let module = |value: &str| format!("float shade() {{ return {value}; }}");
    let project = package(0).settings("targets = ['wgsl']\ninclude = ['library']");
    project.file("shaders/lit.slang", shader).file("library/shade.slang", module("1111"));
    let _daemon = Daemon::start(&project, &[]);
    let publishes = |text: &str| {
        let files = || fs::read_dir(project.path("reload")).unwrap().flatten();
        let files = || files().flat_map(|folder| fs::read_dir(folder.path())).flatten().flatten();
        let has = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(text);
        await_that(|| files().any(|file| fs::read(file.path()).is_ok_and(has)));
    };
    publishes("1111f");
    for (path, value, published) in [
        ("library/shade.slang", "2222", "2222f"),
        ("library/shade.slang", "zork", "undefined identifier 'zork'"),
        ("shaders/shade.slang", "3333", "3333f"),
    ] {
        project.file(path, module(value));
        publishes(published);
    }
}
