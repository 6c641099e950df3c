//! What the settings `debug-info` and `optimize` do to a module that is otherwise finished.

use rspirv::spirv::Op;

use crate::back::Job;
use crate::model::problem::Problem;
use crate::model::settings::{Optimize, Options};
use crate::model::shader::Language;
use crate::spirv::debug_info::{name_sources, remove_names};
use crate::spirv::module::Module;
use crate::tools::spirv_opt;
use crate::unit::Part;

/// What spirv-opt is run for. DXC has its passes built in, and has run them.
pub fn optimizer_goal(language: Language, options: &Options) -> Option<Optimize> {
    options.optimize.filter(|goal| *goal != Optimize::None && language != Language::Hlsl)
}

pub fn optimize(mut module: Module, job: &Job) -> Result<Module, Problem> {
    if let Some(goal) = optimizer_goal(job.language, job.options) {
        let is_whole = |bytes: &[u8]| {
            Module::from_bytes(bytes)
                .is_ok_and(|it| it.code().last().is_some_and(|it| it.op == Op::FunctionEnd))
        };
        let bytes = spirv_opt::optimize(module.bytes(), goal, job.tools, is_whole)?;
        module = Module::from_bytes(&bytes).map_err(Problem::new)?;
    }
    if job.options.optimize == Some(Optimize::Size) && !job.options.debug_info {
        module.edit(remove_names);
    }
    Ok(module)
}

/// naga has given the module the lines of `text`, which is the linked WGSL.
pub fn lead_to_sources(module: &mut Module, text: &str, part: &dyn Part) {
    let ends = text.match_indices('\n').map(|(end, _)| end as u32 + 1);
    let starts: Vec<_> = std::iter::once(0).chain(ends).collect();
    let locate = |_, line: u32, column: u32| {
        let start = starts.get(line.checked_sub(1)? as usize)? + column.saturating_sub(1);
        let place = part.locate(naga::Span::new(start, start + 1))?;
        part.file(&place.file).cloned().map(|file| (place, file))
    };
    module.edit(|module, edits| name_sources(module, edits, locate));
}
