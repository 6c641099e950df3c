//! glslang 16.6 takes a bias for a `samplerCubeArrayShadow`, and then leaves it out of the SPIR-V.

use rspirv::spirv::{Dim, ImageOperands, Op};

use crate::front::compiled::Declarations;
use crate::model::problem::Problem;
use crate::spirv::module::{Instruction, Module};

/// Refuses a shader that has such a call, unless its compiler has kept the bias.
pub fn check(source: &Declarations, module: &Module) -> Result<(), Problem> {
    // No other form of `texture` has four arguments.
    let is_biased = |at: &usize| {
        source.text(*at) == "texture"
            && source.text(at + 1) == "("
            && source.outer(source.inside(at + 1)).filter(|it| source.text(*it) == ",").count() == 3
    };
    let mut calls = source.functions.iter().flat_map(|it| it.body.clone()).filter(is_biased);
    let Some(call) = calls.next() else { return Ok(()) };
    let is_of_cube_array = |sample: &&Instruction| {
        let image = module.operand(sample, 0).and_then(|it| module.operand(module.get(it.ty)?, 0));
        image
            .is_ok_and(|it| matches!(it.args[..], [_, dim, _, 1, ..] if dim == Dim::DimCube as u32))
    };
    let samples = module.all(Op::ImageSampleDrefImplicitLod).filter(is_of_cube_array);
    let masks: Vec<u32> = samples.map(|it| it.args.get(3).copied().unwrap_or(0)).collect();
    if masks.is_empty() || masks.iter().any(|mask| mask & ImageOperands::BIAS.bits() != 0) {
        return Ok(());
    }
    let message = "glslang drops the bias of `texture` on a `samplerCubeArrayShadow`";
    let problem = source.flat.map.problem(message, source.flat.tokens[call].span.clone());
    Err(problem.help("write `textureLod`, with the bias added to `textureQueryLod(…).y`"))
}
