//! Mends the helper functions that naga writes ahead of the shader's own.

use std::collections::HashSet;

use naga::PredeclaredType;
use naga::proc::NameKey;

use crate::back::patch::{Outcome, Patch, count, find};

pub fn run(patch: &mut Patch) -> Outcome {
    let text = patch.text;
    // naga writes a query once for each storage format, though many formats are one type in HLSL.
    let mut headers = HashSet::new();
    let queries = find(text, "$ NagaRW$(..) {..}").exactly(count(text, "NagaRW$(RWTexture$<"))?;
    for [all, _, name, parameters] in queries {
        if !headers.insert((name, parameters.replace("<unorm ", "<").replace("<snorm ", "<"))) {
            patch.remove_lines(all);
        }
    }
    // The fraction of `frexp` gets its sign once, whether or not the compiler has kept it.
    let results = patch.module.special_types.predeclared_types.keys();
    let results = results.filter(|it| matches!(it, PredeclaredType::FrexpResult { .. }));
    for [all] in find(text, "* frexp(arg, other)").exactly(results.count())? {
        patch.replace(all, "* abs(frexp(arg, other))");
    }
    // The test of a ray for NaNs has `&&` between vectors, which HLSL has not allowed since 2021.
    for [all] in find(text, "&& ((asuint($) & 0x7fffff)").exactly(count(text, "0x7fffff"))? {
        patch.replace(&all[..1], "");
    }
    // `insertBits` of 64 bits has a mask of 32.
    for [all] in find(text, "uint mask = ((18446744073709551615u")
        .exactly(count(text, "18446744073709551615u"))?
    {
        patch.replace(all, "uint64_t mask = ((0xffffffffffffffffull");
    }
    // DXC crashes on a list that holds only a struct with a matrix in it, or an array of those.
    let constructors = find(text, "$ Constructarray1_$(..) { $ ret[1].. = {..};");
    for [all, array, _, _, element, lengths, argument] in
        constructors.exactly(count(text, "typedef $ ret_Constructarray1_$"))?
    {
        if !lengths.is_empty() || matches!(patch.named(element), Some(NameKey::Type(_))) {
            let value = &all[all.rfind('{').unwrap_or(0)..];
            patch.replace(value, format!("({array})0;\n    ret[0] = {argument};"));
        }
    }
    Ok(())
}

#[test]
fn each_is_mended() {
    let source = "enable wgpu_ray_query; struct S { v: vec4f, m: mat2x2f }
        @group(0) @binding(0) var a: texture_storage_1d<rgba8uint, write>;
        @group(0) @binding(1) var b: texture_storage_1d<rgba16uint, write>;
        @group(0) @binding(2) var scene: acceleration_structure;
        fn f(x: f32, n: u64, s: S) {
            let size = textureDimensions(a) + textureDimensions(b);
            let parts = frexp(x); let bits = insertBits(n, n, 1, 2); let one = array(s); let plain = array(x);
            var query: ray_query; rayQueryInitialize(&query, scene, RayDesc());
        }";
    (crate::back::testing::Writer::Hlsl.edit(run, source))
        .turns("ret.x; } uint NagaRWDimensions1D", "uint NagaRWDimensions1D(")
        .turns("* frexp(", "* abs(frexp(arg, other));")
        .turns("&& ((asuint(naga_dir)", ") & ((asuint(naga_dir)")
        .turns("uint mask", "uint64_t mask")
        .turns("S ret[1] = { arg0 };", "S ret[1] = (ret_Constructarray1_S_)0; ret[0] = arg0;")
        .keeps("float ret[1] = { arg0 };");
}
