//! One entry point, for a pipeline that is not ours.

use super::super::wgpu;
use super::layout::Description;
use super::load::{Module, Program, Stage};
use super::stages::{GroupsOf, Loadable};
use crate::Entry;

/// An entry point as wgpu's own objects, for a pipeline that is put together by hand.
/// Such a pipeline does not follow hot reload.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedEntry {
    /// For a stage's `module`.
    pub module: wgpu::ShaderModule,
    /// For a stage's `entry_point`.
    pub entry_point: &'static str,
    /// For a stage's `compilation_options`.
    pub constants: Vec<(&'static str, f64)>,
    /// The groups and immediates of its shader.
    pub layout: wgpu::PipelineLayout,
}

impl LoadedEntry {
    /// Loads `entry` on `device`.
    ///
    /// # Panics
    /// If its variant leaves it out, or it is built only for `spirv-wgpu` and the device cannot take
    /// that.
    #[track_caller]
    pub fn new<E: Loadable>(device: &wgpu::Device, entry: Entry<E>) -> Self {
        let stage = Stage::new(&entry);
        let declared = Description::of::<(GroupsOf<E>, E::Immediates)>();
        let (layout, _) = declared.layout(device, &stage.label(), u8::MAX);
        let program = Program::new(device, vec![stage]);
        let loaded = program.and_then(|it| it.load(device, &[it.code()[0].version]));
        let Module { raw, entry_point, constants, .. } = match loaded {
            Ok((mut modules, _)) => modules.remove(0),
            Err(reason) => panic!("cannot use {}: {reason}", entry.describe()),
        };
        Self { module: raw, entry_point, constants, layout }
    }
}
