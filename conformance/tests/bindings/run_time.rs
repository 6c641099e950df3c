//! Axes that are chosen at run time: the text that a game selects, against what a build gives.

use shader_build::Config;
use shader_runtime::pieces::select;
use test_kit::{Project, Target, corpus};
use wgpu::naga;

use crate::support::run;

/// The constants that naga finds in `wgsl`, which it must also find valid.
fn literals(wgsl: &str) -> Vec<String> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|it| panic!("{it}\n{wgsl}"));
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    validator.validate(&module).unwrap_or_else(|it| panic!("{it:?}\n{wgsl}"));
    let expressions = module.entry_points[0].function.expressions.iter();
    let literals = expressions.filter(|(_, it)| matches!(it, naga::Expression::Literal(_)));
    literals.map(|(_, it)| format!("{it:?}")).collect()
}

/// `MIXED` is folded from three flags, `shade` clashes in some variants only, and one variant in
/// sixteen has the last statement.
#[test]
fn every_selection_computes_what_that_variant_built_ahead_does() {
    let project =
        Project::new().file("shaders/fog.wgsl", "fn shade() -> f32 { return 0.25; }").file(
            "shaders/a.wgsl",
            "@if(A) const X = 1.0; @else const X = 2.0;
        @if(B) const Y = 10.0; @else const Y = 30.0;
        @if(C) const Z = 0.5; @else const Z = 0.125;
        const MIXED = mix(X, Y, Z);
        fn shade() -> f32 { return 0.5; }
        @fragment fn main() -> @location(0) vec4f {
            @if(D) { let gain = 4.0; } @else { let gain = 3.0; }
            var color = vec4f(shade() * MIXED * gain);
            @if(E) color *= package::fog::shade();
            @if(F) { if color.x > 7.0 { discard; } }
            @if(A && !D && F && G) color += dpdx(color) + 9.0;
            return color;
        }",
        );
    let flags = ["A", "B", "C", "D", "E", "F", "G"];
    let mut config = Config::new();
    flags.iter().for_each(|flag| _ = config.variant(flag, [false, true]));
    let ahead = project.build_with(&config).assert_ok();
    let texts = Vec::from_iter(ahead.artifacts("a", Target::Wgsl).iter().map(|it| it.text()));
    let built = project.build_with(config.run_time_variants(flags)).assert_ok();
    let pieces = built.artifact("a", Target::Wgsl).text();
    let floats =
        |wgsl: &str| Vec::from_iter(literals(wgsl).into_iter().filter(|it| it.contains("F32")));
    for (key, variant) in (0..).zip(&ahead.shader("a").variants) {
        let chosen = select(&pieces, key, "main").unwrap().wgsl;
        assert_eq!(floats(&chosen), floats(&texts[variant.artifacts[0]]), "{chosen}");
        assert_eq!(chosen.contains("0.25"), key & 4 != 0, "{chosen}");
    }
}

#[test]
fn a_combination_that_fails_is_named_by_the_build() {
    let built = Project::new()
        .settings(
            "variants = { A = [false, true], B = [false, true] }\nrun-time-variants = ['A', 'B']",
        )
        .file("shaders/a.wgsl", "@fragment fn main() { @if(A && !B) oops(); }")
        .build();
    assert!(built.rendered().contains("in the variant A=true, B=false"), "{}", built.rendered());
}

#[test]
fn small_wgsl_computes_the_same() {
    let project = Project::new().file(
        "shaders/a.wgsl",
        "struct Light { strength: f32 } override exposure = 2.0;
        fn brighten(light: Light) -> f32 { let light_2 = light; { let light = 3.0; return light_2.strength - -light; } }
        @fragment fn main() -> @location(0) vec4f { return vec4f(brighten(Light(1.5)) * exposure); }",
    );
    let text = |project: Project| project.build().assert_ok().artifact("a", Target::Wgsl).text();
    let (full, small) = (text(project.clone()), text(project.settings("optimize = 'size'")));
    assert_eq!(literals(&small), literals(&full));
    assert!(
        small.contains("exposure") && !small.contains("brighten") && small.lines().count() == 1,
        "{small}"
    );
}

const BEVY_FLAGS: [&str; 20] = [
    "AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_3",
    "DEBAND_DITHER",
    "DEPTH_PREPASS",
    "DISTANCE_FOG",
    "ENVIRONMENT_MAP",
    "HAS_PREVIOUS_SKIN",
    "MAY_DISCARD",
    "MORPH_TARGETS",
    "MOTION_VECTOR_PREPASS",
    "MULTISAMPLED",
    "NORMAL_PREPASS",
    "SCREEN_SPACE_AMBIENT_OCCLUSION",
    "SKINNED",
    "SKINS_USE_UNIFORM_BUFFERS",
    "STANDARD_MATERIAL_CLEARCOAT",
    "STANDARD_MATERIAL_NORMAL_MAP",
    "TONEMAP_IN_SHADER",
    "VERTEX_COLORS",
    "VERTEX_TANGENTS",
    "VERTEX_UVS_B",
];

#[test]
#[ignore = "needs the corpus"]
fn wgpu_takes_random_combinations_of_bevys_flags() {
    let (folder, mut config) = (corpus::folder(), Config::new());
    for package in ["bevy_pbr", "bevy_render", "bevy_core_pipeline"] {
        config.package(package, folder.join(package).join("src"));
    }
    for on in [
        "VERTEX_POSITIONS",
        "VERTEX_NORMALS",
        "VERTEX_UVS",
        "VERTEX_UVS_A",
        "VERTEX_OUTPUT_INSTANCE_INDEX",
        "SHADOW_FILTER_METHOD_GAUSSIAN",
        "TONEMAP_METHOD_TONY_MC_MAPFACE",
        "NORMAL_PREPASS_OR_DEFERRED_PREPASS",
    ] {
        config.define(on, true);
    }
    for (name, value) in [
        ("MATERIAL_BIND_GROUP", 3),
        ("MAX_CASCADES_PER_LIGHT", 4),
        ("MAX_DIRECTIONAL_LIGHTS", 10),
        ("MAX_RECT_LIGHTS", 8),
        ("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX", 18),
        ("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX", 19),
        ("SCREEN_SPACE_SPECULAR_TRANSMISSION_BLUR_TAPS", 8),
    ] {
        config.define(name, value);
    }
    BEVY_FLAGS.iter().for_each(|flag| _ = config.variant(flag, [false, true]));
    let paths = ["render/pbr", "render/mesh", "prepass/prepass"]
        .map(|it| folder.join(format!("bevy_pbr/src/{it}.wesl")));
    let built =
        Project::new().loose_bindings(&paths, config.run_time_variants(BEVY_FLAGS)).assert_ok();
    let pieces = built.artifact("pbr", Target::Wgsl).text();
    println!("pbr: {} bytes of pieces", pieces.len());
    assert!(pieces.len() < 200_000);
    let fields = BEVY_FLAGS.iter().enumerate();
    let fields = fields.map(|(bit, flag)| {
        format!("{}: bits >> {bit} & 1 == 1,", flag.to_lowercase().replace("__", "_"))
    });
    let fields: String = fields.collect();
    run(
        &built,
        &format!(
            "use shaders::{{mesh, pbr, prepass}};
            macro_rules! variant {{ ($of:ident, $bits:ident) => {{{{ let bits = $bits; $of::Variant::of($of::VariantKey {{ {fields} }}) }}}} }}
            // Two shaders together bind more than the requirements of either.
            let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
            (options.backends, options.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
            let adapter = pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default())).unwrap();
            let required_limits = shaders::REQUIREMENTS.limits(wgpu::Limits {{
                max_uniform_buffers_per_shader_stage: 24,
                max_storage_buffers_per_shader_stage: 16,
                max_storage_buffers_in_vertex_stage: 16,
                max_storage_buffers_in_fragment_stage: 16,
                max_sampled_textures_per_shader_stage: 32,
                max_samplers_per_shader_stage: 32,
                max_buffers_and_acceleration_structures_per_shader_stage: 48,
                ..Default::default()
            }});
            let wanted = wgpu::DeviceDescriptor {{ required_features: device.features(), required_limits, ..Default::default() }};
            let device = &pollster::block_on(adapter.request_device(&wanted)).unwrap().0;
            let (mut random, depth) = (fastrand::Rng::with_seed(1), format::Depth32Float);
            for _ in 0..200 {{
                let bits = random.u32(..);
                let (vertex, fragment) = (mesh::vertex(variant!(mesh, bits)), pbr::fragment(variant!(pbr, bits)));
                let target = [Some(wgpu::TextureFormat::Rgba8Unorm.into())];
                for builder in [
                    RenderPipeline::for_variant(vertex, fragment, &target),
                    RenderPipeline::depth_only_for_variant(prepass::vertex(variant!(prepass, bits)), depth),
                ] {{
                    builder.try_build(device).unwrap_or_else(|error| panic!(\"{{error}}\"));
                }}
            }}"
        ),
    );
}
