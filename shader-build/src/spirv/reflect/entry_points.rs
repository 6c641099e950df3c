//! Entry points: their stages, their workgroups, and the values that go in and out.

use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use shader_runtime::Stage;

use super::names;
use super::reflector::Reflector;
use super::types::{components, width};
use crate::model::interface::{EntryPoint, Inputs, Interpolation, Sampling, Varying};
use crate::model::meshes::Topology;
use crate::sort::Sort;
use crate::spirv::module::{Defect, Instruction, Target, misplaced};

/// The most locations that the inputs or the outputs of an entry point may take.
const MAX_LOCATIONS: u32 = 1024;

impl Reflector<'_> {
    pub(super) fn entry_point(&mut self, entry: &Instruction) -> Result<EntryPoint, Defect> {
        let module = self.module;
        let (name, variables) = entry.text(2);
        if module.operand(entry, 1)?.op != Op::Function {
            return Err(format!("the entry point `{name}` is no function"));
        }
        let stage =
            stage(ExecutionModel::from_u32(entry.args[0]).ok_or_else(|| misplaced(entry))?)?;
        let mode = |wanted: ExecutionMode| {
            let start = [entry.args[1], wanted as u32];
            self.modes.iter().find_map(|mode| mode.args.strip_prefix(&start))
        };
        let mut entry_point = EntryPoint {
            declaration: self.found.declare(name.clone()),
            stage,
            workgroup_size: [0; 3],
            workgroup_size_overrides: Default::default(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            writes_depth: mode(ExecutionMode::DepthReplacing).is_some(),
        };
        let mesh = (stage == Stage::Mesh).then(|| {
            let topology =
                match (mode(ExecutionMode::OutputPoints), mode(ExecutionMode::OutputLinesEXT)) {
                    (Some(_), _) => Topology::PointList,
                    (_, Some(_)) => Topology::LineList,
                    _ => Topology::TriangleList,
                };
            let count = |wanted| mode(wanted).and_then(<[_]>::first).copied().unwrap_or(0);
            (
                topology,
                count(ExecutionMode::OutputVertices),
                count(ExecutionMode::OutputPrimitivesEXT),
            )
        });
        if matches!(stage, Stage::Compute | Stage::Task | Stage::Mesh) {
            // A constant that is marked as the workgroup size beats the execution mode.
            let axes = self.workgroup_constant.map(|constant| &constant.args[..]);
            match (axes.or(mode(ExecutionMode::LocalSizeId)), mode(ExecutionMode::LocalSize)) {
                (Some(axes @ [_, _, _]), _) => self.workgroup_size(axes, &mut entry_point)?,
                (None, Some(&[x, y, z])) => entry_point.workgroup_size = [x, y, z],
                _ => return Err(format!("`{name}` has no workgroup size")),
            }
        }
        if let Some((topology, vertices, primitives)) = mesh {
            self.found.interface.meshes.add_mesh(&name, topology, vertices, primitives);
        }

        let mut inputs = Vec::new();
        for variable in variables {
            let variable = module.get(*variable)?;
            match variable.class().filter(|_| variable.op == Op::Variable) {
                Some(StorageClass::Input) => self.varyings(variable, stage, true, &mut inputs)?,
                Some(StorageClass::Output) => {
                    self.varyings(variable, stage, false, &mut entry_point.outputs)?
                }
                _ => {}
            }
        }
        for varyings in [&mut inputs, &mut entry_point.outputs] {
            varyings.order_by_key(|varying| (varying.location, varying.blend_source));
        }
        if entry_point.outputs.iter().all(|output| output.blend_source != Some(1)) {
            entry_point.outputs.iter_mut().for_each(|output| output.blend_source = None);
        } else {
            entry_point
                .outputs
                .iter_mut()
                .for_each(|output| _ = output.blend_source.get_or_insert(0));
        }
        if !inputs.is_empty() {
            entry_point.inputs.push(Inputs {
                structure: None,
                varyings: inputs,
                per_instance: false,
            });
        }
        Ok(entry_point)
    }

    fn workgroup_size(&mut self, axes: &[u32], entry_point: &mut EntryPoint) -> Result<(), Defect> {
        for (index, (axis, letter)) in axes.iter().zip(['x', 'y', 'z']).enumerate() {
            entry_point.workgroup_size[index] = self.constants.count(*axis)?;
            let spec_id = self.module.decoration((*axis, None), Decoration::SpecId);
            let mut overrides = self.found.interface.overrides.iter_mut();
            if let Some(known) = overrides.find(|known| spec_id.is_some() && known.id == spec_id) {
                if known.declaration.name == names::unnamed_override(&known.key) {
                    known.declaration.name = format!("workgroup_size_{letter}");
                }
                entry_point.workgroup_size_overrides[index] = Some(known.declaration.name.clone());
            }
        }
        Ok(())
    }

    fn varyings(
        &self,
        variable: &Instruction,
        stage: Stage,
        is_input: bool,
        found: &mut Vec<Varying>,
    ) -> Result<(), Defect> {
        let module = self.module;
        let has = |decoration| module.has(variable.whole(), decoration);
        let mut ty = module.pointee(variable)?;
        let is_patch = has(Decoration::Patch);
        let is_per_vertex = match stage {
            Stage::TessellationControl => !is_patch,
            Stage::TessellationEvaluation | Stage::Geometry => is_input && !is_patch,
            Stage::Mesh => !is_input,
            _ => has(Decoration::PerVertexKHR),
        };
        if is_per_vertex && ty.op == Op::TypeArray {
            ty = module.operand(ty, 0)?;
        }
        let mut walk = Walk { reflector: self, found, location: None, steps: 0 };
        walk.value(ty, &mut vec![variable.whole()])
    }
}

/// Goes through the parts of one input or output.
struct Walk<'a> {
    reflector: &'a Reflector<'a>,
    found: &'a mut Vec<Varying>,
    location: Option<u32>,
    steps: u32,
}

impl<'a> Walk<'a> {
    /// `path` is the variable, then each member on the way to this value.
    fn value(&mut self, mut ty: &'a Instruction, path: &mut Vec<Target>) -> Result<(), Defect> {
        let module = self.reflector.module;
        let own = path[path.len() - 1];
        if module.has(own, Decoration::BuiltIn) {
            return Ok(());
        }
        let too_many =
            || format!("inputs or outputs take more than the limit of {MAX_LOCATIONS} locations");
        self.location = module.decoration(own, Decoration::Location).or(self.location);
        self.steps += 1;
        let mut count = 1_u32;
        while let op @ (Op::TypeArray | Op::TypeMatrix) = ty.op {
            let length = if op == Op::TypeArray {
                self.reflector.constants.count(ty.args[1])?
            } else {
                width(ty)?
            };
            (count, ty) = (count.saturating_mul(length), module.operand(ty, 0)?);
        }
        if count.max(self.steps).max(self.found.len() as u32) > MAX_LOCATIONS {
            return Err(too_many());
        }
        if ty.op == Op::TypeStruct {
            for index in (0..count).flat_map(|_| 0..ty.args.len()) {
                path.push(ty.member(index));
                self.value(module.operand(ty, index)?, path)?;
                path.pop();
            }
            return Ok(());
        }

        let name = module.name(own).map(names::varying).filter(|name| !name.is_empty());
        let location = self.location.ok_or_else(|| {
            format!(
                "the input or output `{}` has no location",
                name.map_or(format!("%{}", ty.id), String::from)
            )
        })?;
        let (scalar, components) = components(module, ty)?;
        let locations = count * (scalar.size() * components).div_ceil(16);
        self.location = location.checked_add(locations).filter(|end| *end <= MAX_LOCATIONS);
        self.location.ok_or_else(too_many)?;
        let has = |decoration| path.iter().any(|target| module.has(*target, decoration));
        self.found.push(Varying {
            declaration: self
                .reflector
                .found
                .declare(name.map_or(format!("location_{location}"), String::from)),
            location,
            scalar,
            components,
            locations,
            interpolation: match () {
                _ if has(Decoration::PerVertexKHR) => Interpolation::PerVertex,
                _ if has(Decoration::Flat) => Interpolation::Flat,
                _ if has(Decoration::NoPerspective) => Interpolation::Linear,
                _ => Interpolation::Perspective,
            },
            sampling: match () {
                _ if has(Decoration::Sample) => Sampling::Sample,
                _ if has(Decoration::Centroid) => Sampling::Centroid,
                _ => Sampling::Center,
            },
            blend_source: module.decoration(own, Decoration::Index),
            semantic: None,
            format: None,
        });
        Ok(())
    }
}

fn stage(model: ExecutionModel) -> Result<Stage, Defect> {
    Ok(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessellationControl,
        ExecutionModel::TessellationEvaluation => Stage::TessellationEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::TaskNV | ExecutionModel::TaskEXT => Stage::Task,
        ExecutionModel::MeshNV | ExecutionModel::MeshEXT => Stage::Mesh,
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        ExecutionModel::Kernel => return Err("it is an OpenCL kernel, and no shader".into()),
    })
}
