//! Declares exactly the capabilities that a module's variables need.
//!
//! naga declares 16-bit access to both kinds of buffer for any 16-bit type, and never to
//! immediates or between stages. It also forgets the capabilities for indexing a binding array,
//! for reading a texture with no format, and for a draw's first vertex and instance.

use std::collections::{BTreeSet, HashMap, HashSet};

use naga::back::spv::Capability as C;

use super::{DECORATION_BUILT_IN, Edits, class, instructions, op, version, words_of};

const NON_UNIFORM: u32 = 5300;
const BASE_VERTEX: u32 = 4424;
const BASE_INSTANCE: u32 = 4425;
/// The `Sampled` operand of an image type that is used without a sampler.
const STORAGE: u32 = 2;
const NO_FORMAT: u32 = 0;

const NARROW_ACCESS: [C; 4] = [
    C::StorageBuffer16BitAccess,
    C::UniformAndStorageBuffer16BitAccess,
    C::StoragePushConstant16,
    C::StorageInputOutput16,
];
const NARROW_STORAGE: &str = "SPV_KHR_16bit_storage";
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

pub fn declare_needs(words: &mut Vec<u32>) -> Result<(), &'static str> {
    let mut missing = needs(words);
    let mut extensions = Vec::new();
    // Both are part of SPIR-V 1.3.
    if version(words) < (1, 3) {
        let is_narrow = NARROW_ACCESS.iter().any(|it| missing.contains(it));
        extensions.extend(is_narrow.then(|| words_of(NARROW_STORAGE)));
        extensions.extend(missing.contains(&C::DrawParameters).then(|| words_of(DRAW_PARAMETERS)));
    }
    let mut edits = Edits::new(words);
    let header =
        || instructions(words).take_while(|it| matches!(it.op, op::CAPABILITY | op::EXTENSION));
    for it in header() {
        let is_needless = if it.op == op::CAPABILITY {
            let declared = C::from_u32(it.operands[0]);
            declared.is_some_and(|it| !missing.remove(&it) && NARROW_ACCESS.contains(&it))
        } else if let Some(at) = extensions.iter().position(|name| name == it.operands) {
            extensions.remove(at);
            false
        } else {
            it.operands == words_of(NARROW_STORAGE)
        };
        if is_needless {
            edits.remove(&it);
        }
    }
    let place = instructions(words).find(|it| it.op != op::CAPABILITY).ok_or("it is empty")?;
    missing.into_iter().for_each(|it| edits.before(&place, op::CAPABILITY, &[it as u32]));
    extensions.iter().for_each(|name| edits.before(&place, op::EXTENSION, name));
    edits.apply(words);
    Ok(())
}

fn needs(words: &[u32]) -> BTreeSet<C> {
    let mut needs = BTreeSet::new();
    // Types that hold or point to 16-bit numbers, and images with no format with their types.
    let (mut narrow, mut formatless) = (HashSet::new(), HashSet::new());
    let (mut constants, mut non_uniform) = (HashSet::new(), HashSet::new());
    // The element of each array type, and of each pointer to one.
    let (mut elements, mut handles) = (HashMap::new(), HashMap::new());
    // Binding arrays, and what a computed index took from one.
    let (mut arrays, mut indexed) = (HashMap::new(), HashMap::new());
    for it in instructions(words) {
        match (it.op, it.operands) {
            (op::DECORATE, &[id, NON_UNIFORM]) => _ = non_uniform.insert(id),
            (op::DECORATE, &[_, DECORATION_BUILT_IN, BASE_VERTEX | BASE_INSTANCE]) => {
                needs.insert(C::DrawParameters);
            }
            (op::TYPE_INT | op::TYPE_FLOAT, &[id, 16, ..]) => _ = narrow.insert(id),
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[id, part, _]) if narrow.contains(&part) => {
                narrow.insert(id);
            }
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[id, part, ..]) => {
                narrow.extend(narrow.contains(&part).then_some(id));
                elements.insert(id, part);
            }
            (op::TYPE_STRUCT, [id, members @ ..]) => {
                narrow.extend(members.iter().any(|it| narrow.contains(it)).then_some(*id));
            }
            (op::TYPE_POINTER, &[id, _, to]) => {
                narrow.extend(narrow.contains(&to).then_some(id));
                elements.extend(elements.get(&to).map(|&element| (id, element)));
            }
            (op::TYPE_IMAGE, &[id, _, _, _, _, _, STORAGE, format, ..]) => {
                handles.insert(id, STORAGE_IMAGES);
                formatless.extend((format == NO_FORMAT).then_some(id));
            }
            (op::TYPE_IMAGE | op::TYPE_SAMPLER, &[id, ..]) => {
                handles.insert(id, SAMPLED_IMAGES);
            }
            (op::CONSTANT | op::CONSTANT_NULL, &[_, id, ..]) => _ = constants.insert(id),
            (op::VARIABLE, &[ty, id, class, ..]) => {
                let (access, indexing) = match class {
                    class::STORAGE_BUFFER => (Some(NARROW_ACCESS[0]), Some(STORAGE_BUFFERS)),
                    class::UNIFORM => (Some(NARROW_ACCESS[1]), Some(UNIFORM_BUFFERS)),
                    class::PUSH_CONSTANT => (Some(NARROW_ACCESS[2]), None),
                    class::INPUT | class::OUTPUT => (Some(NARROW_ACCESS[3]), None),
                    _ => (None, elements.get(&ty).and_then(|it| handles.get(it)).copied()),
                };
                needs.extend(access.filter(|_| narrow.contains(&ty)));
                arrays.extend(indexing.filter(|_| elements.contains_key(&ty)).map(|it| (id, it)));
            }
            (op::ACCESS_CHAIN, &[_, id, base, index, ..]) if !constants.contains(&index) => {
                indexed.extend(arrays.get(&base).map(|&indexing| (id, indexing)));
            }
            (op::LOAD, &[ty, id, pointer, ..]) => {
                formatless.extend(formatless.contains(&ty).then_some(id));
                non_uniform.extend(non_uniform.contains(&id).then_some(pointer));
            }
            (op::IMAGE_READ, &[_, _, image, ..]) if formatless.contains(&image) => {
                needs.insert(C::StorageImageReadWithoutFormat);
            }
            _ => {}
        }
    }
    needs.extend(indexed.iter().map(|(id, it)| it[usize::from(non_uniform.contains(id))]));
    needs
}

#[test]
fn each_kind_of_variable_has_its_own_capability() {
    for (declaration, value, expected) in [
        ("var<private> x: f32", "f32(f16(x) * 2h)", vec![]),
        ("var<immediate> x: vec2h", "f32(x.y)", vec![C::StoragePushConstant16]),
        ("@group(0) @binding(0) var<storage> x: array<f16>", "f32(x[1])", vec![NARROW_ACCESS[0]]),
        ("@group(0) @binding(0) var<uniform> x: f16", "f32(x)", vec![NARROW_ACCESS[1]]),
    ] {
        let mut words = super::assemble(&format!(
            "enable f16; {declaration}; @fragment fn f() -> @location(0) f32 {{ return {value}; }}"
        ));
        declare_needs(&mut words).unwrap();
        let declared = instructions(&words).filter(|it| it.op == op::CAPABILITY);
        let declared = declared.filter_map(|it| C::from_u32(it.operands[0]));
        assert_eq!(declared.filter(|it| NARROW_ACCESS.contains(it)).collect::<Vec<_>>(), expected);
        let name = words_of(NARROW_STORAGE);
        assert_eq!(instructions(&words).any(|it| it.operands == name), !expected.is_empty());
    }
}
