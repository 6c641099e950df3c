//! The names of entry points, and what each binds.

use super::Plan;
use crate::bindings::ident::{Scope, camel, ident, is_like_a_group};
use crate::model::interface::{EntryPoint, Type};
use crate::model::problem::Problem;
use crate::model::shader::Shader;

/// The values of a shader's module that have fixed names.
const OUR_VALUES: &[&str] = &[
    "DXIL",
    "GLSL_ES",
    "HLSL",
    "INTERFACE",
    "MSL",
    "ORIGIN",
    "REQUIREMENTS",
    "SPIRV",
    "SPIRV_WGPU",
    "WGSL",
];

#[derive(Default)]
pub struct EntryPlan {
    /// The function that gives it.
    pub function: String,
    /// The type that stands for it.
    pub marker: String,
    /// Each buffer's place in [`Plan::structs`], and whether it is per instance.
    pub vertex_buffers: Vec<(usize, bool)>,
    /// Whether it reads a vertex input that no vertex format can hold.
    pub lacks_vertex_format: bool,
    /// Set if its workgroups have one size for one target, and another for another.
    pub size_warning: Option<Problem>,
    /// The type of its immediates.
    pub immediates: Option<Type>,
    /// Places in [`Plan::groups`], by index, each with whether any other reading of it would do.
    pub groups: Vec<(usize, bool)>,
}

pub fn name(plan: &mut Plan) {
    for shader in &mut plan.shaders {
        if shader.is_file() {
            shader.entries.resize_with(shader.interface.entry_points.len(), EntryPlan::default);
            continue;
        }
        let types = &mut plan.modules.all[shader.module].our_types;
        let entry_points = &shader.interface.entry_points;
        let mut values = Scope::with(OUR_VALUES);
        let (mut seen, mut repeated) = (Scope::default(), Scope::default());
        for name in entry_points.iter().map(|entry| &entry.declaration.name) {
            if seen.contains(name) { &mut repeated } else { &mut seen }.claim(name.clone());
        }
        for entry in entry_points {
            let mut name = entry.declaration.name.clone();
            // The stages of a GLSL shader are all called `main`.
            if repeated.contains(&name) {
                name = format!("{}_{name}", entry.stage);
            }
            let mut marker = camel(&name);
            if is_like_a_group(&marker) {
                marker.insert_str(0, "Entry");
            } else if types.contains(&marker) {
                marker.push_str("Entry");
            }
            if is_like_a_group(&name) {
                name.push('_');
            }
            let function = values.claim(ident(&name));
            let marker = types.claim(marker);
            let immediates = shader.interface.immediates.iter().find(|immediates| {
                immediates.only_for.as_ref().is_none_or(|it| it.contains(&entry.declaration.name))
            });
            let immediates = immediates.map(|immediates| immediates.ty.clone());
            let size_warning = size_warning(shader.shader, entry);
            shader.entries.push(EntryPlan {
                function,
                marker,
                immediates,
                size_warning,
                ..EntryPlan::default()
            });
        }
    }
}

fn size_warning(shader: &Shader, entry: &EntryPoint) -> Option<Problem> {
    let name = &entry.declaration.name;
    shader.variants.iter().find_map(|variant| {
        let mut sizes = variant.artifacts.iter().filter_map(|&index| {
            let artifact = &shader.artifacts[index];
            let mut built = artifact.usage.entry_points.iter();
            let built = built.find(|it| it.stage == entry.stage && it.source_name == *name)?;
            Some((artifact.target, built.workgroup_size))
        });
        let (first, size) = sizes.next()?;
        let (second, other) = sizes.find(|(_, other)| *other != size)?;
        let message = format!(
            "the workgroups of `{name}` are {size:?} for {first}, but {other:?} for {second}"
        );
        let problem = Problem::new(message).at(entry.declaration.place.clone());
        Some(problem.note("so the bindings have no `WORKGROUP_SIZE` for it"))
    })
}
