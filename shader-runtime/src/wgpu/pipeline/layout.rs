//! What a pipeline declares, as values, and wgpu's layouts for it.

use super::super::errors::catch;
use super::super::group::{GroupWriter, layout_of};
use super::super::wgpu;
use super::super::{GroupOptions, VariantGroup};
use super::needs::Need;
use crate::Resource;

/// All that a pipeline's stages declare.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// By index.
    pub(super) groups: Vec<DescribedGroup>,
    pub(super) immediate_size: u32,
    pub(super) vertex_buffers: Vec<Option<VertexLayout>>,
}

#[derive(Clone, Debug)]
pub(super) struct DescribedGroup {
    pub name: &'static str,
    pub index: u32,
    pub resources: Vec<Resource>,
    /// One for each resource of a variant's own group. A group that has a type has none.
    pub ids: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct VertexLayout {
    pub stride: u64,
    pub step_mode: wgpu::VertexStepMode,
    pub attributes: Vec<wgpu::VertexAttribute>,
}

impl Description {
    pub(super) fn of<N: Need>() -> Self {
        let mut description = Self::default();
        N::describe(&mut description);
        description
    }

    /// The layout with those groups that have a bit in `used`, and the bits of those that it has.
    pub(super) fn layout(
        &self,
        device: &wgpu::Device,
        label: &str,
        used: u8,
    ) -> (wgpu::PipelineLayout, u8) {
        let (mut layouts, mut bits) = (Vec::new(), 0);
        for group in &self.groups {
            let bit = used & 1_u8.unbounded_shl(group.index);
            if bit != 0 {
                bits |= bit;
                layouts.resize(group.index as usize, None);
                layouts.push(Some(layout_of(device, group.name, &group.resources)));
            }
        }
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &layouts.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: self.immediate_size,
        });
        (layout, bits)
    }

    /// A group with those of `options` that are declared here.
    pub(super) fn group<'a, O: GroupOptions<'a>>(
        &self,
        device: &wgpu::Device,
        options: O,
    ) -> Result<VariantGroup, String> {
        let index = O::INDEX;
        let group = self.groups.iter().find(|it| it.index == index);
        if group.is_some_and(|it| it.ids.is_empty()) {
            return Err("only a pipeline that `for_variant` started makes its own groups".into());
        }
        let (name, resources) = group.map_or(("", &[][..]), |it| (it.name, &it.resources));
        let mut writer = GroupWriter::of(name, resources.to_vec().into());
        let ids = group.iter().flat_map(|it| it.ids.iter().copied());
        writer.missing = ids.zip(resources.iter().map(|it| it.name)).collect();
        options.offer(&mut writer);
        if !writer.missing.is_empty() {
            let names: Vec<_> = writer.missing.iter().map(|(_, name)| *name).collect();
            let names = names.join("`, `");
            return Err(format!("group {index} needs `{names}` as this variant declares it"));
        }
        catch(device, || Ok(VariantGroup { raw: writer.finish(device), index }))
    }
}
