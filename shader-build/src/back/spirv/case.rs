//! What decides which passes run on a module, and what they make of it.

use shader_runtime::Stage;

#[derive(Default)]
pub struct Case<'a> {
    pub is_for_wgpu: bool,
    /// naga writes the module, and not the source's own compiler.
    pub is_from_naga: bool,
    pub is_from_wgsl: bool,
    /// Bounds checks are on, and a binding array has no length.
    pub checks_open_array: bool,
    /// The IR discards or needs a capability, maybe only where no entry point reaches.
    pub has_more_than_basics: bool,
    /// The stage that negates the Y of its position.
    pub flipped: Option<Stage>,
    /// For wgpu: the declared group and binding behind each of Vulkan's bindings, in order.
    pub layout: &'a [(u32, u32)],
}

impl Case<'_> {
    /// The number that wgpu gives a binding: its rank in its group.
    pub fn rank(&self, group: u32, binding: u32) -> Option<u32> {
        let first = self.layout.partition_point(|entry| *entry < (group, 0));
        let index = self.layout.partition_point(|entry| *entry < (group, binding));
        (self.layout.get(index) == Some(&(group, binding))).then_some((index - first) as u32)
    }
}
