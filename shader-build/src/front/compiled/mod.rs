//! What GLSL, HLSL and SPIR-V sources share: each becomes SPIR-V that another compiler wrote.

mod declarations;
mod naming;
mod parser;
mod part;
pub mod passes;
mod specialize;

pub use declarations::{Declarations, Function, Record, Variable};
pub use naming::{Alias, Aliases, distinguish, is_comparison_sampler, name_declarations};
pub use parser::angle_step;
pub use part::{Code, CompiledPart, DxcText, unit};
use specialize::specialize;

use crate::model::problem::Problem;
use crate::model::settings::Defines;
use crate::spirv::check;
use crate::spirv::module::{Defect, Module};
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

/// The module in `bytes`, with the defines' values in its specialization constants.
pub fn load(
    bytes: &[u8],
    defines: &Defines,
    unreadable: impl Fn(Defect) -> Problem,
) -> Result<Module, Problem> {
    let mut module = check::read(bytes).map_err(unreadable)?;
    module.edit(|module, edits| specialize(module, edits, defines))?;
    Ok(module)
}

/// A defect in what a compiler made of the user's source.
pub fn unusable(defect: Defect) -> Problem {
    Problem::new(format!("cannot use the compiled shader: {defect}"))
}
