//! The stages that see each resource, and the groups that shaders share.
//!
//! A front end leaves in `visibility` the stages that use a resource. A layout must not follow
//! uses, so that is only checked here, and replaced.

use shader_runtime::{Access, ResourceKind, Stage, Stages};

use super::notes::Visibilities;
use crate::model::interface::{Declaration, Interface};
use crate::model::needs::Feature;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;

/// The stages that every device has. Naming another in a layout would need a feature.
const USUAL: Stages = Stages::of(&[Stage::Vertex, Stage::Fragment, Stage::Compute]);

pub fn assign(
    interface: &mut Interface,
    noted: &Visibilities,
    files: &[ShaderFile],
    is_wgsl: bool,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let own: Stages = interface.entry_points.iter().map(|entry| entry.stage).collect();
    // Only the WGSL front end tells two entry points of one stage apart.
    for entry in interface.entry_points.iter().filter(|_| !is_wgsl) {
        let used = interface.resources.iter().filter(|it| it.visibility.contains(entry.stage));
        let groups = used.fold(0, |groups, it| groups | 1_u8.unbounded_shl(it.group));
        interface.used_groups.insert((entry.stage, entry.declaration.name.clone()), groups);
    }

    for group in interface.resources.chunk_by_mut(|a, b| a.group == b.group) {
        let file = group[0].declaration.place.file.clone();
        // Only an import can bring part of a group, and the WGSL front end says when it has.
        let is_imported = files.iter().all(|own| own.path != file)
            && group
                .iter()
                .all(|it| it.declaration.place.file == file && (it.shared_group || !is_wgsl));
        let mut is_shared = is_imported;
        for resource in group.iter_mut() {
            let noted = noted.resources.get(&(resource.group, resource.binding)).copied();
            let used = resource.visibility;
            let offered = if is_imported { USUAL } else { own };
            let usual: Stages = offered.iter().filter(|it| may_see(*it, resource.kind)).collect();
            // A use beyond the usual stages makes the layout this shader's own.
            is_shared &= noted.is_some() || usual.union(used) == usual;
            resource.visibility = noted.unwrap_or(usual.union(used));
            problems.extend(unseen(&resource.declaration, used, resource.visibility));
        }
        group.iter_mut().for_each(|resource| resource.shared_group = is_shared);
    }
    for immediates in &mut interface.immediates {
        let used = immediates.visibility;
        immediates.visibility = noted.immediates.unwrap_or(own);
        problems.extend(unseen(&immediates.declaration, used, immediates.visibility));
    }

    let mut resources = interface.resources.iter();
    if resources.any(|it| is_writable(it.kind) && it.visibility.contains(Stage::Vertex)) {
        interface.wgpu_features.insert(Feature::VertexWritableStorage);
    }
    problems
}

fn may_see(stage: Stage, kind: ResourceKind) -> bool {
    match kind {
        ResourceKind::InputAttachment(..) => stage == Stage::Fragment,
        _ => stage != Stage::Vertex || !is_writable(kind),
    }
}

fn is_writable(kind: ResourceKind) -> bool {
    match kind {
        ResourceKind::StorageBuffer(access) => access != Access::Read,
        ResourceKind::StorageTexture(texture) | ResourceKind::StorageTexelBuffer(texture) => {
            texture.access != Access::Read
        }
        _ => false,
    }
}

fn unseen(declaration: &Declaration, used: Stages, visible: Stages) -> Option<Problem> {
    let stage = used.iter().find(|stage| !visible.contains(*stage))?;
    let needed: Vec<_> = visible.union(used).iter().map(Stage::name).collect();
    let name = &declaration.name;
    let message =
        format!("the {stage} stage uses `{name}`, but its note `visibility` leaves that stage out");
    let problem = Problem::new(message).at(declaration.place.clone());
    Some(problem.help(format!("make the note `visibility({})`", needed.join(", "))))
}
