//! Types textures and samplers as the interface has them, and splits combined samplers.
//!
//! SPIR-V does not say which textures hold depth or which samplers compare: reflection finds that
//! out, and the bindings follow it. A depth texture can still be sampled without a comparison.

use naga::{Scalar, StorageAccess};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use shader_runtime::{Access, ResourceKind, SampleKind, SamplerKind};

use super::draft::{Chain, Decorations, Draft, Global, Id, Image, Result, Type};
use crate::ir::marks::Mark;
use crate::model::interface::{Interface, Resource};

pub fn retype(module: &mut Draft) -> Result {
    let interface = &std::mem::take(&mut module.interface);
    for (id, mut global) in module.globals.clone() {
        if global.class != StorageClass::UniformConstant {
            continue;
        }
        module.line.set(global.line);
        let (element, length) = match module.ty(global.ty) {
            Type::Array(element, length) => (module.ty(element), Some(length)),
            single => (single, None),
        };
        let same_count = |module: &Draft, ty| match length {
            Some(length) => module.intern(Type::Array(module.intern(ty), length)),
            None => module.intern(ty),
        };
        let element =
            if let Type::SampledImage(image) = element { module.ty(image) } else { element };
        let resource = declaration(module, interface, id, &element)?;
        match (element, resource.kind) {
            (Type::Image(image), kind) => {
                module.marks.extend(marks(module, id, image));
                global.ty = same_count(module, Type::Image(translatable(module, id, image, kind)?));
                if let ResourceKind::StorageTexture(storage)
                | ResourceKind::StorageTexelBuffer(storage) = kind
                {
                    global.access = match storage.access {
                        Access::Read => StorageAccess::LOAD,
                        Access::Write => StorageAccess::STORE,
                        Access::Atomic => StorageAccess::all(),
                        _ => global.access,
                    };
                }
            }
            (_, kind) => global.compares = kind == ResourceKind::Sampler(SamplerKind::Comparison),
        }
        if let ResourceKind::CombinedSampler(_, kind) = resource.kind {
            let (sampler, ty) = (module.new_id(), same_count(module, Type::Sampler));
            let compares = kind == SamplerKind::Comparison;
            module.set_global(sampler, Global { ty, compares, ..global.clone() });
            module.names.insert(sampler, format!("{}_sampler", module.name(id)));
            let binding = interface.split_sampler_binding(resource);
            let slot =
                vec![(Decoration::DescriptorSet, resource.group), (Decoration::Binding, binding)];
            module.decorations.insert(sampler, Decorations(slot));
            global.sampler = Some(sampler);
        }
        module.set_global(id, global);
    }
    Ok(())
}

fn declaration<'a>(
    module: &Draft,
    interface: &'a Interface,
    id: Id,
    ty: &Type,
) -> Result<&'a Resource> {
    let name = module.name(id);
    match ty {
        Type::Image(Image { dim: Dim::DimSubpassData, .. }) => {
            return module.refuse(format!("`{name}` is a subpass input, which only Vulkan has"));
        }
        Type::Image(_) | Type::Sampler => {}
        _ => {
            return module
                .refuse(format!("`{name}` is not a texture, a sampler or one array of them"));
        }
    }
    let slot = [Decoration::DescriptorSet, Decoration::Binding].map(|it| module.decoration(id, it));
    let candidates = interface.resources.iter().filter(|resource| {
        slot == [Some(resource.group), Some(resource.binding)]
            && match (resource.kind, ty) {
                (ResourceKind::Sampler(_), Type::Sampler) => true,
                (
                    ResourceKind::StorageTexture(_) | ResourceKind::StorageTexelBuffer(_),
                    Type::Image(image),
                ) => image.storage,
                (
                    ResourceKind::Texture(_)
                    | ResourceKind::CombinedSampler(..)
                    | ResourceKind::TexelBuffer(_),
                    Type::Image(image),
                ) => !image.storage,
                _ => false,
            }
    });
    // Entry points may put different things at one binding.
    match candidates.min_by_key(|resource| resource.declaration.name != name) {
        Some(resource) => Ok(resource),
        None => module.refuse(format!("`{name}` has no binding")),
    }
}

/// What a texture is that naga's IR cannot say.
fn marks(module: &Draft, id: Id, image: Image) -> impl Iterator<Item = (Id, Mark)> + use<> {
    let has = |decoration| module.decoration(id, decoration).is_some();
    // Atomics are coherent by themselves.
    let is_read_or_written = || {
        let mut accesses =
            module.instructions().filter(|it| matches!(it.op, Op::ImageRead | Op::ImageWrite));
        accesses.any(|it| module.chain(it.args[0]).root == id)
    };
    let marks = [
        (Mark::Coherent, has(Decoration::Coherent) && is_read_or_written()),
        (Mark::Cube, image.storage && image.dim == Dim::DimCube),
        (Mark::TexelBuffer, image.dim == Dim::DimBuffer),
    ];
    marks.into_iter().filter_map(move |(mark, applies)| applies.then_some((id, mark)))
}

fn translatable(module: &Draft, id: Id, image: Image, kind: ResourceKind) -> Result<Image> {
    let mut image = match image {
        Image { dim: Dim::DimCube, storage: true, arrayed: false, .. } => {
            Image { dim: Dim::Dim2D, arrayed: true, ..image }
        }
        Image { dim: Dim::DimBuffer, .. } => Image { dim: Dim::Dim1D, ..image },
        _ => image,
    };
    let untranslatable = match image {
        Image { dim: Dim::DimCube, storage: true, .. } => Some("a cube array storage image"),
        Image { multisampled: true, storage: true, .. } => Some("a multisampled storage image"),
        _ if module.decoration(id, Decoration::Volatile).is_some() => Some("a volatile image"),
        Image { dim: Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube, scalar, .. } => {
            (scalar.width != 4).then_some("an image whose texels are not read as 32 bits")
        }
        _ => Some("a rectangle texture"),
    };
    if let Some(what) = untranslatable {
        return module.refuse(format!("`{}` is {what}, which has no translation", module.name(id)));
    }
    image.depth = matches!(kind, ResourceKind::Texture(texture) | ResourceKind::CombinedSampler(texture, _)
        if texture.sample == SampleKind::Depth);
    // HLSL and MSL name only the type of a texel. Targets that need a format ask the interface.
    if image.storage && image.format == ImageFormat::Unknown as u32 {
        image.format = match image.scalar {
            Scalar::I32 => ImageFormat::Rgba32i,
            Scalar::U32 => ImageFormat::Rgba32ui,
            _ => ImageFormat::Rgba32f,
        } as u32;
    }
    Ok(image)
}

/// The texture behind an image or a sampled image.
pub fn texture(module: &Draft, mut id: Id) -> Result<(Chain, Image)> {
    while let Some(step) =
        module.definition(id).filter(|it| matches!(it.op, Op::Image | Op::SampledImage))
    {
        id = step.args[0];
    }
    let chain = module.chain(id);
    match element(module, &chain)? {
        Type::Image(image) => Ok((chain, image)),
        _ => module.refuse("the SPIR-V is malformed: an image instruction has no image"),
    }
}

/// The sampler behind a sampled image.
pub fn sampler(module: &Draft, id: Id) -> Result<Chain> {
    let paired = module.definition(id).filter(|step| step.op == Op::SampledImage);
    let mut chain = module.chain(paired.map_or(id, |step| step.args[1]));
    chain.root = module.globals.get(&chain.root).and_then(|it| it.sampler).unwrap_or(chain.root);
    element(module, &chain).map(|_| chain)
}

fn element(module: &Draft, chain: &Chain) -> Result<Type> {
    match module.globals.get(&chain.root) {
        Some(global) => {
            Ok(module.ty(chain.indices.iter().fold(global.ty, |ty, _| module.part_type(ty, 0))))
        }
        None => module.refuse("a resource is chosen at run time, other than by an array index"),
    }
}

/// Loads a texture or sampler anew, since naga cannot carry one from block to block.
pub fn load(module: &Draft, chain: &Chain) -> Id {
    module.load(module.access(chain.root, &chain.indices))
}

#[test]
#[ignore = "needs glslang"]
fn a_combined_sampler_is_split() {
    let source = "layout(binding = 0) uniform sampler2D t; void main() { o = texture(t, v.xy); }";
    super::testing::check(
        retype as _,
        "frag",
        source,
        ["has no image", "@binding(1) var t_sampler: sampler"],
    );
}
