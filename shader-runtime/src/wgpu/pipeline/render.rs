//! Render pipelines: how one is started, and how it is bound.

use core::marker::PhantomData;
use std::sync::Arc;

use super::super::reload::Live;
use super::super::{DrawPass, GroupOptions, VariantGroup, wgpu};
use super::layout::Description;
use super::load::Stage;
use super::needs::{Arguments, groups_of};
use super::stages::{BuffersOf, Follows, FragmentShader, VertexShader};
use super::targets::{ColorTargets, DepthFormat};
use super::used::AllOr;
use super::variant::{FragmentStage, Runnable, VertexStage};
use super::{RenderPipelineBuilder, Untyped};
use crate::{Entry, Target, VariantError};

pub(super) type Needs<V, F> =
    (<F as Follows<V>>::Groups, (BuffersOf<V>, <F as Follows<V>>::Immediates));
type UsedNeeds<V, F> =
    (<F as Follows<V>>::UsedGroups, (BuffersOf<V>, <F as Follows<V>>::Immediates));

/// A pipeline of the vertex shader `V` and the fragment shader `F`, which is `()` if there is none.
///
/// For a [`MeshPipeline`](super::MeshPipeline), `V` stands for its task and mesh shaders.
/// It is cheap to clone, and follows hot reload.
#[derive(Clone, Debug)]
pub struct RenderPipeline<V = Untyped, F = Untyped> {
    pub(super) live: Live<wgpu::RenderPipeline>,
    pub(super) target: Target,
    /// How errors name it, and what it declares.
    pub(super) declared: Arc<(String, Description)>,
    pub(super) entry_points: PhantomData<fn() -> (V, F)>,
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
        RenderPipelineBuilder::new(vec![Stage::new(&vertex)], &fragment, targets)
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
        RenderPipelineBuilder::depth_only(vec![Stage::new(&vertex)], format)
    }
}
