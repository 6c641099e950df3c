//! Refuses the textures and binding arrays that Metal lacks, and that naga's writer would write.

use naga::{ArraySize, Expression, ImageClass, ImageDimension, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let types = &program.module().types;
    let has_no_length = |ty: &TypeInner| match *ty {
        TypeInner::BindingArray { base, size: ArraySize::Dynamic } => {
            types[base].inner.is_dynamically_sized(types)
        }
        _ => false,
    };
    Refusal::any(
        program.find_type(has_no_length),
        "Metal needs a length for a binding array of buffers that have runtime-sized arrays",
    )?;
    let is_1d_depth = |ty: &TypeInner| matches!(ty, TypeInner::Image { dim: ImageDimension::D1, class, .. } if class.is_depth());
    Refusal::any(program.find_type(is_1d_depth), "Metal has no 1D depth textures")?;
    let has_1d_offset = program.find_expression(|scope, it| matches!(*it, Expression::ImageSample { image, offset: Some(_), .. } if matches!(scope.ty(image), TypeInner::Image { dim: ImageDimension::D1, .. })));
    Refusal::any(has_1d_offset, "Metal cannot sample a 1D texture with an offset")?;
    let is_external =
        |ty: &TypeInner| matches!(ty, TypeInner::Image { class: ImageClass::External, .. });
    Refusal::any(
        program.find_type(|ty| matches!(*ty, TypeInner::BindingArray { base, .. } if is_external(&types[base].inner))),
        "Metal has no binding arrays of external textures",
    )
}

#[test]
fn buffers_of_no_length_need_an_array_that_has_one() {
    let source = "enable wgpu_binding_array; struct S { all: array<u32> }
        @group(0) @binding(0) var<storage> many: binding_array<S>;";
    let apply = |source: &str| crate::ir::edit::apply(&[run], source);
    assert!(apply(source).is_err() && apply(&source.replace("<S>", "<S, 2>")).is_ok());
}
