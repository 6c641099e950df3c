//! spirv-opt, for SPIR-V whose own compiler is not asked to optimize.

use super::invocation::Invocation;
use super::runner::Tools;
use super::tool::Tool;
use crate::model::problem::Problem;
use crate::model::settings::Optimize;

/// What a pipeline can name stays, so that the interface holds for the result too.
pub fn optimize(
    module: Vec<u8>,
    goal: Optimize,
    tools: &Tools,
    is_whole: fn(&[u8]) -> bool,
) -> Result<Vec<u8>, Problem> {
    let (input, output) = ("shader.spv", "shader.out");
    let kept = ["--preserve-bindings", "--preserve-interface", "--preserve-spec-constants"];
    // Which layout rules a module needs is worked out afterwards, and reported with it.
    let passes = [if goal == Optimize::Size { "-Os" } else { "-O" }, "--skip-block-layout"];
    let arguments = kept.into_iter().chain(passes).chain([input, "-o", output]);
    let invocation = Invocation {
        tool: Tool::SpirvOpt,
        arguments: arguments.map(String::from).collect(),
        inputs: vec![(input.into(), module)],
        outputs: vec![output.into()],
    };
    let outcome = tools.run(&invocation, |outputs| is_whole(&outputs[0]))?;
    outcome.outputs.map(|outputs| outputs.concat()).ok_or_else(|| {
        let reason = outcome.log.lines().find_map(|line| line.strip_prefix("error: "));
        Problem::new(format!("spirv-opt refuses it: {}", reason.unwrap_or(outcome.log.trim())))
            .help("set `optimize = \"none\"` for this shader")
    })
}
