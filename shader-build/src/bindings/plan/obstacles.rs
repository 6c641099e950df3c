//! What wgpu cannot do at all, whatever the device.

use shader_runtime::{Count, Dimension, ResourceKind, StorageFormat};

use super::{EntryPlan, GroupItem};
use crate::model::interface::Resource;

/// The most groups that any wgpu device has.
const MAX_GROUPS: u32 = 8;
/// The longest tuple that the runtime's `bind` takes.
const MAX_ARGUMENTS: usize = 16;

/// Why wgpu cannot run `entry`, if it cannot.
pub fn obstacle(is_built: bool, entry: &EntryPlan, groups: &[&GroupItem]) -> Option<String> {
    if let Some((resource, reason)) = groups.iter().find_map(|group| group.obstacle()) {
        return Some(format!("it cannot bind `{}`: {reason}", resource.declaration.name));
    }
    let reason = if entry.lacks_vertex_format {
        "it has no vertex format for one of the inputs"
    } else if groups.len() + entry.vertex_buffers.len() >= MAX_ARGUMENTS {
        "the groups and vertex buffers are too many"
    } else if !is_built {
        "the shader's targets have neither `wgsl` nor `spirv-wgpu`"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

impl GroupItem<'_> {
    /// The first resource that keeps wgpu from making this group, and why.
    pub fn obstacle(&self) -> Option<(&Resource, &'static str)> {
        let has_array = self.resources.iter().any(|resource| resource.count != Count::One);
        self.resources.iter().find_map(|resource| {
            let is_single = resource.count == Count::One;
            let reason = match resource.kind {
                _ if self.index >= MAX_GROUPS => "wgpu has groups 0 to 7",
                _ if has_array && resource.dynamic_offset => {
                    "a group with a binding array holds no dynamic offset"
                }
                ResourceKind::UniformBuffer | ResourceKind::ExternalTexture
                    if has_array && is_single =>
                {
                    "a group with a binding array holds no uniform buffer or external texture"
                }
                ResourceKind::ExternalTexture if !is_single => "wgpu has no such array",
                kind => unsupported(kind)?,
            };
            Some((resource, reason))
        })
    }
}

pub fn unsupported(kind: ResourceKind) -> Option<&'static str> {
    use Dimension::{Cube, CubeArray, D1Array, D2};
    Some(match kind {
        ResourceKind::Texture(texture) | ResourceKind::CombinedSampler(texture, _)
            if texture.dimension == D1Array
                || (texture.multisampled && texture.dimension != D2) =>
        {
            "wgpu has no such array texture"
        }
        ResourceKind::StorageTexture(texture) => match (texture.format, texture.dimension) {
            (None, _) => "a storage texture needs a format",
            (Some(StorageFormat::R64Sint), _) => "wgpu has no such format",
            (_, D1Array | Cube | CubeArray) => "wgpu has no storage texture of this shape",
            _ if texture.multisampled => "wgpu has no multisampled storage texture",
            _ => return None,
        },
        ResourceKind::TexelBuffer(_) | ResourceKind::StorageTexelBuffer(_) => {
            "wgpu has no texel buffers"
        }
        ResourceKind::InputAttachment(..) => "wgpu has no input attachments",
        _ => return None,
    })
}
