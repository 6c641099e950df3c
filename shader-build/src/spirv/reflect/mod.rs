//! An interface from SPIR-V: its entry points, resources, overrides and the layout of its buffers.
//!
//! It reads declarations, and of function bodies only which variables they use and how. So it
//! serves every stage and extension, whether naga can read them or not. The use matters because
//! SPIR-V does not say that a sampler compares or that a texture holds depth, and a layout must.
//!
//! One source file may give several modules, as DXC makes one for each entry point. Each is added
//! to one [`Reflection`], where variables that agree in name, binding and type become one resource.
//! SPIR-V does not say where a name was written: each declaration is placed at the start of the
//! file, for a front end to mend.

mod colours;
mod constants;
mod entry_points;
mod first_use;
mod graph;
mod names;
mod reflection;
mod reflector;
mod resources;
mod types;
mod uses;
mod wgpu_features;

use std::collections::{BTreeMap, HashMap};

use rspirv::spirv::{Decoration, Op, StorageClass};

pub use self::constants::scalar;
pub use self::first_use::first_use;
pub use self::graph::reach;
pub use self::reflection::Reflection;
use self::reflection::Users;
use self::reflector::Reflector;
pub use self::wgpu_features::of_interface as features_of;
use crate::model::interface::Override;
use crate::sort;
use crate::spirv::module::{Defect, Id, Module};

pub const MAX_ENTRY_POINTS: usize = 256;
pub const MAX_RESOURCES: usize = 4096;
const MAX_STRUCTS: usize = 4096;

impl Reflection {
    /// `module` has been [checked](crate::spirv::check::read).
    pub fn add(&mut self, module: &Module) -> Result<(), Defect> {
        Reflector::new(self, module).reflect()
    }
}

impl Reflector<'_> {
    fn reflect(mut self) -> Result<(), Defect> {
        let module = self.module;
        let variables: Vec<_> = module.globals().filter_map(|it| Some((it, it.class()?))).collect();
        let resources = variables.iter().filter(|(_, class)| is_bound(*class));
        let blocks =
            module.all(Op::TypeStruct).filter(|it| module.has(it.member(0), Decoration::Offset));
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
        let sizes = types::natural_sizes(module, &self.constants);
        let (mut users, mut stages) = (HashMap::<Id, Users>::new(), Vec::new());
        for entry in module.all(Op::EntryPoint) {
            let entry_point = self.entry_point(entry)?;
            let used = self.uses.of(entry.args[1]);
            let mut memory = 0;
            for (variable, class) in variables.iter().filter(|(it, _)| used.contains(&it.id)) {
                if is_bound(*class) {
                    let user = (entry_point.declaration.name.clone(), entry_point.stage);
                    users.entry(variable.id).or_default().push(user);
                } else if *class == StorageClass::Workgroup {
                    let size = sizes.get(&module.pointee(variable)?.id);
                    memory += size.map_or(0, |(size, _)| size.next_multiple_of(16));
                } else if *class == StorageClass::TaskPayloadWorkgroupEXT {
                    let size = sizes.get(&module.pointee(variable)?.id).map_or(0, |it| it.0);
                    self.found.interface.meshes.add_payload(size.try_into().unwrap_or(u32::MAX));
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

        for (variable, class) in variables.into_iter().filter(|(_, class)| is_bound(*class)) {
            let users = users.remove(&variable.id).unwrap_or_default();
            if class == StorageClass::PushConstant {
                let block = self.immediates(variable)?;
                self.found.add_immediates(block, users);
            } else if let Some(warning) = self.beyond_bindings(variable, class)? {
                self.found.interface.left_out.push(warning);
            } else {
                let resource = self.resource(variable, class)?;
                self.found.add_resource(resource, users);
            }
        }
        Ok(())
    }

    fn overrides(&mut self) -> Result<(), Defect> {
        let module = self.module;
        let known = self.found.interface.overrides.drain(..);
        let mut overrides: BTreeMap<_, _> = sort::tree(known.map(|known| (known.id, known)));
        for constant in module.instructions().iter().filter(|it| it.op.is_constant()) {
            let Some(spec_id) = module.decoration(constant.whole(), Decoration::SpecId) else {
                continue;
            };
            let name = module.name(constant.whole());
            if name.is_none() && overrides.contains_key(&Some(spec_id)) {
                continue;
            }
            let (key, scalar) = (spec_id.to_string(), scalar(module.get(constant.ty)?)?);
            let found = Override {
                declaration: self
                    .found
                    .declare(name.map_or(names::unnamed_override(&key), String::from)),
                id: Some(spec_id),
                key,
                scalar,
                required: false,
                default: self.constants.value(constant.id),
            };
            overrides.insert(found.id, found);
        }
        self.found.interface.overrides = overrides.into_values().collect();
        Ok(())
    }
}

/// Whether an engine must give the variable its value.
fn is_bound(class: StorageClass) -> bool {
    use StorageClass::{PushConstant, StorageBuffer, Uniform, UniformConstant};
    matches!(class, Uniform | UniformConstant | StorageBuffer | PushConstant)
}
