//! The global variables that a host fills or pays for.

use std::collections::BTreeMap;

use naga::{
    AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, ScalarKind, StorageAccess,
    TypeInner,
};
use shader_runtime::{
    Access, Count, Dimension, ResourceKind, SampleKind, SamplerKind, Stage, StorageFormat,
    StorageTextureType, TextureType,
};

use super::entry_points::stage;
use super::types::Structs;
use super::{Declarations, in_source_order, values};
use crate::ir::Ir;
use crate::model::interface::{Declaration, Immediates, Resource};
use crate::model::problem::Problem;
use crate::sort::{self, Sort};

type Global<'a> = (Handle<GlobalVariable>, &'a GlobalVariable, Declaration);

fn globals<'a>(
    ir: &'a Ir,
    names: &dyn Declarations,
    wanted: impl Fn(&GlobalVariable) -> bool,
) -> Vec<Global<'a>> {
    let globals = ir.module.global_variables.iter().filter(|(_, global)| wanted(global));
    let globals = globals.map(|(handle, global)| {
        (handle, global, names.declaration(global.name.as_deref().unwrap_or_default()))
    });
    in_source_order(globals.collect(), |global| &global.2)
}

pub fn bindings(
    ir: &Ir,
    names: &dyn Declarations,
    structs: &mut Structs,
) -> Result<Vec<Resource>, Problem> {
    let mut globals = globals(ir, names, |global| global.binding.is_some());
    globals.order_by_key(|(_, global, _)| global.binding);
    let mut resources = Vec::with_capacity(globals.len());
    for sharing in globals.chunk_by(|a, b| a.1.binding == b.1.binding) {
        for (handle, global, declaration) in sharing {
            let Some(naga::ResourceBinding { group, binding }) = global.binding else { continue };
            let (ty, count) = match ir.module.types[global.ty].inner {
                TypeInner::BindingArray { base, size } => {
                    (base, values::length(&ir.module, size).map_or(Count::Unsized, Count::Array))
                }
                _ => (global.ty, Count::One),
            };
            let kind = kind(global.space, &ir.module.types[ty].inner);
            let kind = kind.ok_or_else(|| cannot_be_bound(declaration))?;
            resources.push(Resource {
                visibility: users(ir, *handle).map(|entry| stage(entry.stage)).collect(),
                only_for: (sharing.len() > 1).then(|| user_names(ir, names, *handle)),
                ..Resource::new(
                    declaration.clone(),
                    (group, binding),
                    kind,
                    count,
                    structs.reflect(ty),
                )
            });
        }
    }
    Ok(resources)
}

/// For each entry point, a bit for each group that it uses.
pub fn used_groups(ir: &Ir, names: &dyn Declarations) -> BTreeMap<(Stage, String), u8> {
    let key = |it: &naga::EntryPoint| (stage(it.stage), names.declaration(&it.name).name);
    let mut used: BTreeMap<_, _> = sort::tree(ir.module.entry_points.iter().map(|it| (key(it), 0)));
    for (handle, global) in ir.module.global_variables.iter() {
        let Some(binding) = global.binding else { continue };
        for entry in users(ir, handle) {
            *used.entry(key(entry)).or_default() |= 1_u8.unbounded_shl(binding.group);
        }
    }
    used
}

pub fn immediates(
    ir: &Ir,
    names: &dyn Declarations,
    structs: &mut Structs,
) -> Result<Vec<Immediates>, Problem> {
    let globals = globals(ir, names, |global| global.space == AddressSpace::Immediate);
    let several = globals.len() > 1;
    let reflected = globals.into_iter().map(|(handle, global, declaration)| {
        Ok(Immediates {
            ty: structs.reflect(global.ty).ok_or_else(|| cannot_be_bound(&declaration))?,
            declaration,
            visibility: users(ir, handle).map(|entry| stage(entry.stage)).collect(),
            register: None,
            only_for: several.then(|| user_names(ir, names, handle)),
        })
    });
    reflected.collect()
}

/// As WebGPU counts it: each variable that an entry point uses, rounded up to 16 bytes.
pub fn workgroup_memory(ir: &Ir) -> u32 {
    let module = &ir.module;
    let size = |global: &GlobalVariable| match module.types[global.ty].inner {
        TypeInner::Array { size, stride, .. } => {
            u64::from(values::length(module, size).unwrap_or(0)) * u64::from(stride)
        }
        ref inner => inner.try_size(module.to_ctx()).unwrap_or(0).into(),
    };
    let totals = (0..module.entry_points.len()).map(|index| {
        let uses = ir.info.get_entry_point(index);
        let used = module.global_variables.iter().filter(|(handle, global)| {
            global.space == AddressSpace::WorkGroup && !uses[*handle].is_empty()
        });
        used.map(|(_, global)| size(global).next_multiple_of(16)).fold(0, u64::saturating_add)
    });
    totals.max().map_or(0, |total| total.try_into().unwrap_or(u32::MAX))
}

fn cannot_be_bound(declaration: &Declaration) -> Problem {
    Problem::new(format!("`{}` has a type that cannot be bound", declaration.name))
        .at(declaration.place.clone())
}

fn users(ir: &Ir, global: Handle<GlobalVariable>) -> impl Iterator<Item = &naga::EntryPoint> {
    let entry_points = ir.module.entry_points.iter().enumerate();
    entry_points
        .filter(move |(index, _)| !ir.info.get_entry_point(*index)[global].is_empty())
        .map(|(_, entry)| entry)
}

fn user_names(ir: &Ir, names: &dyn Declarations, global: Handle<GlobalVariable>) -> Vec<String> {
    users(ir, global).map(|entry| names.declaration(&entry.name).name).collect()
}

fn kind(space: AddressSpace, ty: &TypeInner) -> Option<ResourceKind> {
    Some(match (space, ty) {
        (_, &TypeInner::Image { dim, arrayed, class }) => texture(dimension(dim, arrayed), class)?,
        (_, TypeInner::Sampler { comparison: true }) => {
            ResourceKind::Sampler(SamplerKind::Comparison)
        }
        (_, TypeInner::Sampler { .. }) => ResourceKind::Sampler(SamplerKind::Filtering),
        (_, &TypeInner::AccelerationStructure { vertex_return }) => {
            ResourceKind::AccelerationStructure { vertex_return }
        }
        (AddressSpace::Uniform, _) => ResourceKind::UniformBuffer,
        (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
            ResourceKind::StorageBuffer(Access::ReadWrite)
        }
        (AddressSpace::Storage { .. }, _) => ResourceKind::StorageBuffer(Access::Read),
        _ => return None,
    })
}

fn dimension(dimension: ImageDimension, arrayed: bool) -> Dimension {
    match (dimension, arrayed) {
        (ImageDimension::D1, false) => Dimension::D1,
        (ImageDimension::D1, true) => Dimension::D1Array,
        (ImageDimension::D2, false) => Dimension::D2,
        (ImageDimension::D2, true) => Dimension::D2Array,
        (ImageDimension::D3, _) => Dimension::D3,
        (ImageDimension::Cube, false) => Dimension::Cube,
        (ImageDimension::Cube, true) => Dimension::CubeArray,
    }
}

fn texture(dimension: Dimension, class: ImageClass) -> Option<ResourceKind> {
    let sampled = |sample, multi| ResourceKind::Texture(TextureType::new(dimension, sample, multi));
    Some(match class {
        ImageClass::Sampled { kind: ScalarKind::Float, multi: true } => {
            sampled(SampleKind::UnfilterableFloat, true)
        }
        ImageClass::Sampled { kind, multi } => sampled(sample_kind(kind), multi),
        ImageClass::Depth { multi } => sampled(SampleKind::Depth, multi),
        ImageClass::External => ResourceKind::ExternalTexture,
        ImageClass::Storage { format, access } => {
            let access = match access {
                _ if access.contains(StorageAccess::ATOMIC) => Access::Atomic,
                StorageAccess::LOAD => Access::Read,
                StorageAccess::STORE => Access::Write,
                _ => Access::ReadWrite,
            };
            let sample = sample_kind(naga::Scalar::from(format).kind);
            let format = StorageFormat::from_name(naga::common::wgsl::ToWgsl::to_wgsl(format))?;
            let texture = StorageTextureType::new(dimension, sample, false, Some(format), access);
            ResourceKind::StorageTexture(texture)
        }
    })
}

fn sample_kind(kind: ScalarKind) -> SampleKind {
    match kind {
        ScalarKind::Sint => SampleKind::Sint,
        ScalarKind::Uint => SampleKind::Uint,
        _ => SampleKind::Float,
    }
}
