//! Declares `rg32uint` and `rg32sint` textures by their four-channel formats, which are the same
//! type in HLSL. naga gives each of the two the other's sign.

use naga::{ImageClass, StorageFormat, Type, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let changes = program.module().types.iter().filter_map(|(handle, ty)| {
        let TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, access } } =
            ty.inner
        else {
            return None;
        };
        let format = match format {
            StorageFormat::Rg32Uint => StorageFormat::Rgba32Uint,
            StorageFormat::Rg32Sint => StorageFormat::Rgba32Sint,
            _ => return None,
        };
        let inner =
            TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, access } };
        // The name keeps it apart from the same type elsewhere in the arena.
        Some((handle, Type { name: Some(format!("two channels {}", handle.index())), inner }))
    });
    let changes: Vec<_> = changes.collect();
    if changes.is_empty() {
        return Ok(());
    }
    program.edit(|module, _| {
        changes.into_iter().for_each(|(handle, ty)| module.types.replace(handle, ty))
    })
}

#[test]
fn two_channels_become_four() {
    let source = "@group(0) @binding(0) var t: texture_storage_2d<rg32uint, write>;";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("<rgba32uint,write>"), "{text}");
}
