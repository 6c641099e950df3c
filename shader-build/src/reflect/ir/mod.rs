//! An [`Interface`] from naga's IR. The IR has no places for names, so the front end gives those.

mod declared;
mod entry_points;
mod resources;
pub mod types;
pub mod values;

pub use self::declared::declared_types;
use self::types::Structs;
use crate::ir::Ir;
use crate::model::interface::{Constant, Declaration, Interface, Override};
use crate::model::problem::Problem;
use crate::sort::Sort;

/// What the user wrote for each name of a module.
pub trait Declarations {
    fn declaration(&self, name: &str) -> Declaration;

    /// The members of a struct or the parameters of a function, in order.
    fn fields(&self, name: &str) -> Vec<Declaration>;
}

/// Entry points are in the order of the module, and the features are left to the caller.
pub fn reflect(ir: &Ir, names: &dyn Declarations) -> Result<Interface, Problem> {
    let mut structs = Structs::new(&ir.module, names);
    Ok(Interface {
        entry_points: entry_points::reflect(&ir.module, names),
        resources: resources::bindings(ir, names, &mut structs)?,
        immediates: resources::immediates(ir, names, &mut structs)?,
        overrides: overrides(&ir.module, names),
        constants: constants(&ir.module, names),
        structs: structs.list,
        workgroup_memory: resources::workgroup_memory(ir),
        meshes: entry_points::meshes(&ir.module, names),
        used_groups: resources::used_groups(ir, names),
        ..Interface::default()
    })
}

fn overrides(module: &naga::Module, names: &dyn Declarations) -> Vec<Override> {
    // naga makes nameless overrides of the expressions that size arrays.
    let named = module.overrides.iter().filter_map(|(_, item)| {
        let name = item.name.as_ref()?;
        Some(Override {
            declaration: names.declaration(name),
            id: item.id.map(u32::from),
            key: item.id.map_or_else(|| name.clone(), |id| id.to_string()),
            scalar: types::scalar(module.types[item.ty].inner.scalar()?),
            required: item.init.is_none(),
            default: item.init.and_then(|init| values::components(module, init)?.pop()),
        })
    });
    named.collect()
}

fn constants(module: &naga::Module, names: &dyn Declarations) -> Vec<Constant> {
    let plain = module.constants.iter().filter_map(|(_, item)| {
        let (_, scalar) = module.types[item.ty].inner.vector_size_and_scalar()?;
        Some(Constant {
            declaration: names.declaration(item.name.as_ref()?),
            scalar: types::scalar(scalar),
            components: values::components(module, item.init)?,
        })
    });
    plain.collect()
}

/// naga orders declarations by their uses, which an edit to a body would change.
pub fn sorted(interface: Interface) -> Interface {
    Interface {
        entry_points: in_source_order(interface.entry_points, |item| &item.declaration),
        overrides: in_source_order(interface.overrides, |item| &item.declaration),
        constants: in_source_order(interface.constants, |item| &item.declaration),
        ..interface
    }
}

fn in_source_order<T>(mut items: Vec<T>, declaration: impl Fn(&T) -> &Declaration) -> Vec<T> {
    items.order_by(|a, b| {
        let (a, b) = (&declaration(a).place, &declaration(b).place);
        (&a.file, a.span.start).cmp(&(&b.file, b.span.start))
    });
    items
}
