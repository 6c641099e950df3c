//! A process that holds a device.
//!
//! It reads one request a line, and answers each with one line: `ran` and the result's words in
//! decimal, or `refused` or `failed` and a reason. A request is a [`Dispatch`] as JSON, except for
//! Direct3D's worker.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::NamedTempFile;

use super::dispatch::Dispatch;
use super::{Outcome, gl, vulkan, wgpu};
use crate::gl::Gl;
use crate::gpu::Gpu;
use crate::versions::{wgpu_29, wgpu_30};

/// A request that takes longer has hung. It is long because the machine may be busy.
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Drivers keep some memory of each shader, so a process is replaced after this many.
const REQUESTS_IN_A_LIFE: usize = 500;

pub struct Worker {
    command: Command,
    process: Option<Process>,
}

struct Process {
    child: Child,
    requests: ChildStdin,
    answers: Receiver<Outcome>,
    log: NamedTempFile,
    asked: usize,
}

impl Worker {
    /// This package's program `dispatch`, which cargo builds along with the package's tests.
    pub fn own(api: &str) -> Self {
        let test = env::current_exe().unwrap();
        let name = format!("dispatch{}", env::consts::EXE_SUFFIX);
        let mut places = test.ancestors().skip(1).map(|folder| folder.join(&name));
        let program: PathBuf = places.find(|it| it.is_file()).expect("cargo has built `dispatch`");
        let mut worker = Self::installed(program);
        worker.command.arg(api);
        worker
    }

    /// A program from `scripts/install-tools`.
    pub fn installed(program: impl AsRef<std::ffi::OsStr>) -> Self {
        let mut command = Command::new(program);
        // Each shader runs once, so Mesa's time to optimise it or to store it would be wasted.
        command.env("GALLIVM_PERF", "nopt").env("MESA_SHADER_CACHE_DISABLE", "true");
        // Otherwise vkd3d does not say why it fails.
        command.env("VKD3D_DEBUG", "err").env("VKD3D_SHADER_DEBUG", "warn");
        Self { command, process: None }
    }

    pub fn ask(&mut self, request: &str) -> Outcome {
        let mut process = self.process.take().unwrap_or_else(|| self.start());
        let logged = process.log.as_file().metadata().unwrap().len() as usize;
        // If the process has gone, so has the sender of its answers.
        _ = process.requests.write_all(format!("{request}\n").as_bytes());
        process.asked += 1;
        let outcome = match process.answers.recv_timeout(TIME_LIMIT) {
            Ok(outcome) => outcome,
            Err(RecvTimeoutError::Timeout) => Outcome::Failed("the driver hung".into()),
            Err(RecvTimeoutError::Disconnected) => {
                Outcome::Failed(format!("the driver stopped ({})", process.child.wait().unwrap()))
            }
        };
        // After a failure the device may be lost, so the process is not kept.
        if let Outcome::Failed(reason) = outcome {
            let log = fs::read(&process.log).unwrap();
            return Outcome::Failed(format!(
                "{reason}\n{}",
                String::from_utf8_lossy(&log[logged..])
            ));
        }
        self.process = (process.asked < REQUESTS_IN_A_LIFE).then_some(process);
        outcome
    }

    fn start(&mut self) -> Process {
        let log = NamedTempFile::new().unwrap();
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let mut child = self.command.spawn().unwrap_or_else(|error| {
            let program = self.command.get_program();
            panic!("cannot run {program:?}: {error}; `scripts/install-tools` installs it")
        });
        let (sender, answers) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || lines.filter_map(|it| parse(&it)).try_for_each(|it| sender.send(it)));
        Process { requests: child.stdin.take().unwrap(), child, answers, log, asked: 0 }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A line that is no answer is a driver's own.
fn parse(line: &str) -> Option<Outcome> {
    let (verdict, rest) = line.split_once(' ').unwrap_or((line, ""));
    match verdict {
        "ran" => {
            Some(Outcome::Ran(rest.split_whitespace().map(|it| it.parse().unwrap()).collect()))
        }
        "refused" => Some(Outcome::Refused(rest.into())),
        "failed" => Some(Outcome::Failed(rest.into())),
        _ => None,
    }
}

/// The worker's side, for `vulkan`, `gl` or a wgpu. It returns when its input ends.
pub fn serve(api: &str) {
    match api {
        "vulkan" => answer(&vulkan::Device::open(), vulkan::Device::run),
        "wgpu" => answer(&Gpu::vulkan(), wgpu::run),
        "wgpu-29" => answer(&wgpu_29::Gpu::vulkan(), wgpu_29::worker::run),
        "wgpu-30" => answer(&wgpu_30::Gpu::vulkan(), wgpu_30::worker::run),
        "gl" => answer(&Gl::new(), gl::run),
        _ => panic!("there is no worker for `{api}`"),
    }
}

fn answer<D>(device: &D, run: fn(&D, &Dispatch) -> Outcome) {
    for request in io::stdin().lines() {
        match run(device, &serde_json::from_str(&request.unwrap()).unwrap()) {
            Outcome::Ran(words) => {
                println!("ran {}", words.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
            }
            Outcome::Refused(reason) => println!("refused {}", reason.replace('\n', " ")),
            Outcome::Failed(reason) => println!("failed {}", reason.replace('\n', " ")),
        }
    }
}

#[cfg(all(test, unix))]
#[test]
fn a_crash_fails_one_request_and_the_next_gets_a_new_process() {
    let mut worker = Worker::installed("sh");
    worker
        .command
        .args(["-c", "while read n; do [ $n = 0 ] && echo oh >&2 && exit 3; echo ran $n; done"]);
    assert_eq!(worker.ask("7"), Outcome::Ran(vec![7]));
    assert_eq!(
        worker.ask("0"),
        Outcome::Failed("the driver stopped (exit status: 3)\noh\n".into())
    );
    assert_eq!(worker.ask("8"), Outcome::Ran(vec![8]));
}
