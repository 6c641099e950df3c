//! Timing, and the rows of the table.

use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::Result;

/// In seconds.
pub fn time(work: impl FnOnce() -> Result) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64())
}

/// The median of each figure that `round` gives. The sides take turns, so drift hits them alike.
pub fn medians<const N: usize>(
    rounds: usize,
    round: impl FnMut(usize) -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut rounds = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|side| {
        rounds.sort_by(|a, b| a[side].total_cmp(&b[side]));
        rounds[rounds.len() / 2][side]
    }))
}

/// Runs a program that must succeed, and gives what it wrote to standard error.
pub fn run(command: &mut Command) -> Result<String> {
    let output =
        command.stdout(Stdio::null()).output().map_err(|error| format!("{command:?}: {error}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        Ok(stderr)
    } else {
        Err(format!("{command:?} failed:\n{stderr}").into())
    }
}

/// A program that runs until this is dropped.
pub struct Background(pub Child);

impl Background {
    /// Its CPU seconds so far.
    pub fn cpu(&self) -> Result<f64> {
        #[cfg(not(target_os = "linux"))]
        return Err("a running program's CPU time is measured only on Linux".into());
        #[cfg(target_os = "linux")]
        {
            let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
            // SAFETY: the calls only fill in `clock` and `time`.
            let is_read = unsafe {
                libc::clock_getcpuclockid(self.0.id() as libc::pid_t, &mut clock) == 0
                    && libc::clock_gettime(clock, &mut time) == 0
            };
            let seconds = is_read.then_some(time.tv_sec as f64 + time.tv_nsec as f64 / 1e9);
            Ok(seconds.ok_or("the program has ended")?)
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The CPU seconds of the programs that `work` runs.
pub fn cpu(work: impl FnOnce() -> Result) -> Result<f64> {
    let before = children_cpu();
    work()?;
    Ok(children_cpu() - before)
}

/// The CPU seconds of all the programs that have been waited for.
pub fn children_cpu() -> f64 {
    #[cfg(not(unix))]
    return f64::NAN;
    #[cfg(unix)]
    {
        // SAFETY: zeros are a valid `rusage`, and the call only fills it in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
            usage
        };
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        seconds(usage.ru_utime) + seconds(usage.ru_stime)
    }
}

/// Runs a program that must succeed, and gives its own peak. `getrusage` would give that of the
/// largest child so far, which may be the rustc that cargo ran before it became this process.
#[cfg(unix)]
pub fn peak_megabytes(command: &mut Command) -> Result<f64> {
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let (id, mut status) = (child.id() as libc::pid_t, 0);
    // SAFETY: zeros are a valid `rusage`, and the call only fills it and the status in.
    let (ended, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id, &mut status, 0, &mut usage), usage)
    };
    if ended != id || status != 0 {
        return Err(format!("{command:?} failed").into());
    }
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok(usage.ru_maxrss as f64 * unit / 1e6)
}

#[cfg(not(unix))]
pub fn peak_megabytes(_: &mut Command) -> Result<f64> {
    Err("peak memory is measured only on Unix".into())
}

pub fn show(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

pub enum Goal {
    TimesAsFast(f64),
    TimesTheTime(f64),
}

pub fn compare(work: &str, ours: f64, (name, baseline): (&str, f64), goal: Goal) {
    let (ratio, goal, is_met) = match goal {
        Goal::TimesAsFast(goal) => {
            (format!("{:.1}× as fast", baseline / ours), goal, baseline / ours >= goal)
        }
        Goal::TimesTheTime(goal) => {
            (format!("{:.2}× the time", ours / baseline), goal, ours / baseline <= goal)
        }
    };
    row(
        [work, &show(ours), &format!("{name}: {}", show(baseline)), &ratio, &format!("{goal}×")],
        is_met,
    );
}

pub fn row(cells: [&str; 5], is_met: bool) {
    println!("| {}, {} |", cells.join(" | "), if is_met { "met" } else { "missed" });
}
