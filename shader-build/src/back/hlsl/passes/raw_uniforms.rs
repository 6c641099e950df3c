//! Reads a uniform buffer word by word where HLSL would pack it differently from the source, or
//! where DXC would [transpose its matrices](super::one_orientation).
//!
//! In the IR such a buffer becomes a storage buffer, so naga writes each load with its byte
//! offset. In the text it becomes a `cbuffer` of `uint4` again, with a function for each load.

use std::collections::BTreeSet;
use std::fmt::Write;

use naga::{
    AddressSpace, GlobalVariable, Handle, Module, StorageAccess, Type, TypeInner, VectorSize,
};

use super::Listing;
use super::text::{Edits, end_of, word_starts};
use crate::ir::{Program, Refusal};

const REGISTER_SIZE: u32 = 16;

pub fn load_raw_uniforms(program: &mut Program) -> Result<(), Refusal> {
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

pub fn declare_raw_uniforms(listing: &mut Listing) {
    let uniforms = listing.source.global_variables.iter().map(|(_, global)| global);
    let uniforms: BTreeSet<_> =
        uniforms.filter(|it| it.space == AddressSpace::Uniform).map(identity).collect();
    let was_uniform = |global| uniforms.contains(&identity(global));
    let (text, module) = (&listing.text, listing.module);
    let mut edits = Edits::new();
    for (global, line, name) in listing.byte_buffers().filter(|(global, ..)| was_uniform(global)) {
        let length = module.types[global.ty].inner.size(module.to_ctx()).div_ceil(REGISTER_SIZE);
        let (register, last) = (listing.register('b', global), length - 1);
        let mut declaration = format!(
            "cbuffer {name} : {register} {{ uint4 {name}[{length}]; }}
uint naga_word_{name}(uint naga_at) {{ return {name}[min(naga_at / 16u, {last}u)][naga_at / 4u % 4u]; }}
"
        );
        let (method, mut types) = (format!("{name}.Load"), BTreeSet::new());
        for start in word_starts(text, &method) {
            let open = end_of(text, start, "(") - 1;
            let ty = match &text[start + method.len()..open] {
                generic if generic.starts_with('<') => generic.trim_matches(['<', '>']).to_owned(),
                count => format!("uint{count}"),
            };
            edits.push((start..open, format!("naga_{ty}_of_{name}")));
            types.insert(ty);
        }
        types.iter().for_each(|ty| define_load(name, ty, &mut declaration));
        edits.push((line, declaration));
    }
    listing.apply(edits);
}

/// What no pass changes. The binding alone may be shared.
fn identity(global: &GlobalVariable) -> (Option<naga::ResourceBinding>, &str) {
    (global.binding, super::reserved_names::unescaped(global.name.as_deref().unwrap_or_default()))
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
        crate::ir::edit::apply(&[load_raw_uniforms], &source).unwrap().contains("var<storage")
    };
    assert!(!is_raw("a: f32, b: vec3f, c: mat3x3f, d: array<vec4u, 2>"));
    assert!(is_raw("a: mat3x2f"));
    assert!(is_raw("a: f16, b: f32"));
    assert!(is_raw("@location(0) a: f32, @location(1) b: vec2f"));
}
