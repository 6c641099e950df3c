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

/// `F0` to `F11`, all at run time.
fn twelve_flags() -> Config {
    let flags = Vec::from_iter((0..12).map(|it| format!("F{it}")));
    let mut config = Config::new();
    flags.iter().for_each(|flag| _ = config.variant(flag, [false, true]));
    config.run_time_variants(flags.iter().map(String::as_str));
    config
}

/// No pair of values shows what these texts depend on. `rare` holds once in 1,024 combinations.
#[test]
fn a_dependence_that_few_combinations_show_is_found_in_the_source() {
    let rare = Vec::from_iter((2..12).map(|it| format!("F{it}"))).join(" && ");
    let constants = "@if(F0) const K = 3.0; @else const K = 5.0;";
    for (declarations, value, on, off) in [
        (constants, "mix(K, 1.0, 0.5)", "2f", "3f"),
        (&*format!("{constants} const L = K * 2.0;"), "mix(L, 2.0, 0.5)", "4f", "6f"),
        ("", "select(5.0, 3.0, constants::F0 && x > 1.0)", "true", "false"),
        ("@if(F0) import package::b::f; @else import package::c::f;", "f()", "0.25", "0.75"),
        ("import package::e::h;", "h()", "0.25", "0.75"),
        ("@if(F0) alias T = i32; @else alias T = u32;", "f32(T(x))", "i32", "u32"),
        (
            "@if(F0) const V = vec3(vec2(1.0, 2.0), 3.0); @else const V = vec3(1.0, 2.0, 4.0);",
            "(V * 2.0).z",
            "6f",
            "V*2.0",
        ),
    ] {
        let source = format!(
            "{declarations} @fragment fn main() -> @location(0) f32 {{
                var x = 0.0; @if({rare}) x = {value}; return x;
            }}"
        );
        let project = Project::new()
            .file("shaders/a.wgsl", &source)
            .file("shaders/e.wgsl", "@publish import package::d::g as h;")
            .file("shaders/d.wgsl", "@publish @if(F0) import package::b::f as g; @publish @else import package::c::f as g;")
            .file("shaders/b.wgsl", "fn f() -> f32 { return 0.25; }")
            .file("shaders/c.wgsl", "fn f() -> f32 { return 0.75; }");
        let built = project.build_with(&twelve_flags()).assert_ok();
        let pieces = built.artifact("a", Target::Wgsl).text();
        // `F0` has the highest bit.
        for (key, wanted, unwanted) in [(0xfff, on, off), (0x7ff, off, on)] {
            let chosen = select(&pieces, key, "main").unwrap().wgsl.replace(".0f", "f");
            let chosen = chosen.replace(' ', "");
            assert!(chosen.contains(wanted) && !chosen.contains(unwanted), "{source}\n{chosen}");
        }
    }
}

/// The copies of `read` are numbered in the order of the calls that a variant has.
#[test]
fn a_call_goes_to_the_copy_for_its_own_pointer() {
    let rare = Vec::from_iter((2..12).map(|it| format!("F{it}"))).join(" && ");
    let source = format!(
        "@group(0) @binding(0) var<storage> first: f32;
        @group(0) @binding(1) var<storage> second: f32;
        @group(0) @binding(2) var<storage> third: f32;
        fn read(cell: ptr<storage, f32>) -> f32 {{ return *cell; }}
        @fragment fn main() -> @location(0) f32 {{
            var x = 0.0;
            @if(F0) x += read(&first);
            @if({rare}) x += read(&second);
            @if(F1) x += read(&third);
            return x;
        }}"
    );
    let built = Project::new().file("shaders/a.wgsl", source).build_with(&twelve_flags());
    let pieces = built.assert_ok().artifact("a", Target::Wgsl).text();
    for key in [0x3ff, 0x7ff, 0xbff, 0xfff, 0x400, 0x800, 0xc00] {
        let chosen = select(&pieces, key, "main").unwrap().wgsl;
        assert!(!literals(&chosen).is_empty());
        let read = ["first", "second", "third"].map(|it| chosen.contains(it));
        assert_eq!(read, [key & 0x800 != 0, key & 0x3ff != 0, key & 0x400 != 0], "{chosen}");
    }
}

#[test]
fn a_call_follows_the_let_that_names_its_pointer() {
    let rare = Vec::from_iter((2..12).map(|it| format!("F{it}"))).join(" && ");
    for argument in ["near", "far"] {
        let source = format!(
            "@group(0) @binding(0) var<storage> first: f32;
            @group(0) @binding(1) var<storage> second: f32;
            fn read(cell: ptr<storage, f32>) -> f32 {{ return *cell; }}
            @fragment fn main() -> @location(0) f32 {{
                var x = 0.0;
                @if(F0) let near = &first; @else let near = &second;
                let far = near;
                @if({rare}) x = read({argument});
                return x;
            }}"
        );
        let built = Project::new().file("shaders/a.wgsl", source).build_with(&twelve_flags());
        let pieces = built.assert_ok().artifact("a", Target::Wgsl).text();
        for (key, unwanted) in [(0xfff, "&second"), (0x7ff, "&first")] {
            let chosen = select(&pieces, key, "main").unwrap().wgsl.replace(' ', "");
            assert!(chosen.contains("read") && !chosen.contains(unwanted), "{chosen}");
        }
    }
}

/// The product is 1 in a single combination, which has every other flag on.
#[test]
fn a_constant_that_is_folded_from_many_flags_is_right_or_refused() {
    let build = |count: u32, start: &str| {
        let each = (0..count).map(|it| {
            let not = if it % 2 == 0 { "" } else { "!" };
            format!("@if({not}F{it}) const K{it} = 1.0; @else const K{it} = 0.0;\n")
        });
        let product = Vec::from_iter((0..count).map(|it| format!("K{it}"))).join(" * ");
        let source = format!(
            "{} const ALL = {start}{product});
            @fragment fn main() -> @location(0) f32 {{ return ALL; }}",
            String::from_iter(each)
        );
        Project::new().file("shaders/a.wgsl", &source).build_with(&twelve_flags())
    };
    let refusal = build(12, "mix(0.0, 7.0, ").rendered();
    assert!(refusal.contains("too many axes") && refusal.contains("const ALL"), "{refusal}");

    let pieces = build(8, "mix(0.0, 7.0, ").assert_ok().artifact("a", Target::Wgsl).text();
    for key in 0..1 << 12 {
        // In the order of their names, `F10` and `F11` come after `F1`.
        let is_one = key & 0b1100_1111_1100 == 0b1000_1010_1000;
        assert_eq!(select(&pieces, key, "main").unwrap().wgsl.contains('7'), is_one, "{key:b}");
    }

    // wgpu computes this one itself.
    let pieces = build(12, "max(0.0, ").assert_ok().artifact("a", Target::Wgsl).text();
    assert!(select(&pieces, 0, "main").unwrap().wgsl.contains("K11)"), "{pieces}");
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
            let required_limits = adapter.limits();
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
