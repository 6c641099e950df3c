//! A shader as tables for people to read.

use std::fmt::Write;

use shader_build::model::{Interface, Kind, Shader, Type, Varying};
use shader_runtime::{Count, Stages};

pub fn describe(shader: &Shader) -> String {
    let interface = &shader.interface;
    let mut text = format!("shader {}\n", shader.name);
    let entry_points = interface.entry_points.iter().map(|it| {
        let inputs = varyings(it.inputs.iter().flat_map(|inputs| &inputs.varyings));
        let size = if it.workgroup_size == [0; 3] {
            String::new()
        } else {
            format!("{:?}", it.workgroup_size)
        };
        [it.declaration.name.clone(), it.stage.to_string(), size, inputs, varyings(&it.outputs)]
    });
    table(&mut text, ["entry point", "stage", "workgroup", "inputs", "outputs"], entry_points);
    let resources = interface.resources.iter().map(|it| {
        let count = match it.count {
            Count::One => String::new(),
            Count::Array(length) => format!(" × {length}"),
            _ => " × any".into(),
        };
        let contents = it.ty.as_ref().map(|ty| type_name(ty, interface)).unwrap_or_default();
        let (group, binding) = (it.group.to_string(), it.binding.to_string());
        [
            it.declaration.name.clone(),
            group,
            binding,
            format!("{}{count}", Kind::from(it.kind)),
            contents,
            stages(it.visibility),
        ]
    });
    table(&mut text, ["resource", "group", "binding", "kind", "contents", "visible to"], resources);
    let immediates = interface.immediates.iter().map(|it| {
        [
            it.declaration.name.clone(),
            type_name(&it.ty, interface),
            interface.size_of(&it.ty).to_string(),
        ]
    });
    table(&mut text, ["immediates", "type", "bytes"], immediates);
    let overrides = interface.overrides.iter().map(|it| {
        let (id, default) =
            (it.id.map(|id| id.to_string()), it.default.as_ref().map(ToString::to_string));
        [
            it.declaration.name.clone(),
            id.unwrap_or_default(),
            it.scalar.to_string(),
            default.unwrap_or_default(),
        ]
    });
    table(&mut text, ["override", "id", "type", "default"], overrides);
    for structure in &interface.structs {
        let title = format!("struct {} ({} bytes)", structure.declaration.name, structure.size);
        let members = structure.members.iter();
        let rows = members.map(|it| {
            [it.declaration.name.clone(), it.offset.to_string(), type_name(&it.ty, interface)]
        });
        table(&mut text, [&title, "offset", "type"], rows);
    }
    let axes = shader.settings.variants.iter().map(|(name, values)| [name.clone(), joined(values)]);
    table(&mut text, ["variant axis", "values"], axes);
    table(
        &mut text,
        ["only some variants have", "those with"],
        shader.variant_declarations().into_iter(),
    );
    table(&mut text, ["wgpu features"], interface.wgpu_features.iter().map(|it| [it.to_string()]));

    for artifact in &shader.artifacts {
        let usage = &artifact.usage;
        let entry_points = usage.entry_points.iter().map(|it| {
            format!("{} ({})", it.name, it.profile.as_deref().unwrap_or(it.stage.name()))
        });
        let version =
            usage.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let features = if usage.features.is_empty() {
            String::new()
        } else {
            format!("; needs {}", joined(&usage.features))
        };
        write!(text, "\n{}{version}: {}{features}", artifact.path, joined(entry_points)).ok();
        let slots = usage.slots.iter().map(|it| {
            [
                it.name.clone(),
                it.role.to_string(),
                it.class.to_string(),
                it.space.to_string(),
                it.index.to_string(),
            ]
        });
        table(&mut text, ["slot", "role", "class", "space", "index"], slots);
        text += if usage.slots.is_empty() { "\n" } else { "" };
    }
    text
}

/// Writes nothing when there are no rows.
fn table<const N: usize>(
    text: &mut String,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) {
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    if rows.len() > 1 {
        text.push('\n');
        for row in &rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| {
                format!("  {cell}{}", " ".repeat(width - cell.chars().count()))
            });
            writeln!(text, "{}", cells.collect::<String>().trim_end()).ok();
        }
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn stages(stages: Stages) -> String {
    joined(stages.iter())
}

fn varyings<'a>(varyings: impl IntoIterator<Item = &'a Varying>) -> String {
    joined(varyings.into_iter().map(|it| {
        format!("{} {}: {}x{}", it.location, it.declaration.name, it.scalar, it.components)
    }))
}

fn type_name(ty: &Type, interface: &Interface) -> String {
    ty.name(&|index| interface.structs[index].declaration.name.clone())
}
