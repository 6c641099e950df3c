//! Builds compute shaders for every target, and runs what comes out.
//!
//! A [`Case`] is a shader and its input. A [`Leg`] is one target and the means of running it. Each
//! artifact is first judged by its validator, and is then called as an engine would call it: by its
//! entry point's name, its slots and its features, and by nothing that we know from elsewhere.
//!
//! The shader's entry point is `main`, and its buffers are in group 0. It may leave any of them out.
//!
//! | binding | kind | holds |
//! |---|---|---|
//! | 0 | read-write storage | [`Case::initial`], and afterwards the result |
//! | 1 | read-only storage | [`Case::input`] |
//! | 2 | uniform | [`Case::input`] |
//!
//! Drivers run in other processes, which last from case to case. One that crashes or hangs fails
//! one case, and is started again. Starting is slow, so keep one [`Harness`], and give it many cases
//! at once.

mod build;
mod comments;
pub(crate) mod dispatch;
mod dxil;
mod gl;
mod hlsl;
mod lost_copies;
mod metal;
mod reference;
mod vulkan;
mod wgpu;
mod worker;

use std::sync::Mutex;
use std::{fmt, thread};

use test_kit::Target;

use build::{Artifact, Build};
pub use comments::Expectations;
use worker::Worker;
pub use worker::serve;

/// The length of each buffer, unless a case has more words than this to put in it.
pub const WORDS: usize = 1024;

/// How many cases are built together, and share one run of clang.
const BATCH: usize = 64;

/// Starts the reason of an [`Outcome::Refused`] that is the driver's refusal and not ours.
const DRIVER_LACKS: &str = "the driver lacks ";

/// A compute shader, and what it is run on.
#[derive(Clone, Debug)]
pub struct Case {
    /// A file name, whose extension gives the language. `.spvasm` is SPIR-V as text.
    pub name: String,
    pub source: String,
    /// The start of bindings 1 and 2. The rest is zero.
    pub input: Vec<u32>,
    /// The start of binding 0 before the run. The rest is zero.
    pub initial: Vec<u32>,
    pub workgroups: [u32; 3],
}

/// A target, and the means of running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Leg {
    /// On Vulkan, with no wgpu in between.
    Spirv,
    /// Through wgpu's passthrough.
    SpirvWgpu,
    /// Through wgpu.
    Wgsl,
    /// Through wgpu 29, unless the build says that it needs a later one.
    Wgsl29,
    /// The same through wgpu 30.
    Wgsl30,
    /// On Mesa's GL ES.
    GlslEs,
    /// Compiled as C++, with the sanitizer on.
    Msl,
    /// On Vulkan, by way of `dxc -spirv`.
    Hlsl,
    /// Through Direct3D 12 on vkd3d, which `scripts/install-tools --slow` installs.
    Dxil,
}

/// What became of one case on one leg.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// All of binding 0 afterwards.
    Ran(Vec<u32>),
    /// The build gave this error, or else see [`Outcome::is_beyond_driver`].
    Refused(String),
    /// The artifact is invalid, did something undefined, or made a program crash or hang.
    Failed(String),
}

impl Leg {
    pub const ALL: [Self; 9] = [
        Self::Spirv,
        Self::SpirvWgpu,
        Self::Wgsl,
        Self::Wgsl29,
        Self::Wgsl30,
        Self::GlslEs,
        Self::Msl,
        Self::Hlsl,
        Self::Dxil,
    ];

    /// Those whose tools are pinned: all but [`Leg::Dxil`].
    pub const PINNED: [Self; 8] = [
        Self::Spirv,
        Self::SpirvWgpu,
        Self::Wgsl,
        Self::Wgsl29,
        Self::Wgsl30,
        Self::GlslEs,
        Self::Msl,
        Self::Hlsl,
    ];

    /// The legs that `SHADER_RUN_LEGS` lists with commas, or `all`. Without it, the pinned ones.
    pub fn chosen() -> Vec<Self> {
        match std::env::var("SHADER_RUN_LEGS").as_deref() {
            Ok("all") => Self::ALL.into(),
            Ok(names) => names.split(',').map(Self::named).collect(),
            Err(_) => Self::PINNED.into(),
        }
    }

    /// The leg of the target that has this name.
    #[track_caller]
    pub fn named(name: &str) -> Self {
        let found = Self::ALL.into_iter().find(|leg| leg.to_string() == name);
        found.unwrap_or_else(|| panic!("`{name}` is no target"))
    }

    pub fn target(self) -> Target {
        match self {
            Self::Spirv => Target::Spirv,
            Self::SpirvWgpu => Target::SpirvWgpu,
            Self::Wgsl | Self::Wgsl29 | Self::Wgsl30 => Target::Wgsl,
            Self::GlslEs => Target::GlslEs,
            Self::Msl => Target::Msl,
            Self::Hlsl => Target::Hlsl,
            Self::Dxil => Target::Dxil,
        }
    }
}

impl fmt::Display for Leg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wgsl29 => f.pad("wgsl-29"),
            Self::Wgsl30 => f.pad("wgsl-30"),
            _ => self.target().fmt(f),
        }
    }
}

impl Outcome {
    /// Whether the artifact is valid, and needs a feature that the driver here does not have.
    pub fn is_beyond_driver(&self) -> bool {
        matches!(self, Self::Refused(reason) if reason.starts_with(DRIVER_LACKS))
    }

    /// A shader that was given no result buffer leaves it as it was.
    fn or_untouched(self, case: &Case) -> Self {
        match self {
            Self::Ran(words) if words.is_empty() => Self::Ran(case.words(0)),
            other => other,
        }
    }
}

/// The processes that hold the devices. Each starts when it is first needed.
pub struct Harness {
    vulkan: Mutex<Worker>,
    wgpu: Mutex<Worker>,
    wgpu_29: Mutex<Worker>,
    wgpu_30: Mutex<Worker>,
    gl: Mutex<Worker>,
    direct3d: Mutex<Worker>,
    dawn: Mutex<Worker>,
}

impl Default for Harness {
    fn default() -> Self {
        Self::new()
    }
}

impl Harness {
    pub fn new() -> Self {
        Self {
            vulkan: Worker::own("vulkan").into(),
            wgpu: Worker::own("wgpu").into(),
            wgpu_29: Worker::own("wgpu-29").into(),
            wgpu_30: Worker::own("wgpu-30").into(),
            gl: Worker::own("gl").into(),
            direct3d: Worker::installed("dispatch-d3d12").into(),
            dawn: Worker::installed("dispatch-dawn").into(),
        }
    }

    /// The outcomes by case, and then by leg.
    pub fn run(&self, cases: &[Case], legs: &[Leg]) -> Vec<Vec<Outcome>> {
        cases.chunks(BATCH).flat_map(|batch| self.run_batch(batch, legs)).collect()
    }

    /// What each case gives without us: on Dawn for WGSL, and otherwise as the SPIR-V of glslang or
    /// DXC. [`Outcome::Refused`] then means that the source is not valid.
    pub fn reference(&self, cases: &[Case]) -> Vec<Outcome> {
        cases.iter().map(|case| reference::run(case, &self.dawn, &self.vulkan)).collect()
    }

    fn run_batch(&self, cases: &[Case], legs: &[Leg]) -> Vec<Vec<Outcome>> {
        let build = &Build::new(cases, legs);
        let mut by_leg: Vec<Vec<Outcome>> = thread::scope(|scope| {
            let threads = legs.iter().map(|&leg| scope.spawn(move || self.run_leg(build, leg)));
            let threads: Vec<_> = threads.collect();
            threads.into_iter().map(|it| it.join().expect("a leg has its tools")).collect()
        });
        // `hlsl` goes first, as `dxil` may then agree with it.
        for leg in [Leg::Hlsl, Leg::Dxil] {
            let Some(own) = legs.iter().position(|it| *it == leg) else { continue };
            for (index, artifact) in build.artifacts(leg.target()).iter().enumerate() {
                let found = &by_leg[own][index];
                let is_alone = by_leg.iter().filter(|it| it[index] == *found).count() == 1;
                if let (Outcome::Ran(_), true, Ok(artifact)) = (found, is_alone, artifact)
                    && let Some(outcome) = match leg {
                        Leg::Hlsl => Some(hlsl::second_look(artifact, &self.vulkan)),
                        _ => dxil::second_look(artifact),
                    }
                {
                    by_leg[own][index] = outcome;
                }
            }
        }
        let of_case = |(index, case): (usize, &Case)| {
            by_leg.iter().map(|it: &Vec<Outcome>| it[index].clone().or_untouched(case)).collect()
        };
        cases.iter().enumerate().map(of_case).collect()
    }

    fn run_leg(&self, build: &Build, leg: Leg) -> Vec<Outcome> {
        let built = build.artifacts(leg.target());
        let artifacts: Vec<&Artifact> = built.iter().flatten().collect();
        let mut outcomes = match leg {
            Leg::Spirv => if_valid(&artifacts, |it| it.by_slots().send(&self.vulkan)),
            Leg::SpirvWgpu => if_valid(&artifacts, |it| it.as_declared().send(&self.wgpu)),
            Leg::Wgsl => if_valid(&artifacts, |it| it.by_slots().send(&self.wgpu)),
            Leg::Wgsl29 => on_older_wgpu(&artifacts, 29, &self.wgpu_29),
            Leg::Wgsl30 => on_older_wgpu(&artifacts, 30, &self.wgpu_30),
            Leg::GlslEs => if_valid(&artifacts, |it| it.by_slots().send(&self.gl)),
            Leg::Msl => metal::run(&artifacts),
            Leg::Hlsl => if_valid(&artifacts, |it| hlsl::run(it, &self.vulkan)),
            Leg::Dxil => if_valid(&artifacts, |it| dxil::run(it, &self.direct3d)),
        }
        .into_iter();
        let outcome = |it: Result<_, _>| it.err().or_else(|| outcomes.next());
        built.into_iter().filter_map(outcome).collect()
    }
}

fn on_older_wgpu(artifacts: &[&Artifact], version: u32, worker: &Mutex<Worker>) -> Vec<Outcome> {
    let run = |artifact: &&Artifact| match &artifact.file.usage.later_wgpu {
        Some(later) if later.version > version => {
            Outcome::Refused(format!("{DRIVER_LACKS}{}", later.reason))
        }
        _ => artifact.by_slots().send(worker),
    };
    artifacts.iter().map(run).collect()
}

fn if_valid(artifacts: &[&Artifact], run: impl Fn(&Artifact) -> Outcome) -> Vec<Outcome> {
    let verdicts = test_kit::validate_all(artifacts.iter().map(|it| &it.file));
    let judged = artifacts.iter().zip(verdicts);
    judged
        .map(|(artifact, verdict)| match verdict {
            Ok(()) => run(artifact),
            Err(said) if artifact.file.target == Target::Hlsl && hlsl::is_stray_handle(&said) => {
                Outcome::Refused(format!("{DRIVER_LACKS}a DXC that can unroll this loop"))
            }
            Err(said) => Outcome::Failed(said),
        })
        .collect()
}
