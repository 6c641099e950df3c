//! The daemon's work for an edit to a constant, which changes the bindings, against one to a body.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::measure::{Background, Goal, compare, medians};
use crate::scratch::{Scratch, THREADS};
use crate::{Result, generate};

pub fn daemon() -> Result {
    let scratch = Scratch::generated(1000)?.into_package()?;
    let path = generate::shader_path(&scratch.path("shaders"), 0);
    let save = |constant: usize, body: usize| {
        let shader = generate::shader(0, body).replace("* 0.01;", "* SWAY;");
        fs::write(&path, format!("{shader}\nconst SWAY: f32 = 0.0{constant}1;\n"))
    };
    save(0, 0)?;

    let mut command = scratch.command("watch", THREADS, "out")?;
    command.args(["--message-format", "json"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut daemon = Background(command.spawn()?);
    let mut lines = BufReader::new(daemon.0.stdout.take().ok_or("no output")?).lines();
    // It has done all of its work for a save, also what it does after it has reported.
    let mut cpu_when_idle = || -> Result<f64> {
        let end =
            lines.by_ref().map_while(std::io::Result::ok).find(|it| it.contains(r#""finished""#));
        end.filter(|it| it.contains(r#""success":true"#)).ok_or("the daemon's build failed")?;
        std::thread::sleep(Duration::from_millis(500));
        daemon.cpu()
    };
    let mut used = cpu_when_idle()?;
    let mut cost = |constant, body| -> Result<f64> {
        save(constant, body)?;
        let before = std::mem::replace(&mut used, cpu_when_idle()?);
        Ok(used - before)
    };
    let [constant, body] =
        medians(15, |round| Ok([cost(round + 1, round)?, cost(round + 1, round + 1)?]))?;
    let work = "the daemon's CPU for an edit to a constant, among 1,000";
    compare(work, constant, ("an edit to a body", body), Goal::TimesTheTime(2.0));
    Ok(())
}
