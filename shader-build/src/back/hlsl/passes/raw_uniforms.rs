//! Reads a uniform buffer word by word where HLSL would pack it differently from the source, or
//! where DXC would [transpose its matrices](super::one_orientation).
//!
//! In the IR such a buffer becomes a storage buffer, so naga writes each load with its byte
//! offset. In the text it becomes a `cbuffer` of `uint4` again, with a function for each load.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use naga::back::hlsl::BindingMap;
use naga::{AddressSpace, Handle, Module, StorageAccess, Type, TypeInner, VectorSize};

use super::declarations::{buffers, calls, register};
use crate::back::patch::{Outcome, Patch};
use crate::ir::{Program, Refusal};

const REGISTER_SIZE: u32 = 16;

pub fn load(program: &mut Program) -> Result<(), Refusal> {
    let (module, mixed) = (program.module(), super::one_orientation::mixed_globals(program));
    let raw = module.global_variables.iter().filter(|(handle, global)| {
        global.space == AddressSpace::Uniform
            && (mixed.contains(handle) || !is_packed_alike(module, global.ty))
    });
    let raw: Vec<_> = raw.map(|(handle, _)| handle).collect();
    if raw.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| {
        for handle in raw {
            let access = StorageAccess::LOAD;
            module.global_variables[handle].space = AddressSpace::Storage { access };
        }
    })
}

/// Whether a `cbuffer`, with the padding that naga adds, has each value where the source has it.
fn is_packed_alike(module: &Module, ty: Handle<Type>) -> bool {
    let size = |ty: Handle<Type>| module.types[ty].inner.size(module.to_ctx());
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } => scalar.width == 4,
        TypeInner::Matrix { rows, scalar, .. } => scalar.width == 4 && rows != VectorSize::Bi,
        TypeInner::Array { base, stride, .. } => {
            stride == size(base).next_multiple_of(REGISTER_SIZE) && is_packed_alike(module, base)
        }
        // naga does not pad a member that is also an input or an output.
        TypeInner::Struct { ref members, .. } => members.iter().all(|member| {
            let fits = match module.types[member.ty].inner {
                TypeInner::Scalar(_) | TypeInner::Vector { .. } => {
                    member.offset % REGISTER_SIZE + size(member.ty) <= REGISTER_SIZE
                }
                _ => member.offset % REGISTER_SIZE == 0,
            };
            fits && member.binding.is_none() && is_packed_alike(module, member.ty)
        }),
        _ => false,
    }
}

/// `source` is the module before any pass.
pub fn declare(patch: &mut Patch, source: &Module, registers: &BindingMap) -> Outcome {
    let (module, before) = (patch.module, &source.global_variables);
    // A binding may be shared and a name may have changed, but a declaration keeps its span.
    let uniforms = before.iter().filter(|it| it.1.space == AddressSpace::Uniform);
    let uniforms: HashSet<_> = uniforms.map(|it| before.get_span(it.0).to_range()).collect();
    let raw = buffers(patch, |handle, it| {
        it.space != AddressSpace::Uniform
            && uniforms.contains(&module.global_variables.get_span(handle).to_range())
    })?;
    if raw.is_empty() {
        return Ok(());
    }
    let mut loaded = HashMap::<_, BTreeSet<_>>::new();
    for [_, name, method, generic, _] in calls(patch, &raw, "Load")? {
        let ty = if generic.is_empty() {
            method.replace("Load", "uint")
        } else {
            generic.replace(['<', '>'], "")
        };
        patch.replace(patch.through(name, generic), format!("naga_{ty}_of_{name}"));
        loaded.entry(name).or_default().insert(ty);
    }
    for (global, all, name) in raw {
        let length = module.types[global.ty].inner.size(module.to_ctx()).div_ceil(REGISTER_SIZE);
        let (register, last) = (register(registers, 'b', global), length - 1);
        let mut declaration = format!(
            "cbuffer {name} : {register} {{ uint4 {name}[{length}]; }}
uint naga_word_{name}(uint naga_at) {{ return {name}[min(naga_at / 16u, {last}u)][naga_at / 4u % 4u]; }}
"
        );
        loaded
            .get(name)
            .into_iter()
            .flatten()
            .for_each(|ty| define_load(name, ty, &mut declaration));
        patch.replace(all, declaration.trim_end());
    }
    Ok(())
}

fn define_load(buffer: &str, ty: &str, text: &mut String) {
    let count = ty.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1);
    let word = |offset: u32| format!("naga_word_{buffer}(naga_at + {offset}u)");
    let component = |index: u32| {
        let half = format!("uint16_t({} >> (naga_at + {}u) % 4u * 8u)", word(2 * index), 2 * index);
        let (low, high) = (word(8 * index), word(8 * index + 4));
        match ty.trim_end_matches(['2', '3', '4']) {
            "half" => format!("asfloat16({half})"),
            "int16_t" | "uint16_t" => half,
            "double" => format!("asdouble({low}, {high})"),
            "int64_t" | "uint64_t" => format!("uint64_t({high}) << 32u | {low}"),
            _ => word(4 * index),
        }
    };
    let components = (0..count).map(component).collect::<Vec<_>>().join(", ");
    _ = writeln!(text, "{ty} naga_{ty}_of_{buffer}(uint naga_at) {{ return {ty}({components}); }}");
}

#[test]
fn only_a_layout_that_hlsl_would_change_is_read_raw() {
    let is_raw = |members: &str| {
        let source = format!(
            "enable f16; struct S {{ {members} }} @group(0) @binding(0) var<uniform> u: S;"
        );
        crate::ir::edit::apply(&[load], &source).unwrap().contains("var<storage")
    };
    assert!(!is_raw("a: f32, b: vec3f, c: mat3x3f, d: array<vec4u, 2>"));
    assert!(is_raw("a: mat3x2f"));
    assert!(is_raw("a: f16, b: f32"));
    assert!(is_raw("@location(0) a: f32, @location(1) b: vec2f"));
}

#[test]
fn a_load_becomes_a_function() {
    let source = "@group(0) @binding(0) var<uniform> u: mat2x2f; fn f() -> vec2f { return u[1]; }";
    let module = naga::front::wgsl::parse_str(source).unwrap();
    (crate::back::testing::Writer::Hlsl.edit_after(
        &[load],
        |it| declare(it, &module, &BindingMap::new()),
        source,
    ))
    .turns("ByteAddressBuffer u", "cbuffer u : register(b0, space0) { uint4 u[1]; }")
    .turns("u.Load2(8)", "asfloat(naga_uint2_of_u(8))");
}
