//! glslang 16.6 takes a bias for a `samplerCubeArrayShadow`, and then leaves it out of the SPIR-V.

use rspirv::dr::Operand;
use rspirv::spirv::{Dim, ImageOperands, Op};

use crate::front::compiled::Declarations;
use crate::model::problem::Problem;
use crate::spirv::reflect::Module;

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
    let is_cube_array = |sampled| {
        let image = module.type_of(sampled).and_then(|ty| module.operand(ty, 0));
        image.is_ok_and(|it| {
            matches!(
                it.operands[..],
                [_, Operand::Dim(Dim::DimCube), _, Operand::LiteralBit32(1), ..]
            )
        })
    };
    let samples = module.all(Op::ImageSampleDrefImplicitLod);
    let samples: Vec<_> =
        samples.filter(|it| module.operand(it, 0).is_ok_and(is_cube_array)).collect();
    let is_bias = |it: &Operand| matches!(it, Operand::ImageOperands(mask) if mask.contains(ImageOperands::BIAS));
    if samples.is_empty() || samples.iter().any(|it| it.operands.iter().any(is_bias)) {
        return Ok(());
    }
    let message = "glslang drops the bias of `texture` on a `samplerCubeArrayShadow`";
    let problem = source.flat.map.problem(message, source.flat.tokens[call].span.clone());
    Err(problem.help("write `textureLod`, with the bias added to `textureQueryLod(…).y`"))
}
