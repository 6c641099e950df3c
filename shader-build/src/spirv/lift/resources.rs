//! Gives buffers, textures and samplers what the reader was not told: their access, which samplers
//! compare, and that an array of buffers is an array of bindings.

use naga::{AddressSpace, Handle, ImageClass, MemoryDecorations, Type, TypeInner, UniqueArena};
use rspirv::spirv::Decoration;

use super::draft::Global;
use super::read::Read;

pub fn complete(read: &mut Read) {
    for (id, global) in &read.source.globals {
        let variable = &mut read.ir.global_variables[read.globals[id]];
        if variable.binding.is_some() {
            variable.ty = retype(&mut read.ir.types, variable.ty, global);
        }
        if let AddressSpace::Storage { access } = &mut variable.space {
            *access = global.access;
            let has = |decoration| read.source.decoration(*id, decoration).is_some();
            variable.memory_decorations.set(MemoryDecorations::COHERENT, has(Decoration::Coherent));
            variable.memory_decorations.set(MemoryDecorations::VOLATILE, has(Decoration::Volatile));
        }
    }
    for (id, mark) in &read.source.marks {
        let Some(&global) = read.globals.get(id) else { continue };
        read.marks.add(*mark, read.ir.global_variables.get_span(global));
    }
    if read.ir.types.iter().any(|(_, ty)| matches!(ty.inner, TypeInner::BindingArray { .. })) {
        retire_buffer_arrays(&mut read.ir.types);
    }
}

/// The reader's own types for an array of buffers, and for pointers into it, are unused now. They
/// are invalid all the same if the buffers end in runtime-sized arrays.
fn retire_buffer_arrays(types: &mut UniqueArena<Type>) {
    let holds_unsized = |ty: &TypeInner| match *ty {
        TypeInner::Array { base, .. } | TypeInner::Pointer { base, .. } => {
            types[base].inner.is_dynamically_sized(types)
        }
        _ => false,
    };
    let retired = types.iter().filter(|(_, ty)| match ty.inner {
        TypeInner::Pointer { base, .. } if holds_unsized(&types[base].inner) => true,
        ref other => holds_unsized(other),
    });
    for handle in retired.map(|(handle, _)| handle).collect::<Vec<_>>() {
        // An arena holds no type twice.
        let name = Some(format!("retired_{}", handle.index()));
        types.replace(handle, Type { name, inner: TypeInner::Scalar(naga::Scalar::U32) });
    }
}

fn retype(types: &mut UniqueArena<Type>, ty: Handle<Type>, global: &Global) -> Handle<Type> {
    let inner = match types[ty].inner {
        TypeInner::Array { base, size, .. } | TypeInner::BindingArray { base, size } => {
            TypeInner::BindingArray { base: retype(types, base, global), size }
        }
        TypeInner::Sampler { .. } => TypeInner::Sampler { comparison: global.compares },
        TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, .. } } => {
            TypeInner::Image {
                dim,
                arrayed,
                class: ImageClass::Storage { format, access: global.access },
            }
        }
        _ => return ty,
    };
    types.insert(Type { name: None, inner }, types.get_span(ty))
}

#[test]
#[ignore = "needs glslang"]
fn a_buffer_gets_its_access() {
    let source = "layout(binding = 0) readonly buffer B { vec4 b; }; void main() { o = b; }";
    super::testing::check(
        complete as _,
        "frag",
        source,
        ["var<storage, read_write> b", "var<storage> b"],
    );
}
