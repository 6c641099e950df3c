//! The size of a texture. naga's reader leaves the number of layers out of it.

use naga::ScalarKind::Uint;
use naga::{Expression, ImageQuery, Scalar, TypeInner};
use rspirv::spirv::{Dim, Op};

use super::draft::{Draft, Id, Image};
use super::read::Read;
use crate::ir::edit::resource_type;

/// The extent, then the layers of an array.
pub fn size(module: &Draft, texture: Id, image: Image, level: Option<Id>) -> Id {
    let axes = if image.dim == Dim::DimCube { 2 } else { image.axes() };
    let ty = module.numeric(Scalar::U32, axes);
    let extent = match level {
        Some(level) => {
            module.op(Op::ImageQuerySizeLod, ty, &[texture, module.as_32_bits(level, Uint)])
        }
        None => module.op(Op::ImageQuerySize, ty, &[texture]),
    };
    if !image.arrayed {
        return extent;
    }
    let senseless = if image.multisampled { Op::ImageQueryLevels } else { Op::ImageQuerySamples };
    let layers = module.op(senseless, module.numeric(Scalar::U32, 1), &[texture]);
    module.construct(module.numeric(Scalar::U32, axes + 1), &[extent, layers])
}

/// The reader never asks for a number of layers, so [`size`] asks in its place what makes no sense:
/// the levels of a multisampled texture, or the samples of any other.
pub fn restore_counts(read: &mut Read) {
    let mut functions = read.ir.functions.take();
    for (_, function) in functions.iter_mut() {
        let senseless = function.expressions.iter().filter_map(|(handle, expression)| {
            let Expression::ImageQuery { image, query } = *expression else { return None };
            let global = &read.ir.global_variables[function.originating_global(image)?];
            let TypeInner::Image { class, .. } = resource_type(&read.ir, global.ty) else {
                return None;
            };
            let asked = if class.is_multisampled() {
                ImageQuery::NumLevels
            } else {
                ImageQuery::NumSamples
            };
            (query == asked).then_some((handle, image))
        });
        for (handle, image) in senseless.collect::<Vec<_>>() {
            function.expressions[handle] =
                Expression::ImageQuery { image, query: ImageQuery::NumLayers };
        }
    }
    read.ir.functions = functions;
}

#[test]
#[ignore = "needs glslang"]
fn the_layers_are_counted() {
    let source = "layout(binding = 0) uniform texture2DArray t;
        void main() { o.x = textureSize(t, 0).z; }";
    super::testing::check(
        restore_counts as _,
        "frag",
        source,
        ["does not take a texture", "textureNumLayers(t)"],
    );
}
