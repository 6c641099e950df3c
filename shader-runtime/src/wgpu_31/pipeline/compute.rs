//! Compute pipelines.

use core::marker::PhantomData;

use super::Untyped;
use super::load::{Program, Stage};
use super::needs::{Arguments, Description};
use super::stages::{ComputeShader, GroupsOf};
use crate::entry::workgroups;
use crate::wgpu_31::reload::Live;
use crate::{Entry, Target};

/// A pipeline of the compute shader `C`. It is cheap to clone, and follows hot reload.
#[derive(Clone, Debug)]
pub struct ComputePipeline<C = Untyped> {
    live: Live<wgpu::ComputePipeline>,
    target: Target,
    workgroup_size: [u32; 3],
    entry_point: PhantomData<fn() -> C>,
}

impl<C: ComputeShader> ComputePipeline<C> {
    /// Starts a pipeline.
    pub fn builder(entry: Entry<C>) -> ComputePipelineBuilder<C> {
        let stage = Stage::new(&entry);
        let state = State {
            label: stage.label(),
            needs: Description::of::<(GroupsOf<C>, C::Immediates)>(),
            cache: None,
            zero_workgroup_memory: true,
        };
        ComputePipelineBuilder { stage, state, entry_point: PhantomData }
    }

    /// Sets the pipeline and all that it needs: its groups by index, then its immediates.
    pub fn bind(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        arguments: impl Arguments<(GroupsOf<C>, C::Immediates)>,
    ) {
        self.set(pass);
        arguments.set(pass);
    }

    /// Sets its immediates alone.
    pub fn set_immediates<'a, T>(&self, pass: &mut wgpu::ComputePass<'_>, value: &'a T)
    where
        (&'a T,): Arguments<C::Immediates>,
    {
        (value,).set(pass);
    }
}

impl<C> ComputePipeline<C> {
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
        self.live.get()
    }

    /// The same pipeline, in a type that it shares with those of other shaders.
    pub fn untyped(self) -> ComputePipeline {
        let Self { live, target, workgroup_size, .. } = self;
        ComputePipeline { live, target, workgroup_size, entry_point: PhantomData }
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
        let workgroup_size = self.stage.workgroup_size;
        let program = Program::new(device, vec![self.stage]);
        let target = program.target;
        let live = self.state.follow(device, program);
        ComputePipeline { live, target, workgroup_size, entry_point: PhantomData }
    }
}

impl State {
    fn follow(self, device: &wgpu::Device, program: Program) -> Live<wgpu::ComputePipeline> {
        let layout = self.needs.layout(device, &self.label);
        Live::new(device, &program.code(), move |device, code| {
            let module = &program.load(device, code)[0];
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&self.label),
                layout: Some(&layout),
                module: &module.raw,
                entry_point: Some(module.entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &module.constants,
                    zero_initialize_workgroup_memory: self.zero_workgroup_memory,
                },
                cache: self.cache.as_ref(),
            })
        })
    }
}
