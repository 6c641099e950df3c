//! Finds what naga declares, for the edits that change it.

use naga::back::hlsl::{BindTarget, BindingMap};
use naga::proc::NameKey;
use naga::{ArraySize, GlobalVariable, Handle, Type};

use crate::back::patch::{Patch, find};
use crate::ir::Refusal;
use crate::ir::edit::members;

/// A buffer, its whole declaration, and its name there.
pub type Buffer<'t> = (&'t GlobalVariable, &'t str, &'t str);

/// The storage buffers that `wanted` holds for.
pub fn buffers<'t>(
    patch: &Patch<'t>,
    wanted: impl Fn(Handle<GlobalVariable>, &GlobalVariable) -> bool,
) -> Result<Vec<Buffer<'t>>, Refusal> {
    let globals = &patch.module.global_variables;
    let expected @ 1.. = globals.iter().filter(|it| wanted(it.0, it.1)).count() else {
        return Ok(Vec::new());
    };
    let global =
        |name| patch.global(name).filter(|it| wanted(*it, &globals[*it])).map(|it| &globals[it]);
    let found = find(patch.text, "$ $ : register(..);").only(|it| global(it[2]).is_some());
    let found = found.exactly(expected)?.into_iter();
    Ok(found.filter_map(|[all, _, name]| Some((global(name)?, all, name))).collect())
}

/// Each call on one of `buffers` of a method that starts like this: the whole, the buffer, the
/// method, a type between `<` and `>` if it has one, and the arguments.
pub fn calls<'t>(
    patch: &Patch<'t>,
    buffers: &[Buffer],
    method: &str,
) -> Result<Vec<[&'t str; 5]>, Refusal> {
    let names: naga::FastHashSet<_> = buffers.iter().map(|it| it.2).collect();
    let is_own = |it: [&str; 5]| names.contains(it[1]) && !patch.before(it[1]).ends_with('.');
    let mentions = find(patch.text, &format!("$.{method}$")).only(is_own).count();
    find(patch.text, &format!("$.{method}$..(..)")).only(is_own).exactly(mentions)
}

/// Each struct of the module, with its body. naga leaves out those that have no size.
pub fn structs<'t>(patch: &Patch<'t>) -> Result<Vec<(Handle<Type>, &'t str)>, Refusal> {
    let types = &patch.module.types;
    let last_members = types.iter().filter_map(|(_, ty)| members(&ty.inner).last());
    let expected =
        last_members.filter(|it| !types[it.ty].inner.is_dynamically_sized(types)).count();
    let ty = |name| if let NameKey::Type(it) = patch.named(name)? { Some(*it) } else { None };
    let found =
        find(patch.text, "struct $ {..};").only(|it| ty(it[1]).is_some()).exactly(expected)?;
    Ok(found.into_iter().filter_map(|[_, name, body]| Some((ty(name)?, body))).collect())
}

pub fn target(registers: &BindingMap, global: &GlobalVariable) -> BindTarget {
    global.binding.and_then(|it| registers.get(&it).copied()).unwrap_or_default()
}

/// The clause that puts a resource in its register of this class.
pub fn register(registers: &BindingMap, class: char, global: &GlobalVariable) -> String {
    let BindTarget { register, space, .. } = target(registers, global);
    format!("register({class}{register}, space{space})")
}

/// What follows the name of an array of resources.
pub fn brackets(size: ArraySize) -> String {
    if let ArraySize::Constant(length) = size { format!("[{length}]") } else { "[]".to_owned() }
}
