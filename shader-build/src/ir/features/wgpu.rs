//! The `wgpu::Features` that a module and its layouts need, by their names in wgpu 31.

use std::collections::BTreeSet;

use naga::valid::{Capabilities as Caps, GlobalUse};
use naga::{AddressSpace, ImageClass, ShaderStage, StorageAccess, StorageFormat, TypeInner};

use crate::ir::Ir;

const ARRAYS_OF_STORAGE: &str = "STORAGE_RESOURCE_BINDING_ARRAY";
const NON_UNIFORM_INDEXING: &str = "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING";
const ADAPTER_FORMATS: &str = "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES";
const BGRA_STORAGE: &str = "BGRA8UNORM_STORAGE";
const VERTEX_STORAGE: &str = "VERTEX_WRITABLE_STORAGE";
const VERTEX_DOUBLES: &str = "VERTEX_ATTRIBUTE_64BIT";
const MULTISAMPLE_ARRAY: &str = "MULTISAMPLE_ARRAY";
const MESH_MULTIVIEW: &str = "EXPERIMENTAL_MESH_SHADER_MULTIVIEW";

/// Each feature, with the capabilities of which any one calls for it.
const FEATURES: &[(&str, Caps)] = &[
    ("ACCELERATION_STRUCTURE_BINDING_ARRAY", Caps::ACCELERATION_STRUCTURE_BINDING_ARRAY),
    (BGRA_STORAGE, Caps::empty()),
    ("BUFFER_BINDING_ARRAY", Caps::BUFFER_BINDING_ARRAY.union(Caps::STORAGE_BUFFER_BINDING_ARRAY)),
    ("CLIP_DISTANCES", Caps::CLIP_DISTANCES),
    ("DEBUG_PRINTF", Caps::DEBUG_PRINTF),
    ("DUAL_SOURCE_BLENDING", Caps::DUAL_SOURCE_BLENDING),
    ("EXPERIMENTAL_COOPERATIVE_MATRIX", Caps::COOPERATIVE_MATRIX),
    ("EXPERIMENTAL_MESH_SHADER", Caps::MESH_SHADER),
    (MESH_MULTIVIEW, Caps::empty()),
    ("EXPERIMENTAL_MESH_SHADER_POINTS", Caps::MESH_SHADER_POINT_TOPOLOGY),
    ("EXPERIMENTAL_RAY_HIT_VERTEX_RETURN", Caps::RAY_HIT_VERTEX_POSITION),
    ("EXPERIMENTAL_RAY_QUERY", Caps::RAY_QUERY),
    ("EXPERIMENTAL_RAY_TRACING_INVOCATION_REORDER", Caps::RAY_TRACING_INVOCATION_REORDER),
    ("EXPERIMENTAL_RAY_TRACING_PIPELINES", Caps::RAY_TRACING_PIPELINE),
    ("EXTERNAL_TEXTURE", Caps::TEXTURE_EXTERNAL),
    ("IMMEDIATES", Caps::IMMEDIATES),
    ("MEMORY_DECORATION_COHERENT", Caps::MEMORY_DECORATION_COHERENT),
    ("MEMORY_DECORATION_VOLATILE", Caps::MEMORY_DECORATION_VOLATILE),
    (MULTISAMPLE_ARRAY, Caps::empty()),
    ("MULTIVIEW", Caps::MULTIVIEW),
    ("PRIMITIVE_INDEX", Caps::PRIMITIVE_INDEX),
    (
        NON_UNIFORM_INDEXING,
        Caps::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING
            .union(Caps::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING),
    ),
    ("SHADER_BARYCENTRICS", Caps::SHADER_BARYCENTRICS),
    ("SHADER_DRAW_INDEX", Caps::DRAW_INDEX),
    ("SHADER_EARLY_DEPTH_TEST", Caps::EARLY_DEPTH_TEST),
    ("SHADER_F16", Caps::SHADER_FLOAT16),
    ("SHADER_F64", Caps::FLOAT64),
    ("SHADER_FLOAT32_ATOMIC", Caps::SHADER_FLOAT32_ATOMIC),
    ("SHADER_I16", Caps::SHADER_INT16),
    ("SHADER_INT64", Caps::SHADER_INT64),
    ("SHADER_INT64_ATOMIC_ALL_OPS", Caps::SHADER_INT64_ATOMIC_ALL_OPS),
    ("SHADER_INT64_ATOMIC_MIN_MAX", Caps::SHADER_INT64_ATOMIC_MIN_MAX),
    ("SHADER_PER_VERTEX", Caps::PER_VERTEX),
    (
        ARRAYS_OF_STORAGE,
        Caps::STORAGE_BUFFER_BINDING_ARRAY.union(Caps::STORAGE_TEXTURE_BINDING_ARRAY),
    ),
    (
        "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING",
        Caps::STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING,
    ),
    ("SUBGROUP", Caps::SUBGROUP),
    ("SUBGROUP_BARRIER", Caps::SUBGROUP_BARRIER),
    ("SUBGROUP_VERTEX", Caps::SUBGROUP_VERTEX_STAGE),
    (ADAPTER_FORMATS, Caps::empty()),
    ("TEXTURE_ATOMIC", Caps::TEXTURE_ATOMIC),
    (
        "TEXTURE_BINDING_ARRAY",
        Caps::TEXTURE_AND_SAMPLER_BINDING_ARRAY.union(Caps::STORAGE_TEXTURE_BINDING_ARRAY),
    ),
    ("TEXTURE_FORMAT_16BIT_NORM", Caps::STORAGE_TEXTURE_16BIT_NORM_FORMATS),
    ("TEXTURE_INT64_ATOMIC", Caps::TEXTURE_INT64_ATOMIC),
    ("UNIFORM_BUFFER_BINDING_ARRAYS", Caps::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING),
    (VERTEX_DOUBLES, Caps::empty()),
    (VERTEX_STORAGE, Caps::empty()),
];

/// Every feature that a shader can need.
pub fn names() -> impl Iterator<Item = &'static str> {
    FEATURES.iter().map(|(name, _)| *name)
}

/// The capabilities that call for the feature with this name.
pub fn capabilities_behind(feature: &str) -> Caps {
    FEATURES.iter().filter(|(name, _)| *name == feature).map(|(_, needed)| *needed).collect()
}

/// The names of the `wgpu::Features` that the module needs, sorted.
pub fn wgpu_features(ir: &Ir) -> Vec<String> {
    let mut features: BTreeSet<_> = (FEATURES.iter())
        .filter(|(_, capabilities)| ir.capabilities.intersects(*capabilities))
        .map(|(name, _)| *name)
        .collect();
    for (handle, global) in ir.module.global_variables.iter() {
        let ty = match ir.module.types[global.ty].inner {
            TypeInner::BindingArray { base, .. } => &ir.module.types[base].inner,
            ref ty => ty,
        };
        let access = match (global.space, ty) {
            (AddressSpace::Storage { access }, _) => access,
            (_, &TypeInner::Image { class: ImageClass::Storage { format, access }, .. }) => {
                features.extend(of_storage_texture(format, access));
                access
            }
            (_, TypeInner::Image { arrayed: true, class, .. }) if class.is_multisampled() => {
                features.insert(MULTISAMPLE_ARRAY);
                continue;
            }
            _ => continue,
        };
        let is_used_by_vertex = |(index, entry_point): (usize, &naga::EntryPoint)| {
            entry_point.stage == ShaderStage::Vertex
                && ir.info.get_entry_point(index)[handle] != GlobalUse::empty()
        };
        if access.contains(StorageAccess::STORE)
            && ir.module.entry_points.iter().enumerate().any(is_used_by_vertex)
        {
            features.insert(VERTEX_STORAGE);
        }
    }
    for entry_point in &ir.module.entry_points {
        super::for_each_binding(&ir.module, &entry_point.function, |binding, ty, is_output| {
            let is_double = ir.module.types[ty].inner.scalar() == Some(naga::Scalar::F64);
            let is_view = *binding == naga::Binding::BuiltIn(naga::BuiltIn::ViewIndex);
            features.extend(match entry_point.stage {
                ShaderStage::Vertex if is_double && !is_output => Some(VERTEX_DOUBLES),
                ShaderStage::Mesh | ShaderStage::Task if is_view => Some(MESH_MULTIVIEW),
                _ => None,
            });
        });
    }
    features.into_iter().map(String::from).collect()
}

/// What a texture of this format needs before it can be made and bound with this access.
fn of_storage_texture(
    format: StorageFormat,
    access: StorageAccess,
) -> impl Iterator<Item = &'static str> {
    use StorageFormat as F;
    let is_atomic = access.contains(StorageAccess::ATOMIC);
    let is_one_way = !access.contains(StorageAccess::LOAD | StorageAccess::STORE);
    let is_guaranteed = match format {
        F::R32Uint | F::R32Sint | F::R32Float => true,
        F::R64Uint => is_one_way || is_atomic,
        F::Bgra8Unorm => access == StorageAccess::STORE,
        F::Rgba8Unorm | F::Rgba8Snorm | F::Rgba8Uint | F::Rgba8Sint => is_one_way,
        F::Rgba16Uint | F::Rgba16Sint | F::Rgba16Float => is_one_way,
        F::Rg32Uint | F::Rg32Sint | F::Rg32Float => is_one_way,
        F::Rgba32Uint | F::Rgba32Sint | F::Rgba32Float => is_one_way,
        F::R16Unorm | F::R16Snorm | F::Rg16Unorm | F::Rg16Snorm => is_one_way,
        F::Rgba16Unorm | F::Rgba16Snorm => is_one_way,
        _ => false,
    };
    [
        (!is_guaranteed, ADAPTER_FORMATS),
        (is_atomic, "TEXTURE_ATOMIC"),
        (format == F::Bgra8Unorm, BGRA_STORAGE),
        (format == F::R64Uint, "TEXTURE_INT64_ATOMIC"),
    ]
    .into_iter()
    .filter_map(|(is_needed, name)| is_needed.then_some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, expected: &[&str]) {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        assert_eq!(wgpu_features(&super::super::validate(module).unwrap()), expected);
    }

    #[test]
    fn an_unused_declaration_counts() {
        check("enable f16; var<immediate> scale: f16;", &["IMMEDIATES", "SHADER_F16"]);
        check("@group(0) @binding(0) var video: texture_external;", &["EXTERNAL_TEXTURE"]);
        check(
            "enable wgpu_binding_array;
             @group(0) @binding(0) var all: binding_array<texture_storage_2d<r32float, write>, 2>;",
            &[ARRAYS_OF_STORAGE, "TEXTURE_BINDING_ARRAY"],
        );
    }

    #[test]
    fn storage_formats_count_by_access() {
        let image = |kind| format!("@group(0) @binding(0) var image: texture_storage_2d<{kind}>;");
        check(&image("r32float, read_write"), &[]);
        check(&image("rgba8unorm, read"), &[]);
        check(&image("rgba8unorm, read_write"), &[ADAPTER_FORMATS]);
        check(&image("r8unorm, write"), &[ADAPTER_FORMATS]);
        check(&image("bgra8unorm, write"), &[BGRA_STORAGE]);
        check(&image("r32uint, atomic"), &["TEXTURE_ATOMIC"]);
    }
}
