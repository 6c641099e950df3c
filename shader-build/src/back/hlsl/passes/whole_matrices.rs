//! Keeps two-row matrices whole inside structs.
//!
//! naga splits them into columns to suit a `cbuffer`, but its setters write to a copy, and the
//! columns cannot be passed by pointer. [`load_raw_uniforms`](super::load_raw_uniforms) leaves no
//! such matrix in a `cbuffer`, so the members are joined again and the accessors become macros.

use std::collections::HashSet;
use std::fmt::Write;

use naga::{TypeInner, VectorSize};

use super::Listing;
use super::text::{Edits, end_of, line_at, word_at, word_before, word_starts};

pub fn whole_matrices(listing: &mut Listing) {
    if listing.count_types(|ty| matches!(ty, TypeInner::Matrix { rows: VectorSize::Bi, .. })) == 0 {
        return;
    }
    let mut edits = Edits::new();
    define_array_elements(&listing.text, &mut edits);
    define_member_accessors(&listing.text, &mut edits);
    let members = join_members(&listing.text, &mut edits);
    listing.apply(edits);
    let edits = index_columns(&listing.text, &members);
    listing.apply(edits);
}

/// Where the `count` functions after `from` end.
fn functions_end(text: &str, from: usize, count: usize) -> usize {
    (0..count).fold(from, |at, _| end_of(text, at, "\n}\n"))
}

/// The type of a matrix, from the declarations of its columns.
fn matrix_type(columns: &str) -> String {
    let scalar = word_at(columns, 0).trim_end_matches('2');
    format!("{scalar}{}x2", columns.matches(';').count())
}

/// The clamped indices of a column and of a row, for a matrix of this type.
fn indices(ty: &str) -> (String, &'static str) {
    let columns = &ty[ty.len() - 3..ty.len() - 2];
    (format!("[min(uint(naga_column), {columns}u - 1u)]"), "[min(uint(naga_row), 1u)]")
}

fn define_array_elements(text: &str, edits: &mut Edits) {
    for (start, opening) in text.match_indices("typedef struct { ") {
        let alias = end_of(text, start, "} __");
        let (ty, name) = (matrix_type(&text[start + opening.len()..alias]), word_at(text, alias));
        let (column, row) = indices(&ty);
        let macros = format!(
            "typedef {ty} __{name};
#define __get_col_of_{name}(naga_matrix, naga_column) (naga_matrix){column}
#define __set_col_of_{name}(naga_matrix, naga_column, naga_value) (naga_matrix){column} = naga_value
#define __set_el_of_{name}(naga_matrix, naga_column, naga_row, naga_value) (naga_matrix){column}{row} = naga_value
"
        );
        edits.push((start..functions_end(text, start, 3), macros));
    }
}

fn define_member_accessors(text: &str, edits: &mut Edits) {
    for at in word_starts(text, "GetMat") {
        let start = line_at(text, at).start;
        let ty = word_at(text, start);
        if start + ty.len() + 1 != at {
            continue;
        }
        let name = &word_at(text, at)["GetMat".len()..];
        let first_column = word_at(text, end_of(text, at, "(obj."));
        let matrix = format!("(naga_struct).{}", &first_column[..first_column.len() - 2]);
        let (column, row) = indices(ty);
        let mut macros = format!("#define GetMat{name}(naga_struct) {matrix}\n");
        for (setter, parameters, target) in [
            ("SetMat", "", matrix.clone()),
            ("SetMatVec", ", naga_column", format!("{matrix}{column}")),
            ("SetMatScalar", ", naga_column, naga_row", format!("{matrix}{column}{row}")),
        ] {
            let head = format!("{setter}{name}(naga_struct, naga_value{parameters})");
            _ = writeln!(macros, "#define {head} {target} = naga_value");
        }
        edits.push((start..functions_end(text, start, 4), macros));
    }
}

/// Gives the names of the members that it joined.
fn join_members(text: &str, edits: &mut Edits) -> HashSet<String> {
    let mut names = HashSet::new();
    // An external texture's parameters really are in a `cbuffer`.
    let is_joined = |at: &usize| {
        line_at(text, *at).start == *at && !text[*at..].starts_with("struct NagaExternal")
    };
    for start in word_starts(text, "struct ").filter(is_joined) {
        let body = start..end_of(text, start, "\n};");
        for (at, _) in text[body].match_indices("_0; ") {
            let (name, line) = (word_before(text, start + at), line_at(text, start + at));
            let ty = matrix_type(text[line.clone()].trim_start());
            edits.push((line, format!("    {ty} {name};\n")));
            names.insert(name.to_owned());
        }
    }
    names
}

/// `.member_1` becomes `.member[1]`, and an array element's `._1` becomes `[1]`.
fn index_columns(text: &str, members: &HashSet<String>) -> Edits {
    let edits = text.match_indices('.').filter_map(|(dot, _)| {
        let word = word_at(text, dot + 1);
        let (member, column @ ("0" | "1" | "2" | "3")) = word.rsplit_once('_')? else {
            return None;
        };
        let end = dot + 1 + word.len();
        let is_input = super::reserved_names::is_generated(word_before(text, dot));
        match member {
            "" => Some((dot..end, format!("[{column}]"))),
            _ if members.contains(member) && !is_input => {
                Some((end - 2..end, format!("[{column}]")))
            }
            _ => None,
        }
    });
    edits.collect()
}
