//! Gives buffers, textures and samplers what the reader was not told: their access, which samplers
//! compare, and that an array of buffers is an array of bindings.

use naga::{AddressSpace, Handle, ImageClass, MemoryDecorations, Type, TypeInner, UniqueArena};
use rspirv::spirv::Decoration;

use super::Read;
use super::module::Global;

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
