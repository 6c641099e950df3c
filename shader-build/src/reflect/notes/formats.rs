//! The values of the note `format`.

use shader_runtime::{SampleKind, Scalar, StorageFormat};

use crate::model::interface::Varying;
use crate::model::problem::Problem;

/// As WebGPU names them. The 64-bit ones are wgpu's own.
fn vertex_formats() -> Vec<String> {
    let small = ["uint8", "sint8", "unorm8", "snorm8", "uint16", "sint16", "unorm16", "snorm16"];
    let small = small.into_iter().chain(["float16"]);
    let small = small.flat_map(|base| ["", "x2", "x4"].map(|count| format!("{base}{count}")));
    let large = ["float32", "uint32", "sint32", "float64"].into_iter();
    let large = large.flat_map(|base| ["", "x2", "x3", "x4"].map(|count| format!("{base}{count}")));
    small.chain(large).chain(["unorm10-10-10-2", "unorm8x4-bgra"].map(str::to_owned)).collect()
}

pub fn known(format: &str) -> Result<String, Problem> {
    let vertex = vertex_formats();
    let storage = StorageFormat::ALL.iter().map(|format| format.name());
    let all = vertex.iter().map(String::as_str).chain(storage);
    if all.clone().any(|known| known == format) {
        return Ok(format.to_owned());
    }
    Err(Problem::new(format!("unknown format `{format}`")).suggest(format, all))
}

/// What a shader reads from a vertex or a texel of `format`.
fn reads_as(format: &str) -> SampleKind {
    match format {
        _ if format.contains("uint") => SampleKind::Uint,
        _ if format.contains("sint") => SampleKind::Sint,
        _ => SampleKind::Float,
    }
}

/// As in WebGPU, the number of components may differ: missing ones read as 0, and a last as 1.
pub fn check_vertex(format: &str, input: &Varying) -> Result<(), Problem> {
    let kind = match input.scalar {
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => SampleKind::Uint,
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => SampleKind::Sint,
        _ => SampleKind::Float,
    };
    let fits = |format: &str| {
        reads_as(format) == kind && format.starts_with("float64") == (input.scalar.size() == 8)
    };
    let known = vertex_formats();
    let name = &input.declaration.name;
    let message = match known.iter().any(|known| known == format) {
        true if fits(format) => return Ok(()),
        true => {
            format!("the format `{format}` cannot fill `{name}`, which holds `{}`", input.scalar)
        }
        false => format!("`{format}` is a format of textures, and `{name}` is a vertex input"),
    };
    let fitting = known.iter().map(String::as_str).filter(|format| fits(format));
    Err(Problem::new(message).suggest(format, fitting))
}

pub fn storage(format: &str, sample: SampleKind) -> Result<StorageFormat, Problem> {
    let fitting = StorageFormat::ALL.iter().filter(|it| reads_as(it.name()) == sample);
    fitting.clone().find(|it| it.name() == format).copied().ok_or_else(|| {
        Problem::new(format!("`{format}` is no format of a storage texture that holds {sample}"))
            .suggest(format, fitting.map(|it| it.name()))
    })
}
