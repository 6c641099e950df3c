//! What GLSL, HLSL and SPIR-V sources share: each becomes SPIR-V that another compiler wrote.

mod declarations;
mod naming;
mod parser;
mod part;
mod specialize;
pub mod words;

pub use declarations::{Declarations, Function, Record, Variable};
pub use naming::{Alias, Aliases, distinguish, is_comparison_sampler, name_declarations};
pub use parser::angle_step;
pub use part::{Code, CompiledPart, DxcText, unit};
use specialize::specialize;

use crate::model::problem::Problem;
use crate::model::settings::Defines;
use crate::spirv::reflect as spirv;
use crate::spirv::reflect::{Fault, Module};
use crate::tools::Tool;

/// More errors than this from one compile are echoes of the first.
const MAX_MESSAGES: usize = 32;

/// What a compiler printed.
#[derive(Default)]
pub struct Messages {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Messages {
    pub fn push(&mut self, is_error: bool, problem: Problem) {
        let list = if is_error { &mut self.errors } else { &mut self.warnings };
        if list.len() < MAX_MESSAGES && !list.contains(&problem) {
            list.push(problem);
        }
    }

    /// The errors of a compile that failed, even if it named none.
    pub fn into_failure(self, tool: Tool, log: &str) -> Vec<Problem> {
        if !self.errors.is_empty() {
            return self.errors;
        }
        let problem =
            Problem::new(format!("{} failed on this shader and named no error", tool.name()));
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(5)..].iter().fold(problem, Problem::note).into()
    }
}

/// The words in `bytes` with the defines' values in their specialization constants, also parsed.
pub fn load(
    bytes: &[u8],
    defines: &Defines,
    unreadable: impl Fn(Fault) -> Problem,
) -> Result<(Vec<u32>, Module), Problem> {
    let mut words = spirv::words(bytes).map_err(&unreadable)?;
    let mut module = Module::parse(&words).map_err(&unreadable)?;
    if specialize(&mut words, &module, defines)? {
        module = Module::parse(&words).map_err(&unreadable)?;
    }
    Ok((words, module))
}

/// A fault in what a compiler made of the user's source.
pub fn unusable(fault: Fault) -> Problem {
    Problem::new(format!("cannot use the compiled shader: {fault}"))
}
