//! Takes inputs and outputs apart into scalars and vectors, one a location.
//!
//! The variables keep their types (matrices, arrays, structs, blocks) and become private.
//! `entry_points` copies each part in before the shader runs, or out after it.

use std::collections::BTreeSet;

use naga::{Binding, BuiltIn, Interpolation, Sampling, ScalarKind};
use rspirv::spirv::{self, Decoration, ExecutionModel, Op, StorageClass};

use super::allowed::untranslatable;
use super::draft::{Decorations, Draft, Global, Id, Result, Type, Varying};

const MAX_VARYINGS: usize = 256;

pub fn flatten(module: &mut Draft) -> Result {
    let is_varying =
        |global: &Global| matches!(global.class, StorageClass::Input | StorageClass::Output);
    let used = used_members(module);
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let mut walk =
            Walk { module, model: entry.model, used: &used, location: None, found: Vec::new() };
        for id in &entry.variables {
            let Some(global) = module.globals.get(id).filter(|global| is_varying(global)) else {
                continue;
            };
            module.line.set(global.line);
            walk.location = None;
            let part = Part {
                name: module.name(*id).to_owned(),
                global: *id,
                path: Vec::new(),
                ty: global.ty,
                decorations: Decorations::default(),
            };
            walk.visit(part, &module.decorations.get(id).cloned().unwrap_or_default())?;
        }
        let mut varyings = walk.found;
        pair_blend_sources(&mut varyings);
        module.entry_points[index].varyings = varyings;
    }
    for (id, global) in module.globals.clone().into_iter().filter(|(_, global)| is_varying(global))
    {
        module.set_global(id, Global { class: StorageClass::Private, ..global });
    }
    Ok(())
}

/// The members of globals that the code names. With `None`, it takes the global whole.
fn used_members(module: &Draft) -> BTreeSet<(Id, Option<u64>)> {
    let uses = module.instructions().flat_map(|instruction| {
        let index = instruction.args.get(1).filter(|_| instruction.op == Op::AccessChain);
        let globals = instruction.ids().filter(|id| module.globals.contains_key(id));
        globals.map(move |global| (global, index.and_then(|&index| module.bits(index))))
    });
    uses.collect()
}

#[derive(Clone)]
struct Part {
    name: String,
    global: Id,
    path: Vec<u32>,
    ty: Id,
    /// Its own, then those of what holds it.
    decorations: Decorations,
}

struct Walk<'a> {
    module: &'a Draft,
    model: ExecutionModel,
    used: &'a BTreeSet<(Id, Option<u64>)>,
    location: Option<u32>,
    found: Vec<Varying>,
}

impl Walk<'_> {
    fn visit(&mut self, mut part: Part, own: &Decorations) -> Result {
        let module = self.module;
        part.decorations.0.splice(0..0, own.0.iter().copied());
        self.location = own.get(Decoration::Location).or(self.location);
        if let Some(built_in) = own.get(Decoration::BuiltIn).and_then(spirv::BuiltIn::from_u32) {
            return self.built_in(part, built_in);
        }
        let ty = module.ty(part.ty);
        if matches!(ty, Type::Vector(..)) || module.part_count(part.ty) == 0 {
            return self.located(part);
        }
        for index in 0..module.part_count(part.ty) {
            let (name, own) = match &ty {
                Type::Struct(members) => {
                    let member = &members[index as usize];
                    (member.name.clone(), member.decorations.clone())
                }
                _ => (index.to_string(), Decorations::default()),
            };
            let mut inner = Part { ty: module.part_type(part.ty, index), ..part.clone() };
            inner.name = format!("{}_{name}", part.name);
            inner.path.push(index);
            self.visit(inner, &own)?;
        }
        Ok(())
    }

    fn is_output(&self, part: &Part) -> bool {
        self.module.globals[&part.global].class == StorageClass::Output
    }

    fn add(&mut self, part: Part, binding: Binding) -> Result {
        if self.found.len() == MAX_VARYINGS {
            return self
                .module
                .refuse(format!("a shader has over {MAX_VARYINGS} inputs and outputs"));
        }
        let is_output = self.is_output(&part);
        let name = part.name.trim_start_matches("gl_").to_owned();
        self.found.push(Varying { name, is_output, binding, global: part.global, path: part.path });
        Ok(())
    }

    fn located(&mut self, part: Part) -> Result {
        let Some(location) = self.location else {
            return self.module.refuse(format!("`{}` has no location", part.name));
        };
        self.location = location.checked_add(1);
        let has = |decoration| part.decorations.has(decoration);
        let is_float = self.module.scalar(part.ty).kind == ScalarKind::Float;
        let is_between_stages = self.is_output(&part) == (self.model == ExecutionModel::Vertex);
        let sampling = match (has(Decoration::Sample), has(Decoration::Centroid)) {
            (true, _) => Sampling::Sample,
            (_, true) => Sampling::Centroid,
            _ => Sampling::Center,
        };
        let (interpolation, sampling) = match is_between_stages {
            false => (None, None),
            true if has(Decoration::Flat) || !is_float => (Some(Interpolation::Flat), None),
            true if has(Decoration::NoPerspective) => (Some(Interpolation::Linear), Some(sampling)),
            true => (Some(Interpolation::Perspective), Some(sampling)),
        };
        let blend_src = part.decorations.get(Decoration::Index).filter(|&index| index != 0);
        self.add(
            part,
            Binding::Location {
                location,
                interpolation,
                sampling,
                blend_src,
                per_primitive: false,
            },
        )
    }

    fn built_in(&mut self, mut part: Part, built_in: spirv::BuiltIn) -> Result {
        use spirv::BuiltIn::*;
        // `gl_PerVertex` declares members that most shaders never write.
        let mut uses = self.used.range((part.global, None)..=(part.global, Some(u64::MAX)));
        let member = part.path.first().map(|&member| u64::from(member));
        if built_in != Position
            && !uses.any(|&(_, used)| used.zip(member).is_none_or(|(a, b)| a == b))
        {
            return Ok(());
        }
        let translated = match built_in {
            Position | FragCoord => BuiltIn::Position {
                invariant: built_in == Position && part.decorations.has(Decoration::Invariant),
            },
            PointSize => BuiltIn::PointSize,
            ClipDistance if self.is_output(&part) => BuiltIn::ClipDistances,
            VertexIndex => BuiltIn::VertexIndex,
            InstanceIndex => BuiltIn::InstanceIndex,
            BaseVertex => BuiltIn::BaseVertex,
            BaseInstance => BuiltIn::BaseInstance,
            DrawIndex => BuiltIn::DrawIndex,
            ViewIndex => BuiltIn::ViewIndex,
            FragDepth => BuiltIn::FragDepth,
            FrontFacing => BuiltIn::FrontFacing,
            PointCoord => BuiltIn::PointCoord,
            PrimitiveId => BuiltIn::PrimitiveIndex,
            SampleId => BuiltIn::SampleIndex,
            SampleMask => {
                part.path.push(0);
                BuiltIn::SampleMask
            }
            BaryCoordKHR => BuiltIn::Barycentric { perspective: true },
            BaryCoordNoPerspKHR => BuiltIn::Barycentric { perspective: false },
            GlobalInvocationId => BuiltIn::GlobalInvocationId,
            LocalInvocationId => BuiltIn::LocalInvocationId,
            LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
            WorkgroupId => BuiltIn::WorkGroupId,
            NumWorkgroups => BuiltIn::NumWorkGroups,
            NumSubgroups => BuiltIn::NumSubgroups,
            SubgroupId => BuiltIn::SubgroupId,
            SubgroupSize => BuiltIn::SubgroupSize,
            SubgroupLocalInvocationId => BuiltIn::SubgroupInvocationId,
            _ => return untranslatable(self.module, "built-in value", built_in),
        };
        part.name = heck::AsSnakeCase(format!("{built_in:?}")).to_string();
        self.add(part, Binding::BuiltIn(translated))
    }
}

/// With a second blend source, naga wants the first marked too.
fn pair_blend_sources(varyings: &mut [Varying]) {
    let is_second =
        |it: &Varying| matches!(it.binding, Binding::Location { blend_src: Some(_), .. });
    if varyings.iter().any(is_second) {
        for output in varyings.iter_mut().filter(|varying| varying.is_output) {
            if let Binding::Location { blend_src, .. } = &mut output.binding {
                blend_src.get_or_insert(0);
            }
        }
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_matrix_comes_in_by_columns() {
    let source = "layout(location = 2) in mat2 m; void main() { o.xy = m[1]; }";
    super::testing::check(
        flatten as _,
        "frag",
        source,
        ["malformed", "@location(3) m_1_: vec2<f32>"],
    );
}
