//! Running a program that may never end.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::temporary::tempfile;
use super::tool::Tool;
use crate::model::problem::Problem;

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Gives another limit, in seconds.
const TIME_LIMIT_VARIABLE: &str = "SHADER_TOOL_TIMEOUT";
/// What a program prints beyond this is dropped.
const MAX_OUTPUT: u64 = 64 << 20;

pub fn run(
    tool: Tool,
    program: &Path,
    folder: &Path,
    arguments: &[String],
) -> Result<Output, Problem> {
    let (name, limit) = (tool.name(), time_limit()?);
    let no_room = |error| no_room(tool, &error);
    // Files and not pipes: a pipe stays open for as long as any child of the program lives.
    let logs = [tempfile().map_err(no_room)?, tempfile().map_err(no_room)?];
    match run_within(Command::new(program).args(arguments).current_dir(folder), logs, limit) {
        Ok(Some(output)) => {
            // A program does not notice that its log was cut, so see whether it can have been.
            tempfile().and_then(|mut it| it.write_all(&[0; 512])).map_err(no_room)?;
            Ok(output)
        }
        Ok(None) => {
            let seconds = limit.as_secs_f64();
            Err(Problem::new(format!("{name} did not finish in {seconds} s and was stopped"))
                .help(format!("set {TIME_LIMIT_VARIABLE} to the seconds that it may take")))
        }
        Err(error) => {
            Err(Problem::new(format!("cannot run {name} at {}: {error}", program.display())))
        }
    }
}

pub fn no_room(tool: Tool, error: &io::Error) -> Problem {
    let (name, folder) = (tool.name(), env::temp_dir());
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    Problem::new(format!("cannot write a temporary file for {name}: {error}"))
        .help(format!("make room in {}, or set {variable} to another folder", folder.display()))
}

fn time_limit() -> Result<Duration, Problem> {
    let Some(text) = env::var(TIME_LIMIT_VARIABLE).ok().filter(|text| !text.is_empty()) else {
        return Ok(TIME_LIMIT);
    };
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(
        || Problem::new(format!("{TIME_LIMIT_VARIABLE} is `{text}`, not a number of seconds")),
    )
}

fn run_within(
    command: &mut Command,
    [stdout, stderr]: [File; 2],
    limit: Duration,
) -> io::Result<Option<Output>> {
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn()?;
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(Output { status, stdout: read(stdout)?, stderr: read(stderr)? }));
        }
        let elapsed = start.elapsed();
        if elapsed > limit {
            stop(&mut child)?;
            return Ok(None);
        }
        // Noticing the end late costs about 2% of the run.
        thread::sleep((elapsed / 32).clamp(Duration::from_micros(500), Duration::from_millis(50)));
    }
}

fn read(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Also stops what the program started, since it may be a script around the real compiler. A
/// process group of its own would do that too, but would hide it from Ctrl-C.
fn stop(child: &mut Child) -> io::Result<()> {
    const STOP_TREE: &str = r#"
        tree() {
            echo "$1"
            for child in $(cat /proc/"$1"/task/*/children || pgrep -P "$1"); do tree "$child"; done
        }
        kill -KILL $(tree "$0")"#;
    let (program, arguments): (_, &[&str]) = if cfg!(windows) {
        ("taskkill", &["/T", "/F", "/PID"])
    } else {
        ("/bin/sh", &["-c", STOP_TREE])
    };
    // Where this fails, the program itself is still stopped.
    _ = Command::new(program).args(arguments).arg(child.id().to_string()).output();
    child.kill()?;
    child.wait().map(drop)
}
