use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;
use test_kit::Project;

use crate::{Running, command, fragment, package, run};

struct Daemon {
    process: Running,
    lines: Receiver<Value>,
    project: Project,
}

impl Daemon {
    fn start(project: &Project, more: &[&str]) -> Self {
        let mut watch = command(project, &["watch", "--message-format=json", "--out-dir=out"]);
        let mut process =
            Running(watch.args(more).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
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
    fn round(&self) -> Vec<Value> {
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

    /// Waits for the round after which a shader's artifact holds `text`.
    #[track_caller]
    fn reaches(&self, shader: &str, text: impl ToString) {
        let path = self.project.path(&format!("out/wgsl/{shader}.wgsl"));
        while {
            self.round();
            !fs::read_to_string(&path).is_ok_and(|found| found.contains(&text.to_string()))
        } {}
    }
}

fn survives_the_ways_people_work(flags: &[&str]) {
    let project = package(2)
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
    survives_the_ways_people_work(&[]);
}

#[test]
fn polling_survives_the_ways_people_work() {
    survives_the_ways_people_work(&["--poll"]);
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
fn a_second_daemon_leaves_and_ctrl_c_ends_the_first() {
    let project = package(1);
    let mut daemon = Daemon::start(&project, &[]);
    assert!(run(&project, &["watch"]).exits(2).stderr.contains("already running"));
    // SAFETY: it takes no pointers, and the process is our own child.
    unsafe { libc::kill(daemon.process.0.id() as libc::pid_t, libc::SIGINT) };
    assert!(daemon.process.0.wait().unwrap().success());
    Daemon::start(&project, &[]);
}
