//! Which declaration a resource of a listing stands for, and its contents in the source's terms.

use crate::front::hlsl::file::File;
use crate::front::hlsl::globals::{GLOBALS, Global};
use crate::front::hlsl::layout::{Field, Packing, Shape};
use crate::model::problem::Problem;

use super::listing::Bound;

/// The name under which the declarations know `bound`, and what it holds.
///
/// DXC puts every loose value into `$Globals`, even push constants and the data of a struct with
/// resources. For Vulkan each of those is a block of its own, and so it is here if it is alone.
pub fn identify(file: &File, bound: &Bound) -> (String, Option<Field>) {
    let (source, globals) = (file.source(), file.globals);
    let mut contents = bound.contents.clone();
    contents.iter_mut().for_each(|field| mend_names(file, field));
    let path = path_of(&bound.name);
    let hoisted = globals
        .aliases
        .iter()
        .find(|(name, it)| it.name == path && globals.find_request(name).is_some());
    let mut name = hoisted.filter(|_| path.contains('.')).map_or(&bound.name, |it| it.0).clone();

    let Some(Field { shape: Shape::Struct(_, members), .. }) = &mut contents else {
        return (name, contents);
    };
    let is_wrapped = match &members[..] {
        [only] if name == GLOBALS && only.offset == Some(0) => {
            let own = globals.list.iter().find_map(|global| match global {
                Global::PushConstants(it) if source.text(it.name) == only.name => {
                    Some(only.name.clone())
                }
                Global::Hoisted(it) if source.text(it.variable.name) == only.name => {
                    it.buffer.clone()
                }
                _ => None,
            });
            own.map(|own| name = own).is_some()
        }
        // `ConstantBuffer<Light> light` is listed as a `cbuffer` with one member.
        [only] if bound.base != "StructuredBuffer" && only.name == name => {
            globals.declared.get(&name).is_none_or(|variable| !source.is_buffer(variable))
        }
        _ => false,
    };
    let is_data = globals.aliases.contains_key(&name) && !globals.declared.contains_key(&name);
    if is_data {
        let prefix = format!("{}.", members[0].name);
        *members =
            members.iter().flat_map(|it| take_apart(file, it, &prefix, it.name.clone())).collect();
        contents.iter_mut().for_each(|it| rename_struct(it, &name));
    } else if is_wrapped {
        contents = members.pop().map(|only| Field { lengths: Vec::new(), ..only });
    } else if bound.base != "StructuredBuffer" {
        *members =
            members.iter().flat_map(|it| take_apart(file, it, "", it.name.clone())).collect();
    }
    (name, contents)
}

fn rename_struct(field: &mut Field, new: &str) {
    if let Shape::Struct(name, _) = &mut field.shape {
        new.clone_into(name);
    }
}

/// `maps[1].image`, of `maps.1.image`.
fn path_of(name: &str) -> String {
    let step = |word: &str| {
        if word.parse::<u32>().is_ok() { format!("[{word}]") } else { format!(".{word}") }
    };
    name.split('.').map(step).collect::<String>().trim_start_matches('.').to_owned()
}

/// The data of a struct that holds resources, as members that are named by their paths less `prefix`.
fn take_apart(file: &File, field: &Field, prefix: &str, path: String) -> Vec<Field> {
    let name = path.strip_prefix(prefix).unwrap_or(&path);
    let is_within =
        |it: &str| [".", "["].iter().any(|next| it.starts_with(&format!("{path}{next}")));
    let holds_resources = file.globals.aliases.values().any(|alias| is_within(&alias.name));
    let (Shape::Struct(_, members), true) = (&field.shape, holds_resources) else {
        return vec![Field { name: name.to_owned(), ..field.clone() }];
    };
    let moved = |inner: &Field, by: u32| Field {
        offset: inner.offset.map(|it| it.saturating_add(by)),
        ..inner.clone()
    };
    match (&field.lengths[..], Packing::Rows.strides(field).first()) {
        ([length, lengths @ ..], Some(stride)) => (0..*length)
            .flat_map(|index| {
                let element = Field {
                    lengths: lengths.to_vec(),
                    ..moved(field, index.saturating_mul(*stride))
                };
                take_apart(file, &element, prefix, format!("{path}[{index}]"))
            })
            .collect(),
        _ => members
            .iter()
            .flat_map(|it| {
                take_apart(
                    file,
                    &moved(it, field.offset.unwrap_or(0)),
                    prefix,
                    format!("{path}.{}", it.name),
                )
            })
            .collect(),
    }
}

/// The listing names a base class, and does not name the word that holds bit fields.
fn mend_names(file: &File, field: &mut Field) {
    let (source, Shape::Struct(name, members)) = (file.source(), &mut field.shape) else { return };
    let record = source.record(name);
    let declared = record.iter().flat_map(|it| &it.members).map(|it| source.text(it.name));
    let mut previous = String::new();
    for (index, member) in members.iter_mut().enumerate() {
        if index == 0
            && record.and_then(|it| it.base).is_some_and(|it| source.text(it) == member.name)
        {
            member.name.clear();
        } else if member.name.is_empty() {
            let mut later =
                declared.clone().skip_while(|it| !previous.is_empty() && *it != previous);
            member.name =
                later.nth(usize::from(!previous.is_empty())).unwrap_or_default().to_owned();
        }
        previous.clone_from(&member.name);
        mend_names(file, member);
    }
}

/// For what is in `$Globals` that its author will hardly look for there.
pub fn surprises(file: &File, bound: &Bound, name: &str) -> Vec<Problem> {
    let source = file.source();
    let (GLOBALS, Some(Field { shape: Shape::Struct(_, members), .. })) =
        (&*bound.name, &bound.contents)
    else {
        return Vec::new();
    };
    let warnings = file.globals.list.iter().filter_map(|global| {
        let (variable, what, help) = match global {
            Global::SpecializationConstant(variable) => (
                variable,
                "specialization constants",
                "give it a value under `defines`, or declare it `static const` where `__spirv__` is not defined",
            ),
            Global::PushConstants(variable) if name == GLOBALS || source.has(&variable.tail, "register") => {
                (variable, "push constants", "declare it as a `ConstantBuffer<…>`, which has a register of its own")
            }
            _ => return None,
        };
        let member = members.iter().find(|it| it.name == source.text(variable.name))?;
        let (name, offset) = (&member.name, member.offset?);
        let message = format!("DXIL has no {what}, so `{name}` is a uniform at byte {offset} of the buffer `Globals`");
        Some(Problem::new(message).at(source.place(variable.name)).help(help))
    });
    warnings.collect()
}

/// The warning about a resource whose type no binding can hold.
pub fn unheld(file: &File, name: &str) -> Problem {
    let source = file.source();
    let declared = source.variables.iter().find(|it| source.text(it.name) == name);
    Problem::new(format!("no binding can hold the type of `{name}`"))
        .at(declared.map(|it| source.place(it.name)))
        .note("it has a slot in the manifest, but it is not in the bindings")
}
