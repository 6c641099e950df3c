//! Feature flags and profiles.

use std::collections::BTreeSet;

use test_kit::{ArtifactFile, Built, Target, build_file, probe};

use crate::container::feature_bits;

const PROBES: &[(&str, &str, u64, &[&str])] = &[
    ("advanced_texture_ops.frag.hlsl", "ps_6_7", 0x2000_0000, &["AdvancedTextureOps"]),
    ("f16_copy.wgsl", "cs_6_2", 0x4_0000, &["NativeLowPrecision"]),
    ("f64_add.wgsl", "cs_6_0", 0x1, &["Doubles"]),
    ("f64_divide.wgsl", "cs_6_0", 0x21, &["DoubleExtensions11_1", "Doubles"]),
    ("int64.wgsl", "cs_6_0", 0x8000, &["Int64Ops"]),
    ("near_miss.frag.hlsl", "ps_6_0", 0, &[]),
    ("resource_heap.frag.hlsl", "ps_6_6", 0x200_0000, &["ResourceDescriptorHeapIndexing"]),
    ("sample_cmp_bias.frag.hlsl", "ps_6_8", 0x8000_0000, &["SampleCmpGradientOrBias"]),
    ("sampler_heap.frag.hlsl", "ps_6_6", 0x400_0000, &["SamplerDescriptorHeapIndexing"]),
    ("view_index.wgsl", "ps_6_1", 0x1_0000, &["ViewID"]),
    ("wave_sum.wgsl", "cs_6_0", 0x4000, &["WaveOps"]),
    (
        "writeable_msaa.comp.hlsl",
        "cs_6_7",
        0x6000_0000,
        &["AdvancedTextureOps", "WriteableMSAATextures"],
    ),
];

fn profiles(artifact: &ArtifactFile) -> Vec<&str> {
    artifact.usage.entry_points.iter().map(|entry| entry.profile.as_deref().unwrap()).collect()
}

#[test]
#[ignore = "needs DXC"]
fn each_probe_has_its_bits_and_lowest_profile() {
    for &(file, profile, bits, names) in PROBES {
        let built = build_file(probe(&format!("flags/{file}")), &[Target::Dxil]).assert_ok();
        let [dxil] = &built.all_artifacts()[..] else { panic!("{file} has one entry point") };
        assert_eq!((profiles(dxil), feature_bits(&dxil.bytes())), (vec![profile], bits), "{file}");
        assert_eq!(dxil.usage.features, names, "{file}");
        test_kit::validate(dxil).unwrap();
    }
}

#[test]
fn the_walk_finds_the_same_with_no_dxc() {
    for &(file, profile, _, names) in PROBES.iter().filter(|probe| probe.0.ends_with(".wgsl")) {
        let built = build_file(probe(&format!("flags/{file}")), &[Target::Hlsl]).assert_ok();
        let hlsl = &built.all_artifacts()[0];
        assert_eq!(profiles(hlsl), [profile], "{file}");
        assert_eq!(hlsl.usage.features, names, "{file}");
    }
}

/// Where the walk, which `hlsl` reports, differs from DXC, which `dxil` reports.
pub fn disagreement(built: &Built) -> Option<String> {
    let [walk, dxc] = [Target::Hlsl, Target::Dxil].map(|target| {
        let usages =
            built.all_artifacts().into_iter().filter(|it| it.target == target).map(|it| it.usage);
        let facts = usages.map(|usage| (usage.features, usage.version));
        let (features, versions): (Vec<_>, Vec<_>) = facts.unzip();
        (features.into_iter().flatten().collect::<BTreeSet<_>>(), versions.into_iter().max())
    });
    (walk != dxc).then(|| format!("the walk finds {walk:?}, and DXC {dxc:?}"))
}

#[test]
#[ignore = "needs DXC"]
fn one_entry_point_does_not_raise_the_model_of_another() {
    let source = "enable f16; enable wgpu_int16;
        struct Data { words: array<u32, 2>, unused: i16 }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        @compute @workgroup_size(1) fn narrow() { data.words[0] = u32(f16(data.words[1]) * 2h); }
        @compute @workgroup_size(1) fn plain() { let all = data; data.words[0] = all.words[1]; }";
    let built = crate::build("a.wgsl", source, "targets = ['hlsl', 'dxil']").assert_ok();
    let dxil = built.artifacts("a", Target::Dxil);
    assert_eq!(dxil.iter().flat_map(profiles).collect::<Vec<_>>(), ["cs_6_2", "cs_6_0"]);
    assert_eq!(profiles(&built.artifact("a", Target::Hlsl)), ["cs_6_2", "cs_6_2"]);
}

#[test]
#[ignore = "needs DXC"]
fn a_flag_that_dxc_leaves_out_is_listed_all_the_same() {
    const LOADS: &[&str] = &["TypedUAVLoadAdditionalFormats"];
    let wgsl = |format| {
        format!(
            "@group(0) @binding(0) var t: texture_storage_2d<{format}, read_write>;
             @compute @workgroup_size(1) fn main() {{ textureStore(t, vec2(0), textureLoad(t, vec2(1))); }}"
        )
    };
    let hlsl = |declaration, value| {
        format!(
            "{declaration} t; [numthreads(1, 1, 1)] void main() {{ t[uint2(0, 0)] = {value}; }}"
        )
    };
    let (half, load) = ("[[vk::image_format(\"r16f\")]] RWTexture2D<float>", "t[uint2(1, 1)]");
    let biased = "Texture2D<float> t; SamplerComparisonState c; SamplerState s;
        float main(float2 uv : UV) : SV_Target {
            return t.SampleCmpBias(c, uv, 0.5, 1) + t.Sample(s, uv);
        }";
    let biased_glsl = "#version 450
        layout(binding = 0) uniform sampler2DShadow c; layout(binding = 1) uniform sampler2D s;
        layout(location = 0) in vec3 v; layout(location = 0) out float o;
        void main() { o = texture(c, v, 1.0) + texture(s, v.xy).x; }";
    for (file, source, expected) in [
        ("a.wgsl", wgsl("r16float"), LOADS),
        ("a.wgsl", wgsl("r32float"), &[]),
        ("a.comp.hlsl", hlsl(half, load), LOADS),
        ("a.comp.hlsl", hlsl(half, "1"), &[]),
        ("a.comp.hlsl", hlsl("RWTexture2D<unorm float>", load), LOADS),
        ("a.comp.hlsl", hlsl("RWTexture2D<float>", load), &[]),
        ("a.frag.hlsl", biased.to_owned(), &["SampleCmpGradientOrBias"]),
        ("a.frag", biased_glsl.to_owned(), &["SampleCmpGradientOrBias"]),
    ] {
        let built = crate::build(file, &source, "targets = ['hlsl', 'dxil']").assert_ok();
        for artifact in built.all_artifacts() {
            assert_eq!(artifact.usage.features, expected, "{}: {source}", artifact.target);
        }
    }
}
