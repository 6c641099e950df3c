//! Passes an element of a binding array to a function as the pointer that the function expects.
//! naga passes the loaded texture or sampler.

use std::collections::{HashMap, HashSet};

use super::{Edits, instructions, op};

const UNIFORM_CONSTANT: u32 = 0;
const NON_UNIFORM: u32 = 5300;

pub fn pass_images_by_pointer(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let mut edits = Edits::new(words);
    let (mut handle_types, mut non_uniform) = (HashSet::new(), HashSet::new());
    let (mut parameters, mut pointers) = (HashSet::new(), HashMap::new());
    // What a function makes of its parameters, which must be marked if an argument is.
    let (mut derived, mut mark) = (Vec::new(), None);
    let (mut has_array, mut some_mark) = (false, None);
    for it in instructions(words) {
        match (it.op, it.operands) {
            (op::DECORATE, &[id, NON_UNIFORM]) => {
                non_uniform.insert(id);
                some_mark = Some(it);
            }
            (op::TYPE_IMAGE | op::TYPE_SAMPLER, &[id, ..])
            | (op::TYPE_POINTER, &[id, UNIFORM_CONSTANT, _]) => {
                handle_types.insert(id);
            }
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, [_, element, ..]) => {
                has_array |= handle_types.contains(element)
            }
            (op::FUNCTION, _) if !has_array => break,
            (op::FUNCTION_PARAMETER, &[ty, id]) if handle_types.contains(&ty) => {
                _ = parameters.insert(id)
            }
            (op::LOAD, &[ty, id, pointer, ..]) if handle_types.contains(&ty) => {
                pointers.insert(id, pointer);
                derived.extend(parameters.contains(&pointer).then_some(id));
            }
            (op::SAMPLED_IMAGE, &[_, id, image, sampler]) => {
                let is_parameter =
                    |value| pointers.get(&value).is_some_and(|it| parameters.contains(it));
                derived.extend((is_parameter(image) || is_parameter(sampler)).then_some(id));
            }
            (op::FUNCTION_CALL, operands)
                if operands.iter().any(|it| pointers.contains_key(it)) =>
            {
                if operands.iter().any(|it| non_uniform.contains(it)) {
                    mark.clone_from(&some_mark);
                }
                let operands: Vec<_> =
                    operands.iter().map(|it| *pointers.get(it).unwrap_or(it)).collect();
                edits.replace(&it, op::FUNCTION_CALL, &operands);
            }
            _ => {}
        }
    }
    if let Some(place) = mark {
        let unmarked = derived.into_iter().filter(|id| !non_uniform.contains(id));
        unmarked.for_each(|id| edits.before(&place, op::DECORATE, &[id, NON_UNIFORM]));
    }
    edits.apply(words);
    Ok(())
}

#[test]
fn the_argument_is_an_access_chain() {
    let mut words = super::assemble(
        "enable wgpu_binding_array; @group(0) @binding(0) var all: binding_array<texture_2d<f32>, 2>;
         fn read(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2(0), 0); }
         @fragment fn f() -> @location(0) vec4f { return read(all[1]); }",
    );
    pass_images_by_pointer(&mut words).unwrap();
    let operand = |op, index| instructions(&words).find(|it| it.op == op).unwrap().operands[index];
    assert_eq!(operand(op::FUNCTION_CALL, 3), operand(op::ACCESS_CHAIN, 1));
}
