//! What has been found so far, in all the modules of one source file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use shader_runtime::{Access, ResourceKind, Stage, Stages};

use super::wgpu_features;
use crate::model::interface::{Declaration, EntryPoint, Immediates, Interface, Resource, Struct};
use crate::model::needs::Feature;
use crate::model::source::{Place, SourcePath};
use crate::reflect::merge::kind_by_use;

const WRITABLE_BUFFER: ResourceKind = ResourceKind::StorageBuffer(Access::ReadWrite);

/// The interface of one source file, which may give a module for each of its entry points.
pub struct Reflection {
    /// Its resources and immediates are kept apart until the end.
    pub(super) interface: Interface,
    start: Place,
    /// By group, binding and name, with the entry points that use each.
    resources: BTreeMap<(u32, u32, String), (Resource, Users)>,
    immediates: Vec<(Immediates, Users)>,
    /// Of each struct of the interface.
    pub(super) alignments: Vec<u32>,
    /// Each layout that a struct of this name was found in.
    namesakes: HashMap<String, Vec<usize>>,
    pub(super) features: BTreeSet<Feature>,
}

pub type Users = Vec<(String, Stage)>;

impl Reflection {
    pub fn new(file: &SourcePath) -> Self {
        Self {
            interface: Interface::default(),
            start: file.at(0..0),
            resources: BTreeMap::new(),
            immediates: Vec::new(),
            alignments: Vec::new(),
            namesakes: HashMap::new(),
            features: BTreeSet::new(),
        }
    }

    pub fn finish(self) -> Interface {
        let Self { mut interface, resources, immediates, mut features, .. } = self;
        let stages = |users: &Users| users.iter().map(|(_, stage)| *stage).collect::<Stages>();
        let names = |users: Users| users.into_iter().map(|(name, _)| name).collect();
        let mut sharers = HashMap::<_, usize>::new();
        for (group, binding, _) in resources.keys() {
            *sharers.entry((*group, *binding)).or_default() += 1;
        }
        let written = resources.values().filter(|(it, _)| it.kind == WRITABLE_BUFFER);
        let written = written
            .flat_map(|(it, users)| users.iter().map(|user| (it.group, it.binding, user.clone())));
        let written: HashSet<_> = written.collect();
        for ((group, binding, _), (mut resource, users)) in resources {
            // Blocks that one entry point sees at one binding are one buffer, with one access. Two
            // registers are two buffers all the same.
            if matches!(resource.kind, ResourceKind::StorageBuffer(_))
                && resource.register.is_none()
                && users.iter().any(|user| written.contains(&(group, binding, user.clone())))
            {
                resource.kind = WRITABLE_BUFFER;
            }
            let visibility = stages(&users);
            let only_for = (sharers[&(group, binding)] > 1).then(|| names(users));
            interface.resources.push(Resource { visibility, only_for, ..resource });
        }
        let has_several = immediates.len() > 1;
        for (block, users) in immediates {
            let visibility = stages(&users);
            let only_for = has_several.then(|| names(users));
            interface.immediates.push(Immediates { visibility, only_for, ..block });
        }
        features.extend(wgpu_features::of_interface(&interface));
        interface.wgpu_features = features;
        interface
    }

    pub fn declare(&self, name: String) -> Declaration {
        Declaration { name, docs: String::new(), place: self.start.clone() }
    }

    /// One struct in two layouts is two structs with one name.
    pub fn add_struct(&mut self, structure: Struct, alignment: u32) -> usize {
        let structs = &mut self.interface.structs;
        let namesakes = self.namesakes.entry(structure.declaration.name.clone()).or_default();
        namesakes.iter().copied().find(|index| structs[*index] == structure).unwrap_or_else(|| {
            namesakes.push(structs.len());
            self.alignments.push(alignment);
            structs.push(structure);
            structs.len() - 1
        })
    }

    pub fn add_entry_point(&mut self, entry_point: EntryPoint) {
        self.interface.entry_points.push(entry_point);
    }

    pub fn add_immediates(&mut self, block: Immediates, users: Users) {
        match self.immediates.iter_mut().find(|(known, _)| *known == block) {
            Some((_, known)) => known.extend(users),
            None => self.immediates.push((block, users)),
        }
    }

    /// Variables that agree in name, binding and type are one resource.
    pub fn add_resource(&mut self, mut resource: Resource, users: Users) {
        let key = |it: &Resource| (it.group, it.binding, it.declaration.name.clone());
        let name = resource.declaration.name.clone();
        for number in 2.. {
            let Some((known, known_users)) = self.resources.get_mut(&key(&resource)) else { break };
            let is_alike = (known.count, &known.ty) == (resource.count, &resource.ty);
            if let Some(kind) = joint_kind(known.kind, resource.kind).filter(|_| is_alike) {
                known.set_joint_kind(kind, resource.is_read_as_colour);
                known_users.extend(users);
                return known_users.dedup();
            }
            resource.declaration.name = format!("{name}_{number}");
        }
        self.resources.insert(key(&resource), (resource, users));
    }
}

/// What one entry point shows by its use of a resource holds for all.
fn joint_kind(a: ResourceKind, b: ResourceKind) -> Option<ResourceKind> {
    let as_atomic = |mut kind| {
        if let ResourceKind::StorageTexture(it) | ResourceKind::StorageTexelBuffer(it) = &mut kind {
            it.access = Access::Atomic;
        }
        kind
    };
    kind_by_use(a, b).or([a, b].into_iter().find(|it| [as_atomic(a), as_atomic(b)] == [*it; 2]))
}
