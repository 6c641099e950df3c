//! GLSL, HLSL, Slang and SPIR-V sources, from the files to the interface and the `spirv` artifact.

mod corpus;
mod debugging;
mod dxil;
mod glsl;
mod hlsl;
mod includes;
#[cfg(unix)]
mod mutations;
mod notes;
mod options;
#[cfg(unix)]
mod runs;
mod slang;
#[cfg(unix)]
mod slang_cache;
mod spirv;
#[cfg(unix)]
mod tools;

use std::fmt::Write;
use std::process::Command;

use test_kit::model::{Interface, Type};
use test_kit::{ArtifactFile, Built, Diagnostic, run, validate};

/// One line a resource: its group, binding, name, kind and register.
fn resources(interface: &Interface) -> Vec<String> {
    let lines = interface.resources.iter().map(|it| {
        let kind = format!("{:?}", it.kind).replace(|c: char| !c.is_alphanumeric(), " ");
        let noise = [
            "TextureType",
            "StorageTextureType",
            "dimension",
            "sample",
            "format",
            "access",
            "Some",
        ];
        let kind = kind.replace("multisampled  false", "").replace("multisampled  true", "MS");
        let words: Vec<_> = kind.split_whitespace().filter(|word| !noise.contains(word)).collect();
        let mut line =
            format!("{}.{} {} {}", it.group, it.binding, it.declaration.name, words.join(" "));
        if format!("{:?}", it.count) != "One" {
            _ = write!(line, " {:?}", it.count);
        }
        if let Some(register) = it.register {
            _ = write!(line, " @ {} {} space {}", register.class, register.index, register.space);
        }
        line
    });
    lines.collect()
}

/// Each member of a struct as `name@offset`.
#[track_caller]
fn offsets(interface: &Interface, name: &str) -> String {
    let found = interface.structs.iter().find(|it| it.declaration.name == name);
    let found = found.unwrap_or_else(|| panic!("no struct {name} in {:#?}", interface.structs));
    let members = found.members.iter().map(|it| format!("{}@{}", it.declaration.name, it.offset));
    members.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn member<'a>(interface: &'a Interface, name: &str) -> &'a Type {
    let mut members = interface.structs.iter().flat_map(|it| &it.members);
    &members.find(|it| it.declaration.name == name).unwrap().ty
}

/// The file's name, the line and the column.
#[track_caller]
fn position(diagnostic: &Diagnostic) -> (&str, usize, usize) {
    let file = diagnostic.file.as_ref().unwrap().file_name().unwrap();
    (file.to_str().unwrap(), diagnostic.line.unwrap(), diagnostic.column.unwrap())
}

#[track_caller]
fn assert_valid(built: Built) -> Built {
    let built = built.assert_ok();
    assert!(!built.all_artifacts().is_empty());
    built.all_artifacts().iter().for_each(|artifact| validate(artifact).unwrap());
    built
}

fn disassemble(artifact: &ArtifactFile) -> String {
    run(Command::new("spirv-dis").arg(&artifact.path)).unwrap()
}
