//! Passes an element of a binding array to a function as the pointer that the function expects.
//! naga passes the loaded texture or sampler.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op, StorageClass};

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Instruction, Module};

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    let is_handle = |ty| {
        module.get(ty).is_ok_and(|ty| {
            matches!(ty.op, Op::TypeImage | Op::TypeSampler)
                || ty.class() == Some(StorageClass::UniformConstant)
        })
    };
    let is_array = |it: &&Instruction| matches!(it.op, Op::TypeArray | Op::TypeRuntimeArray);
    if !module.declarations().iter().filter(is_array).any(|it| is_handle(it.args[0])) {
        return Ok(());
    }
    let is_marked = |id: &u32| module.has((*id, None), Decoration::NonUniform);
    // What a function makes of its parameters, which must be marked if an argument is.
    let (mut pointers, mut derived, mut must_mark) = (HashMap::new(), Vec::new(), false);
    for it in module.code() {
        match it.op {
            Op::Load if is_handle(it.ty) => {
                pointers.insert(it.id, it.args[0]);
                derived
                    .extend((module.operand(it, 0)?.op == Op::FunctionParameter).then_some(it.id));
            }
            Op::SampledImage if it.args.iter().any(|id| derived.contains(id)) => {
                derived.push(it.id)
            }
            Op::FunctionCall if it.args.iter().any(|id| pointers.contains_key(id)) => {
                must_mark |= it.args.iter().chain([&it.id]).any(is_marked);
                edits.change(it).ids_mut().for_each(|id| *id = *pointers.get(id).unwrap_or(id));
            }
            _ => {}
        }
    }
    let mark = Decoration::NonUniform as u32;
    if let Some(place) =
        module.all(Op::Decorate).filter(|it| must_mark && it.args[1] == mark).last()
    {
        derived.retain(|id| !is_marked(id));
        derived.into_iter().for_each(|id| edits.add(place, Op::Decorate, &[id, mark]));
    }
    Ok(())
}

#[test]
fn the_argument_is_an_access_chain() {
    let source = "enable wgpu_binding_array;
        @group(0) @binding(0) var all: binding_array<texture_2d<f32>, 2>;
        fn read(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2(0), 0); }
        @fragment fn f() -> @location(0) vec4f { return read(all[1]); }";
    let argument =
        |it: &Module| it.operand(it.all(Op::FunctionCall).next().unwrap(), 1).unwrap().op;
    assert_eq!(super::testing::facts(run, source, argument), [Op::Load, Op::AccessChain]);
}
