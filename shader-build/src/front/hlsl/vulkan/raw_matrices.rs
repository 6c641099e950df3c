//! Direct3D's order for a matrix in a `ByteAddressBuffer`, in SPIR-V.
//!
//! In DXIL, `Load<float4x4>` always reads rows, while a stored matrix and a matrix in a struct lie
//! as their type was declared, by `row_major` or `#pragma pack_matrix`. In SPIR-V, DXC takes every
//! such matrix by columns or, with an option, every one by rows. So a source that is all row-major
//! gets that option, and in any other each loaded matrix is put in order afterwards.
//!
//! What is left is a matrix that lies the other way than the rest. The tokens show where there may
//! be one, a second compile shows whether there is, and then the shader has no SPIR-V.

use std::ops::Range;

use super::compiler::Compiler;
use super::row_major::RowMajorNames;
use crate::front::compiled::{Declarations, angle_step};
use crate::front::hlsl::edits::Edits;
use crate::model::problem::Problem;

/// DXC's option for taking every matrix in a raw buffer by rows.
const BY_ROWS: &str = "-fspv-use-legacy-buffer-matrix-order";

const REORDER: &str = "shader_build_rows";
/// Word `k` has been read into row `k % R` of column `k / R`.
const REORDER_DEFINITION: &str = "\
    template<typename T> struct shader_build_rows { static T of(T v) { return v; } }; \
    template<typename T, int R, int C> struct shader_build_rows<matrix<T, R, C> > { \
        static matrix<T, R, C> of(matrix<T, R, C> m) { \
            matrix<T, R, C> r; \
            [unroll] for (int k = 0; k < R * C; k++) r[k / C][k % C] = m[k % R][k / R]; \
            return r; \
        } \
    };\n";

/// A function that takes anything but a matrix.
const PROBE: &str = "shader_build_no_matrix";
const PROBE_DEFINITION: &str = "\
    template<typename T> struct shader_build_kind { static T is_no_matrix(T v) { return v; } }; \
    template<typename T, int R, int C> struct shader_build_kind<matrix<T, R, C> > {}; \
    template<typename T> T shader_build_no_matrix(T v) { \
        return shader_build_kind<T>::is_no_matrix(v); \
    }\n";

/// What may make the SPIR-V of a source wrong.
pub enum Doubt {
    None,
    /// The call at this token may move a row-major matrix, while the others are column-major.
    RowMajor(usize),
    /// Each of these stored values may be a matrix that is computed in place, which is column-major
    /// in DXIL whatever the pragma says.
    Computed(Vec<Range<usize>>),
}

impl Doubt {
    /// The reason that `bytes`, which DXC made of `edits`, are wrong, if they are.
    pub fn refusal(
        &self,
        dxc: &mut Compiler,
        edits: &Edits,
        bytes: &[u8],
    ) -> Result<Option<Problem>, Problem> {
        let source = edits.source;
        Ok(match self {
            Self::None => None,
            Self::RowMajor(call) => {
                let by_rows = dxc.spirv(&edits.snapshot(), &[BY_ROWS])?;
                (by_rows.as_deref() != Ok(bytes)).then(|| {
                    Problem::new(
                        "for SPIR-V, DXC lays a row-major matrix in a raw buffer by columns",
                    )
                    .at(source.place(*call))
                    .help("load and store its rows as vectors, or declare it `column_major`")
                })
            }
            Self::Computed(values) => {
                let mut probe = edits.clone();
                probe.prelude = PROBE_DEFINITION;
                for value in values {
                    probe.before(value.start, &format!("{PROBE}("));
                    probe.after(value.end - 1, ")");
                }
                let errors = dxc.spirv(&probe.snapshot(), &[])?.err().unwrap_or_default();
                errors.iter().find(|it| it.message.contains("is_no_matrix")).map(|error| {
                    // A note names the call.
                    let call = error.labels.get(1).map(|(place, _)| place.clone());
                    Problem::new(
                        "`#pragma pack_matrix` holds for this matrix in SPIR-V, and not in DXIL",
                    )
                    .at(call.unwrap_or_else(|| source.place(values[0].start)))
                    .help("name the type that is stored, as in `Store<float4x4>(…)`")
                })
            }
        })
    }
}

/// A call of `Load<…>` or `Store`, which only raw buffers have.
struct Access {
    method: usize,
    /// What stands between the angle brackets.
    ty: Range<usize>,
    /// The bracket before the arguments.
    open: usize,
}

/// Changes the source or the options, so that its SPIR-V has Direct3D's order. `is_row_major` is
/// whether an option does what the pragma would at the very start.
pub fn settle(edits: &mut Edits, options: &mut Vec<String>, is_row_major: bool) -> Doubt {
    let source = edits.source;
    let accesses: Vec<_> =
        (1..source.flat.tokens.len()).filter_map(|at| access(source, at)).collect();
    let pragma = if is_row_major { Some(0) } else { row_major_pragma(source) };
    if accesses.is_empty() {
        return Doubt::None;
    } else if pragma.is_some_and(|offset| is_all_row_major(source, offset)) {
        options.push(BY_ROWS.into());
        let values = accesses.iter().filter_map(|access| computed_value(source, access));
        let values: Vec<_> = values.collect();
        return if values.is_empty() { Doubt::None } else { Doubt::Computed(values) };
    }
    let loads = accesses.iter().filter(|it| source.text(it.method) == "Load");
    let loads: Vec<_> = loads.filter(|it| may_be_matrix(source, &it.ty)).collect();
    if !loads.is_empty() {
        edits.prelude = REORDER_DEFINITION;
    }
    for load in &loads {
        let (ty, start) = (edits.spell(load.ty.clone()), object_start(source, load.method - 1));
        edits.before(start, &format!("{REORDER}<{ty} >::of("));
        edits.after(source.inside(load.open).end, ")");
    }

    let names = RowMajorNames::find(source);
    let is_doubtful = |access: &&Access| match source.text(access.method) {
        "Load" if is_matrix(source, &access.ty) => false,
        _ if !access.ty.is_empty() => {
            let is_named = access.ty.clone().any(|at| names.types.contains(source.text(at)));
            is_named || pragma.is_some() && !is_plain_number(source, &access.ty)
        }
        _ => pragma.is_some() || names.is_in(source, source.inside(access.open)),
    };
    accesses.iter().find(is_doubtful).map_or(Doubt::None, |access| Doubt::RowMajor(access.method))
}

/// The value of a `Store` that names no type, unless it is a variable, a part of one or a number.
fn computed_value(source: &Declarations, access: &Access) -> Option<Range<usize>> {
    let arguments = source.inside(access.open);
    let comma = source.outer(arguments.clone()).find(|at| source.text(*at) == ",")?;
    let value = comma + 1..arguments.end;
    let is_step = |at: usize| {
        source.text(at).starts_with(|it: char| it.is_alphanumeric() || "_.[:".contains(it))
    };
    (access.ty.is_empty() && !source.outer(value.clone()).all(is_step)).then_some(value)
}

fn access(source: &Declarations, method: usize) -> Option<Access> {
    let is_store = source.text(method) == "Store";
    if !is_store && source.text(method) != "Load"
        || !matches!(source.text(method - 1), "." | "template")
    {
        return None;
    }
    if source.text(method + 1) != "<" {
        let open = method + 1;
        return (is_store && source.text(open) == "(").then_some(Access { method, ty: 0..0, open });
    }
    let mut depth = 0;
    let rest = source.outer(method + 1..source.flat.tokens.len());
    let close = rest.take_while(|at| source.text(*at) != ";").find(|at| {
        depth += angle_step(source.text(*at));
        depth <= 0
    })?;
    let ty = method + 2..close;
    (source.text(close + 1) == "(").then_some(Access { method, ty, open: close + 1 })
}

/// The first token of the expression whose member follows the dot at or before `dot`.
fn object_start(source: &Declarations, mut at: usize) -> usize {
    let tokens = &source.flat.tokens;
    let is_operand =
        |at: usize| tokens[at].is_name() && !matches!(source.text(at), "return" | "else" | "do");
    while at > 0 {
        at = match (source.text(at - 1), source.text(at)) {
            ("." | "::", _) => at - 1,
            ("]" | ")", "." | "[") => source.opening(at - 1),
            (_, "." | "::" | "[" | "(") if is_operand(at - 1) => at - 1,
            _ => break,
        };
    }
    at
}

/// The name of the type, through any `typedef`.
fn type_name<'a>(source: &Declarations<'a>, ty: &Range<usize>) -> &'a str {
    source.type_token(ty).map_or("", |at| source.text(at))
}

fn is_matrix_name(name: &str) -> bool {
    name == "matrix" || matches!(name.as_bytes(), [_, .., b'1'..=b'4', b'x', b'1'..=b'4'])
}

fn is_matrix(source: &Declarations, ty: &Range<usize>) -> bool {
    let name = type_name(source, ty);
    is_matrix_name(name) && !source.is_type(name)
}

/// Whether it is a scalar or a vector.
fn is_plain_number(source: &Declarations, ty: &Range<usize>) -> bool {
    let name = type_name(source, ty);
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || matches!(it, '_' | 't'));
    matches!(stem, "floa" | "half" | "double" | "in" | "uin" | "dword" | "bool" | "vector")
}

/// A template's parameter may stand for a matrix too.
fn may_be_matrix(source: &Declarations, ty: &Range<usize>) -> bool {
    !is_plain_number(source, ty) && source.record(type_name(source, ty)).is_none()
}

/// Where the text first makes matrices row-major by default.
fn row_major_pragma(source: &Declarations) -> Option<usize> {
    let text = &source.flat.text;
    let mut pragmas = text.match_indices("pack_matrix").map(|(at, _)| at);
    pragmas.find(|at| text[*at..].lines().next().is_some_and(|line| line.contains("row_major")))
}

fn is_all_row_major(source: &Declarations, pragma: usize) -> bool {
    let flat = source.flat;
    let mut earlier = flat.tokens.iter().take_while(|token| token.site.start < pragma);
    let line = flat.text[..pragma].lines().next_back().unwrap_or_default();
    (pragma == 0 || line.trim_start().starts_with('#'))
        && !line.contains("define")
        && !flat.text.contains("column_major")
        && flat.undecided.first().is_none_or(|line| line.start >= pragma)
        && !earlier.any(|token| is_matrix_name(&token.text))
}
