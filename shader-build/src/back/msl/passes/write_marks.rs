//! Writes what naga's IR cannot say: some samples, `precise`, cube storage textures, texel buffers,
//! and the result of an atomic on a texel.

use naga::ImageDimension::{Cube, D1};

use crate::back::marked::{self, SampleCall};
use crate::back::patch::{Outcome, Patch, count, find, words};
use crate::ir::Refusal;
use crate::ir::marks::{Level, Mark};

/// Metal cannot say this of one value. Its default is to reorder and to fuse.
const PRECISE: &str = "\n#pragma METAL fp math_mode(safe)\n#pragma METAL fp contract(off)";

pub fn run(patch: &mut Patch) -> Outcome {
    marked::write_samples(patch, sample)?;
    if patch.program.find_mark(Mark::Precise).is_some() {
        let [last_include] = find(patch.text, "#include <simd/simd.h>").one()?;
        patch.append(last_include, PRECISE);
    }
    retype(patch, Mark::TexelBuffer, |it| {
        it.replace("1d", "_buffer").replace("::sample", "::read")
    })?;
    retype(patch, Mark::Cube, |it| it.replace("2d_array", "cube"))?;
    if patch.program.find_mark(Mark::Cube).is_some() {
        count_faces(patch)?;
    }
    marked::join_texel_atomics(patch, ".. .atomic_$(..);", |it| {
        format!("{} {} = {}).x;", it.ty, it.result, it.open_call("atomic_exchange", ""))
    })
}

/// A texture is a parameter of each function that uses it.
fn retype(patch: &mut Patch, mark: Mark, edit: fn(&str) -> String) -> Outcome {
    let textures = patch.program.marks.on(mark, &patch.module.global_variables);
    let uses = textures
        .flat_map(|it| patch.program.scopes().filter(move |scope| !scope.info[it].is_empty()));
    let parameters @ 1.. = uses.count() else { return Ok(()) };
    let found = find(patch.text, "metal::texture$<..> ..")
        .only(|it| words(it[3]).next().is_some_and(|name| patch.has(mark, name)));
    for [all, _, arguments, _] in found.exactly(parameters)? {
        let ty = patch.through(all, arguments);
        patch.replace(ty, edit(ty));
    }
    Ok(())
}

/// A check of bounds asks for the number of layers, of a texture or of one in a binding array.
fn count_faces(patch: &mut Patch) -> Outcome {
    for (query, anchor) in [
        ("$.get_array_size()", ".get_array_size"),
        ("$[..].inner.get_array_size()", "].inner.get_array_size"),
    ] {
        for [all, texture] in find(patch.text, query).exactly(count(patch.text, anchor))? {
            if patch.has(Mark::Cube, texture) && !patch.before(all).ends_with('.') {
                patch.replace(all, "6u");
            }
        }
    }
    Ok(())
}

fn sample(it: &SampleCall) -> Result<String, Refusal> {
    let (of, values, coordinate) = (it.of, &it.level, Some(it.coordinate));
    let level = match (of.dim, of.level) {
        // A 1D texture has one level, takes no offset, and holds no depth.
        (D1, _) if of.is_depth || !of.offset.is_empty() || of.level.is_query() => {
            return Err(of.refusal("Metal"));
        }
        (_, Level::Queried) => return Ok(it.call("calculate_clamped_lod", &[coordinate])),
        (_, Level::Unclamped) => return Ok(it.call("calculate_unclamped_lod", &[coordinate])),
        (D1, _) | (_, Level::Auto) => String::new(),
        (_, Level::Zero) => "metal::level(0.0)".to_owned(),
        (_, Level::Exact) => format!("metal::level({values})"),
        (_, Level::Bias) => format!("metal::bias({values})"),
        (Cube, Level::Gradient) => format!("metal::gradientcube({values})"),
        (_, Level::Gradient) => format!("metal::gradient{}d({values})", it.axes()),
    };
    let (method, offset) =
        (if of.compares { "sample_compare" } else { "sample" }, it.offset("metal::int"));
    Ok(it.call(method, &[coordinate, it.layer, it.reference, Some(&level), offset.as_deref()]))
}

#[test]
fn each_is_written() {
    let edit = |source| crate::back::testing::Writer::Msl.edit(run, source);
    edit(marked::SAMPLE).turns("(s, p, z)", "return t.sample_compare(s, p, z, metal::bias(b));");
    (edit(marked::KERNEL).turns("simd.h> using", "contract(off) using"))
        .turns("texture2d_array<", "texturecube<")
        .turns("Cube_sky.get_array_size()", "+ 6u")
        .turns("Exchanged_texel", "= counts.atomic_exchange(metal::uint2(metal::int2(1)), 7u).x;");
    edit("@group(0) @binding(0) var TexelBuffer_t: texture_1d<f32>; fn f() { _ = textureLoad(TexelBuffer_t, 0, 0); }")
        .turns("texture1d<float, metal::access::sample>", "texture_buffer<float, metal::access::read>");
}
