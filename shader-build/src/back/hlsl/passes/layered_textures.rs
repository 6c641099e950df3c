//! Mends naga's text for the two texture types that WGSL lacks: 1D arrays and multisampled arrays.

use naga::ImageDimension::D1;
use naga::{Statement, TypeInner};

use crate::back::patch::{Outcome, Patch, expect, find, words};
use crate::ir::edit::resource_type;

pub fn run(patch: &mut Patch) -> Outcome {
    let is_multisampled = |ty: &TypeInner| matches!(ty, TypeInner::Image { arrayed: true, class, .. } if class.is_multisampled());
    if patch.program.find_type(is_multisampled).is_some() {
        // naga has the two words of the name the wrong way round. Helpers and parameters have it too.
        let globals = patch.module.global_variables.iter();
        let globals = globals.filter(|(_, it)| is_multisampled(resource_type(patch.module, it.ty)));
        let declared = find::<0>(patch.text, "Texture2DArrayMS<$> $ ..: register").count();
        expect("Texture2DArrayMS", declared, globals.count())?;
        for name in words(patch.text).filter(|it| *it == "Texture2DArrayMS") {
            patch.replace(name, "Texture2DMSArray");
        }
    }
    if patch.program.find_type(is_1d_array).is_none() {
        return Ok(());
    }
    mend_queries(patch)?;
    // naga writes every store to a layer as `image[int3(coordinate, layer)] = texel`.
    let stores = patch.program.count_statements(|scope, it| {
        matches!(*it, Statement::ImageStore { image, .. } if is_1d_array(scope.ty(image)))
    });
    let found = find(patch.text, ".. [int3$(..)] =").only(|it| {
        words(it[1]).next().and_then(|name| patch.type_of(name)).is_some_and(is_1d_array)
    });
    for [_, _, vector] in found.exactly(stores)? {
        patch.replace(vector, "int2");
    }
    Ok(())
}

fn is_1d_array(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Image { dim: D1, arrayed: true, .. })
}

/// naga asks a 1D array for its layers as if it were 2D, and for its levels as if it had no layers.
fn mend_queries(patch: &mut Patch) -> Outcome {
    let query = |name| match name {
        "NagaRWNumLayers1DArray" => Some(("ret.x, ret.y", "y")),
        "NagaNumLayers1DArray" | "NagaDepthNumLayers1DArray" => {
            Some(("0, ret.x, ret.y, ret.z", "y"))
        }
        "NagaNumLevels1DArray" | "NagaDepthNumLevels1DArray" => {
            Some(("0, ret.x, ret.y, ret.z", "z"))
        }
        _ => None,
    };
    let helpers = find(patch.text, "uint Naga$").only(|[_, name]| query(name).is_some()).count();
    let found =
        find(patch.text, "uint Naga$(..) { uint4 ret; tex.GetDimensions(..); return ret.$;");
    for [_, name, _, arguments, answer] in
        found.only(|it| query(it[1]).is_some()).exactly(helpers)?
    {
        if let Some(new) = query(name) {
            patch.replace(arguments, new.0);
            patch.replace(answer, new.1);
        }
    }
    Ok(())
}

#[test]
fn a_1d_array_has_two_coordinates_and_a_multisampled_one_its_name() {
    use crate::back::testing::{Writer, make_arrays};
    let source = "@group(0) @binding(0) var to: texture_storage_1d<r32uint, write>;
        @group(0) @binding(1) var given: texture_1d<f32>;
        @group(0) @binding(2) var depth: texture_depth_multisampled_2d;
        fn f(i: i32) { textureStore(to, i, vec4(textureNumLevels(given))); }";
    (Writer::Hlsl.edit_after(&[make_arrays], run, source).turns("[int3(i, i)]", "[int2(i, i)]"))
        .turns("ret.w); return ret.z;", "(0, ret.x, ret.y, ret.z); return ret.y;")
        .turns("2DArrayMS<", "2DMSArray<");
}
