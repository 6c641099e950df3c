//! Render pipelines that start with a mesh shader, or with a task shader before that.
//!
//! To the checks of a pipeline, those stages together are one vertex shader with no buffers.

use core::marker::PhantomData;

use super::list::Listed;
use super::load::{Sources, Stage};
use super::stages::{
    Declared, Follows, FragmentShader, JoinsAll, JoinsImmediates, Loadable, MeshShader, TaskShader,
    UsedBy, VertexShader,
};
use super::targets::{ColorTargets, DepthFormat};
use super::used::Bits;
use super::{RenderPipeline, RenderPipelineBuilder};
use crate::{Entry, EntryPoint, Interface};

/// A pipeline of the mesh shader `M`, the fragment shader `F` and the task shader `T`. Where there
/// is no `F` or no `T`, it is `()`. Bind it, and then call wgpu's `draw_mesh_tasks`.
pub type MeshPipeline<M, F, T = ()> = RenderPipeline<Meshes<M, T>, F>;

/// The mesh shader `M` and the task shader `T`, in the place of a pipeline's vertex shader.
#[derive(Clone, Copy, Debug)]
pub struct Meshes<M, T = ()>(PhantomData<(M, T)>);

impl<M: MeshShader, F: FragmentShader + Follows<Meshes<M>>> MeshPipeline<M, F> {
    /// Starts a pipeline that draws the primitives of `mesh` to `targets`, with no depth test or
    /// culling.
    pub fn mesh(
        mesh: Entry<M>,
        fragment: Entry<F>,
        targets: impl ColorTargets<F>,
    ) -> RenderPipelineBuilder<Meshes<M>, F> {
        RenderPipelineBuilder::new(vec![Stage::new(&mesh)], &fragment, targets)
            .topology(M::TOPOLOGY)
    }
}

impl<M: MeshShader> MeshPipeline<M, ()> {
    /// As [`mesh`](Self::mesh), with no fragment shader. It writes only depth in `format`.
    pub fn depth_only_mesh(
        mesh: Entry<M>,
        format: impl DepthFormat,
    ) -> RenderPipelineBuilder<Meshes<M>, ()> {
        RenderPipelineBuilder::depth_only(vec![Stage::new(&mesh)], format).topology(M::TOPOLOGY)
    }
}

impl<M: MeshShader, F, T: TaskShader> MeshPipeline<M, F, T> {
    /// As [`mesh`](Self::mesh), with a `task` shader that launches the mesh shader's workgroups.
    pub fn task_and_mesh(
        task: Entry<T>,
        mesh: Entry<M>,
        fragment: Entry<F>,
        targets: impl ColorTargets<F>,
    ) -> RenderPipelineBuilder<Meshes<M, T>, F>
    where
        Meshes<M, T>: VertexShader,
        F: FragmentShader + Follows<Meshes<M, T>>,
    {
        let stages = vec![Stage::new(&task), Stage::new(&mesh)];
        RenderPipelineBuilder::new(stages, &fragment, targets).topology(M::TOPOLOGY)
    }
}

impl<M: MeshShader, T: TaskShader> MeshPipeline<M, (), T> {
    /// As [`task_and_mesh`](Self::task_and_mesh), with no fragment shader.
    pub fn depth_only_task_and_mesh(
        task: Entry<T>,
        mesh: Entry<M>,
        format: impl DepthFormat,
    ) -> RenderPipelineBuilder<Meshes<M, T>, ()>
    where
        Meshes<M, T>: VertexShader,
    {
        let stages = vec![Stage::new(&task), Stage::new(&mesh)];
        RenderPipelineBuilder::depth_only(stages, format).topology(M::TOPOLOGY)
    }
}

impl<M: EntryPoint, T: 'static> EntryPoint for Meshes<M, T> {
    type Shader = M::Shader;
    const INTERFACE: &'static Interface = M::INTERFACE;
    const INDEX: usize = M::INDEX;
}

impl<M: MeshShader> Loadable for Meshes<M> {
    type Groups = M::Groups;
    type Used = M::Used;
    type Immediates = M::Immediates;
    const SOURCES: Sources = M::SOURCES;
}

impl<M: MeshShader, T: TaskShader> Loadable for Meshes<M, T>
where
    Declared<T>: JoinsAll<Declared<M>, Joined: JoinsAll<()>>,
    T::Immediates: JoinsImmediates<M::Immediates>,
{
    type Groups = Listed<<Declared<T> as JoinsAll<Declared<M>>>::Joined>;
    type Used = Listed<<UsedBy<T> as Bits>::Or<UsedBy<M>>>;
    type Immediates = <T::Immediates as JoinsImmediates<M::Immediates>>::Joined;
    const SOURCES: Sources = M::SOURCES;
}

impl<M: MeshShader, T> VertexShader for Meshes<M, T>
where
    Self: Loadable,
{
    type Buffers = ();
    type Outputs = M;
}
