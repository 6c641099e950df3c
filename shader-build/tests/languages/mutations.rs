//! Damaged source text must get an error from us or from the compiler, and never a panic.

use test_kit::Project;

use crate::tools::with_fake_compilers;

const SOURCE: &str = r#"#version 450
#pragma once
#define SLOT(name, ...) name##_map __VA_ARGS__ #name __LINE__
#ifndef A
#include "part.h"
#elif defined(B) && __has_include(<é.h>) || GL_X > (1 ? 2 : 3)
#else
#endif
namespace n { float a, b[2] : register(c0); typedef Texture2D<float4> T; using U = T; }
struct Map : Base { U SLOT(image) ; SamplerState filter[2]; float k; } ;
Map maps[2] : register(t1, space2), other; /* é */
cbuffer C : register(b0) { Map inner; float y : packoffset(c1); float x : packoffset(c0.y); }
[[vk::push_constant]] struct { float p; } push; [[vk::constant_id(0)]] const int B = 1;
[[vk::binding(1, 2)]] RWTexture2D<float4> canvas; \
[shader("miss")] void sky(inout Map hit) { } // end
[shader("pixel")] float4 main(float2 uv : UV) : SV_Target { return 0; }
"#;

#[test]
fn no_damage_to_a_source_causes_a_panic() {
    const CASES: usize = 300;
    // All that runs before the compiler is under test, so one that always fails will do.
    let script = "[ \"$1\" = --version ] && echo fake && exit\necho 'shader.hlsl:9:70: error: reached'; exit 1";
    with_fake_compilers(&[], script, |_| {
        let project = Project::new()
            .file("shaders/part.h", "float from_part;")
            .settings("targets = ['spirv', 'dxil']\ndefines = { B = false }");
        let pieces: Vec<_> = SOURCE.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        let mut random = fastrand::Rng::with_seed(8);
        for case in 0..CASES {
            let mut pieces = pieces.clone();
            for _ in 0..random.usize(1..5) {
                let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
                match random.u8(0..8) {
                    0 => pieces.truncate(at.max(other) + 1),
                    1..4 => pieces[at] = "",
                    _ => pieces[at] = pieces[other],
                }
            }
            project.file(&format!("shaders/case{case}.frag.hlsl"), pieces.concat());
        }
        let built = project.build();
        let panics: Vec<_> =
            built.errors().into_iter().filter(|it| it.to_string().contains("panic")).collect();
        assert!(panics.is_empty(), "{panics:#?}");
        assert!(built.errors().iter().filter(|it| it.message == "reached").count() > CASES / 3);
    });
}
