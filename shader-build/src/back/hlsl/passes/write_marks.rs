//! Writes what naga's IR cannot say: some samples, `precise`, coherent textures, texel buffers, and
//! the result of an atomic on a texel. A cube needs nothing, as Direct3D writes to it as an array.

use naga::Expression;

use crate::back::marked::{self, SampleCall};
use crate::back::patch::{Outcome, Patch, find, words};
use crate::ir::marks::{Level, Mark};

pub fn run(patch: &mut Patch) -> Outcome {
    marked::write_samples(patch, |it| Ok(sample(it)))?;
    marked::declare_precise(patch)?;
    for mark in [Mark::Coherent, Mark::TexelBuffer] {
        let textures = patch.program.marks.on(mark, &patch.module.global_variables).count();
        if textures == 0 {
            continue;
        }
        let found = find(patch.text, "$<..> $").only(|it| patch.has(mark, it[3]));
        for [_, ty, _, _] in found.exactly(textures)? {
            match mark {
                Mark::Coherent => patch.prepend(ty, "globallycoherent "),
                _ => patch.replace(ty, ty.replace("Texture1D", "Buffer")),
            }
        }
    }
    if patch.program.find_mark(Mark::TexelBuffer).is_some() {
        drop_levels(patch)?;
    }
    marked::join_texel_atomics(patch, ".. Interlocked$(..);", |it| {
        let call = it.open_call("InterlockedExchange", "InterlockedCompareExchange");
        format!("{0} {1}; {call}, {1});", it.ty, it.result)
    })
}

/// A load that is used is a statement of its own, and a cast drops the level from its coordinate.
fn drop_levels(patch: &mut Patch) -> Outcome {
    let loads = patch.program.count_values(|scope, it| {
        let &Expression::ImageLoad { image, level: Some(_), .. } = it else { return false };
        let span = scope
            .function
            .originating_global(image)
            .map(|it| scope.module.global_variables.get_span(it));
        span.is_some_and(|it| patch.program.marks.has(Mark::TexelBuffer, it))
    });
    let found = find(patch.text, "= .. .Load(int2$")
        .only(|it| words(it[1]).next().is_some_and(|name| patch.has(Mark::TexelBuffer, name)));
    for [_, _, coordinate] in found.exactly(loads)? {
        patch.prepend(coordinate, "(int)");
    }
    Ok(())
}

fn sample(it: &SampleCall) -> String {
    let (method, level) = match it.of.level {
        Level::Queried => return it.call("CalculateLevelOfDetail", &[Some(it.coordinate)]),
        Level::Unclamped => {
            return it.call("CalculateLevelOfDetailUnclamped", &[Some(it.coordinate)]);
        }
        Level::Auto => ("", ""),
        Level::Zero => ("Level", "0.0"),
        Level::Exact => ("Level", &*it.level),
        Level::Bias => ("Bias", &*it.level),
        Level::Gradient => ("Grad", &*it.level),
    };
    let layered =
        it.layer.map(|layer| format!("float{}({}, {layer})", it.axes() + 1, it.coordinate));
    let (coordinate, offset) = (layered.as_deref().or(Some(it.coordinate)), it.offset("int"));
    let compare = if it.of.compares { "Cmp" } else { "" };
    it.call(
        &format!("Sample{compare}{method}"),
        &[coordinate, it.reference, Some(level), offset.as_deref()],
    )
}

#[test]
fn each_is_written() {
    let edit = |source| crate::back::testing::Writer::Hlsl.edit(run, source);
    edit(marked::SAMPLE).turns("t.SampleCmp(s, p, z)", "{ return t.SampleCmpBias(s, p, z, b); }");
    (edit(marked::KERNEL).turns("{ float Precise_x", "{ precise float Precise_x"))
        .turns("Exchanged_texel", "InterlockedExchange(counts[(int(1)).xx], 7u, _e");
    edit(
        "@group(0) @binding(0) var Coherent_t: texture_storage_1d<r32float, write>;
          @group(0) @binding(1) var TexelBuffer_t: texture_1d<f32>;
          fn f(i: i32) { textureStore(Coherent_t, i, textureLoad(TexelBuffer_t, i, 0)); }",
    )
    .turns(
        "; Texture1D<float4>",
        "globallycoherent RWTexture1D<float> Coherent_t : register(u0); Buffer<",
    )
    .turns(".Load(int2(", ".Load((int)int2(");
}
