//! Refuses a buffer in which a member lies where Metal has the fourth component of a vector of three.
//! naga's writer packs such a vector only if it has 16-bit or 32-bit components and no gap after it.

use naga::{AddressSpace, TypeInner, VectorSize};

use crate::ir::edit::{first_value_of, members, types_within};
use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let buffers = globals.filter(|it| it.binding.is_some() || it.space == AddressSpace::Immediate);
    let is_in_buffer = types_within(module, buffers.map(|it| it.ty));
    for (handle, ty) in module.types.iter().rev().filter(|(it, _)| is_in_buffer[it.index()]) {
        for [member, next] in members(&ty.inner).array_windows() {
            if let TypeInner::Vector { size: VectorSize::Tri, scalar } =
                module.types[member.ty].inner
                && let (room, width) = (next.offset - member.offset, u32::from(scalar.width))
                && room < 4 * width
                && (room > 3 * width || width > 4)
            {
                let (name, size) = (member.name.as_deref().unwrap_or("a member"), 4 * width);
                let reason = format!(
                    "Metal gives `{name}` {size} bytes, and the next member starts after {room}"
                );
                let span = Some(module.types.get_span(handle)).filter(naga::Span::is_defined);
                let span = span.unwrap_or_else(|| first_value_of(module, handle));
                let help = "give it four components, or move the next member";
                return Err(Refusal::new(reason, span).help(help));
            }
        }
    }
    Ok(())
}

#[test]
fn a_packed_vector_and_one_outside_a_buffer_pass() {
    let apply = |ty: &str, variable: &str| {
        let source = format!("struct S {{ a: vec3<{ty}>, b: {ty} }} {variable} s: array<S, 2>;");
        crate::ir::edit::apply(&[run], &source)
    };
    let buffer = "@group(0) @binding(0) var<storage>";
    assert!(apply("u32", buffer).is_ok() && apply("u64", "var<private>").is_ok());
    let refusal = apply("u64", buffer).unwrap_err();
    assert_eq!(refusal.reason, "Metal gives `a` 32 bytes, and the next member starts after 24");
}
