//! One dispatch, as a worker is told it.

use std::path::PathBuf;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use shader_runtime::{Access, ResourceKind, SlotClass, SlotRole};

use super::worker::Worker;
use super::{Artifact, Case, Outcome, WORDS};

#[derive(Serialize, Deserialize)]
pub struct Dispatch {
    /// The file that has the code.
    pub path: PathBuf,
    pub entry: String,
    pub workgroup_size: [u32; 3],
    pub workgroups: [u32; 3],
    /// What the artifact says that it needs.
    pub features: Vec<String>,
    pub buffers: Vec<Buffer>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Buffer {
    pub kind: Kind,
    /// The set, group or register space.
    pub space: u32,
    pub index: u32,
    pub words: Vec<u32>,
    /// Whether the answer is this buffer's words afterwards. With no such buffer, it is empty.
    pub is_result: bool,
}

/// The names are WebGPU's.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Storage,
    ReadOnlyStorage,
    Uniform,
}

impl Case {
    /// What the buffer at a declared binding holds before the run.
    pub(super) fn words(&self, binding: u32) -> Vec<u32> {
        let mut words = if binding == 0 { self.initial.clone() } else { self.input.clone() };
        words.resize(words.len().max(WORDS), 0);
        words
    }

    /// The buffer at a declared binding, in its declared place.
    pub(super) fn buffer(&self, binding: u32, kind: Kind) -> Buffer {
        Buffer {
            kind,
            space: 0,
            index: binding,
            words: self.words(binding),
            is_result: binding == 0,
        }
    }
}

impl Artifact<'_> {
    /// With each buffer where the source declares it, as wgpu wants for a passthrough.
    pub fn as_declared(&self) -> Dispatch {
        let resources = self.interface.resources.iter();
        self.dispatch(resources.map(|it| self.case.buffer(it.binding, kind(it.kind))).collect())
    }

    /// With each buffer at the artifact's slot for it.
    pub fn by_slots(&self) -> Dispatch {
        let buffers = self.file.usage.slots.iter().map(|slot| {
            let buffer = match (slot.role, slot.resource) {
                (SlotRole::Resource, Some((0, binding))) => {
                    self.case.buffer(binding, self.kind_at(binding, slot.class))
                }
                (SlotRole::SpecialConstants, _) => {
                    let words = [&self.case.workgroups[..], &[0]].concat();
                    Buffer { kind: Kind::Uniform, space: 0, index: 0, words, is_result: false }
                }
                _ => panic!("`{}` of `{}` is no buffer of group 0", slot.name, self.case.name),
            };
            Buffer { space: slot.space, index: slot.index, ..buffer }
        });
        self.dispatch(buffers.collect())
    }

    fn kind_at(&self, binding: u32, class: SlotClass) -> Kind {
        let declared = self.interface.resources.iter().find(|it| it.binding == binding);
        match class {
            SlotClass::ConstantBuffer => Kind::Uniform,
            SlotClass::ShaderResource => Kind::ReadOnlyStorage,
            SlotClass::UnorderedAccess | SlotClass::Buffer => Kind::Storage,
            _ => kind(declared.expect("a slot serves a declared resource").kind),
        }
    }

    fn dispatch(&self, mut buffers: Vec<Buffer>) -> Dispatch {
        // Several declarations may share a binding.
        buffers.dedup_by_key(|it| (it.kind, it.space, it.index));
        Dispatch {
            path: self.file.path.clone(),
            entry: self.entry.name.clone(),
            workgroup_size: self.entry.workgroup_size,
            workgroups: self.case.workgroups,
            features: self.file.usage.features.clone(),
            buffers,
        }
    }
}

fn kind(declared: ResourceKind) -> Kind {
    match declared {
        ResourceKind::UniformBuffer => Kind::Uniform,
        ResourceKind::StorageBuffer(Access::Read) => Kind::ReadOnlyStorage,
        ResourceKind::StorageBuffer(_) => Kind::Storage,
        other => panic!("a case has only buffers, and this is {other:?}"),
    }
}

impl Dispatch {
    /// Has a worker that reads JSON run it.
    pub fn send(&self, worker: &Mutex<Worker>) -> Outcome {
        worker.lock().unwrap().ask(&serde_json::to_string(self).unwrap())
    }
}
