use test_kit::Target::{self, GlslEs, Hlsl, Msl, Wgsl};

use crate::{TEXT_TARGETS, Translated};

#[test]
#[ignore = "needs glslang and DXC"]
fn a_comparison_keeps_its_level_and_gradients() {
    (Translated::probe("miscompile/compare_grad.frag").has(Hlsl, &["SampleCmpGrad("]))
        .has(Msl, &["gradient2d("])
        .has(GlslEs, &["textureGrad("])
        .refuses(Wgsl, 8, "with gradients");
    (Translated::probe("miscompile/compare_level.frag").has(Hlsl, &["SampleCmpLevel(", "2.0"]))
        .has(Msl, &["level(lod)", "2.0"])
        .has(GlslEs, &["textureLod(", "2.0"])
        .refuses(Wgsl, 8, "at a level other than 0");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn offsets_and_layers_reach_the_coordinate() {
    Translated::probe("miscompile/fetch_offset.frag")
        .everywhere()
        .has(Wgsl, &["vec2<i32>(4i, 4i) + vec2<i32>(3i, -2i)"]);
    Translated::probe("miscompile/gather_dynamic_offset.frag")
        .everywhere()
        .has(Wgsl, &["= shift", "= textureDimensions(heights)", ") / vec2<f32>("]);
    Translated::probe("miscompile/layer_round.frag").everywhere().has(Wgsl, &["round("]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn storage_images() {
    Translated::probe("panic/array_load_no_ivec2.comp").everywhere();
    Translated::probe("panic/array_store_no_ivec2.comp").everywhere();
    Translated::probe("miscompile/image_ms.comp").refuses(Hlsl, 6, "multisampled storage image");
    (Translated::probe("refused/formatless_image.comp").has(Hlsl, &["RWTexture2D<float4> canvas"]))
        .has(Msl, &["texture2d<float, metal::access::write> canvas"])
        .refuses(Wgsl, 4, "format")
        .refuses(GlslEs, 4, "format");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn the_size_of_an_array_ends_in_its_layers() {
    Translated::probe("refused/array_1d_size.frag")
        .has(Msl, &["ramps.get_width(), ramps.get_array_size()"])
        .has(Hlsl, &["NumLayers"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn split_samplers_follow_the_last_binding() {
    let translated = Translated::probe("refused/combined_sampler.frag").everywhere();
    translated.has(Wgsl, &["@binding(2) var albedo_sampler", "@binding(3) var glow_sampler"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn combined_samplers_are_split_in_arrays_and_parameters() {
    let source = "layout(binding = 0) uniform sampler2D maps[4];
        layout(binding = 1) uniform sampler2DShadow shadows[2];
        layout(location = 0) flat in int pick;
        layout(location = 0) out vec4 color;
        vec4 inner(sampler2D map) { return texture(map, vec2(0.5)); }
        vec4 outer(sampler2D some[4], int at) { return inner(some[at]); }
        float lit(sampler2DShadow map) { return texture(map, vec3(0.5)); }
        void main() { color = outer(maps, pick) * lit(shadows[pick]) + inner(maps[1]); }";
    let translated = Translated::glsl("frag", source, &[Wgsl, Hlsl, Msl]).everywhere();
    translated.has(
        Wgsl,
        &[
            "shadows_sampler: binding_array<sampler_comparison, 2>",
            "textureSample(maps[1i], maps_sampler[1i]",
        ],
    );
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_depth_texture_is_read_both_ways() {
    let source = "layout(binding = 0) uniform texture2D depths;
        layout(binding = 1) uniform sampler plain;
        layout(binding = 2) uniform samplerShadow compare;
        layout(location = 0) out vec4 color;
        void main() {
            color = texture(sampler2D(depths, plain), vec2(0.5)) + textureGather(sampler2D(depths, plain), vec2(0.5));
            color *= texture(sampler2DShadow(depths, compare), vec3(0.5));
        }";
    let translated = Translated::glsl("frag", source, &[Wgsl, Hlsl, Msl]).everywhere();
    translated.has(
        Wgsl,
        &["depths: texture_depth_2d", "textureSampleCompare(", "textureSample(depths, plain"],
    );
}

#[test]
#[ignore = "needs glslang and DXC"]
fn integer_textures_are_sampled_where_they_can_be() {
    let source = "layout(binding = 0) uniform usampler2D tiles;
        layout(location = 0) out uvec4 tile;
        void main() { tile = textureLodOffset(tiles, vec2(0.5), 1.0, ivec2(1, -2)); }";
    (Translated::glsl("frag", source, &TEXT_TARGETS).has(Hlsl, &["SampleLevel(", "int2(1, -2)"]))
        .has(Msl, &["int2(1, -2)"])
        .has(GlslEs, &["textureLodOffset("])
        .refuses(Wgsl, 4, "integer texture");
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_resource_from_a_struct_has_a_readable_name() {
    Translated::probe("pinned/resource_in_struct.frag.hlsl")
        .everywhere()
        .has(Msl, &["material_albedo", "material_filter"]);
}

#[test]
#[ignore = "needs glslang and DXC"]
fn one_of_an_array_is_loaded_and_stored() {
    let source = "layout(binding = 0) uniform texture2D from[2]; layout(binding = 1) uniform sampler s;
        layout(binding = 2, r32f) writeonly uniform image2D to[2];
        layout(binding = 3) buffer Rows { float row[]; } rows[2];
        void main() {
            uint i = gl_WorkGroupID.x;
            imageStore(to[i], ivec2(1), texelFetch(sampler2D(from[i], s), ivec2(2), 3) * rows[i].row[4]);
        }";
    (Translated::glsl("comp", source, &[Wgsl, Hlsl, Msl]).everywhere())
        .has(Wgsl, &["textureStore(to[", "textureLoad(from_[", "vec2<i32>(2i, 2i), 3i)"]);
}

const MAPS: &str = "layout(binding = 0) uniform texture2D maps[4];
    layout(binding = 1) uniform sampler plain; layout(binding = 2) uniform samplerShadow compare;
    layout(location = 0) in vec3 v; layout(location = 0) out vec4 o;";

fn holds_depth(built: &test_kit::Built) -> bool {
    matches!(built.shaders[0].interface.resources[0].kind,
        shader_runtime::ResourceKind::Texture(it) if it.sample == shader_runtime::SampleKind::Depth)
}

#[test]
#[ignore = "needs glslang, clang and DXC"]
fn an_array_that_is_compared_holds_depth_unless_a_colour_is_read_from_it() {
    for (read, is_depth) in [
        ("o = texture(MAP, v.xy)", false),
        ("vec4 texel = texelFetch(MAP, ivec2(0), 0); o.x = texel.g", false),
        ("o = textureGather(MAP, v.xy, 1)", false),
        ("o.x = texture(MAP, v.xy).r", true),
        ("vec4 texel = textureLod(MAP, v.xy, 0); o.x = texel.r", true),
        ("o.x = textureLod(MAP, v.xy, 2).r + textureLod(MAP, v.xy, int(v.z)).r", true),
        ("o = textureGather(MAP, v.xy)", true),
    ] {
        let read = read.replace("MAP", "sampler2D(maps[1], plain)");
        let source = format!(
            "{MAPS}\nvoid main() {{ {read};\no *= texture(sampler2DShadow(maps[0], compare), v); }}"
        );
        let targets = [Target::Spirv, Target::Msl, Target::Hlsl, Target::Wgsl];
        let translated = Translated::glsl("frag", &source, &targets);
        assert_eq!(holds_depth(&translated.0), is_depth, "{read}");
        match is_depth {
            true => _ = translated.everywhere(),
            false => _ = translated.refuses(Target::Wgsl, 6, "`maps` holds colours"),
        }
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_colour_that_another_stage_reads_counts_too() {
    let stage = |body| format!("#version 460\n{MAPS}\nvoid main() {{ {body}; }}");
    let project = test_kit::Project::new()
        .file("shaders/a.vert", stage("o = textureLod(sampler2D(maps[1], plain), v.xy, 0)"))
        .file("shaders/a.frag", stage("o.x = texture(sampler2DShadow(maps[0], compare), v)"));
    assert!(!holds_depth(&project.build().assert_ok()));
}

#[test]
#[ignore = "needs glslang"]
fn a_bias_that_glslang_would_drop_is_refused() {
    let source = "#extension GL_EXT_texture_shadow_lod : require
        layout(binding = 0) uniform samplerCubeArrayShadow t;
        layout(location = 0) in vec4 v; layout(location = 0) out float o;
        void main() {
            o = texture(t, vec4(v.xyz, 1), 0.5, 2.0);
        }";
    let Translated(built) = Translated::glsl("frag", source, &[Target::Spirv]);
    assert!(built.error().message.contains("drops the bias"), "{}", built.error());
    assert_eq!(built.error().line, Some(6));
    Translated::glsl("frag", &source.replace(", 2.0", ""), &[Target::Spirv]).everywhere();
}
