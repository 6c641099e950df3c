//! The union of a shader's variants.

use test_kit::Built;

use crate::{MAIN, assert_error, interface, project, resource_names};

fn variants(source: &str) -> Built {
    project(source, &[]).settings("shader.a.variants = { HDR = [false, true], N = [1, 2] }").build()
}

#[test]
fn the_interface_is_the_union() {
    let found = interface(variants(
        "struct Fog { density: f32 } struct Both { fog: Fog }
         @if(HDR) @group(0) @binding(0) var<uniform> fog: Fog;
         @group(0) @binding(1) var<uniform> both: Both;
         const SAME = 1; const DIFFERS = constants::N; override taps: i32 = constants::N;
         struct In { @if(HDR) @location(0) glow: f32, @location(1) at: vec4f }
         struct Out { @builtin(position) at: vec4f, @if(!HDR) @location(0) dim: f32 }
         @vertex fn vs(in: In) -> Out { return Out(); }
         @if(HDR) @compute @workgroup_size(1) fn tonemap() {}",
    ));
    assert_eq!(resource_names(&found), ["fog", "both"]);
    assert_eq!(
        Vec::from_iter(found.structs.iter().map(|it| &*it.declaration.name)),
        ["Fog", "Both"]
    );
    assert_eq!(Vec::from_iter(found.constants.iter().map(|it| &*it.declaration.name)), ["SAME"]);
    assert_eq!(found.overrides[0].default, None);
    let [vertex, _] = &found.entry_points[..] else { panic!("{:?}", found.entry_points) };
    assert_eq!(Vec::from_iter(vertex.inputs[0].varyings.iter().map(|it| it.location)), [0, 1]);
    assert_eq!(vertex.outputs.len(), 1);
}

#[test]
fn declarations_that_conflict_give_each_variant_its_own_interface() {
    let at = "@group(0) @binding(0)";
    for (source, piece) in [
        (
            format!("@if(HDR) {at} var t: texture_2d<f32>; @else {at} var t: texture_depth_2d;"),
            "`t`",
        ),
        (format!("@if(HDR) {at} var<uniform> a: f32; @else {at} var b: sampler;"), "`a`"),
        (format!("struct S {{ a: f32, @if(HDR) b: f32 }} {at} var<uniform> s: S;"), "struct S"),
        (
            format!("@if(HDR) {at} var s: sampler; @else @group(1) @binding(0) var s: sampler;"),
            "`s` (group 0",
        ),
        (
            "@fragment fn fs(@if(HDR) @location(0) c: vec4f, @else @location(0) c: vec3f) {}"
                .into(),
            "c: 4 x f32",
        ),
    ] {
        let built = variants(&format!("{source} {MAIN}")).assert_ok();
        let (shader, forms) = (built.shader("a"), built.shader("a").variant_declarations());
        assert!(!shader.has_common_interface(), "{source}");
        assert!(
            forms.iter().any(|[it, when]| it.contains(piece) && when == "HDR=true"),
            "{forms:?}"
        );
        assert_ne!(shader.variants[0].interface, shader.variants[2].interface);
    }
}

#[test]
fn overrides_that_conflict_name_both_variants() {
    let built = variants(&format!("@if(HDR) override x: f32; @else override x: u32; {MAIN}"));
    assert_error(&built, &["`x`", "HDR = false", "HDR = true", "a.wgsl:1:"]);
}

#[test]
fn only_the_listed_variants_of_a_million_are_built() {
    let axes: String = (0..20).map(|n| format!("variants.F{n} = [false, true]\n")).collect();
    let build =
        |list| project(MAIN, &[]).settings(&format!("{axes}only-variants = {list}")).build();
    let built = build("[{ F3 = true, F7 = true }, {}, { F0 = false }]").assert_ok();
    let on = built.shader("a").variants.iter().map(|variant| {
        Vec::from_iter(variant.values.iter().filter(|it| *it.1 == true.into()).map(|it| &**it.0))
    });
    assert_eq!(Vec::from_iter(on), [vec!["F3", "F7"], vec![]]);
    assert_error(
        &build("[{ F20 = true }]"),
        &["in `only-variants` of `a`, there is no axis `F20`"],
    );
}
