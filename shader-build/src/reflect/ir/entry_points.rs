//! Entry points, with their inputs and outputs.

use naga::{Binding, BuiltIn, Expression, Handle, Module, ShaderStage, TypeInner};
use shader_runtime::Stage;

use super::{Declarations, types, values};
use crate::model::interface::{Declaration, EntryPoint, Inputs, Interpolation, Sampling, Varying};
use crate::model::meshes::{Meshes, Topology};

/// In the order of the module.
pub fn reflect(module: &Module, names: &dyn Declarations) -> Vec<EntryPoint> {
    module.entry_points.iter().map(|entry| entry_point(module, names, entry)).collect()
}

fn entry_point(module: &Module, names: &dyn Declarations, entry: &naga::EntryPoint) -> EntryPoint {
    let declaration = names.declaration(&entry.name);
    let mut inputs = Vec::<Inputs>::new();
    for (argument, field) in entry.function.arguments.iter().zip(names.fields(&entry.name)) {
        let varyings = varyings(module, names, argument.ty, argument.binding.as_ref(), field);
        let type_name = module.types[argument.ty].name.as_deref();
        let structure = type_name.filter(|_| argument.binding.is_none());
        let structure = structure.map(|name| names.declaration(name));
        match inputs.iter_mut().find(|inputs| inputs.structure.is_none() && structure.is_none()) {
            _ if varyings.is_empty() => {}
            Some(loose) => loose.varyings.extend(varyings),
            None => inputs.push(Inputs { structure, varyings, per_instance: false }),
        }
    }

    // A bare result has no name of its own.
    let bare = || Declaration { name: "output".to_owned(), ..declaration.clone() };
    let result = entry.function.result.as_ref();
    let outputs = match &entry.mesh_info {
        Some(mesh) => [mesh.vertex_output_type, mesh.primitive_output_type]
            .map(|ty| varyings(module, names, ty, None, bare()))
            .concat(),
        None => result.map_or_else(Vec::new, |result| {
            varyings(module, names, result.ty, result.binding.as_ref(), bare())
        }),
    };
    let depth = Some(Binding::BuiltIn(BuiltIn::FragDepth));
    let writes_depth = result.is_some_and(|result| match &module.types[result.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().any(|member| member.binding == depth),
        _ => result.binding == depth,
    });

    let overrides = entry.workgroup_size_overrides.unwrap_or_default();
    EntryPoint {
        declaration,
        stage: stage(entry.stage),
        workgroup_size: [0, 1, 2].map(|axis| {
            let default = overrides[axis].and_then(|size| values::default_size(module, size));
            default.unwrap_or(entry.workgroup_size[axis])
        }),
        workgroup_size_overrides: overrides.map(|size| match module.global_expressions[size?] {
            Expression::Override(item) => {
                Some(names.declaration(module.overrides[item].name.as_ref()?).name)
            }
            _ => None,
        }),
        inputs,
        outputs,
        writes_depth,
    }
}

pub fn meshes(module: &Module, names: &dyn Declarations) -> Meshes {
    let mut meshes = Meshes::default();
    for entry in &module.entry_points {
        if let Some(payload) = entry.task_payload {
            let ty = &module.types[module.global_variables[payload].ty].inner;
            meshes.add_payload(ty.try_size(module.to_ctx()).unwrap_or(0));
        }
        let Some(mesh) = &entry.mesh_info else { continue };
        let topology = match mesh.topology {
            naga::MeshOutputTopology::Points => Topology::PointList,
            naga::MeshOutputTopology::Lines => Topology::LineList,
            naga::MeshOutputTopology::Triangles => Topology::TriangleList,
        };
        let [vertices, primitives] = [
            (mesh.max_vertices, mesh.max_vertices_override),
            (mesh.max_primitives, mesh.max_primitives_override),
        ]
        .map(|(count, by)| by.and_then(|it| values::default_size(module, it)).unwrap_or(count));
        meshes.add_mesh(&names.declaration(&entry.name).name, topology, vertices, primitives);
    }
    meshes
}

pub fn stage(stage: ShaderStage) -> Stage {
    match stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Fragment => Stage::Fragment,
        ShaderStage::Compute => Stage::Compute,
        ShaderStage::Task => Stage::Task,
        ShaderStage::Mesh => Stage::Mesh,
        ShaderStage::RayGeneration => Stage::RayGeneration,
        ShaderStage::Miss => Stage::Miss,
        ShaderStage::AnyHit => Stage::AnyHit,
        ShaderStage::ClosestHit => Stage::ClosestHit,
    }
}

pub fn varyings(
    module: &Module,
    names: &dyn Declarations,
    ty: Handle<naga::Type>,
    binding: Option<&Binding>,
    declaration: Declaration,
) -> Vec<Varying> {
    let TypeInner::Struct { members, .. } = &module.types[ty].inner else {
        return Vec::from_iter(varying(module, ty, binding, declaration));
    };
    let name = module.types[ty].name.as_deref().unwrap_or_default();
    let members = members.iter().zip(types::members(names, name, members));
    members
        .filter_map(|(member, field)| varying(module, member.ty, member.binding.as_ref(), field))
        .collect()
}

fn varying(
    module: &Module,
    ty: Handle<naga::Type>,
    binding: Option<&Binding>,
    declaration: Declaration,
) -> Option<Varying> {
    let &Binding::Location { location, interpolation, sampling, blend_src, .. } = binding? else {
        return None;
    };
    let (size, scalar) = match &module.types[ty].inner {
        // A per-vertex input has one element for each corner.
        TypeInner::Array { base, .. } => module.types[*base].inner.vector_size_and_scalar()?,
        inner => inner.vector_size_and_scalar()?,
    };
    Some(Varying {
        declaration,
        location,
        scalar: types::scalar(scalar),
        components: size.map_or(1, u32::from),
        locations: 1,
        interpolation: match interpolation {
            Some(naga::Interpolation::Perspective) => Interpolation::Perspective,
            Some(naga::Interpolation::Linear) => Interpolation::Linear,
            Some(naga::Interpolation::PerVertex) => Interpolation::PerVertex,
            Some(naga::Interpolation::Flat) | None => Interpolation::Flat,
        },
        sampling: match sampling {
            Some(naga::Sampling::Center) | None => Sampling::Center,
            Some(naga::Sampling::Centroid) => Sampling::Centroid,
            Some(naga::Sampling::Sample) => Sampling::Sample,
            Some(naga::Sampling::First) => Sampling::First,
            Some(naga::Sampling::Either) => Sampling::Either,
        },
        blend_source: blend_src,
        semantic: None,
        format: None,
    })
}
