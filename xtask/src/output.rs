//! Telling people on standard error, and programs on standard output.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use shader_build::session::plumbing::distinct;
use shader_build::session::{Counts, Outcome, Progress, Report};
use shader_build::{Diagnostic, Level};

use crate::cli::MessageFormat;
use crate::failure::Failure;
use crate::json::{self, lines};

const VERB: Style = AnsiColor::Green.on_default().bold();
const FAILED_VERB: Style = AnsiColor::Red.on_default().bold();

/// A closed pipe is the reader's choice, so no write here fails a command.
#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    pub fn new(format: MessageFormat) -> Self {
        Self { is_json: format == MessageFormat::Json }
    }

    /// The answer that a command was asked for.
    pub fn print(&self, text: impl AsRef<[u8]>) {
        let mut stdout = std::io::stdout().lock();
        stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).ok();
    }

    pub fn json(&self, object: &impl Serialize) {
        let mut line = Vec::new();
        json::push_line(&mut line, object);
        self.print(line);
    }

    /// A line such as cargo's `Compiling …`.
    pub fn status(&self, verb: &str, text: &str) {
        let style = if verb == "Failed" { FAILED_VERB } else { VERB };
        writeln!(anstream::stderr(), "{style}{verb:>12}{style:#} {text}").ok();
    }

    pub fn warning(&self, message: impl Into<String>) {
        self.diagnostics(None, [&Diagnostic::plain(Level::Warning, message)]);
    }

    pub fn diagnostics<'a>(
        &self,
        package: Option<&str>,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) {
        if self.is_json {
            return diagnostics
                .into_iter()
                .for_each(|it| self.json(&lines::diagnostic(package, it)));
        }
        for diagnostic in distinct(diagnostics) {
            anstream::stderr().write_all(diagnostic.colored().as_bytes()).ok();
        }
    }

    pub fn failure(&self, failure: &Failure) {
        self.diagnostics(failure.package.as_deref(), &failure.diagnostics);
        if self.is_json {
            // Wrong usage is also for whoever typed it.
            Self { is_json: false }.diagnostics(None, &failure.diagnostics);
            self.json(&lines::finished(false, Counts::default()));
        }
    }

    pub fn artifacts<'a>(
        &self,
        package: Option<&str>,
        reports: impl Iterator<Item = &'a Report>,
        out_dir: &Path,
    ) {
        let mut text = Vec::new();
        for report in reports.take_while(|_| self.is_json) {
            lines::push_artifacts(&mut text, package, report, out_dir);
            if text.len() > 1 << 16 {
                self.print(std::mem::take(&mut text));
            }
        }
        self.print(text);
    }

    pub fn explanations(&self, package: Option<&str>, reports: &[Report]) {
        for report in reports.iter().filter(|report| report.is_shader()) {
            let Some(reason) = &report.reason else { continue };
            let was_compiled = report.failed > 0 || report.compiled.contains(&true);
            let why = if was_compiled {
                reason.clone()
            } else {
                format!("{reason}, and the cache had its artifacts")
            };
            match self.is_json {
                true => self.json(&lines::explanation(package, &report.name, &why)),
                false => self.status(
                    if was_compiled { "Compiled" } else { "Reused" },
                    &format!("{}: {why}", report.name),
                ),
            }
        }
    }

    pub fn finished(&self, summary: &Summary, elapsed: Duration) {
        if self.is_json {
            return self.json(&lines::finished(summary.success, summary.counts));
        }
        let Counts { compiled, cached, failed, .. } = summary.counts;
        let shaders =
            format!("{} shader{}", summary.shaders, if summary.shaders == 1 { "" } else { "s" });
        let failed = if failed > 0 { format!(", {failed} failed") } else { String::new() };
        let seconds = elapsed.as_secs_f64();
        let text =
            format!("{shaders}: {compiled} compiled, {cached} cached{failed} in {seconds:.2}s");
        self.status(if summary.success { "Finished" } else { "Failed" }, &text);
    }
}

pub struct Summary {
    pub success: bool,
    pub shaders: usize,
    pub counts: Counts,
}

impl Summary {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut summary = Self { success: true, shaders: 0, counts: Counts::default() };
        for outcome in outcomes {
            summary.success &= outcome.succeeded();
            summary.shaders += outcome.reports.iter().filter(|report| report.is_shader()).count();
            summary.counts += outcome.counts();
        }
        summary
    }
}

/// Shows only on a terminal, and goes when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(
            "{prefix:>12.cyan.bold} [{bar:30}] {pos}/{len} {wide_msg}",
        );
        let style = style.expect("the template is well formed").progress_chars("=> ");
        Self(ProgressBar::no_length().with_style(style).with_prefix("Building"))
    }
}

impl Progress for Bar {
    fn planned(&self, shaders: usize) {
        if shaders > 1 {
            self.0.set_length(shaders as u64);
        }
    }

    fn finished(&self, shader: &str) {
        if !self.0.is_hidden() && self.0.length().is_some() {
            self.0.set_message(shader.to_owned());
            self.0.inc(1);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
