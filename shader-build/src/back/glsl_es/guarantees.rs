//! How much of each thing every device of a version of GL ES has.

use naga::ShaderStage;
use shader_runtime::SlotClass;

use super::limits::ES_300;
use crate::model::settings::{Hardware, Version};

#[derive(Clone, Copy, PartialEq)]
pub struct Limit {
    /// What `glGetIntegerv` is asked for.
    pub name: &'static str,
    /// In 3.0, 3.1 and 3.2. For what came with 3.1, the first is that version's too.
    least: [u32; 3],
}

pub const VERTEX_ATTRIBUTES: Limit = always("GL_MAX_VERTEX_ATTRIBS", 16);
pub const VARYINGS: Limit = always("GL_MAX_VARYING_VECTORS", 15);
pub const DRAW_BUFFERS: Limit = always("GL_MAX_DRAW_BUFFERS", 4);
pub const UNIFORM_BLOCK_SIZE: Limit = always("GL_MAX_UNIFORM_BLOCK_SIZE", 16384);
pub const SHARED_MEMORY: Limit = always("GL_MAX_COMPUTE_SHARED_MEMORY_SIZE", 16384);
pub const INVOCATIONS: Limit = always("GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS", 128);
pub const WORKGROUP_SIZE: [Limit; 3] = [
    always("GL_MAX_COMPUTE_WORK_GROUP_SIZE[0]", 128),
    always("GL_MAX_COMPUTE_WORK_GROUP_SIZE[1]", 128),
    always("GL_MAX_COMPUTE_WORK_GROUP_SIZE[2]", 64),
];

const fn always(name: &'static str, least: u32) -> Limit {
    Limit { name, least: [least; 3] }
}

/// The limit on the numbers of a class's slots.
pub fn slots(class: SlotClass) -> Limit {
    match class {
        SlotClass::ConstantBuffer => {
            Limit { name: "GL_MAX_UNIFORM_BUFFER_BINDINGS", least: [24, 36, 72] }
        }
        SlotClass::Buffer => always("GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS", 4),
        SlotClass::Image => always("GL_MAX_IMAGE_UNITS", 4),
        _ => Limit { name: "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS", least: [32, 48, 96] },
    }
}

/// The limit on how many resources of a class one stage uses.
pub fn in_stage(class: SlotClass, stage: ShaderStage) -> Limit {
    use ShaderStage::{Fragment, Vertex};
    match (class, stage) {
        (SlotClass::ConstantBuffer, Vertex) => always("GL_MAX_VERTEX_UNIFORM_BLOCKS", 12),
        (SlotClass::ConstantBuffer, Fragment) => always("GL_MAX_FRAGMENT_UNIFORM_BLOCKS", 12),
        (SlotClass::ConstantBuffer, _) => always("GL_MAX_COMPUTE_UNIFORM_BLOCKS", 12),
        (SlotClass::Buffer, Vertex) => always("GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS", 0),
        (SlotClass::Buffer, Fragment) => always("GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS", 0),
        (SlotClass::Buffer, _) => always("GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS", 4),
        (SlotClass::Image, Vertex) => always("GL_MAX_VERTEX_IMAGE_UNIFORMS", 0),
        (SlotClass::Image, Fragment) => always("GL_MAX_FRAGMENT_IMAGE_UNIFORMS", 0),
        (SlotClass::Image, _) => always("GL_MAX_COMPUTE_IMAGE_UNIFORMS", 4),
        (_, Vertex) => always("GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS", 16),
        (_, Fragment) => always("GL_MAX_TEXTURE_IMAGE_UNITS", 16),
        (_, _) => always("GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS", 16),
    }
}

impl Limit {
    pub fn guaranteed(self, version: Version) -> u32 {
        self.least[usize::from(version.1).min(2)]
    }

    /// What the hardware's version guarantees, or a larger amount among its features.
    pub fn of(self, hardware: &Hardware) -> u32 {
        let listed = hardware.features.iter().flatten();
        let amounts =
            listed.filter_map(|it| it.strip_prefix(self.name)?.strip_prefix(">=")?.parse().ok());
        amounts.fold(self.guaranteed(hardware.glsl_es.unwrap_or(ES_300)), u32::max)
    }
}
