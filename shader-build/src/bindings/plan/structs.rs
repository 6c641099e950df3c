//! One Rust struct for each version of each declared struct.

use std::collections::HashMap;

use shader_runtime::Stage;

use super::exports::{Foreign, Imports, Item, describe_vertex, struct_outline};
use super::shapes::{Part, name_among, name_of};
use super::vertex::{self, Attribute};
use super::{ModuleId, Modules, Plan, ShaderPlan};
use crate::bindings::data::signature;
use crate::bindings::ident::{camel, type_ident};
use crate::model::interface::{Declaration, Inputs, Struct, Type};
use crate::model::problem::Problem;
use crate::model::shader::Language;
use crate::model::shapes::Declared;
use crate::sort::Sort;

pub struct StructItem<'a> {
    pub module: ModuleId,
    pub ident: String,
    /// A shader that has it, and its place among that shader's structs.
    pub source: (usize, usize),
    /// Equal for identical copies.
    pub signature: String,
    /// Set where a vertex shader reads it.
    pub attributes: Option<Vec<Attribute>>,
    /// The key and the outline of each list of vertex inputs that it serves.
    pub inputs: Vec<(String, String)>,
    /// Set if a library has this very struct.
    pub foreign: Option<Foreign<'a>>,
    role: Role,
}

impl StructItem<'_> {
    pub fn is_in_buffer(&self) -> bool {
        self.role == Role::Buffer
    }
}

/// In the order in which structs get a name that they compete for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Buffer,
    Vertex,
    /// It has no name in the shader.
    Ours,
}

/// Its module, its signature, the structs in it, and its vertex layout.
type Key = (ModuleId, String, Vec<usize>, Option<Vec<Attribute>>);

struct Table<'a, 'i> {
    imports: &'i Imports<'a>,
    /// For the structs that a library has with another layout.
    mismatches: Vec<(usize, Problem)>,
    items: Vec<StructItem<'a>>,
    by_key: HashMap<Key, usize>,
    /// The structs of buffers, by module and name.
    by_name: HashMap<(ModuleId, String), Vec<usize>>,
}

/// Gives an error for each struct that ought to be a library's, and is not.
pub fn add<'a>(plan: &mut Plan<'a>, imports: &Imports<'a>) -> Vec<(usize, Problem)> {
    let Plan { modules, shaders, .. } = plan;
    let (mismatches, items, by_key, by_name) = Default::default();
    let mut table = Table { imports, mismatches, items, by_key, by_name };
    for (index, shader) in shaders.iter_mut().enumerate() {
        while let Some(declared) = shader.interface.structs.get(shader.structs.len()) {
            let module = modules.of(&declared.declaration.place.file);
            let foreign = table.find_in_library(shader);
            table.add_next(shader, index, (module, Role::Buffer), None, foreign);
        }
    }
    let mut borrowed = Vec::new();
    for index in 0..shaders.len() {
        table.add_vertex_buffers(modules, shaders, index, &mut borrowed);
    }
    plan.structs = table.items;
    name(plan, &borrowed);
    table.mismatches
}

impl<'a> Table<'a, '_> {
    /// The library's type for the first of the shader's structs that has no item yet.
    fn find_in_library(&mut self, shader: &ShaderPlan) -> Option<Foreign<'a>> {
        let (interface, index) = (shader.interface, shader.structs.len());
        let at = &interface.structs[index].declaration;
        let versions = self.imports.versions(&at.place.file, Item::Struct(at.name.clone()));
        let key = versions.first().map(|_| signature(interface, index))?;
        if let Some(found) = versions.iter().find(|it| it.export.key == key) {
            return Some(*found);
        }
        let outline = struct_outline(interface, index);
        let mut in_buffers = versions.iter().filter(|it| !it.export.outline.is_empty());
        let first = in_buffers.clone().next()?;
        // In the other languages, the kind of buffer and the targets decide the offsets too.
        if shader.shader.language == Language::Wgsl
            || in_buffers.all(|it| it.export.outline != outline)
        {
            self.mismatches.push((shader.index, first.mismatch(shader.whole, at, &outline)));
        }
        None
    }

    /// The same for a struct of vertex inputs.
    fn find_vertex_in_library(
        &mut self,
        shader: &ShaderPlan,
        inputs: &Inputs,
    ) -> Option<Foreign<'a>> {
        let at = inputs.structure.as_ref()?;
        let versions = self.imports.versions(&at.place.file, Item::Vertex(at.name.clone()));
        let (first, (key, outline)) = (versions.first()?, describe_vertex(&inputs.varyings));
        // The other languages number a struct's inputs by those that come before it.
        if shader.shader.language == Language::Wgsl
            && versions.iter().all(|it| it.export.outline != outline)
        {
            self.mismatches.push((shader.index, first.mismatch(shader.whole, at, &outline)));
        }
        versions.iter().find(|it| it.export.key == key).copied()
    }

    /// Adds the first of the shader's structs that has no item yet.
    fn add_next(
        &mut self,
        shader: &mut ShaderPlan,
        shader_index: usize,
        (module, role): (ModuleId, Role),
        attributes: Option<Vec<Attribute>>,
        foreign: Option<Foreign<'a>>,
    ) -> usize {
        let index = shader.structs.len();
        let declared = &shader.types.structs[index];
        let inner = declared.members.iter().filter_map(|member| inner_struct(&member.ty));
        let inner = inner.map(|inner| shader.structs[inner]).collect();
        let signature = match foreign {
            Some(it) => it.export.signature.clone(),
            None => signature(&shader.types, index),
        };
        let key = match foreign {
            Some(it) => (module, it.path(), Vec::new(), None),
            None => (module, signature.clone(), inner, attributes.clone()),
        };
        let id = *self.by_key.entry(key).or_insert(self.items.len());
        if id == self.items.len() {
            if role == Role::Buffer {
                let name = declared.declaration.name.clone();
                self.by_name.entry((module, name)).or_default().push(id);
            }
            let (ident, source, inputs) = (String::new(), (shader_index, index), Vec::new());
            self.items.push(StructItem {
                module,
                ident,
                source,
                signature,
                attributes,
                inputs,
                foreign,
                role,
            });
        }
        shader.structs.push(id);
        id
    }

    /// `borrowed` gets each shader and buffer struct that serves it as a vertex struct.
    fn add_vertex_buffers(
        &mut self,
        modules: &Modules,
        shaders: &mut [ShaderPlan],
        index: usize,
        borrowed: &mut Vec<(usize, usize)>,
    ) {
        let entry_points = shaders[index].shader.interface.entry_points.iter().enumerate();
        for (entry, point) in entry_points.filter(|(_, point)| point.stage == Stage::Vertex) {
            for inputs in point.inputs.iter().filter(|inputs| !inputs.varyings.is_empty()) {
                let foreign = self.find_vertex_in_library(&shaders[index], inputs);
                let shared = self.buffer_struct(modules, shaders, inputs);
                borrowed.extend(shared.map(|id| (index, id)));
                let shader = &mut shaders[index];
                let id = shared.or_else(|| {
                    let (declaration, module, role) = match &inputs.structure {
                        Some(it) => (it.clone(), modules.of(&it.place.file), Role::Vertex),
                        None => {
                            let kind = if inputs.per_instance { "Instance" } else { "Input" };
                            let name = format!("{}{kind}", shader.entries[entry].marker);
                            let place = point.declaration.place.clone();
                            let declaration = Declaration { name, docs: String::new(), place };
                            (declaration, shader.home, Role::Ours)
                        }
                    };
                    let (packed, attributes) = vertex::pack(declaration, &inputs.varyings)?;
                    shader.types.structs.reserve_exact(1);
                    shader.types.structs.push(packed);
                    Some(self.add_next(shader, index, (module, role), Some(attributes), foreign))
                });
                if let Some(item) =
                    id.filter(|_| inputs.structure.is_some()).map(|id| &mut self.items[id])
                {
                    let described = describe_vertex(&inputs.varyings);
                    if !item.inputs.contains(&described) {
                        item.inputs.push(described);
                    }
                }
                let entry = &mut shader.entries[entry];
                entry.vertex_buffers.extend(id.map(|id| (id, inputs.per_instance)));
                entry.lacks_vertex_format |= id.is_none();
            }
        }
    }

    /// The same struct as some buffer holds it, so that a compute shader's output can be drawn.
    fn buffer_struct(
        &mut self,
        modules: &Modules,
        shaders: &[ShaderPlan],
        inputs: &Inputs,
    ) -> Option<usize> {
        let declaration = inputs.structure.as_ref()?;
        let key = (modules.of(&declaration.place.file), declaration.name.clone());
        self.by_name.get(&key)?.iter().copied().find(|&id| {
            let item = &mut self.items[id];
            let found = vertex::read_in_place(declared(shaders, item), &inputs.varyings);
            found.is_some_and(|found| match item.foreign {
                // Only the library can say how its own type is read.
                Some(it) => it.export.attributes == Some(format!("{found:?}")),
                None => *item.attributes.get_or_insert_with(|| found.clone()) == found,
            })
        })
    }
}

fn declared<'a>(shaders: &'a [ShaderPlan], item: &StructItem) -> &'a Struct {
    &shaders[item.source.0].types.structs[item.source.1]
}

fn inner_struct(ty: &Type) -> Option<usize> {
    match ty {
        Type::Array { element, .. } => inner_struct(element),
        Type::Struct(index) => Some(*index),
        _ => None,
    }
}

fn name(plan: &mut Plan, borrowed: &[(usize, usize)]) {
    let Plan { modules, shaders, structs, .. } = plan;
    // In a file that is both a shader and imported, the plain name means what that shader sees.
    let mut is_foreign = vec![true; structs.len()];
    for shader in shaders.iter() {
        shader.structs.iter().for_each(|&id| is_foreign[id] &= structs[id].module != shader.module);
    }
    let mut order: Vec<_> = (0..structs.len()).collect();
    let is_of_a_part = |item: &StructItem| shaders[item.source.0].is_part();
    order.order_by_key(|&id| (is_of_a_part(&structs[id]), structs[id].role, is_foreign[id]));
    let mut namesakes = HashMap::<_, usize>::new();
    let name_in = |item| (declared(shaders, item).declaration.name.as_str(), item.module);
    structs.iter().for_each(|item| *namesakes.entry(name_in(item)).or_default() += 1);
    let has_rival: Vec<_> = structs.iter().map(|item| namesakes[&name_in(item)] > 1).collect();
    for id in order {
        let item = &structs[id];
        let (shader, declaration) = (&shaders[item.source.0], &declared(shaders, item).declaration);
        let types = &mut modules.all[item.module].types;
        let mut ident = type_ident(&declaration.name);
        if shader.is_part() && has_rival[id] {
            let mut forms = shader.whole.shapes.iter().flat_map(|shapes| &shapes.forms);
            let form = forms
                .find(|it| matches!(&it.what, Declared::Struct(own) if *own == item.signature));
            let suffix = match form {
                Some(form) => name_of(shader.whole, &form.when),
                None => name_among(shaders, shader, |it| it.structs.contains(&id)),
            };
            ident = type_ident(&format!("{}{}", declaration.name, camel(&suffix)));
        } else if types.contains(&ident) {
            let mut files = shader.shader.files.iter();
            let stage =
                files.find(|file| file.path == declaration.place.file).and_then(|it| it.stage);
            let suffix = match (item.role, stage) {
                (Role::Vertex, _) if item.module == shader.module => "Vertex".to_owned(),
                (_, Some(stage)) => camel(stage.name()),
                _ => format!("For{}", camel(&shader.shader.name)),
            };
            ident = type_ident(&format!("{}{suffix}", declaration.name));
        }
        structs[id].ident = types.claim(ident);
    }

    let own = shaders.iter().enumerate();
    let own = own.flat_map(|(index, shader)| shader.structs.iter().map(move |&id| (index, id)));
    for (index, id) in own.chain(borrowed.iter().copied()).collect::<Vec<_>>() {
        let name = match shaders[index].part {
            Part::File { .. } => continue,
            Part::AllForms if shaders[index].whole.has_common_interface() => continue,
            Part::AllForms if has_rival[id] => structs[id].ident.clone(),
            _ => type_ident(&declared(shaders, &structs[id]).declaration.name),
        };
        let shader = &mut shaders[index];
        let types = &mut modules.all[shader.module].types;
        if structs[id].module != shader.module && !types.contains(&name) {
            shader.imported_structs.push((id, types.claim(name)));
        }
    }
}
