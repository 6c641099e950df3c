//! The probes that naga alone gets wrong, and those that it gets right and must go on doing so.

use test_kit::{Built, Config, Target, build_file, build_files, probe};

use crate::{TARGETS, assert_none, faults};

/// A shader, a target, the line, and words of the reason.
const REFUSED: &[(&str, Target, usize, &str)] = &[
    ("array_1d_store", Target::Wgsl, 5, "1D array"),
    ("ms_array", Target::Wgsl, 8, "multisampled array"),
    ("spirv_unsized_binding_array", Target::GlslEs, 3, "binding arrays"),
    ("binding_array", Target::GlslEs, 3, "binding arrays"),
    ("f64_to_msl", Target::Msl, 3, "Metal has no 64-bit floats"),
    ("f64_to_msl", Target::GlslEs, 3, "64-bit floats"),
    ("hlsl_bitcast_f16_pack", Target::GlslEs, 3, "16-bit floats"),
    ("hlsl_bitcast_f16_unpack", Target::GlslEs, 4, "16-bit floats"),
    ("hlsl_texture_queries", Target::GlslEs, 9, "number of levels"),
    ("msl_store_float2", Target::GlslEs, 5, "rg32float"),
    ("msl_store_rg32float", Target::GlslEs, 2, "rg32float"),
];

fn text(name: &str, target: Target) -> String {
    build_file(probe(name), &[target]).assert_ok().all_artifacts()[0].text()
}

#[test]
#[ignore = "needs glslang, DXC, spirv-val and clang"]
fn each_is_valid_or_refused_for_its_reason() {
    for folder in ["invalid", "panic", "pinned"] {
        let built: Built = build_files(&[probe(folder)], Config::new().targets(TARGETS));
        assert_none(&faults(&built));
        for error in built.errors() {
            let is_listed = REFUSED.iter().any(|&(shader, target, line, words)| {
                (error.shader.as_deref(), error.target, error.line)
                    == (Some(shader), Some(target), Some(line))
                    && error.message.contains(words)
            });
            assert!(is_listed, "{error}");
        }
    }
}

#[test]
fn a_depth_texture_with_no_comparison_is_a_plain_one_in_glsl() {
    let text = text("invalid/gles_depth_no_compare.wgsl", Target::GlslEs);
    assert!(
        text.contains("sampler2D ") && !text.contains("Shadow") && text.contains(".x"),
        "{text}"
    );
}

#[test]
fn a_gather_raises_the_version_of_glsl() {
    assert!(
        text("invalid/gles_gather_compare.wgsl", Target::GlslEs).starts_with("#version 310 es")
    );
}

#[test]
fn metal_writes_four_components_and_the_layer_apart() {
    for (name, write) in [
        ("msl_store_2d_array", "write(metal::float4(1.0), metal::uint2(id.xy), id.z)"),
        ("msl_store_r32float", "write(metal::float4(0.5, 0.0, 0.0, 1.0), "),
        ("msl_store_rg32float", "write(metal::float4(0.5, -0.5, 0.0, 1.0), "),
    ] {
        let text = text(&format!("pinned/{name}.wgsl"), Target::Msl);
        assert!(text.contains(write), "{text}");
    }
}

#[test]
#[ignore = "needs DXC"]
fn metal_widens_what_hlsl_writes() {
    let write = |name| {
        let text = text(&format!("pinned/{name}.comp.hlsl"), Target::Msl);
        text.lines().find(|line| line.contains(".write(")).unwrap().to_owned()
    };
    assert!(write("msl_store_scalar").contains("write(metal::float4(0.5), "));
    assert!(write("msl_store_float2").contains("write(metal::float2(0.5, -0.5).xyyy, "));
    assert!(write("msl_store_layer").ends_with(".z));"));
}
