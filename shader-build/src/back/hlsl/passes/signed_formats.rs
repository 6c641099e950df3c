//! Declares `rg32uint` and `rg32sint` textures by their four-channel formats, which are the same
//! type in HLSL. naga gives each of the two the other's sign.

use naga::{ImageClass, StorageFormat, Type, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    program.change_types(|module, handle| {
        let TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, access } } =
            module.types[handle].inner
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
        Some(Type { name: None, inner })
    })
}

#[test]
fn two_channels_become_four() {
    let source = "@group(0) @binding(0) var t: texture_storage_2d<rg32uint, write>;";
    let text = crate::ir::edit::apply(&[run], source).unwrap();
    assert!(text.contains("<rgba32uint,write>"), "{text}");
}
