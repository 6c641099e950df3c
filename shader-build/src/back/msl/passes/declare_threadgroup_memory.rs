//! Declares workgroup variables in the kernel. As the parameters that naga makes of them, each
//! would need its length set by the engine, at an index that nothing states.
//!
//! Before Metal 3.0 a matrix has no constructor for threadgroup memory, so a variable that holds one
//! cannot be declared. There it is a reference to an array of vectors that is large enough.

use std::collections::HashSet;

use crate::model::settings::Version;

pub fn declare_threadgroup_memory(text: &mut String, version: Version) {
    if !text.contains(" threadgroup ") {
        return;
    }
    let holders = (version < Version(3, 0)).then(|| holders_of_matrices(text));
    super::edit_signatures(text, |signature| {
        for parameter in signature.parameters.extract_if(.., |it| it.starts_with("threadgroup ")) {
            let declaration = parameter.replacen(" const&", "&", 1).replacen('&', "", 1);
            match declaration.split(' ').collect::<Vec<_>>()[..] {
                [_, ty, name] if holders.as_ref().is_some_and(|it| has_matrix(ty, it)) => {
                    let room = format!("naga_room_for_{name}");
                    signature.prologue.extend([
                        format!("threadgroup metal::float4 {room}[(sizeof({ty}) + 15) / 16];"),
                        format!("threadgroup {ty}& {name} = *reinterpret_cast<threadgroup {ty}*>({room});"),
                    ]);
                }
                _ => signature.prologue.push(declaration + ";"),
            }
        }
    });
}

/// The structs, arrays among them, and the aliases that have a matrix in them at any depth.
fn holders_of_matrices(text: &str) -> HashSet<String> {
    let (mut holders, mut open) = (HashSet::new(), None);
    for line in text.lines() {
        let holder = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["struct", name, "{"] => {
                open = Some(name);
                None
            }
            ["};"] => open.take().and(None),
            ["typedef", ty, name] if has_matrix(ty, &holders) => Some(name.trim_end_matches(';')),
            [ty, ..] => open.filter(|_| has_matrix(ty, &holders)),
            [] => None,
        };
        holders.extend(holder.map(str::to_owned));
    }
    holders
}

fn has_matrix(ty: &str, holders: &HashSet<String>) -> bool {
    let shape = ty.strip_prefix("metal::float").or(ty.strip_prefix("metal::half"));
    shape.is_some_and(|it| it.contains('x')) || holders.contains(ty)
}

#[test]
fn a_kernel_declares_it_and_a_helper_still_takes_it() {
    let helper = "void f(\n    threadgroup Tile& tile\n) {\n}\n";
    let mut text =
        format!("{helper}kernel void k(\n  threadgroup Tile& tile\n, uint i [[a]]\n) {{\n}}\n");
    declare_threadgroup_memory(&mut text, Version(1, 2));
    assert_eq!(
        text,
        format!("{helper}kernel void k(\n  uint i [[a]]\n) {{\n    threadgroup Tile tile;\n}}\n")
    );
}

#[test]
fn no_matrix_is_constructed_before_version_3() {
    let declared = |version| {
        let mut text =
            "struct Bone {\n    metal::half2x2 m;\n};\nstruct Bones {\n    Bone inner[2];\n};\n\
                        kernel void k(\n  threadgroup Bones& all\n) {\n}\n"
                .to_owned();
        declare_threadgroup_memory(&mut text, version);
        text.contains("threadgroup Bones all;")
    };
    assert!(declared(Version(3, 0)) && !declared(Version(2, 4)));
}
