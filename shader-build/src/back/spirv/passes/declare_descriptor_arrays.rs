//! Declares the capability that a binding array with no length needs.

use naga::back::spv::Capability;

use super::{Edits, instructions, op, words_of};

pub fn declare_descriptor_arrays(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let declarations = || instructions(words).take_while(|it| it.op != op::FUNCTION);
    // Runtime arrays, and pointers to them. A buffer's own array is always inside a block.
    let mut unsized_types = Vec::new();
    let is_needed = declarations().any(|it| {
        match (it.op, it.operands) {
            (op::TYPE_RUNTIME_ARRAY, &[id, _]) => unsized_types.push(id),
            (op::TYPE_POINTER, &[id, _, to]) if unsized_types.contains(&to) => {
                unsized_types.push(id)
            }
            (op::VARIABLE, [ty, ..]) => return unsized_types.contains(ty),
            _ => {}
        }
        false
    });
    let Some(place) = declarations().find(|it| it.op != op::CAPABILITY).filter(|_| is_needed)
    else {
        return Ok(());
    };
    let mut edits = Edits::new(words);
    edits.before(&place, op::CAPABILITY, &[Capability::RuntimeDescriptorArray as u32]);
    let name = words_of("SPV_EXT_descriptor_indexing");
    if !declarations().any(|it| it.op == op::EXTENSION && it.operands == name) {
        edits.before(&place, op::EXTENSION, &name);
    }
    edits.apply(words);
    Ok(())
}

#[test]
fn a_buffer_needs_none_and_a_binding_array_does() {
    for (declaration, read, added) in [
        ("var<storage> a: array<vec4f>", "a[1]", 0),
        ("var a: binding_array<texture_2d<f32>>", "textureLoad(a[1], vec2(0), 0)", 1),
    ] {
        let mut words = super::assemble(&format!(
            "enable wgpu_binding_array; @group(0) @binding(0) {declaration};
             @fragment fn f() -> @location(0) vec4f {{ return {read}; }}"
        ));
        let before = super::count(&words, op::CAPABILITY);
        declare_descriptor_arrays(&mut words).unwrap();
        assert_eq!(super::count(&words, op::CAPABILITY), before + added);
    }
}
