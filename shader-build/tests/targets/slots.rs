//! Where resources are, and that shaders agree on it.

use std::collections::BTreeSet;

use test_kit::model::Slot;
use test_kit::{ArtifactFile, Built, Project, Target};

use crate::{TARGETS, build};

/// Each slot as `name role class space index`.
pub fn listed(artifact: &ArtifactFile) -> Vec<String> {
    let describe =
        |it: &Slot| format!("{} {} {} {} {}", it.name, it.role, it.class, it.space, it.index);
    artifact.usage.slots.iter().map(describe).collect()
}

fn declarations(group: u32, kind: &str, count: u32) -> String {
    (0..count)
        .map(|i| {
            format!(
                "@group({group}) @binding({i}) var{};\n",
                kind.replace('#', &format!("g{group}n{i}"))
            )
        })
        .collect()
}

fn importers(group: u32, settings: &str) -> Built {
    let library = format!(
        "@group({group}) @binding(0) var<uniform> view: vec4f;
         @group({group}) @binding(4) var<storage> lights: array<vec4f>;
         @group({group}) @binding(5) var sky: texture_2d<f32>;
         @group({group}) @binding(9) var smoothly: sampler;"
    );
    let other = (group + 1) % 4;
    let large = format!(
        "import package::scene::{{view, lights, sky, smoothly}};
         @group({other}) @binding(0) var<storage> own: array<vec4f>;
         @group({other}) @binding(1) var<uniform> tint: vec4f;
         @group({other}) @binding(2) var skin: texture_2d<f32>;
         @group({other}) @binding(3) var sharply: sampler;
         var<immediate> push: vec4f;
         @fragment fn main() -> @location(0) vec4f {{
             return view + lights[1] + own[1] + tint + push
                 + textureSample(sky, smoothly, vec2(0)) + textureSample(skin, sharply, vec2(0));
         }}"
    );
    let small = "import package::scene::{sky, smoothly};
        @fragment fn main() -> @location(0) vec4f { return textureSample(sky, smoothly, vec2(0)); }";
    let targets = TARGETS.map(|it| format!("\"{it}\"")).join(", ");
    Project::new()
        .file("shaders/scene.wgsl", library)
        .file("shaders/large.wgsl", large)
        .file("shaders/small.wgsl", small)
        .settings(&format!("targets = [{targets}]\n{settings}"))
        .build()
        .assert_ok()
}

#[test]
fn an_imported_group_has_the_same_slots_everywhere() {
    for (group, settings) in
        [(0, ""), (1, ""), (2, ""), (3, ""), (5, ""), (1, "argument-buffers = true")]
    {
        let built = importers(group, settings);
        for target in TARGETS {
            let [large, small] =
                ["large", "small"].map(|name| built.artifact(name, target).usage.slots);
            let places: BTreeSet<_> =
                large.iter().map(|it| (it.class, it.space, it.index)).collect();
            assert_eq!(places.len(), large.len(), "two share a slot in {target}: {large:#?}");
            let [large, small] = [large, small].map(|slots| {
                let shared =
                    slots.into_iter().filter(|it| it.resource.is_some_and(|(it, _)| it == group));
                let mut shared: Vec<Slot> = shared.collect();
                shared.iter_mut().for_each(|slot| slot.symbol = None);
                shared
            });
            assert!(small.len() >= 4);
            assert_eq!(large, small, "group {group} in {target}");
        }
    }
}

#[test]
fn metal_has_what_its_slots_say() {
    let artifact = importers(1, "").artifact("large", Target::Msl);
    let (slots, text) = (listed(&artifact), artifact.text());
    for (slot, parameter) in [
        ("view resource buffer 0 14", "view [[buffer(14)]]"),
        ("sky resource texture 0 19", "sky [[texture(19)]]"),
        ("smoothly resource sampler 0 8", "smoothly [[sampler(8)]]"),
        ("own resource buffer 0 0", "own [[buffer(0)]]"),
        ("push immediates buffer 0 2", "push [[buffer(2)]]"),
        ("buffer_sizes buffer-sizes buffer 0 3", "_buffer_sizes [[buffer(3)]]"),
        ("lights buffer-size word 0 7", "unused1[6];"),
    ] {
        assert!(
            slots.contains(&slot.to_owned()) && text.contains(parameter),
            "{slot}: {slots:#?}\n{text}"
        );
    }
}

#[test]
fn variants_agree_though_each_declares_less() {
    let source = "@if(FOG) @group(0) @binding(0) var<uniform> fog: vec4f;
        @group(0) @binding(1) var<uniform> tint: vec4f;
        @fragment fn main() -> @location(0) vec4f { var r = tint; @if(FOG) { r += fog; } return r; }";
    let built = build(
        "a.wgsl",
        source,
        "targets = [\"msl\", \"glsl-es\", \"spirv-wgpu\"]\nvariants.FOG = [false, true]",
    );
    for target in [Target::Msl, Target::GlslEs, Target::SpirvWgpu] {
        let variants: Vec<_> = built.artifacts("a", target).iter().map(listed).collect();
        assert_eq!(variants[0], variants[1]);
        assert!(variants[0][1].starts_with("tint") && variants[0][1].ends_with('1'));
    }
}

#[test]
fn gl_gives_each_sampler_of_a_texture_a_unit_across_stages() {
    let source = "@group(0) @binding(0) var heights: texture_2d<f32>;
        @group(0) @binding(1) var sharply: sampler;
        @group(0) @binding(2) var smoothly: sampler;
        @vertex fn vs(@builtin(instance_index) i: u32) -> @builtin(position) vec4f {
            return textureSampleLevel(heights, sharply, vec2(f32(i)), 0);
        }
        @fragment fn fs() -> @location(0) vec4f { return textureSample(heights, smoothly, vec2(0)); }";
    let stages = build("a.wgsl", source, r#"targets = ["glsl-es"]"#).artifacts("a", Target::GlslEs);
    let shared = [
        "heights resource texture 0 0",
        "heights texture-copy texture 0 1",
        "sharply resource sampler 0 0",
        "smoothly resource sampler 0 1",
    ];
    assert_eq!(listed(&stages[1]), shared);
    assert_eq!(
        listed(&stages[0]),
        [&shared[..], &["first_instance special-constants uniform 0 0"]].concat()
    );
    for (stage, named) in stages.iter().zip([[true, false], [false, true]]) {
        let declared =
            |it: &Slot| it.symbol.as_ref().is_some_and(|symbol| stage.text().contains(symbol));
        assert_eq!([0, 1].map(|i| declared(&stage.usage.slots[i])), named);
    }
}

#[test]
fn metal_refuses_a_seventeenth_sampler_only_if_it_is_used() {
    let shader = |used: u32| {
        format!(
            "{}@group(1) @binding(0) var t: texture_2d<f32>;
             @fragment fn main() -> @location(0) vec4f {{ return textureSample(t, g0n{used}, vec2(0)); }}",
            declarations(0, " #: sampler", 17)
        )
    };
    build("a.wgsl", &shader(15), r#"targets = ["msl"]"#).assert_ok();
    let built = build("a.wgsl", &shader(16), r#"targets = ["msl"]"#);
    assert!(built.error().message.contains("`g0n16` does not fit in Metal's 16 samplers"));
    assert_eq!(built.error().line, Some(17));
    build("a.wgsl", &shader(16), "targets = [\"msl\"]\nargument-buffers = true").assert_ok();
}

#[test]
fn metal_keeps_a_buffer_for_each_vertex_buffer() {
    let shader = |inputs: &str| {
        let buffers = declarations(0, "<uniform> #: vec4f", 31);
        format!(
            "{buffers}@vertex fn main({inputs}) -> @builtin(position) vec4f {{ return g0n30; }}"
        )
    };
    build("a.wgsl", &shader(""), r#"targets = ["msl"]"#).assert_ok();
    let built = build("a.wgsl", &shader("@location(0) p: vec4f"), r#"targets = ["msl"]"#);
    assert!(built.error().message.contains("vertex buffers"), "{}", built.error());
}

#[test]
#[ignore = "needs glslang"]
fn a_combined_sampler_stays_one_only_in_spirv_and_glsl() {
    let source = "#version 450
        layout(set = 1, binding = 3) uniform sampler2D skin;
        layout(set = 1, binding = 7) uniform Tint { vec4 tint; } block;
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(skin, vec2(0)) * block.tint; }";
    let built =
        build("a.frag", source, r#"targets = ["spirv", "spirv-wgpu", "wgsl", "msl", "glsl-es"]"#)
            .assert_ok();
    for (target, expected) in [
        (Target::Spirv, &["skin resource binding 1 3"][..]),
        (Target::Wgsl, &["skin resource binding 1 3", "skin split-sampler binding 1 8"]),
        (Target::SpirvWgpu, &["skin resource binding 1 0", "skin split-sampler binding 1 2"]),
        (Target::Msl, &["skin resource texture 0 0", "skin split-sampler sampler 0 0"]),
        (Target::GlslEs, &["skin resource texture 0 19"]),
    ] {
        let mut slots = listed(&built.artifact("a", target));
        slots.retain(|slot| slot.starts_with("skin"));
        assert_eq!(slots, expected);
    }
}
