//! Which Rust items the shaders make, where each stands, and what it is called.
//!
//! A type belongs to the file that declares it, so shaders that import one thing share one type.
//! Where defines make them see it differently, each version is a type of its own in that file's
//! module, and each shader re-exports its own under the plain name.

mod constants;
mod costs;
mod entries;
mod exports;
mod groups;
mod modules;
mod obstacles;
mod shapes;
mod sharing;
mod structs;
mod vertex;
mod wgpu;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use entries::EntryPlan;
pub use exports::{Dependency, Exports, Foreign};
pub use groups::GroupItem;
pub use modules::{GENERATED, ModuleId, Modules};
pub use obstacles::unsupported;
pub use shapes::{FileDeclarations, Part, Subject, name_of, subjects, value_words};
pub use sharing::exports;
pub use structs::StructItem;
pub use vertex::{Attribute, format as vertex_format, locations};
pub use wgpu::{Requirements, WgpuPlan};

use super::data::min_binding_size;
use super::ident::snake;
use crate::model::interface::{Constant, Interface, Type};
use crate::model::problem::Problem;
use crate::model::shader::{Language, Shader};
use crate::sort::Sort;

/// Up to this many identical copies all convert to each other. More convert to and from the
/// first, since the pairs grow with the square of their number.
const MAX_PAIRED_COPIES: usize = 16;

pub struct Plan<'a> {
    pub modules: Modules,
    pub shaders: Vec<ShaderPlan<'a>>,
    pub structs: Vec<StructItem<'a>>,
    pub groups: Vec<GroupItem<'a>>,
    /// Those that each file declares. A shader's module also has all that the shader sees.
    pub constants: BTreeMap<ModuleId, Vec<&'a Constant>>,
}

pub struct ShaderPlan<'a> {
    /// Its place in the request.
    pub index: usize,
    pub shader: &'a Shader,
    /// The shader as it was built, of which `shader` may be a part.
    pub whole: &'a Shader,
    pub part: Part<'a>,
    pub module: ModuleId,
    /// The module of the whole shader, which holds the types that no other file declares.
    pub home: ModuleId,
    pub interface: &'a Interface,
    /// Has only structs: the interface's, and then its vertex structs.
    pub types: Interface,
    /// For each struct of `types`, its place in [`Plan::structs`].
    pub structs: Vec<usize>,
    /// The structs of other modules that its own re-exports, each with its name there.
    pub imported_structs: Vec<(usize, String)>,
    /// Places in [`Plan::groups`], by index, each with its name in the shader's module.
    pub groups: Vec<(usize, String)>,
    /// One for each of the interface's entry points.
    pub entries: Vec<EntryPlan>,
    pub wgpu: WgpuPlan,
}

impl<'a> Plan<'a> {
    /// A shader that cannot have a module is left out.
    pub fn new(
        subjects: &'a [Subject<'a>],
        files: &'a [FileDeclarations],
        libraries: &'a [Dependency],
    ) -> (Self, Vec<(usize, Problem)>) {
        let (shaders, structs, groups, constants) = Default::default();
        let mut plan = Self { modules: Modules::new(), shaders, structs, groups, constants };
        let mut errors = Vec::new();
        let mut homes = HashMap::new();
        for subject in subjects {
            let home = homes.get(&subject.index).copied();
            let modules = match (subject.part, home) {
                (Part::Whole, _) => plan.modules.add(&subject.shader).map(|it| (it, it)),
                (Part::File { .. }, _) => plan
                    .modules
                    .add_files(&subject.shader.interface)
                    .and_then(|()| plan.modules.add_file(&subject.shader.files[0].path))
                    .map(|it| (it, it)),
                (_, None) => continue,
                (part, Some(home)) => plan.modules.add_files(&subject.shader.interface).map(|()| {
                    let Part::Shape(shape) = part else { return (home, home) };
                    (
                        plan.modules.add_shape(home, snake(&name_of(subject.whole, &shape.when))),
                        home,
                    )
                }),
            };
            match modules {
                Ok((module, home)) => {
                    homes.insert(subject.index, home);
                    plan.shaders.push(ShaderPlan::new(subject, module, home));
                }
                Err(problem) => {
                    homes.remove(&subject.index);
                    plan.shaders.retain(|it| it.index != subject.index);
                    errors.push((subject.index, problem));
                }
            }
        }
        entries::name(&mut plan);
        let imports = exports::Imports::new(libraries);
        let mut mismatches = structs::add(&mut plan, &imports);
        groups::add(&mut plan);
        mismatches.extend(sharing::find_groups(&mut plan, &imports));
        // What holds a struct of another layout has one too, so the first says it all.
        let mut blamed = HashSet::new();
        errors.extend(mismatches.into_iter().filter(|(index, _)| blamed.insert(*index)));
        plan.constants = constants::by_module(&mut plan, files);

        let count = plan.shaders.partition_point(|it| !it.is_file());
        for index in 0..count {
            plan.shaders[index].wgpu = WgpuPlan::new(&plan.shaders[index], &plan.groups);
        }
        let wholes = plan.shaders.partition_point(|it| it.is_whole());
        let (wholes, parts) = plan.shaders[..count].split_at_mut(wholes);
        for part in parts {
            let whole = wholes.partition_point(|it| it.index < part.index);
            wholes[whole].wgpu.requirements.add(&part.wgpu.requirements);
        }
        (plan, errors)
    }

    /// The plans for the shapes of a shader, and the one for all its forms.
    pub fn parts_of(&self, whole: &ShaderPlan) -> impl Iterator<Item = &ShaderPlan<'a>> {
        let (index, all) =
            (whole.index, whole.whole.shapes.as_ref().map_or(&[][..], |_| &self.shaders));
        all.iter().filter(move |it| it.index == index && !it.is_whole())
    }
}

impl<'a> ShaderPlan<'a> {
    fn new(subject: &'a Subject<'a>, module: ModuleId, home: ModuleId) -> Self {
        let shader = &*subject.shader;
        Self {
            index: subject.index,
            whole: subject.whole,
            part: subject.part,
            home,
            shader,
            module,
            interface: &shader.interface,
            types: Interface { structs: shader.interface.structs.clone(), ..Interface::default() },
            structs: Vec::new(),
            imported_structs: Vec::new(),
            groups: Vec::new(),
            entries: Vec::new(),
            wgpu: WgpuPlan::default(),
        }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.part, Part::Whole)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.part, Part::File { .. })
    }

    /// Whether it stands for only some of a shader's variants.
    pub fn is_part(&self) -> bool {
        !self.is_whole() && !self.is_file()
    }

    /// The interface by which the bindings of its artifacts are numbered.
    pub fn numbering(&self) -> &Interface {
        if self.whole.has_common_interface() { &self.whole.interface } else { self.interface }
    }

    /// The bytes that a wgpu layout needs for immediates of type `ty`.
    pub fn immediate_size(&self, ty: &Type) -> u64 {
        // Translation pads a block with vectors, and WGSL then rounds its size up to theirs.
        let alignment = if self.shader.language == Language::Wgsl { 4 } else { 16 };
        min_binding_size(self.interface, ty).next_multiple_of(alignment)
    }
}

/// Each `(to, from)` that gets a `From`, among items of which those with one key are copies.
pub fn conversions<K: Ord>(keys: impl IntoIterator<Item = K>) -> Vec<(usize, usize)> {
    let mut classes = BTreeMap::<K, Vec<usize>>::new();
    for (index, key) in keys.into_iter().enumerate() {
        classes.entry(key).or_default().push(index);
    }
    let mut pairs = Vec::new();
    for copies in classes.values() {
        let hubs = if copies.len() <= MAX_PAIRED_COPIES { copies.len() } else { 1 };
        for (position, &hub) in copies[..hubs].iter().enumerate() {
            pairs.extend(copies[position + 1..].iter().flat_map(|&it| [(hub, it), (it, hub)]));
        }
    }
    pairs.order();
    pairs
}

#[cfg(test)]
mod tests {
    use super::conversions;

    #[test]
    fn few_copies_pair_up_and_many_share_a_hub() {
        assert_eq!(conversions(["a", "b", "a"]), [(0, 2), (2, 0)]);
        assert_eq!(conversions([(); 16]).len(), 16 * 15);
        assert_eq!(conversions([(); 500]).len(), 2 * 499);
    }
}
