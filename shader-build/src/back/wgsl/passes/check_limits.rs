//! Refuses what naga's IR can hold and WGSL cannot, where the writer would give no line.

use naga::RelationalFunction::{IsInf, IsNan};
use naga::{BuiltIn, Expression, ImageClass, ImageDimension, TypeInner};

use crate::ir::{Program, Refusal};

pub fn run(program: &mut Program) -> Result<(), Refusal> {
    let lacks = |found, what| Refusal::any(found, &format!("WGSL has no {what}"));
    let texture = |wanted: fn(ImageDimension, bool, ImageClass) -> bool| {
        program.find_type(|ty| matches!(*ty, TypeInner::Image { dim, arrayed, class } if wanted(dim, arrayed, class)))
    };
    lacks(texture(|dim, arrayed, _| dim == ImageDimension::D1 && arrayed), "1D array textures")?;
    lacks(
        texture(|dim, _, class| dim == ImageDimension::D1 && class.is_depth()),
        "1D depth textures",
    )?;
    lacks(
        texture(|_, arrayed, class| arrayed && class.is_multisampled()),
        "multisampled array textures",
    )?;
    for (built_in, what) in [
        (BuiltIn::PointSize, "point size"),
        (BuiltIn::PointCoord, "point coordinate"),
        (BuiltIn::CullDistance, "cull distances"),
        (BuiltIn::BaseVertex, "base vertex"),
        (BuiltIn::BaseInstance, "base instance"),
    ] {
        lacks(program.find_built_in(|it| it == built_in), what)?;
    }
    let is_class_test = |it: &_| matches!(it, &Expression::Relational { fun: IsNan | IsInf, .. });
    lacks(program.find_expression(|_, it| is_class_test(it)), "test for NaN or infinity")
}

#[test]
fn a_texture_that_only_naga_knows_is_refused() {
    let source = "@group(0) @binding(0) var t: texture_1d<f32>;";
    let refusal =
        crate::ir::edit::apply(&[crate::back::testing::make_arrays, run], source).unwrap_err();
    assert_eq!(refusal.reason, "WGSL has no 1D array textures");
}
