//! Declares the capability that a binding array with no length needs. naga forgets it.

use rspirv::spirv::{Capability, Op};

use crate::back::spirv::case::Case;
use crate::spirv::module::{Defect, Edits, Module, words_of};

const EXTENSION: &str = "SPV_EXT_descriptor_indexing";

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    // A buffer's own array is always inside a block.
    if module.globals().any(|it| module.pointee(it).is_ok_and(|ty| ty.op == Op::TypeRuntimeArray)) {
        let place =
            module.instructions().iter().find(|it| it.op != Op::Capability).ok_or("it is empty")?;
        edits.add(place, Op::Capability, &[Capability::RuntimeDescriptorArray as u32]);
        if !module.declarations().iter().any(|it| it.is_extension(EXTENSION)) {
            edits.add(place, Op::Extension, &words_of(EXTENSION));
        }
    }
    Ok(())
}

#[test]
fn a_buffer_needs_none_and_a_binding_array_does() {
    use super::testing::{count, facts};
    for (declaration, read, wanted) in [
        ("var<storage> a: array<vec4f>", "a[1]", 1),
        ("var a: binding_array<texture_2d<f32>>", "textureLoad(a[1], vec2(0), 0)", 2),
    ] {
        let source = format!(
            "enable wgpu_binding_array; @group(0) @binding(0) {declaration};
             @fragment fn f() -> @location(0) vec4f {{ return {read}; }}"
        );
        assert_eq!(facts(run, &source, count(Op::Capability)), [1, wanted]);
    }
}
