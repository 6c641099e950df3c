//! HLSL sources go straight to DXC.

use test_kit::Target;

use crate::{assert_refused, build};

#[test]
#[ignore = "needs DXC"]
fn a_source_is_one_hlsl_artifact_with_its_own_registers() {
    let source = "Texture2D albedo : register(t3, space2); SamplerState how : register(s1);
        [shader(\"vertex\")] float4 place(float4 p : P) : SV_Position { return p; }
        [shader(\"pixel\")] float4 paint(uint view : SV_ViewID) : SV_Target { return albedo.Sample(how, view); }";
    let built = build("a.hlsl", source, "targets = ['hlsl', 'dxil']").assert_ok();
    let [hlsl] = &built.artifacts("a", Target::Hlsl)[..] else {
        panic!("one file is one artifact")
    };
    let mut profiles: Vec<_> =
        hlsl.usage.entry_points.iter().map(|it| it.profile.clone().unwrap()).collect();
    profiles.sort();
    assert_eq!(profiles, ["ps_6_1", "vs_6_0"]);
    assert_eq!(crate::registers::slots(hlsl), ["how s1 0", "albedo t3 2"]);
    assert_eq!(built.artifacts("a", Target::Dxil).len(), 2);
    test_kit::validate(hlsl).unwrap();
}

#[test]
#[ignore = "needs DXC"]
fn what_only_dxil_refuses_is_an_error_at_its_line() {
    let source = "RWStructuredBuffer<double3> data;
[numthreads(1, 1, 1)] void main() {
    data[0] = dot(data[1], data[2]);
}";
    assert_refused(&build("a.comp.hlsl", source, "targets = ['dxil']"), 3, "overload");
}
