//! Compute pipelines.

use core::marker::PhantomData;
use std::sync::Arc;

use super::super::errors::catch;
use super::super::reload::Live;
use super::super::wgpu;
use super::super::{GroupOptions, VariantGroup};
use super::Untyped;
use super::layout::Description;
use super::load::{Program, Stage};
use super::needs::{Arguments, groups_of};
use super::stages::{ComputeShader, GroupsOf, Loadable, UsedGroupsOf};
use super::used::AllOr;
use super::variant::{ComputeStage, Runnable};
use crate::entry::workgroups;
use crate::{Entry, Target, VariantError};

type Needs<C> = (GroupsOf<C>, <C as Loadable>::Immediates);
type UsedNeeds<C> = (UsedGroupsOf<C>, <C as Loadable>::Immediates);

/// A pipeline of the compute shader `C`. It is cheap to clone, and follows hot reload.
#[derive(Clone, Debug)]
pub struct ComputePipeline<C = Untyped> {
    live: Live<wgpu::ComputePipeline>,
    target: Target,
    /// How errors name it, and what it declares.
    declared: Arc<(String, Description)>,
    workgroup_size: [u32; 3],
    entry_point: PhantomData<fn() -> C>,
}

impl<C: ComputeShader> ComputePipeline<C> {
    /// Starts a pipeline.
    pub fn builder(entry: Entry<C>) -> ComputePipelineBuilder<C> {
        ComputePipelineBuilder::new(Stage::new(&entry), Description::of::<Needs<C>>())
    }

    /// Sets the pipeline and all that it needs: its groups by index, then its immediates.
    ///
    /// Give all the groups that it declares, or only those that it uses. An unused one is not set.
    pub fn bind(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        arguments: impl Arguments<AllOr<Needs<C>, UsedNeeds<C>>>,
    ) {
        let (raw, groups) = self.live.get(groups_of(&arguments));
        pass.set_pipeline(&raw);
        arguments.set(pass, groups);
    }

    /// Sets its immediates alone.
    pub fn set_immediates<'a, T>(&self, pass: &mut wgpu::ComputePass<'_>, value: &'a T)
    where
        (&'a T,): Arguments<C::Immediates>,
    {
        (value,).set(pass, 0);
    }
}

impl ComputePipeline {
    /// Starts a pipeline whose layout is that of the variant of `entry`, whichever that is. Make its
    /// groups with [`group`](Self::group).
    pub fn for_variant(
        entry: Entry<impl Runnable<ComputeStage>>,
    ) -> ComputePipelineBuilder<Untyped> {
        let mut needs = Description::default();
        ComputePipelineBuilder::new(needs.add_variant(&entry), needs)
    }
}

impl<C> ComputePipeline<C> {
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
    pub fn set(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.raw());
    }

    /// Dispatches the fewest workgroups that cover `invocations`.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, invocations: [u32; 3]) {
        let [x, y, z] = workgroups(invocations, self.workgroup_size);
        pass.dispatch_workgroups(x, y, z);
    }

    /// The size of a workgroup, in this variant and with these overrides.
    pub fn workgroup_size(&self) -> [u32; 3] {
        self.workgroup_size
    }

    /// The artifact that it was made from: `Wgsl` or `SpirvWgpu`.
    pub fn target(&self) -> Target {
        self.target
    }

    /// wgpu's own pipeline, as it is now.
    pub fn raw(&self) -> wgpu::ComputePipeline {
        self.live.get(u8::MAX).0
    }

    /// The same pipeline, in a type that it shares with those of other shaders.
    pub fn untyped(self) -> ComputePipeline {
        let Self { live, target, declared, workgroup_size, .. } = self;
        ComputePipeline { live, target, declared, workgroup_size, entry_point: PhantomData }
    }
}

/// The settings of a [`ComputePipeline`].
#[derive(Clone, Debug)]
#[must_use = "call `build` to make the pipeline"]
pub struct ComputePipelineBuilder<C> {
    stage: Stage,
    state: State,
    entry_point: PhantomData<fn() -> C>,
}

#[derive(Clone, Debug)]
struct State {
    label: String,
    needs: Description,
    cache: Option<wgpu::PipelineCache>,
    zero_workgroup_memory: bool,
}

impl<C> ComputePipelineBuilder<C> {
    fn new(stage: Stage, needs: Description) -> Self {
        let state = State { label: stage.label(), needs, cache: None, zero_workgroup_memory: true };
        Self { stage, state, entry_point: PhantomData }
    }

    /// Its name in errors and debuggers. The default names the entry point.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.state.label = label.into();
        self
    }

    /// wgpu's `cache`.
    pub fn cache(mut self, cache: &wgpu::PipelineCache) -> Self {
        self.state.cache = Some(cache.clone());
        self
    }

    /// wgpu's `zero_initialize_workgroup_memory`, which is on by default.
    pub fn zero_workgroup_memory(mut self, on: bool) -> Self {
        self.state.zero_workgroup_memory = on;
        self
    }

    /// Makes the pipeline.
    ///
    /// # Panics
    /// If the shader is built only for `spirv-wgpu`, and the device cannot take that.
    #[track_caller]
    pub fn build(self, device: &wgpu::Device) -> ComputePipeline<C> {
        let subject = Stage::describe(core::slice::from_ref(&self.stage));
        match self.finish(device, subject.clone()) {
            Ok(pipeline) => pipeline,
            Err(reason) => panic!("{}", VariantError { subject, reason }),
        }
    }

    /// Makes the pipeline, or says why this variant cannot be run. That includes all that wgpu
    /// refuses, except in a browser with WebGPU, which reports it later in its own way.
    pub fn try_build(self, device: &wgpu::Device) -> Result<ComputePipeline<C>, VariantError> {
        let subject = Stage::describe(core::slice::from_ref(&self.stage));
        let built = catch(device, || self.finish(device, subject.clone()));
        built.map_err(|reason| VariantError { subject, reason })
    }

    fn finish(self, device: &wgpu::Device, subject: String) -> Result<ComputePipeline<C>, String> {
        let declared = Arc::new((subject, self.state.needs.clone()));
        let workgroup_size = self.stage.workgroup_size;
        let program = Program::new(device, vec![self.stage])?;
        let target = program.target;
        let live = self.state.follow(device, program)?;
        Ok(ComputePipeline { live, target, declared, workgroup_size, entry_point: PhantomData })
    }
}

impl State {
    fn follow(
        self,
        device: &wgpu::Device,
        program: Program,
    ) -> Result<Live<wgpu::ComputePipeline>, String> {
        Live::new(device, &program.code(), move |device, code| {
            let (modules, used) = program.load(device, code)?;
            let (module, (layout, groups)) =
                (&modules[0], self.needs.layout(device, &self.label, used));
            let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&self.label),
                layout: Some(&layout),
                module: &module.raw,
                entry_point: Some(module.entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &module.constants,
                    zero_initialize_workgroup_memory: self.zero_workgroup_memory,
                },
                cache: self.cache.as_ref(),
            });
            Ok((raw, groups))
        })
    }
}
