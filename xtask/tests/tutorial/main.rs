//! Follows `docs/tutorial.md` word for word, and looks at the window after each step.
#![cfg(target_os = "linux")]

mod page;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use page::Action;
use tempfile::TempDir;
use test_kit::{Colors, Screen, repository};

struct Reader {
    steps: std::vec::IntoIter<Vec<Action>>,
    folder: PathBuf,
    watch: Option<Child>,
    screen: Screen,
    home: TempDir,
}

impl Reader {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        // With the workspace's own profile and versions, cargo need not build wgpu again.
        fs::create_dir(home.path().join(".cargo")).unwrap();
        let profile = "profile.dev.debug = false";
        fs::write(home.path().join(".cargo/config.toml"), profile).unwrap();
        let steps = page::steps(&fs::read_to_string(repository("docs/tutorial.md")).unwrap());
        let folder = home.path().to_owned();
        Self { steps: steps.into_iter(), folder, watch: None, screen: Screen::start(), home }
    }

    fn next_step(&mut self) {
        let actions = self.steps.next().expect("the page has another step");
        if actions.iter().any(|action| matches!(action, Action::Run(_))) {
            self.stop();
        }
        for action in actions {
            match action {
                Action::Run(lines) => lines.iter().for_each(|line| self.run(line)),
                Action::Write { file, text } => fs::write(self.folder.join(file), text).unwrap(),
                Action::Append { file, text } => self.change(&file, |old| format!("{old}\n{text}")),
                Action::Change { file, edits } => self.change(&file, |old| {
                    edits.iter().fold(old, |text, [from, to]| {
                        assert_eq!(text.matches(from).count(), 1, "{from} in {file}");
                        text.replace(from, to)
                    })
                }),
            }
        }
    }

    fn change(&self, file: &str, change: impl FnOnce(String) -> String) {
        let path = self.folder.join(file);
        fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    }

    fn run(&mut self, line: &str) {
        let words: Vec<_> = line.split(' ').collect();
        let mut command = match words[..] {
            ["cd", folder] => {
                self.folder.push(folder);
                fs::copy(repository("Cargo.lock"), self.folder.join("Cargo.lock")).unwrap();
                return;
            }
            ["cargo", "shader", ..] => Command::new(env!("CARGO_BIN_EXE_cargo-shader")),
            ["cargo", ..] => Command::new(env!("CARGO")),
            _ => panic!("the test cannot run `{line}`"),
        };
        let log = File::create(self.home.path().join("log")).unwrap();
        self.screen
            .attach(&mut command)
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
            .env("CARGO_NET_OFFLINE", "true")
            .env("SHADER_CACHE_DIR", self.home.path().join("cache"))
            .env("SHADER_RELOAD_DIR", self.home.path().join("published"))
            .stderr(log);
        if words.contains(&"watch") {
            self.watch = Some(command.spawn().unwrap());
        } else {
            assert!(command.status().unwrap().success(), "{line}:\n{}", self.log());
        }
    }

    /// As Ctrl-C does.
    fn stop(&mut self) {
        if let Some(mut watch) = self.watch.take() {
            let mut kill = Command::new("sh");
            let _ = kill.args(["-c", "kill -s INT \"$0\"", &watch.id().to_string()]).status();
            let _ = watch.wait();
        }
    }

    fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// Waits until a good part of the window has each of these colours, given as the shader gives
    /// them. The reader must meet no error or warning on the way.
    #[track_caller]
    fn sees(&self, wanted: &[[f32; 3]]) {
        let mut colors = Colors::new();
        for _ in 0..3000 {
            let log = self.log();
            assert!(!log.contains("error:") && !log.contains("warning:"), "{log}");
            colors = self.screen.colors();
            if wanted.iter().all(|color| area(&colors, *color) > 200) {
                return;
            }
            std::thread::sleep(Duration::from_millis(300));
        }
        panic!("the window has {colors:?}, and the terminal says:\n{}", self.log());
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The window's format is sRGB.
fn area(colors: &Colors, linear: [f32; 3]) -> usize {
    let wanted = linear.map(|value| 255.0 * (1.055 * value.powf(1.0 / 2.4) - 0.055).max(0.0));
    let is_near =
        |color: &[u8; 3]| (0..3).all(|at| (f32::from(color[at]) - wanted[at]).abs() < 2.0);
    colors.iter().filter(|(color, _)| is_near(color)).map(|(_, count)| count).sum()
}

#[test]
#[ignore = "needs lavapipe and Xvfb"]
fn whole_game_each_step_draws_what_the_page_says() {
    // The cube turns about the vertical, so the light on its top stays the same.
    let top = |light: f32| [[light; 3], [light, 0.2 * light, 0.0]];
    let mut reader = Reader::new();
    for colors in [
        &[[1.0, 0.5, 0.1]][..],
        &[[0.0, 0.5, 1.0]],
        &[[0.0, 1.0, 0.0]],
        &top(1.0),
        &top(0.05 + 0.8),
        &top(0.05 + 0.28),
        &top(0.5),
    ] {
        reader.next_step();
        reader.sees(colors);
    }
    // The other variant comes round again.
    reader.sees(&top(0.05 + 0.28));
    assert!(reader.steps.next().is_none());
}
