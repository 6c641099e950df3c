//! From the settings of a render pipeline to wgpu's own, at first and after each reload.

use core::num::NonZeroU32;

use super::super::reload::Live;
use super::super::{compat, wgpu};
use super::layout::Description;
use super::load::{Module, Program, Stage};
use super::targets::mismatch;

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub label: String,
    pub needs: Description,
    /// Whether the fragment shader's type gives its outputs, whatever the variant.
    pub knows_outputs: bool,
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub primitive: wgpu::PrimitiveState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub depth_bias: Option<wgpu::DepthBiasState>,
    pub multisample: wgpu::MultisampleState,
    pub multiview_mask: Option<NonZeroU32>,
    pub cache: Option<wgpu::PipelineCache>,
}

impl State {
    pub fn check_targets(&self, fragment: &Stage) -> Result<(), String> {
        for output in fragment.info().outputs {
            if let Some(Some(target)) = self.targets.get(output.location as usize)
                && let Some(reason) = mismatch(output, target.format)
            {
                return Err(format!("`{}` {reason}", fragment.label()));
            }
        }
        Ok(())
    }

    pub fn follow(
        mut self,
        device: &wgpu::Device,
        program: Program,
    ) -> Result<Live<wgpu::RenderPipeline>, String> {
        if let (Some(depth_stencil), Some(bias)) = (&mut self.depth_stencil, self.depth_bias) {
            depth_stencil.bias = bias;
        }
        Live::new(device, &program.code(), move |device, code| {
            let (modules, used) = program.load(device, code)?;
            let (layout, groups) = self.needs.layout(device, &self.label, used);
            Ok((self.create(device, &layout, &modules)?, groups))
        })
    }

    fn create(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::PipelineLayout,
        modules: &[Module],
    ) -> Result<wgpu::RenderPipeline, String> {
        let of = |stage| modules.iter().find(|module| module.stage == stage);
        let fragment = of(crate::Stage::Fragment).map(|module| wgpu::FragmentState {
            module: &module.raw,
            entry_point: Some(module.entry_point),
            compilation_options: module.options(),
            targets: &self.targets,
        });
        if let Some(mesh) = of(crate::Stage::Mesh) {
            return Ok(device.create_mesh_pipeline(&wgpu::MeshPipelineDescriptor {
                label: Some(&self.label),
                layout: Some(layout),
                task: of(crate::Stage::Task).map(|task| wgpu::TaskState {
                    module: &task.raw,
                    entry_point: Some(task.entry_point),
                    compilation_options: task.options(),
                }),
                mesh: wgpu::MeshState {
                    module: &mesh.raw,
                    entry_point: Some(mesh.entry_point),
                    compilation_options: mesh.options(),
                },
                fragment,
                primitive: self.primitive,
                depth_stencil: self.depth_stencil.clone(),
                multisample: self.multisample,
                multiview: self.multiview_mask,
                cache: self.cache.as_ref(),
            }));
        }
        let buffers = self.needs.vertex_buffers.iter().map(|layout| {
            layout.as_ref().map(|layout| wgpu::VertexBufferLayout {
                array_stride: layout.stride,
                step_mode: layout.step_mode,
                attributes: &layout.attributes,
            })
        });
        Ok(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&self.label),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &modules[0].raw,
                entry_point: Some(modules[0].entry_point),
                compilation_options: modules[0].options(),
                buffers: &compat::vertex_buffers(buffers.collect())?,
            },
            fragment,
            primitive: self.primitive,
            depth_stencil: self.depth_stencil.clone(),
            multisample: self.multisample,
            multiview_mask: self.multiview_mask,
            cache: self.cache.as_ref(),
        }))
    }
}
