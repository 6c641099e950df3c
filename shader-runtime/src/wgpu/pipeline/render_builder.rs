//! The settings of a render pipeline, as a game gives them.

use core::marker::PhantomData;
use core::num::NonZeroU32;
use std::sync::Arc;

use super::super::errors::catch;
use super::super::wgpu;
use super::Untyped;
use super::layout::{Description, VertexLayout};
use super::load::{Program, Stage};
use super::render::{Needs, RenderPipeline};
use super::render_state::State;
use super::stages::{Follows, FragmentShader, VertexShader};
use super::targets::{ColorTargets, DepthFormat};
use crate::{Entry, VariantError};

/// The settings of a [`RenderPipeline`].
#[derive(Clone, Debug)]
#[must_use = "call `build` to make the pipeline"]
pub struct RenderPipelineBuilder<V = Untyped, F = Untyped> {
    stages: Vec<Stage>,
    state: State,
    entry_points: PhantomData<fn() -> (V, F)>,
}

impl<V: VertexShader, F: FragmentShader + Follows<V>> RenderPipelineBuilder<V, F> {
    /// `stages` are those that `V` stands for.
    pub(super) fn new(
        mut stages: Vec<Stage>,
        fragment: &Entry<F>,
        targets: impl ColorTargets<F>,
    ) -> Self {
        let mut locations: Vec<_> = fragment.info().outputs.iter().map(|o| o.location).collect();
        locations.sort_unstable();
        // Two outputs share a location when they blend together.
        locations.dedup();
        stages.push(Stage::new(fragment));
        let builder = Self::of(stages, Description::of::<Needs<V, F>>());
        let builder = builder.with(|state| state.knows_outputs = true);
        let targets = locations.into_iter().zip(targets.states());
        targets.fold(builder, |builder, (location, state)| builder.target(location, state))
    }
}

impl<V: VertexShader> RenderPipelineBuilder<V, ()> {
    pub(super) fn depth_only(stages: Vec<Stage>, format: impl DepthFormat) -> Self {
        Self::of(stages, Description::of::<Needs<V, ()>>()).depth(format)
    }
}

impl<V, F> RenderPipelineBuilder<V, F> {
    pub(super) fn of(stages: Vec<Stage>, needs: Description) -> Self {
        let label = stages.iter().map(Stage::label).collect::<Vec<_>>().join(" + ");
        Self {
            stages,
            state: State { label, needs, ..State::default() },
            entry_points: PhantomData,
        }
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut State)) -> Self {
        change(&mut self.state);
        self
    }

    /// Its name in errors and debuggers. The default names the entry points.
    pub fn label(self, label: impl Into<String>) -> Self {
        self.with(|state| state.label = label.into())
    }

    /// Tests and writes depth in `format`, keeping what is nearer (`Less`).
    pub fn depth(self, format: impl DepthFormat) -> Self {
        self.depth_test(format, wgpu::CompareFunction::Less, true)
    }

    /// Tests depth in `format` by `compare`, and writes it if `write` is set.
    pub fn depth_test(
        self,
        format: impl DepthFormat,
        compare: wgpu::CompareFunction,
        write: bool,
    ) -> Self {
        self.depth_stencil(wgpu::DepthStencilState {
            format: format.raw(),
            depth_write_enabled: Some(write),
            depth_compare: Some(compare),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        })
    }

    /// The `bias` of its depth state.
    pub fn depth_bias(self, bias: wgpu::DepthBiasState) -> Self {
        self.with(|state| state.depth_bias = Some(bias))
    }

    /// wgpu's whole `depth_stencil`.
    pub fn depth_stencil(self, depth_stencil: impl Into<Option<wgpu::DepthStencilState>>) -> Self {
        self.with(|state| state.depth_stencil = depth_stencil.into())
    }

    /// Leaves out the triangles that show this face.
    pub fn cull(self, face: impl Into<Option<wgpu::Face>>) -> Self {
        self.with(|state| state.primitive.cull_mode = face.into())
    }

    /// How vertices make primitives.
    pub fn topology(self, topology: wgpu::PrimitiveTopology) -> Self {
        self.with(|state| state.primitive.topology = topology)
    }

    /// wgpu's whole `primitive`, in place of an earlier `cull` or `topology`.
    pub fn primitive(self, primitive: wgpu::PrimitiveState) -> Self {
        self.with(|state| state.primitive = primitive)
    }

    /// The number of samples that its targets have.
    pub fn samples(self, count: u32) -> Self {
        self.with(|state| state.multisample.count = count)
    }

    /// wgpu's whole `multisample`, in place of an earlier `samples`.
    pub fn multisample(self, multisample: wgpu::MultisampleState) -> Self {
        self.with(|state| state.multisample = multisample)
    }

    /// Blends into every colour target. To blend into some, give each a `ColorTargetState`.
    pub fn blend(self, blend: impl Into<Option<wgpu::BlendState>>) -> Self {
        let blend = blend.into();
        self.with(|state| state.targets.iter_mut().flatten().for_each(|t| t.blend = blend))
    }

    /// Sets the colour target at `location`, such as one of the pass that the shader does not write.
    pub fn target(self, location: u32, target: impl Into<Option<wgpu::ColorTargetState>>) -> Self {
        self.with(|State { targets, .. }| {
            targets.resize(targets.len().max(location as usize + 1), None);
            targets[location as usize] = target.into();
        })
    }

    /// wgpu's `multiview_mask`.
    pub fn multiview_mask(self, mask: NonZeroU32) -> Self {
        self.with(|state| state.multiview_mask = Some(mask))
    }

    /// wgpu's `cache`.
    pub fn cache(self, cache: &wgpu::PipelineCache) -> Self {
        self.with(|state| state.cache = Some(cache.clone()))
    }

    /// Vertex layouts that are known only at run time, such as a glTF file's.
    ///
    /// The pipeline is then untyped, since `bind` could not vouch for its buffers. For layouts that
    /// are known at compile time there is [`Fed`](super::Fed).
    pub fn vertex_layouts(
        mut self,
        layouts: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> RenderPipelineBuilder {
        let own = |layout: &wgpu::VertexBufferLayout<'_>| VertexLayout {
            stride: layout.array_stride,
            step_mode: layout.step_mode,
            attributes: layout.attributes.to_vec(),
        };
        self.state.needs.vertex_buffers = layouts.iter().map(|l| l.as_ref().map(own)).collect();
        self.untyped()
    }

    /// The same builder in a type that names no shader, for choosing between several at run time.
    pub fn untyped(self) -> RenderPipelineBuilder {
        RenderPipelineBuilder { stages: self.stages, state: self.state, entry_points: PhantomData }
    }

    /// Makes the pipeline.
    ///
    /// # Panics
    /// If a target's format cannot hold its output, or if a shader is built only for `spirv-wgpu`
    /// and the device cannot take that.
    #[track_caller]
    pub fn build(self, device: &wgpu::Device) -> RenderPipeline<V, F> {
        let subject = Stage::describe(&self.stages);
        match self.finish(device, subject.clone()) {
            Ok(pipeline) => pipeline,
            Err(reason) => panic!("{}", VariantError { subject, reason }),
        }
    }

    /// Makes the pipeline, or says why this variant cannot be run. That includes all that wgpu
    /// refuses, except in a browser with WebGPU, which reports it later in its own way.
    pub fn try_build(self, device: &wgpu::Device) -> Result<RenderPipeline<V, F>, VariantError> {
        let subject = Stage::describe(&self.stages);
        let built = catch(device, || self.finish(device, subject.clone()));
        built.map_err(|reason| VariantError { subject, reason })
    }

    fn finish(
        self,
        device: &wgpu::Device,
        subject: String,
    ) -> Result<RenderPipeline<V, F>, String> {
        let declared = Arc::new((subject, self.state.needs.clone()));
        if let Some(fragment) = self.stages.last().filter(|_| self.state.knows_outputs) {
            self.state.check_targets(fragment)?;
        }
        let program = Program::new(device, self.stages)?;
        let target = program.target;
        let live = self.state.follow(device, program)?;
        Ok(RenderPipeline { live, target, declared, entry_points: PhantomData })
    }
}
