//! Gives each binding array with no length the one that it has in wgpu's layout, since wgpu's
//! device takes none without one.

use rspirv::spirv::{Capability, Op};
use shader_runtime::UNSIZED_ARRAY_LENGTH;

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Instruction, Module};

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    // A buffer's own array is always inside a block, so no variable has that type.
    let held = module.globals().filter_map(|it| module.pointee(it).ok());
    let held: Vec<_> = held.filter(|ty| ty.op == Op::TypeRuntimeArray).map(|ty| ty.id).collect();
    let is_uint = |it: &Instruction| it.op == Op::TypeInt && it.args == [32, 0];
    let (mut uint, mut length) = (None, None);
    for it in module.declarations() {
        if it.capability() == Some(Capability::RuntimeDescriptorArray) {
            edits.remove(it);
        } else if is_uint(it) {
            match uint {
                // It has moved up, to before the first array.
                Some(_) => edits.remove(it),
                None => uint = Some(it.id),
            }
        } else if it.op == Op::TypeRuntimeArray && held.contains(&it.id) {
            let uint = *uint.get_or_insert_with(|| {
                let later = module.declarations().iter().find(|it| is_uint(it));
                let id = later.map_or_else(|| edits.id(), |it| it.id);
                edits.insert(it, Instruction::new(Op::TypeInt, 0, id, &[32, 0]));
                id
            });
            let length = *length.get_or_insert_with(|| {
                edits.value(it, Op::Constant, uint, &[UNSIZED_ARRAY_LENGTH])
            });
            edits.replace(it, Op::TypeArray, &[it.args[0], length]);
        }
    }
    Ok(())
}

#[test]
fn a_binding_array_gets_the_length_and_a_buffer_keeps_none() {
    let source = "enable wgpu_binding_array;
        @group(0) @binding(0) var all: binding_array<texture_2d<f32>>;
        @group(0) @binding(1) var<storage> at: array<vec2u>;
        @fragment fn f() -> @location(0) vec4f { return textureLoad(all[1], at[0], 0); }";
    let case = Case { is_for_wgpu: true, ..Case::default() };
    let lengths = super::testing::facts_for(&case, run, source, |module| {
        Vec::from_iter(module.all(Op::TypeArray).map(|it| module.operand(it, 1).unwrap().args[0]))
    });
    assert_eq!(lengths, [vec![], vec![UNSIZED_ARRAY_LENGTH]]);
}
