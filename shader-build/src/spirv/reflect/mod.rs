//! An interface from SPIR-V.
//!
//! It reads declarations, and of function bodies only which variables they use and how. So it
//! serves every stage and extension, whether naga can read them or not. SPIR-V does not say where
//! a name was written: each declaration is placed at the start of the file, for a front end to mend.

mod colours;
mod constants;
mod entry_points;
mod first_use;
mod module;
mod names;
mod resources;
mod types;
mod uses;
mod wgpu_features;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use shader_runtime::{Access, ResourceKind, Stage, Stages};

pub use self::constants::half_to_f64;
pub use self::first_use::first_use;
pub use self::module::{Fault, HEADER_WORDS, Module, instructions, opcode, words};
use self::module::{id, whole};
pub use self::types::scalar;
pub use self::uses::reach;

use crate::model::interface::{Declaration, Immediates, Interface, Override, Resource, Struct};
use crate::model::needs::Feature;
use crate::model::source::{Place, SourcePath};

pub const MAX_ENTRY_POINTS: usize = 256;
pub const MAX_RESOURCES: usize = 4096;
const MAX_STRUCTS: usize = 4096;
const WRITABLE_BUFFER: ResourceKind = ResourceKind::StorageBuffer(Access::ReadWrite);

/// The interface of one source file, which may give a module for each of its entry points.
pub struct Reflection {
    /// Its resources and immediates are kept apart until the end.
    interface: Interface,
    start: Place,
    /// By group, binding and name, with the entry points that use each.
    resources: BTreeMap<(u32, u32, String), (Resource, Users)>,
    immediates: Vec<(Immediates, Users)>,
    /// Of each struct of the interface.
    alignments: Vec<u32>,
    /// Each layout that a struct of this name was found in.
    namesakes: HashMap<String, Vec<usize>>,
    features: BTreeSet<Feature>,
}

type Users = Vec<(String, Stage)>;

/// A resource that no entry point of its module uses.
pub struct Unused {
    pub variable: Word,
    pub group: u32,
    pub binding: u32,
}

/// Adds one module to a [`Reflection`].
struct Reflector<'a> {
    found: &'a mut Reflection,
    module: &'a Module,
    uses: uses::Uses,
    layouts: types::Layouts,
    modes: Vec<&'a Instruction>,
    workgroup_constant: Option<&'a Instruction>,
}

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

    pub fn add(&mut self, module: &Module) -> Result<Vec<Unused>, Fault> {
        let workgroup_constant = module.instructions.iter().find(|it| {
            it.class.opcode.is_constant()
                && entry_points::is_workgroup_size(
                    module.decoration(whole(it), Decoration::BuiltIn),
                )
        });
        let modes = module.all(Op::ExecutionMode).chain(module.all(Op::ExecutionModeId)).collect();
        let (uses, layouts) = (uses::Uses::new(module), types::Layouts::new(module));
        Reflector { found: self, module, uses, layouts, modes, workgroup_constant }.reflect()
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
            // Blocks that one entry point sees at one binding are one buffer, with one access.
            if matches!(resource.kind, ResourceKind::StorageBuffer(_))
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

    fn declare(&self, name: String) -> Declaration {
        Declaration { name, docs: String::new(), place: self.start.clone() }
    }

    /// One struct in two layouts is two structs with one name.
    fn add_struct(&mut self, structure: Struct, alignment: u32) -> usize {
        let structs = &mut self.interface.structs;
        let namesakes = self.namesakes.entry(structure.declaration.name.clone()).or_default();
        namesakes.iter().copied().find(|index| structs[*index] == structure).unwrap_or_else(|| {
            namesakes.push(structs.len());
            self.alignments.push(alignment);
            structs.push(structure);
            structs.len() - 1
        })
    }

    /// Variables that agree in name, binding and type are one resource.
    fn add_resource(&mut self, mut resource: Resource, users: Users) {
        let key = |it: &Resource| (it.group, it.binding, it.declaration.name.clone());
        let name = resource.declaration.name.clone();
        for number in 2.. {
            let Some((known, known_users)) = self.resources.get_mut(&key(&resource)) else { break };
            let is_alike = (known.count, &known.ty) == (resource.count, &resource.ty);
            if let Some(kind) =
                resources::joint_kind(known.kind, resource.kind).filter(|_| is_alike)
            {
                known.set_joint_kind(kind, resource.is_read_as_colour);
                known_users.extend(users);
                return known_users.dedup();
            }
            resource.declaration.name = format!("{name}_{number}");
        }
        self.resources.insert(key(&resource), (resource, users));
    }
}

impl Reflector<'_> {
    fn reflect(mut self) -> Result<Vec<Unused>, Fault> {
        let module = self.module;
        let globals = module.instructions.iter().take_while(|it| it.class.opcode != Op::Function);
        let variables: Vec<_> = globals.filter_map(|it| Some((it, storage_class(it)?))).collect();
        let resources = variables.iter().filter(|(_, class)| is_bound(*class));
        let blocks = module
            .all(Op::TypeStruct)
            .filter(|it| module.has(module::member(it, 0), Decoration::Offset));
        for (what, count, limit) in [
            ("entry points", module.all(Op::EntryPoint).count(), MAX_ENTRY_POINTS),
            ("resources", resources.count(), MAX_RESOURCES),
            ("structs in buffers", blocks.count(), MAX_STRUCTS),
        ] {
            if count > limit {
                return Err(format!("it has {count} {what}, more than the limit of {limit}"));
            }
        }

        self.overrides()?;
        let sizes = types::natural_sizes(module);
        let (mut users, mut stages) = (HashMap::<Word, Users>::new(), Vec::new());
        for entry in module.all(Op::EntryPoint) {
            let entry_point = self.entry_point(entry)?;
            let used = self.uses.of(id(module.operand(entry, 1)?));
            let mut memory = 0;
            for (variable, class) in variables.iter().filter(|(it, _)| used.contains(&id(it))) {
                if is_bound(*class) {
                    let user = (entry_point.declaration.name.clone(), entry_point.stage);
                    users.entry(id(variable)).or_default().push(user);
                } else if *class == StorageClass::Workgroup {
                    let size = sizes.get(&id(module.pointee(variable)?));
                    memory += size.map_or(0, |(size, _)| size.next_multiple_of(16));
                }
            }
            let interface = &mut self.found.interface;
            interface.workgroup_memory =
                interface.workgroup_memory.max(memory.try_into().unwrap_or(u32::MAX));
            stages.push(entry_point.stage);
            interface.entry_points.push(entry_point);
        }
        self.found.features.extend(wgpu_features::of_module(module, &stages));
        self.found.features.extend(wgpu_features::of_types(module));

        let mut unused = Vec::new();
        for (variable, class) in variables.into_iter().filter(|(_, class)| is_bound(*class)) {
            let users = users.remove(&id(variable)).unwrap_or_default();
            if class == StorageClass::PushConstant {
                let block = self.immediates(variable)?;
                match self.found.immediates.iter_mut().find(|(known, _)| *known == block) {
                    Some((_, known)) => known.extend(users),
                    None => self.found.immediates.push((block, users)),
                }
            } else {
                let resource @ Resource { group, binding, .. } = self.resource(variable, class)?;
                unused.extend(users.is_empty().then(|| Unused {
                    variable: id(variable),
                    group,
                    binding,
                }));
                self.found.add_resource(resource, users);
            }
        }
        Ok(unused)
    }

    fn overrides(&mut self) -> Result<(), Fault> {
        let module = self.module;
        let known = self.found.interface.overrides.drain(..);
        let mut overrides: BTreeMap<_, _> = known.map(|known| (known.id, known)).collect();
        for constant in module.instructions.iter().filter(|it| it.class.opcode.is_constant()) {
            let Some(spec_id) = module.number(whole(constant), Decoration::SpecId) else {
                continue;
            };
            let name = module.name(whole(constant));
            if name.is_none() && overrides.contains_key(&Some(spec_id)) {
                continue;
            }
            let (key, scalar) = (spec_id.to_string(), types::scalar(module.type_of(constant)?)?);
            let found = Override {
                declaration: self.found.declare(name.map_or(unnamed_override(&key), String::from)),
                id: Some(spec_id),
                key,
                scalar,
                required: false,
                default: constants::default(constant, scalar, module),
            };
            overrides.insert(found.id, found);
        }
        self.found.interface.overrides = overrides.into_values().collect();
        Ok(())
    }
}

fn unnamed_override(id: &str) -> String {
    format!("constant_{id}")
}

fn storage_class(variable: &Instruction) -> Option<StorageClass> {
    match (variable.class.opcode, variable.operands.first()) {
        (Op::Variable, Some(Operand::StorageClass(class))) => Some(*class),
        _ => None,
    }
}

/// Whether an engine must give the variable its value.
fn is_bound(class: StorageClass) -> bool {
    use StorageClass::{PushConstant, StorageBuffer, Uniform, UniformConstant};
    matches!(class, Uniform | UniformConstant | StorageBuffer | PushConstant)
}
