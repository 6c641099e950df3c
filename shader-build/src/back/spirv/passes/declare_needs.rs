//! Declares exactly the capabilities that a module's variables need.
//!
//! naga declares 16-bit access to both kinds of buffer for any 16-bit type, and never to
//! immediates or between stages. It also forgets the capabilities for indexing a binding array,
//! for one with no length, for reading a texture with no format, and for a draw's first vertex and
//! instance.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::spirv::{BuiltIn, Capability as C, Decoration, ImageFormat, Op, StorageClass};

use crate::back::spirv::case::Case;
use crate::model::settings::Version;
use crate::spirv::module::{Defect, Edits, Module, words_of};

const NARROW_ACCESS: [C; 4] = [
    C::StorageBuffer16BitAccess,
    C::UniformAndStorageBuffer16BitAccess,
    C::StoragePushConstant16,
    C::StorageInputOutput16,
];
const NARROW_STORAGE: &str = "SPV_KHR_16bit_storage";
const DESCRIPTOR_INDEXING: &str = "SPV_EXT_descriptor_indexing";
const DRAW_PARAMETERS: &str = "SPV_KHR_shader_draw_parameters";

/// What an index into an array of one kind of resource needs, if it is uniform and if it is not.
type Indexing = [C; 2];
const SAMPLED_IMAGES: Indexing =
    [C::SampledImageArrayDynamicIndexing, C::SampledImageArrayNonUniformIndexing];
const STORAGE_IMAGES: Indexing =
    [C::StorageImageArrayDynamicIndexing, C::StorageImageArrayNonUniformIndexing];
const UNIFORM_BUFFERS: Indexing =
    [C::UniformBufferArrayDynamicIndexing, C::UniformBufferArrayNonUniformIndexing];
const STORAGE_BUFFERS: Indexing =
    [C::StorageBufferArrayDynamicIndexing, C::StorageBufferArrayNonUniformIndexing];

pub fn run(module: &Module, edits: &mut Edits, _: &Case) -> Result<(), Defect> {
    let mut missing = needs(module)?;
    let has_open_array = missing.contains(&C::RuntimeDescriptorArray);
    let mut extensions = Vec::from_iter(has_open_array.then_some(DESCRIPTOR_INDEXING));
    // Both are part of SPIR-V 1.3.
    if module.version() < Version(1, 3) {
        let is_narrow = NARROW_ACCESS.iter().any(|it| missing.contains(it));
        extensions.extend(is_narrow.then_some(NARROW_STORAGE));
        extensions.extend(missing.contains(&C::DrawParameters).then_some(DRAW_PARAMETERS));
    }
    for it in module.declarations() {
        let is_needless = match it.capability() {
            Some(declared) => !missing.remove(&declared) && NARROW_ACCESS.contains(&declared),
            None => {
                let is_needed = extensions.extract_if(.., |name| it.is_extension(name)).count() > 0;
                !is_needed && it.is_extension(NARROW_STORAGE)
            }
        };
        if is_needless {
            edits.remove(it);
        }
    }
    let place =
        module.instructions().iter().find(|it| it.op != Op::Capability).ok_or("it is empty")?;
    missing.into_iter().for_each(|it| edits.add(place, Op::Capability, &[it as u32]));
    extensions.iter().for_each(|name| edits.add(place, Op::Extension, &words_of(name)));
    Ok(())
}

fn needs(module: &Module) -> Result<BTreeSet<C>, Defect> {
    // The types that hold or point to 16-bit numbers, and the binding arrays.
    let (mut needs, mut narrow, mut arrays) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    for it in module.declarations() {
        match it.op {
            Op::Decorate
                if let Some((_, BuiltIn::BaseVertex | BuiltIn::BaseInstance)) = it.built_in() =>
            {
                needs.insert(C::DrawParameters);
            }
            Op::TypeInt | Op::TypeFloat if it.args[0] == 16 => _ = narrow.insert(it.id),
            op if op.is_type() && it.ids().any(|id| narrow.contains(&id)) => {
                _ = narrow.insert(it.id)
            }
            Op::Variable => {
                let ty = module.pointee(it)?;
                let is_array = matches!(ty.op, Op::TypeArray | Op::TypeRuntimeArray);
                // A buffer's own array is always inside a block.
                needs.extend((ty.op == Op::TypeRuntimeArray).then_some(C::RuntimeDescriptorArray));
                let (access, indexing) = match it.class() {
                    Some(StorageClass::StorageBuffer) => (Some(0), Some(STORAGE_BUFFERS)),
                    Some(StorageClass::Uniform) => (Some(1), Some(UNIFORM_BUFFERS)),
                    Some(StorageClass::PushConstant) => (Some(2), None),
                    Some(StorageClass::Input | StorageClass::Output) => (Some(3), None),
                    _ if !is_array => continue,
                    _ => match module.operand(ty, 0)? {
                        element if element.is_storage_image() => (None, Some(STORAGE_IMAGES)),
                        element if matches!(element.op, Op::TypeImage | Op::TypeSampler) => {
                            (None, Some(SAMPLED_IMAGES))
                        }
                        _ => continue,
                    },
                };
                needs
                    .extend(access.filter(|_| narrow.contains(&it.ty)).map(|at| NARROW_ACCESS[at]));
                arrays.extend(indexing.filter(|_| is_array).map(|indexing| (it.id, indexing)));
            }
            _ => {}
        }
    }
    // What a computed index took from a binding array, and what that needs.
    let mut indexed = BTreeMap::new();
    for it in module.code() {
        let uniformity = || usize::from(module.has(it.whole(), Decoration::NonUniform));
        match (it.op, &it.args[..]) {
            (Op::AccessChain, [base, index, ..])
                if let Some(indexing) = arrays.get(base)
                    && !matches!(module.get(*index)?.op, Op::Constant | Op::ConstantNull) =>
            {
                indexed.insert(it.id, (indexing, uniformity()));
            }
            (Op::Load, [pointer, ..]) if let Some((_, at)) = indexed.get_mut(pointer) => {
                *at |= uniformity()
            }
            (Op::ImageRead, _) => {
                let image = module.get(module.operand(it, 0)?.ty)?;
                if image.is_storage_image() && image.args[6] == ImageFormat::Unknown as u32 {
                    needs.insert(C::StorageImageReadWithoutFormat);
                }
            }
            _ => {}
        }
    }
    needs.extend(indexed.into_values().map(|(indexing, at)| indexing[at]));
    Ok(needs)
}

#[test]
fn each_kind_of_variable_has_its_own_capability() {
    for (declaration, value, wanted) in [
        ("var<private> x: f32", "f32(f16(x) * 2h)", vec![]),
        ("var<immediate> x: vec2h", "f32(x.y)", vec![C::StoragePushConstant16]),
        ("@group(0) @binding(0) var<storage> x: array<f16>", "f32(x[1])", vec![NARROW_ACCESS[0]]),
        ("@group(0) @binding(0) var<uniform> x: f16", "f32(x)", vec![NARROW_ACCESS[1]]),
    ] {
        let source = format!(
            "enable f16; {declaration}; @fragment fn f() -> @location(0) f32 {{ return {value}; }}"
        );
        let [without, with] = super::testing::facts(run, &source, |module| {
            let declared = module.instructions().iter().filter_map(|it| it.capability());
            let has_extension =
                module.instructions().iter().any(|it| it.is_extension(NARROW_STORAGE));
            (declared.filter(|it| NARROW_ACCESS.contains(it)).collect::<Vec<_>>(), has_extension)
        });
        assert_ne!(without, with);
        assert_eq!(with, (wanted.clone(), !wanted.is_empty()));
    }
}

#[test]
fn a_buffer_needs_none_and_a_binding_array_does() {
    use super::testing::{count, facts};
    for (declaration, read, wanted) in [
        ("var<storage> a: array<vec4f>", "a[1]", 1),
        ("var a: binding_array<texture_2d<f32>>", "textureLoad(a[1], vec2(0), 0)", 2),
    ] {
        let source = format!(
            "enable wgpu_binding_array; @group(0) @binding(0) {declaration};
             @fragment fn f() -> @location(0) vec4f {{ return {read}; }}"
        );
        assert_eq!(facts(run, &source, count(Op::Capability)), [1, wanted]);
    }
}
