//! Timing, and the rows of the table.

use std::process::{Command, Stdio};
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

/// What all the programs that have been waited for have used.
#[derive(Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    /// That of the largest.
    pub peak_megabytes: f64,
}

pub fn children_usage() -> Usage {
    #[cfg(not(unix))]
    return Usage::default();
    #[cfg(unix)]
    {
        // SAFETY: zeros are a valid `rusage`, and the call only fills it in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
            usage
        };
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        Usage {
            cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
            peak_megabytes: usage.ru_maxrss as f64 * unit / 1e6,
        }
    }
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
