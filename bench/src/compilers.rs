//! A cold build against the outside compiler alone, run once for each artifact on as many threads.

use std::fs;
use std::process::Command;
use std::sync::Mutex;

use crate::Result;
use crate::measure::{self, Goal, compare, medians, time};
use crate::scratch::{Scratch, THREADS};

const ROUNDS: usize = 5;
/// Of the 32 permutations, 6 differ: the second flag needs the first, and the last two are for
/// other stages.
const FLAGS: [&str; 5] = ["SHADOWS", "SOFT_SHADOWS", "FOG", "SKINNED", "INSTANCED"];

pub struct Language {
    title: &'static str,
    settings: &'static str,
    source: &'static str,
    extension: &'static str,
    /// The compiler and its options. The last one names the output.
    command: &'static str,
}

pub const HLSL: Language = Language {
    title: "HLSL to DXIL",
    settings: r#"targets = ["dxil"]"#,
    source: include_str!("../shaders/material.hlsl"),
    extension: "frag.hlsl",
    command: "dxc -T ps_6_0 -E main -Fo",
};

const GLSL: Language = Language {
    title: "GLSL to SPIR-V",
    settings: r#"targets = ["spirv"]"#,
    source: include_str!("../shaders/material.frag"),
    extension: "frag",
    command: "glslang -V -o",
};

/// The pinned slangc lacks its optimizer.
const SLANG: Language = Language {
    title: "Slang to SPIR-V",
    settings: "targets = [\"spirv\"]\nslangc-args = [\"-O0\"]",
    extension: "frag.slang",
    command: "slangc -target spirv -O0 -entry main -stage fragment -o",
    ..HLSL
};

impl Language {
    fn file(&self, number: usize) -> String {
        format!("shaders/material{number}.{}", self.extension)
    }

    /// No two of the shaders are alike, and all include one header.
    pub fn tree(&self, shaders: usize, more_settings: &str) -> Result<Scratch> {
        let scratch = Scratch::new(&format!("{}\n{more_settings}", self.settings))?;
        fs::write(scratch.path("shaders/lighting.h"), include_str!("../shaders/lighting.h"))?;
        for number in 0..shaders {
            let source = self.source.replace("SEED", &format!("{number}.5"));
            fs::write(scratch.path(&self.file(number)), source)?;
        }
        Ok(scratch)
    }

    /// Each job is the compiler's arguments for one artifact.
    fn alone(&self, scratch: &Scratch, jobs: &[Vec<String>]) -> Result {
        let (program, options) = self.command.split_once(' ').ok_or("no options")?;
        let queue = Mutex::new(jobs.iter().enumerate());
        let work = || {
            while let Some((number, job)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let mut command = Command::new(program);
                command.args(options.split(' ')).arg(format!("{number}.out")).args(job);
                measure::run(command.current_dir(scratch.path(""))).map_err(|it| it.to_string())?;
            }
            Ok::<_, String>(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(work)).collect();
            threads
                .into_iter()
                .try_for_each(|it| Ok(it.join().map_err(|_| "a thread panicked")??))
        })
    }

    fn compare(&self, work: &str, scratch: &Scratch, jobs: &[Vec<String>], goal: f64) -> Result {
        let [ours, alone] = medians(ROUNDS, |round| {
            Ok([scratch.time_build(&format!("out{round}"))?, time(|| self.alone(scratch, jobs))?])
        })?;
        let program = self.command.split(' ').next().unwrap_or_default();
        let (work, baseline) = (format!("{}, {work}", self.title), format!("`{program}` alone"));
        compare(&work, ours, (&baseline, alone), Goal::TimesTheTime(goal));
        Ok(())
    }
}

pub fn compilers() -> Result {
    for (language, shaders) in [(HLSL, 64), (GLSL, 64), (SLANG, 32)] {
        let jobs: Vec<_> = (0..shaders).map(|number| vec![language.file(number)]).collect();
        language.compare(
            &format!("{shaders} shaders"),
            &language.tree(shaders, "")?,
            &jobs,
            1.1,
        )?;
    }

    let axes: String = FLAGS.map(|flag| format!("variants.{flag} = [0, 1]\n")).concat();
    let permutation = |number: usize| {
        let flags = FLAGS.iter().enumerate();
        let defines = flags.map(|(bit, flag)| format!("-D{flag}={}", number >> bit & 1));
        defines.chain([HLSL.file(number >> FLAGS.len())]).collect()
    };
    let jobs: Vec<_> = (0..2 << FLAGS.len()).map(permutation).collect();
    HLSL.compare("64 permutations of which 12 differ", &HLSL.tree(2, &axes)?, &jobs, 1.0)
}
