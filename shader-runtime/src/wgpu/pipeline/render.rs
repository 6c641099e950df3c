//! Render pipelines.

use core::marker::PhantomData;
use core::num::NonZeroU32;
use std::sync::Arc;

use super::super::errors::catch;
use super::super::reload::Live;
use super::super::{DrawPass, GroupOptions, VariantGroup};
use super::super::{compat, wgpu};
use super::Untyped;
use super::layout::{Description, VertexLayout};
use super::load::{Module, Program, Stage};
use super::needs::{Arguments, groups_of};
use super::stages::{BuffersOf, Follows, FragmentShader, VertexShader};
use super::targets::{ColorTargets, DepthFormat, mismatch};
use super::used::AllOr;
use super::variant::{FragmentStage, Runnable, VertexStage};
use crate::{Entry, Target, VariantError};

type Needs<V, F> = (<F as Follows<V>>::Groups, (BuffersOf<V>, <F as Follows<V>>::Immediates));
type UsedNeeds<V, F> =
    (<F as Follows<V>>::UsedGroups, (BuffersOf<V>, <F as Follows<V>>::Immediates));

/// A pipeline of the vertex shader `V` and the fragment shader `F`, which is `()` if there is none.
///
/// It is cheap to clone, and follows hot reload.
#[derive(Clone, Debug)]
pub struct RenderPipeline<V = Untyped, F = Untyped> {
    live: Live<wgpu::RenderPipeline>,
    target: Target,
    /// How errors name it, and what it declares.
    declared: Arc<(String, Description)>,
    entry_points: PhantomData<fn() -> (V, F)>,
}

impl<V, F> RenderPipeline<V, F> {
    /// Starts a pipeline that draws triangle lists to `targets`, with no depth test or culling.
    pub fn builder(
        vertex: Entry<V>,
        fragment: Entry<F>,
        targets: impl ColorTargets<F>,
    ) -> RenderPipelineBuilder<V, F>
    where
        V: VertexShader,
        F: FragmentShader + Follows<V>,
    {
        let fragment = Stage::new(&fragment);
        let mut locations: Vec<_> = fragment.info().outputs.iter().map(|o| o.location).collect();
        locations.sort_unstable();
        // Two outputs share a location when they blend together.
        locations.dedup();
        let builder = RenderPipelineBuilder::new(&vertex, Some(fragment));
        let builder = builder.with(|state| state.knows_outputs = true);
        let targets = locations.into_iter().zip(targets.states());
        targets.fold(builder, |builder, (location, state)| builder.target(location, state))
    }

    /// Sets the pipeline and all that it needs: its groups by index, then its vertex buffers, then
    /// its immediates. wgpu skips whatever is set already.
    ///
    /// Give all the groups that it declares, or only those that it uses. An unused one is not set.
    pub fn bind(
        &self,
        pass: &mut impl DrawPass,
        arguments: impl Arguments<AllOr<Needs<V, F>, UsedNeeds<V, F>>>,
    ) where
        V: VertexShader,
        F: Follows<V>,
    {
        let (raw, groups) = self.live.get(groups_of(&arguments));
        pass.bind_pipeline(&raw);
        arguments.set(pass, groups);
    }

    /// Makes one of its groups from those `options` that its variant declares, if `for_variant`
    /// started it. An option that it declares and that is `None` is an error.
    pub fn group<'a>(
        &self,
        device: &wgpu::Device,
        options: impl GroupOptions<'a>,
    ) -> Result<VariantGroup, VariantError> {
        let (subject, needs) = &*self.declared;
        let fail = |reason| VariantError { subject: subject.clone(), reason };
        needs.group(device, options).map_err(fail)
    }

    /// Sets the pipeline alone.
    pub fn set(&self, pass: &mut impl DrawPass) {
        pass.bind_pipeline(&self.raw());
    }

    /// Sets its vertex buffers alone.
    pub fn set_vertex_buffers(
        &self,
        pass: &mut impl DrawPass,
        buffers: impl Arguments<BuffersOf<V>>,
    ) where
        V: VertexShader,
    {
        buffers.set(pass, 0);
    }

    /// Sets its immediates alone.
    pub fn set_immediates<'a, T>(&self, pass: &mut impl DrawPass, value: &'a T)
    where
        F: Follows<V>,
        (&'a T,): Arguments<F::Immediates>,
    {
        (value,).set(pass, 0);
    }

    /// The artifacts that it was made from: `Wgsl` or `SpirvWgpu`.
    pub fn target(&self) -> Target {
        self.target
    }

    /// wgpu's own pipeline, as it is now.
    pub fn raw(&self) -> wgpu::RenderPipeline {
        self.live.get(u8::MAX).0
    }

    /// The same pipeline, in a type that it shares with those of other shaders.
    pub fn untyped(self) -> RenderPipeline {
        let Self { live, target, declared, .. } = self;
        RenderPipeline { live, target, declared, entry_points: PhantomData }
    }
}

impl RenderPipeline {
    /// Starts a pipeline whose layouts are those of the variants of its entry points, whichever
    /// those are. Make its groups with [`group`](Self::group). `targets` go by location.
    ///
    /// Each vertex buffer holds the inputs that the variant reads, tightly packed in the order of
    /// the source, unless you give [`vertex_layouts`](RenderPipelineBuilder::vertex_layouts).
    pub fn for_variant(
        vertex: Entry<impl Runnable<VertexStage>>,
        fragment: Entry<impl Runnable<FragmentStage>>,
        targets: &[Option<wgpu::ColorTargetState>],
    ) -> RenderPipelineBuilder {
        let mut needs = Description::default();
        let stages = vec![needs.add_variant(&vertex), needs.add_variant(&fragment)];
        RenderPipelineBuilder::of(stages, needs).with(|state| state.targets = targets.to_vec())
    }

    /// As [`for_variant`](Self::for_variant), with no fragment shader.
    pub fn depth_only_for_variant(
        vertex: Entry<impl Runnable<VertexStage>>,
        format: impl DepthFormat,
    ) -> RenderPipelineBuilder {
        let mut needs = Description::default();
        RenderPipelineBuilder::of(vec![needs.add_variant(&vertex)], needs).depth(format)
    }
}

impl<V: VertexShader> RenderPipeline<V, ()> {
    /// Starts a pipeline with no fragment shader, which writes only depth in `format`.
    pub fn depth_only(vertex: Entry<V>, format: impl DepthFormat) -> RenderPipelineBuilder<V, ()> {
        RenderPipelineBuilder::new(&vertex, None).depth(format)
    }
}

/// The settings of a [`RenderPipeline`].
#[derive(Clone, Debug)]
#[must_use = "call `build` to make the pipeline"]
pub struct RenderPipelineBuilder<V = Untyped, F = Untyped> {
    stages: Vec<Stage>,
    state: State,
    entry_points: PhantomData<fn() -> (V, F)>,
}

#[derive(Clone, Debug, Default)]
struct State {
    label: String,
    needs: Description,
    /// Whether the fragment shader's type gives its outputs, whatever the variant.
    knows_outputs: bool,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    primitive: wgpu::PrimitiveState,
    depth_stencil: Option<wgpu::DepthStencilState>,
    depth_bias: Option<wgpu::DepthBiasState>,
    multisample: wgpu::MultisampleState,
    multiview_mask: Option<NonZeroU32>,
    cache: Option<wgpu::PipelineCache>,
}

impl<V: VertexShader, F: Follows<V>> RenderPipelineBuilder<V, F> {
    fn new(vertex: &Entry<V>, fragment: Option<Stage>) -> Self {
        let stages = [Stage::new(vertex)].into_iter().chain(fragment).collect();
        Self::of(stages, Description::of::<Needs<V, F>>())
    }
}

impl<V, F> RenderPipelineBuilder<V, F> {
    fn of(stages: Vec<Stage>, needs: Description) -> Self {
        let label = stages.iter().map(Stage::label).collect::<Vec<_>>().join(" + ");
        Self {
            stages,
            state: State { label, needs, ..State::default() },
            entry_points: PhantomData,
        }
    }

    fn with(mut self, change: impl FnOnce(&mut State)) -> Self {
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
        if let Some(fragment) = self.stages.get(1).filter(|_| self.state.knows_outputs) {
            self.state.check_targets(fragment)?;
        }
        let program = Program::new(device, self.stages)?;
        let target = program.target;
        let live = self.state.follow(device, program)?;
        Ok(RenderPipeline { live, target, declared, entry_points: PhantomData })
    }
}

impl State {
    fn check_targets(&self, fragment: &Stage) -> Result<(), String> {
        for output in fragment.info().outputs {
            if let Some(Some(target)) = self.targets.get(output.location as usize)
                && let Some(reason) = mismatch(output, target.format)
            {
                return Err(format!("`{}` {reason}", fragment.label()));
            }
        }
        Ok(())
    }

    fn follow(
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
        fn options(module: &Module) -> wgpu::PipelineCompilationOptions<'_> {
            wgpu::PipelineCompilationOptions { constants: &module.constants, ..Default::default() }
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
                compilation_options: options(&modules[0]),
                buffers: &compat::vertex_buffers(buffers.collect())?,
            },
            fragment: modules.get(1).map(|module| wgpu::FragmentState {
                module: &module.raw,
                entry_point: Some(module.entry_point),
                compilation_options: options(module),
                targets: &self.targets,
            }),
            primitive: self.primitive,
            depth_stencil: self.depth_stencil.clone(),
            multisample: self.multisample,
            multiview_mask: self.multiview_mask,
            cache: self.cache.as_ref(),
        }))
    }
}
