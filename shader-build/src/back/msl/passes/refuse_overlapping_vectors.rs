//! Refuses a buffer in which a member lies where Metal has the fourth component of a vector of three.
//! naga's writer packs such a vector only if it has 16-bit or 32-bit components and no gap after it.

use naga::{AddressSpace, TypeInner, VectorSize};

use crate::ir::edit::first_value_of;
use crate::ir::{Program, Refusal};

pub fn refuse_overlapping_vectors(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let mut is_in_buffer = vec![false; module.types.len()];
    for (_, global) in module.global_variables.iter() {
        is_in_buffer[global.ty.index()] |=
            global.binding.is_some() || global.space == AddressSpace::Immediate;
    }
    // A type comes after those that it holds.
    let types: Vec<_> = module.types.iter().collect();
    for &(handle, ty) in types.iter().rev() {
        match ty.inner {
            _ if !is_in_buffer[handle.index()] => {}
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
                is_in_buffer[base.index()] = true;
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().for_each(|it| is_in_buffer[it.ty.index()] = true);
                for (member, next) in members.iter().zip(&members[1..]) {
                    if let TypeInner::Vector { size: VectorSize::Tri, scalar } =
                        module.types[member.ty].inner
                        && let (room, width) =
                            (next.offset - member.offset, u32::from(scalar.width))
                        && room < 4 * width
                        && (room > 3 * width || width > 4)
                    {
                        let name = member.name.as_deref().unwrap_or("a member");
                        let reason = format!(
                            "Metal gives `{name}` {} bytes, and the next member starts after {room}",
                            4 * width
                        );
                        let span =
                            Some(module.types.get_span(handle)).filter(naga::Span::is_defined);
                        let refusal = Refusal::new(
                            reason,
                            span.unwrap_or_else(|| first_value_of(module, handle)),
                        );
                        return Err(
                            refusal.help("give it four components, or move the next member")
                        );
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn a_packed_vector_and_one_outside_a_buffer_pass() {
    let apply = |ty: &str, variable: &str| {
        let source = format!("struct S {{ a: vec3<{ty}>, b: {ty} }} {variable} s: array<S, 2>;");
        crate::ir::edit::apply(&[refuse_overlapping_vectors], &source)
    };
    let buffer = "@group(0) @binding(0) var<storage>";
    assert!(apply("u32", buffer).is_ok() && apply("u64", "var<private>").is_ok());
    let refusal = apply("u64", buffer).unwrap_err();
    assert_eq!(refusal.reason, "Metal gives `a` 32 bytes, and the next member starts after 24");
}
