//! The parts of an interface as phrases. Two that differ in what matters never read the same.

use std::collections::HashMap;

use shader_runtime::{Count, ResourceKind, TextureType};

use crate::model::interface::{Interface, Resource, Type, Varying};
use crate::model::settings::Defines;
use crate::model::shader::Slot;

/// A name for each struct. Namesakes are told apart by their files, and then by their order.
pub fn struct_names(interface: &Interface) -> Vec<String> {
    let declarations = || interface.structs.iter().map(|it| &it.declaration);
    let mut namesakes = HashMap::<_, usize>::new();
    declarations().for_each(|it| *namesakes.entry(&it.name).or_default() += 1);
    let mut earlier = HashMap::<_, usize>::new();
    let names = declarations().map(|declaration| {
        let (name, file) = (&declaration.name, &declaration.place.file.relative);
        let count = earlier.entry((name, file)).or_default();
        *count += 1;
        match (namesakes[name], *count) {
            (1, _) => name.clone(),
            (_, 1) => format!("{file}::{name}"),
            (_, count) => format!("{file}::{name}#{count}"),
        }
    });
    names.collect()
}

pub fn ty(of: &Type, structs: &[String]) -> String {
    match *of {
        // Rust sees no difference.
        Type::Scalar(scalar) | Type::Atomic(scalar) => scalar.to_string(),
        Type::Vector { scalar, size } => format!("vec{size}<{scalar}>"),
        Type::Matrix { scalar, columns, rows, stride, row_major } => {
            let order = if row_major { "row-major, " } else { "" };
            format!("mat{columns}x{rows}<{scalar}> ({order}stride {stride})")
        }
        Type::Array { ref element, length, stride } => {
            let length = length.map(|length| format!(", {length}")).unwrap_or_default();
            format!("array<{}{length}> (stride {stride})", ty(element, structs))
        }
        Type::Struct(index) => structs[index].clone(),
        Type::Address => "a buffer address".to_owned(),
    }
}

pub fn resource(resource: &Resource, structs: &[String]) -> String {
    let texture = |TextureType { dimension, sample, multisampled, .. }| {
        let samples = if multisampled { "multisampled " } else { "" };
        format!("a {samples}{dimension} {sample} texture")
    };
    let mut text = match resource.kind {
        ResourceKind::UniformBuffer => "a uniform buffer".to_owned(),
        ResourceKind::StorageBuffer(access) => format!("a {access} storage buffer"),
        ResourceKind::Texture(ty) => texture(ty),
        ResourceKind::Sampler(kind) => format!("a {kind} sampler"),
        ResourceKind::CombinedSampler(ty, kind) => format!("{} with a {kind} sampler", texture(ty)),
        ResourceKind::StorageTexture(ty)
            if let (Some(format), false) = (ty.format, ty.multisampled) =>
        {
            format!("a {} {} storage texture of {format}", ty.access, ty.dimension)
        }
        rare => format!("{rare:?}"),
    };
    if let Some(contents) = &resource.ty {
        text += &format!(" of {}", ty(contents, structs));
    }
    if resource.dynamic_offset {
        text += " with a dynamic offset";
    }
    match resource.count {
        Count::One => text,
        Count::Array(length) => format!("{length} times {text}"),
        _ => format!("any number of times {text}"),
    }
}

pub fn varying(varying: &Varying) -> String {
    let Varying { location, scalar, components, locations, .. } = varying;
    let mut text = format!("{components} x {scalar} at location {location}");
    if *locations > 1 {
        text += &format!(" and the next {}", locations - 1);
    }
    if let Some(source) = varying.blend_source {
        text += &format!(", blend source {source}");
    }
    if let Some(format) = &varying.format {
        text += &format!(", read as {format}");
    }
    text
}

pub fn slot(Slot { name, role, class, space, index, symbol, .. }: &Slot) -> String {
    let symbol = symbol.as_ref().map(|symbol| format!(", named `{symbol}`")).unwrap_or_default();
    format!("the slot of `{name}` ({role}): {class} {index} in space {space}{symbol}")
}

pub fn defines(defines: &Defines) -> String {
    let pairs: Vec<_> = defines.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    format!("{{{}}}", pairs.join(", "))
}
