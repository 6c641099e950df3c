//! A shader that needs more than the stated hardware fails at the line that needs it.

use crate::{assert_refused, build};

const HALVES: &str = "enable f16;
@group(0) @binding(0) var<storage, read_write> data: array<f16>;
@compute @workgroup_size(1) fn main() {
    data[0] = data[1];
}";

fn settings(target: &str, hardware: &str) -> String {
    format!("targets = ['{target}']\nhardware.{hardware}")
}

#[test]
fn every_target_is_held_to_the_shader_model() {
    for target in ["hlsl", "spirv", "wgsl", "msl"] {
        let built = build("a.wgsl", HALVES, &settings(target, "shader-model = '6.1'"));
        assert_refused(&built, 4, "shader model 6.2 for `NativeLowPrecision`");
        build("a.wgsl", HALVES, &settings(target, "shader-model = '6.2'")).assert_ok();
    }
}

#[test]
fn a_feature_may_be_listed_under_the_name_that_another_api_gives_it() {
    for (target, name) in [
        ("hlsl", "NativeLowPrecision"),
        ("msl", "NativeLowPrecision"),
        ("spirv", "Float16"),
        ("wgsl", "SHADER_F16"),
    ] {
        let built = build("a.wgsl", HALVES, &settings(target, "features = ['WaveOps']"));
        // wgpu refuses the declaration itself.
        assert_refused(&built, if target == "wgsl" { 2 } else { 4 }, name);
        for listed in ["NativeLowPrecision", "SHADER_F16"] {
            build("a.wgsl", HALVES, &settings(target, &format!("features = ['{listed}']")))
                .assert_ok();
        }
    }
}

#[test]
fn a_feature_that_only_wgpu_has_binds_only_wgpu() {
    let source = "@compute @workgroup_size(1) fn main() {}\nvar<immediate> scale: f32;";
    assert_refused(&build("a.wgsl", source, &settings("wgsl", "features = []")), 2, "IMMEDIATES");
    build("a.wgsl", source, &settings("hlsl", "features = []")).assert_ok();
}

#[test]
fn a_misspelt_feature_is_an_error() {
    let built = build("a.wgsl", HALVES, &settings("hlsl", "features = ['WaveOp']"));
    assert!(built.error().to_string().contains("did you mean `WaveOps`"), "{}", built.rendered());
}

#[test]
#[ignore = "needs DXC"]
fn an_hlsl_source_fails_at_its_own_line() {
    let source = "Texture2D<float> depth; SamplerComparisonState shadow;
float4 main(float2 uv : UV) : SV_Target {
    float lit = depth.SampleCmpBias(shadow, uv, 0.5, 1.0);
    return WaveActiveSum(lit);
}";
    for target in ["dxil", "spirv"] {
        let built = build("a.frag.hlsl", source, &settings(target, "shader-model = '6.6'"));
        assert_refused(&built, 3, "shader model 6.8");
    }
    let built =
        build("a.frag.hlsl", source, &settings("dxil", "features = ['SampleCmpGradientOrBias']"));
    assert_refused(&built, 4, "WaveOps");
}
