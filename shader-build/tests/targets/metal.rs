//! Argument buffers, the layout of structs, and what Metal needs that running on the CPU cannot show.

use test_kit::metal::check_text;
use test_kit::{Config, Project, Target, build_files, repository};

use crate::slots::listed;
use crate::{assert_none, build, faults};

const GROUPS: &str = "
    @group(0) @binding(2) var<uniform> tint: vec4f;
    @group(0) @binding(5) var unused: texture_3d<f32>;
    @group(0) @binding(6) var<storage, read_write> seen: array<u32>;
    @group(2) @binding(0) var skin: texture_2d<f32>;
    @group(2) @binding(1) var smoothly: sampler;
    @vertex fn vs() -> @builtin(position) vec4f { return tint; }
    @fragment fn fs() -> @location(0) vec4f { seen[3] = 1; return textureSample(skin, smoothly, tint.xy); }";

#[test]
fn each_group_with_resources_is_one_argument_buffer() {
    let artifact = build("a.wgsl", GROUPS, "targets = [\"msl\"]\nargument-buffers = true")
        .artifact("a", Target::Msl);
    let expected = [
        "group0 argument-buffer buffer 0 0",
        "tint resource argument 0 0",
        "unused resource argument 0 1",
        "seen resource argument 0 2",
        "group2 argument-buffer buffer 0 2",
        "skin resource argument 2 0",
        "smoothly resource argument 2 1",
        "seen buffer-size word 0 0",
        "buffer_sizes buffer-sizes buffer 0 1",
    ];
    assert_eq!(listed(&artifact), expected);
    let text = artifact.text();
    for (words, count) in [
        ("struct Group", 2),
        ("* seen [[id(2)]]", 1),
        ("smoothly [[id(1)]]", 1),
        ("group0 [[buffer(0)]]", 2),
        ("group2 [[buffer(2)]]", 1),
        ("[[texture(", 0),
    ] {
        assert_eq!(text.matches(words).count(), count, "{words}\n{text}");
    }
}

#[test]
#[ignore = "needs clang"]
fn awkward_shaders_are_well_typed_with_argument_buffers() {
    let project = Project::new().settings("targets = [\"msl\"]\nargument-buffers = true");
    for name in
        ["binding_arrays", "external", "layouts", "mesh", "names", "ray_query", "shared_binding"]
    {
        let path = repository(&format!("shader-build/tests/targets/awkward/{name}.wgsl"));
        project.file(&format!("shaders/{name}.wgsl"), std::fs::read(path).unwrap());
    }
    assert_none(&faults(&project.build().assert_ok()));
}

#[test]
#[ignore = "needs clang"]
fn members_lie_where_the_interface_says() {
    let paths = [repository("shader-build/tests/targets/awkward/layouts.wgsl")];
    let built = build_files(&paths, Config::new().targets([Target::Msl]));
    let mut text = built.artifact("layouts", Target::Msl).text();
    let structs = &built.shader("layouts").interface.structs;
    assert_eq!(structs.len(), 3);
    for (name, member) in
        structs.iter().flat_map(|it| it.members.iter().map(|member| (&it.declaration.name, member)))
    {
        text += &format!(
            "static_assert(__builtin_offsetof({name}, {}) == {});\n",
            member.declaration.name, member.offset
        );
    }
    check_text(&text).unwrap();
}

#[test]
#[ignore = "needs clang"]
fn the_stand_in_library_rejects_what_metal_would() {
    let check = |call: &str| {
        check_text(&format!(
            "#include <metal_stdlib>\nusing namespace metal;
             void f(texture2d_array<float, access::write> t, uint2 at) {{ {call}; }}"
        ))
    };
    check("t.write(float4(1.0), at, 2)").unwrap();
    for wrong in [
        "t.write(float2(1.0), at, 2)",
        "t.write(float4(1.0), uint3(at, 2))",
        "t.read(at, 0)",
        "float2 p = at",
    ] {
        assert!(check(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_sample_after_a_discard_needs_version_2_3() {
    let shader = |last: &str| {
        format!(
            "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
            @fragment fn fs(@location(0) uv: vec2f) -> @location(0) vec4f {{
                if textureSample(t, s, uv).a < 0.5 {{ discard; }}
                return {last};
            }}"
        )
    };
    let version = |last| {
        build("a.wgsl", &shader(last), "targets = ['msl']").artifact("a", Target::Msl).usage.version
    };
    assert_eq!(version("uv.xyxy").unwrap(), "1.2");
    assert_eq!(version("textureSample(t, s, uv * 2)").unwrap(), "2.3");
    let built =
        build("a.wgsl", &shader("dpdx(uv.xyxy)"), "targets = ['msl']\nhardware.metal = '2.2'");
    assert!(built.error().message.contains("Metal 2.3 is needed"), "{}", built.rendered());
    assert_eq!(built.error().line, Some(3));
}

#[test]
#[ignore = "needs clang"]
fn a_fence_lies_between_a_write_and_a_read() {
    let source = "enable wgpu_binding_array;
        alias Image = texture_storage_2d<r32float, read_write>;
        @group(0) @binding(0) var one: Image;
        @group(1) @binding(0) var many: binding_array<Image, 2>;
        fn put(at: vec2u) { textureStore(one, at, vec4(1.0)); }
        @compute @workgroup_size(1) fn twice(@builtin(global_invocation_id) id: vec3u) {
            put(id.xy);
            textureStore(many[id.z], id.xy, textureLoad(one, id.xy));
        }";
    for setting in ["", "argument-buffers = true"] {
        let built = build("a.wgsl", source, &format!("targets = ['msl']\n{setting}")).assert_ok();
        assert_none(&faults(&built));
        let text = built.artifact("a", Target::Msl).text();
        let lines: Vec<_> = text.lines().collect();
        let writes: Vec<_> = lines.windows(3).filter(|it| it[1].contains(".write(")).collect();
        assert_eq!(writes.len(), 2, "{text}");
        assert!(writes.iter().all(|it| it[0] == it[2] && it[0].contains(".fence();")), "{text}");
    }
}

#[test]
#[ignore = "needs clang"]
fn an_entry_point_with_a_reserved_name_is_described_by_its_new_one() {
    let source =
        "@compute @workgroup_size(1) fn user_simd() {} @compute @workgroup_size(2) fn simd() {}";
    let built = build("a.wgsl", source, "targets = ['msl']").assert_ok();
    assert_none(&faults(&built));
    let artifact = built.artifact("a", Target::Msl);
    let entry = &artifact.usage.entry_points[1];
    assert_eq!((entry.source_name.as_str(), entry.workgroup_size), ("simd", [2, 1, 1]));
    assert_eq!(entry.name, "user_simd_1");
    assert!(artifact.text().contains("kernel void user_simd_1("));
}
