//! Changing and adding names, and changing types in their places.

use naga::{Handle, Module, Type, TypeInner};

use super::program::{Program, Scope};
use super::values::Value;
use super::walk::{functions_mut, members};
use crate::ir::Refusal;

impl Program<'_> {
    /// Gives each name to `replacement`, and uses what that returns. The names of entry points stay,
    /// since a pipeline is made by them.
    pub fn rename(&mut self, replacement: impl Fn(&str) -> Option<String>) -> Result<(), Refusal> {
        if self.names().all(|name| replacement(name).is_none()) {
            return Ok(());
        }
        let rename = |name: &mut String| {
            if let Some(new) = replacement(name) {
                *name = new;
            }
        };
        self.edit(|module, _| {
            module.global_variables.iter_mut().flat_map(|(_, it)| &mut it.name).for_each(rename);
            module.constants.iter_mut().flat_map(|(_, it)| &mut it.name).for_each(rename);
            for function in functions_mut(module) {
                let arguments = function.arguments.iter_mut().flat_map(|it| &mut it.name);
                let locals = function.local_variables.iter_mut().flat_map(|(_, it)| &mut it.name);
                let values = function.named_expressions.values_mut();
                function
                    .name
                    .iter_mut()
                    .chain(arguments)
                    .chain(locals)
                    .chain(values)
                    .for_each(rename);
            }
            let types: Vec<_> = module.types.iter().map(|(it, ty)| (it, ty.clone())).collect();
            for (handle, mut ty) in types {
                ty.name.iter_mut().for_each(rename);
                if let TypeInner::Struct { members, .. } = &mut ty.inner {
                    members.iter_mut().flat_map(|it| &mut it.name).for_each(rename);
                }
                if ty != module.types[handle] {
                    replace_type(module, handle, ty);
                }
            }
        })
    }

    /// As [`rename`](Self::rename), with the entry points too, for a target that reports their names.
    pub fn rename_all(&mut self, replacement: fn(&str) -> Option<String>) -> Result<(), Refusal> {
        self.rename(replacement)?;
        for index in 0..self.module.entry_points.len() {
            let Some(mut name) = replacement(&self.module.entry_points[index].name) else {
                continue;
            };
            while self.module.entry_points.iter().any(|it| it.name == name) {
                name.push('_');
            }
            self.module.to_mut().entry_points[index].name = name;
        }
        Ok(())
    }

    /// Has the writer give a variable to each value that `wanted` lists for a function. One that has
    /// a name keeps it.
    pub fn name_values(
        &mut self,
        name: &str,
        wanted: impl Fn(Scope) -> Vec<Value>,
    ) -> Result<(), Refusal> {
        let lists: Vec<_> = self.scopes().map(wanted).collect();
        if lists.iter().all(Vec::is_empty) {
            return Ok(());
        }
        self.edit(|module, _| {
            for (function, values) in functions_mut(module).zip(lists) {
                for value in values {
                    function.named_expressions.entry(value).or_insert_with(|| name.to_owned());
                }
            }
        })
    }

    /// Replaces each type for which `change` gives another, wherever it is used.
    pub fn change_types(
        &mut self,
        change: fn(&Module, Handle<Type>) -> Option<Type>,
    ) -> Result<(), Refusal> {
        let changed = |(handle, _)| Some((handle, change(self.module(), handle)?));
        let changed: Vec<_> = self.module.types.iter().filter_map(changed).collect();
        if changed.is_empty() {
            return Ok(());
        }
        self.edit(|module, _| changed.into_iter().for_each(|(it, ty)| replace_type(module, it, ty)))
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        fn of_type(ty: &Type) -> impl Iterator<Item = &String> {
            ty.name.iter().chain(members(&ty.inner).iter().flat_map(|it| &it.name))
        }
        let module = self.module();
        let in_functions = self.scopes().map(|scope| scope.function).flat_map(|function| {
            let arguments = function.arguments.iter().flat_map(|it| &it.name);
            let locals = function.local_variables.iter().flat_map(|(_, it)| &it.name);
            let values = function.named_expressions.values();
            function.name.iter().chain(arguments).chain(locals).chain(values)
        });
        in_functions
            .chain(module.global_variables.iter().flat_map(|(_, it)| &it.name))
            .chain(module.constants.iter().flat_map(|(_, it)| &it.name))
            .chain(module.types.iter().flat_map(|(_, ty)| of_type(ty)))
    }
}

fn replace_type(module: &mut Module, handle: Handle<Type>, mut ty: Type) {
    // An arena holds no type twice. A writer drops the `_` and numbers namesakes.
    while module.types.get(&ty).is_some() {
        ty.name.get_or_insert_default().push('_');
    }
    module.types.replace(handle, ty);
}
