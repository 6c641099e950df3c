//! Declares a read-write storage texture as read-only or write-only where that is all that the
//! shader does with it.
//!
//! It needs [`specialize_handle_arguments`](super::specialize_handle_arguments) first.

use naga::valid::GlobalUse;
use naga::{ImageClass, StorageAccess, Type, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let module = program.module();
    let narrowed = module.global_variables.iter().filter_map(|(handle, global)| {
        let TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, access } } =
            module.types[global.ty].inner
        else {
            return None;
        };
        if access != StorageAccess::LOAD | StorageAccess::STORE {
            return None;
        }
        let uses: GlobalUse = program.scopes().map(|scope| scope.info[handle]).collect();
        let access = match (uses.contains(GlobalUse::READ), uses.contains(GlobalUse::WRITE)) {
            (true, true) => return None,
            (true, false) => StorageAccess::LOAD,
            (false, _) => StorageAccess::STORE,
        };
        Some((
            handle,
            TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, access } },
        ))
    });
    let narrowed: Vec<_> = narrowed.collect();
    if narrowed.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| {
        for (global, inner) in narrowed {
            let span = module.global_variables.get_span(global);
            module.global_variables[global].ty =
                module.types.insert(Type { name: None, inner }, span);
        }
    })
}

#[test]
fn each_keeps_what_it_uses() {
    let source = "
        @group(0) @binding(0) var a: texture_storage_2d<rgba8unorm, read_write>;
        @group(0) @binding(1) var b: texture_storage_2d<rgba8unorm, read_write>;
        @compute @workgroup_size(1) fn main() { textureStore(b, vec2(0), textureLoad(a, vec2(0))); }";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("a: texture_storage_2d<rgba8unorm,read>;"), "{text}");
    assert!(text.contains("b: texture_storage_2d<rgba8unorm,write>;"), "{text}");
}
