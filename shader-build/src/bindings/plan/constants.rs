//! The constants of each file, for that file's module.

use std::collections::{BTreeMap, HashMap};

use super::Plan;
use super::modules::ModuleId;
use super::shapes::FileDeclarations;
use crate::model::interface::Constant;

/// A file has the values that the package's own defines give it. Where it could not be read alone,
/// it has those that its shaders see. A constant that has several values is left out.
pub fn by_module<'a>(
    plan: &mut Plan<'a>,
    files: &'a [FileDeclarations],
) -> BTreeMap<ModuleId, Vec<&'a Constant>> {
    let alone = files.iter().flat_map(|file| &file.shader.interface.constants);
    let shaders = plan.shaders.iter().filter(|it| it.is_whole()).map(|it| it.whole);
    let imported = shaders.flat_map(|shader| {
        let is_own =
            |it: &Constant| shader.files.iter().any(|file| file.path == it.declaration.place.file);
        shader.interface.constants.iter().filter(move |it| !is_own(it))
    });
    let (mut found, mut places) = (Vec::<Option<&Constant>>::new(), HashMap::new());
    for (constant, is_alone) in alone.map(|it| (it, true)).chain(imported.map(|it| (it, false))) {
        let key = (&constant.declaration.place.file, &constant.declaration.name);
        let (index, was_alone) = *places.entry(key).or_insert((found.len(), is_alone));
        let differs = |it: &mut &Constant| {
            (it.scalar, &it.components) != (constant.scalar, &constant.components)
        };
        match found.get_mut(index) {
            None => found.push(Some(constant)),
            Some(known) if was_alone == is_alone => _ = known.take_if(differs),
            Some(_) => {}
        }
    }
    let mut by_module = BTreeMap::<_, Vec<_>>::new();
    for constant in found.into_iter().flatten() {
        // A file whose module has another's name does without, so that it fails no build.
        if let Ok(module) = plan.modules.add_file(&constant.declaration.place.file) {
            by_module.entry(module).or_default().push(constant);
        }
    }
    by_module
}
