//! Docs, notes and visibility.

use shader_runtime::{ResourceKind, SampleKind, SamplerKind};
use test_kit::{Project, Stage};

use crate::{MAIN, assert_error, build, interface, project, resource};

const DRAW: &str = "
@vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn fs() -> @location(0) vec4f { return vec4f(); }";

const TEXTURE: &str = "@group(0) @binding(0) var image: texture_2d<f32>;";

fn is_unfilterable(kind: ResourceKind) -> bool {
    matches!(kind, ResourceKind::Texture(it) | ResourceKind::CombinedSampler(it, _)
        if it.sample == SampleKind::UnfilterableFloat)
}

#[test]
fn notes_and_docs_come_from_the_lines_above() {
    let found = interface(build(&format!(
        "// A licence.

         /// Positions.
         ///
         ///     indented
         // shader-build: unfilterable, visibility(fragment)
         @group(0)
         @binding(0)
         var positions: texture_2d<f32>; // Not about the next.
         /* shader-build: non-filtering */
         @group(0) @binding(1) var nearest: sampler;
         /** Each
          * object. */
         @group(0) @binding(2)
         // shader-build: dynamic-offset
         var<storage, read> object: Object;
         struct Object {{
             // The first.
             a: array<f32, 2>, b: f32,
         }}
         {DRAW}"
    )));
    let docs: Vec<_> = found.resources.iter().map(|it| it.declaration.docs.as_str()).collect();
    assert_eq!(docs, ["Positions.\n\n    indented", "", "Each\nobject."]);
    let docs: Vec<_> =
        found.structs[0].members.iter().map(|it| it.declaration.docs.as_str()).collect();
    assert_eq!(docs, ["The first.", ""]);
    assert!(is_unfilterable(found.resources[0].kind));
    assert_eq!(Vec::from(found.resources[0].visibility), [Stage::Fragment]);
    assert_eq!(found.resources[1].kind, ResourceKind::Sampler(SamplerKind::NonFiltering));
    assert!(found.resources[2].dynamic_offset && !found.resources[1].dynamic_offset);
}

#[test]
fn vertex_inputs_take_formats_and_step_by_instance() {
    let found = interface(build(
        "// shader-build: instance
         struct Sprite {
             // shader-build: format(unorm8x4)
             @location(2) tint: vec4f,
         }
         @vertex fn vs(
             @location(0) corner: vec2f,
             // shader-build: instance format(uint16)
             @location(1) layer: u32,
             sprite: Sprite,
         ) -> @builtin(position) vec4f { return vec4f(); }",
    ));
    let buffers = found.entry_points[0].inputs.iter();
    let buffers = buffers
        .map(|it| (it.varyings[0].location, it.per_instance, it.varyings[0].format.as_deref()));
    assert_eq!(
        Vec::from_iter(buffers),
        [(0, false, None), (2, true, Some("unorm8x4")), (1, true, Some("uint16"))]
    );
}

#[test]
fn a_note_that_does_nothing_is_an_error() {
    let vertex = "@vertex fn v(i: I) -> @builtin(position) vec4f { return vec4f(); }";
    let input =
        |note| format!("struct I {{\n// shader-build: {note}\n@location(0) c: vec4f }} {vertex}");
    for (source, pieces) in [
        (
            format!("// shader-build: unfiltrable\n{TEXTURE}"),
            &["a.wgsl:1:18", "mean `unfilterable`"][..],
        ),
        (format!("// shader-build:\n{TEXTURE}"), &["empty"]),
        (
            format!("// shader-build: non-filtering\n{TEXTURE}"),
            &["does not apply to `image`", "sampler"],
        ),
        (format!("// shader-build: dynamic-offset\n{TEXTURE}"), &["does not apply"]),
        (format!("// shader-build: depth\n{TEXTURE}"), &["GLSL"]),
        (format!("// shader-build: visibility(pixel)\n{TEXTURE}"), &["unknown stage"]),
        (format!("// shader-build: visibility\n{TEXTURE}"), &["needs a value"]),
        (
            format!("// shader-build: visibility(vertex) visibility(compute)\n{TEXTURE}"),
            &["two values"],
        ),
        (format!("{TEXTURE} // shader-build: unfilterable"), &["line of its own"]),
        (format!("// shader-build: unfilterable\nfn f() {{}} {TEXTURE}"), &["is not above"]),
        ("// shader-build: unfilterable\nvar<private> x: f32;".into(), &["is not above"]),
        ("// shader-build: instance".into(), &["does not apply to `main`"]),
        (input("format(uint8x4)"), &["cannot fill `c`", "f32"]),
        (input("format(unorm8x3)"), &["unknown format", "unorm8x"]),
        (input("format(rgba8unorm)"), &["format of textures"]),
        (input("instance"), &["does not apply to `c`", "struct"]),
    ] {
        assert_error(&build(&format!("{source}\n{MAIN}")), pieces);
    }
}

#[test]
fn a_note_travels_with_an_import_and_may_be_left_behind() {
    let library = format!(
        "// shader-build: unfilterable\n{TEXTURE}
         // shader-build: dynamic-offset\n@group(1) @binding(0) var<uniform> unused: f32;
         // shader-build: instance\nstruct Particle {{ @location(0) at: vec4f }}"
    );
    let source = format!(
        "import package::b::{{image, Particle}};
         @group(2) @binding(0) var<storage> particles: array<Particle>;
         // shader-build: non-filtering\n@if(OFF) @group(2) @binding(1) var s: sampler; {MAIN}"
    );
    let found = interface(project(&source, &[("b.wesl", &library)]).build());
    assert!(is_unfilterable(resource(&found, "image").kind));
}

#[test]
fn the_settings_can_give_notes() {
    let project = project(&format!("{TEXTURE}{MAIN}"), &[]);
    let found = interface(
        project.settings(r#"notes = { image = "unfilterable", elsewhere = "instance" }"#).build(),
    );
    assert!(is_unfilterable(found.resources[0].kind));
    let built = project.settings(r#"shader.a.notes = { imag = "unfilterable" }"#).build();
    assert_error(&built, &["`imag`", "mean `image`"]);
    assert_error(
        &project.settings(r#"notes = { image = "non-filtering" }"#).build(),
        &["settings"],
    );
}

#[test]
fn visibility_is_the_files_stages_less_those_that_may_not_write() {
    let buffer = "@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
                  @group(0) @binding(1) var<uniform> time: f32;";
    let found = interface(build(&format!("{buffer}{DRAW}")));
    assert_eq!(Vec::from(resource(&found, "counts").visibility), [Stage::Fragment]);
    assert_eq!(Vec::from(resource(&found, "time").visibility), [Stage::Vertex, Stage::Fragment]);
    assert!(found.wgpu_features.is_empty());

    let writes = DRAW.replacen("return", "counts[0] = 1; return", 1);
    let found = interface(build(&format!("{buffer}{writes}")));
    assert!(resource(&found, "counts").visibility.contains(Stage::Vertex));
    assert_eq!(found.wgpu_features, [test_kit::model::Feature::VertexWritableStorage].into());
    let built = build(&format!("// shader-build: visibility(fragment)\n{buffer}{writes}"));
    assert_error(&built, &["vertex stage uses `counts`", "visibility(vertex, fragment)"]);
}

#[test]
fn what_cannot_be_filtered_needs_a_sampler_that_does_not() {
    let rest = "@group(0) @binding(1) var s: sampler;
                @fragment fn fs() { _ = textureGather(0, image, s, vec2f()); }";
    let floats = format!("// shader-build: unfilterable\n{TEXTURE}");
    let integers = TEXTURE.replace("f32", "u32");
    let help = "non-filtering` on the line above `s`";
    assert_error(&build(&format!("{floats}\n{rest}")), &["`image`", help]);
    let built = build(&format!("{integers}\n{rest}"));
    assert!(built.rendered().starts_with("warning") && built.rendered().contains(help));
    assert_eq!(
        interface(built).resources[1].kind,
        ResourceKind::Sampler(SamplerKind::NonFiltering)
    );
    for texture in [floats, integers] {
        assert_eq!(
            build(&format!("{texture}\n// shader-build: non-filtering\n{rest}")).rendered(),
            ""
        );
    }
}

#[test]
#[ignore = "needs glslang"]
fn notes_work_in_glsl() {
    let source = "#version 450
        // shader-build: instance
        layout(location = 0) in vec4 offset;
        layout(location = 1) in vec4 corner;
        // The object.
        // shader-build: dynamic-offset
        layout(set = 0, binding = 0) uniform Object {
            // Its size.
            float scale;
        } object;
        // shader-build: unfilterable
        layout(set = 0, binding = 1) uniform sampler2D heights;
        void main() { gl_Position = offset + corner * object.scale + textureLod(heights, vec2(0), 0); }";
    let found = interface(Project::new().file("shaders/a.vert", source).build());
    assert!(found.resources[0].dynamic_offset && is_unfilterable(found.resources[1].kind));
    assert!(matches!(
        found.resources[1].kind,
        ResourceKind::CombinedSampler(_, SamplerKind::NonFiltering)
    ));
    assert_eq!(found.resources[0].declaration.docs, "The object.");
    assert_eq!(found.structs[0].members[0].declaration.docs, "Its size.");
    assert_eq!(
        Vec::from_iter(found.entry_points[0].inputs.iter().map(|it| it.per_instance)),
        [false, true]
    );
}

#[test]
#[ignore = "needs DXC"]
fn notes_work_in_hlsl() {
    let source = "// shader-build: dynamic-offset
        cbuffer Object : register(b0) { float4 scale; };
        // shader-build: unfilterable
        [[vk::binding(1)]] Texture2D<float4> heights : register(t1);
        // shader-build: instance
        struct Sprite {
            // shader-build: format(unorm8x4)
            float4 tint : COLOR0;
        };
        float4 main(float4 corner : POSITION, Sprite sprite) : SV_Position {
            return corner * scale + sprite.tint + heights.Load(int3(0, 0, 0));
        }";
    let found = interface(Project::new().file("shaders/a.vert.hlsl", source).build());
    assert!(found.resources[0].dynamic_offset && is_unfilterable(found.resources[1].kind));
    let sprite = found.entry_points[0].inputs.iter().find(|inputs| inputs.per_instance).unwrap();
    assert_eq!(sprite.varyings[0].format.as_deref(), Some("unorm8x4"));
}
