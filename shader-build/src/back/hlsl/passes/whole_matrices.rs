//! Keeps two-row matrices whole inside structs.
//!
//! naga splits them into columns to suit a `cbuffer`, but its setters write to a copy, and the
//! columns cannot be passed by pointer. [`raw_uniforms`](super::raw_uniforms) leaves no
//! such matrix in a `cbuffer`, so the members are joined again and the accessors become macros.

use std::collections::HashSet;

use naga::{TypeInner, VectorSize};

use super::declarations::structs;
use super::reserved_names::is_generated;
use crate::back::patch::{Outcome, Patch, count, find, words};
use crate::ir::edit::members;

fn has_two_rows(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Matrix { rows: VectorSize::Bi, .. })
}

/// The type of a matrix, from the declarations of its columns.
fn matrix_type(columns: &str) -> String {
    let scalar = words(columns).next().unwrap_or_default().trim_end_matches('2');
    format!("{scalar}{}x2", count(columns, ";"))
}

/// The clamped indices of a column and of a row, for a matrix of this type.
fn indices(ty: &str) -> (String, &'static str) {
    let columns = &ty[ty.len() - 3..ty.len() - 2];
    (format!("[min(uint(naga_column), {columns}u - 1u)]"), "[min(uint(naga_row), 1u)]")
}

pub fn define_accessors(patch: &mut Patch) -> Outcome {
    if patch.program.find_type(has_two_rows).is_none() {
        return Ok(());
    }
    let text = patch.text;
    let elements = find(
        text,
        "typedef struct {..} __mat$; $ __get$(..) {..} void __set$(..) {..} void __set$(..) {..}",
    );
    for [all, columns, alias] in elements.exactly(count(text, "typedef struct"))? {
        let (ty, name) = (matrix_type(columns), &alias[2..]);
        let (column, row) = indices(&ty);
        let macros = format!(
            "typedef {ty} __{name};
#define __get_col_of_{name}(naga_matrix, naga_column) (naga_matrix){column}
#define __set_col_of_{name}(naga_matrix, naga_column, naga_value) (naga_matrix){column} = naga_value
#define __set_el_of_{name}(naga_matrix, naga_column, naga_row, naga_value) (naga_matrix){column}{row} = naga_value"
        );
        patch.replace(all, macros);
    }
    let accessors = "$ GetMat$($ obj) { return $(obj.$ ..); } void SetMat$(..) {..} void SetMat$(..) {..} void SetMat$(..) {..}";
    for [all, ty, getter, _, _, first_column] in
        find(text, accessors).exactly(count(text, "GetMat$($ obj)"))?
    {
        let name = &getter["GetMat".len()..];
        let matrix =
            format!("(naga_struct).{}", first_column.strip_suffix("_0").unwrap_or(first_column));
        let (column, row) = indices(ty);
        let mut macros = format!("#define GetMat{name}(naga_struct) {matrix}");
        for (setter, parameters, target) in [
            ("SetMat", "", matrix.clone()),
            ("SetMatVec", ", naga_column", format!("{matrix}{column}")),
            ("SetMatScalar", ", naga_column, naga_row", format!("{matrix}{column}{row}")),
        ] {
            let head = format!("{setter}{name}(naga_struct, naga_value{parameters})");
            macros += &format!("\n#define {head} {target} = naga_value");
        }
        patch.replace(all, macros);
    }
    Ok(())
}

pub fn join_columns(patch: &mut Patch) -> Outcome {
    if patch.program.find_type(has_two_rows).is_none() {
        return Ok(());
    }
    let (types, mut joined) = (&patch.module.types, HashSet::new());
    // An external texture's parameters really are in a `cbuffer`.
    let kept = patch.module.special_types.external_texture_params;
    for (ty, body) in structs(patch)?.into_iter().filter(|it| Some(it.0) != kept) {
        let split = members(&types[ty].inner).iter().filter(|it| has_two_rows(&types[it.ty].inner));
        let lines = find(body, "$ $; ..")
            .only(|[.., first, rest]: [_; 4]| first.ends_with("_0") && !rest.is_empty());
        for [all, _, first, _] in lines.exactly(split.count())? {
            let name = &first[..first.len() - 2];
            patch.replace(all, format!("{} {name};", matrix_type(all)));
            joined.insert(name);
        }
    }
    // `.member_1` becomes `.member[1]`, and an array element's `._1` becomes `[1]`.
    let mut previous = "";
    for word in words(patch.text) {
        if let Some((member, column @ ("0" | "1" | "2" | "3"))) = word.rsplit_once('_')
            && let Some(owner) = patch.before(word).strip_suffix('.')
        {
            if member.is_empty() {
                patch.replace(patch.through(patch.after(owner), word), format!("[{column}]"));
            } else if joined.contains(member) && !is_generated(previous) {
                patch.replace(word, format!("{member}[{column}]"));
            }
        }
        previous = word;
    }
    Ok(())
}

#[test]
fn members_are_whole_and_accessors_are_macros() {
    let source = "struct S { m: mat3x2f, all: array<mat2x2f, 2> }
        fn f(s: S) -> S { var t = s; t.m[1] = t.all[0][1]; return S(t.m, t.all); }";
    (crate::back::testing::Writer::Hlsl.edit(define_accessors, source))
        .turns("typedef struct", "typedef float2x2 __mat2x2_f32; #define __get_col_of_mat2x2_f32(")
        .turns(
            "void SetMat",
            "#define SetMatmOnS(naga_struct, naga_value) (naga_struct).m = naga_value",
        );
    (crate::back::testing::Writer::Hlsl.edit(join_columns, source))
        .turns("float2 m_0; float2 m_1; float2 m_2;", "{ float3x2 m;")
        .turns("ret.m_2", "ret.m[2]")
        .turns("]._1", "t.all_[0][1]");
}
