//! What the build says of wgpu 29 and 30, against what they say themselves.

use std::fs;

use conformance::versions::{VERSIONS, disagreements};
use test_kit::{Config, Project, Target, build_files, repository};

use crate::support::{INCLUDE, bindings, run, rustc};

const TURNED: &str =
    "struct Sprite { turn: mat3x2f, gain: f32 } @group(1) @binding(0) var<uniform> sprite: Sprite;";

const NESTED: &str = "struct Sprite { turn: mat2x2f } struct Scene { sprite: Sprite, gain: f32 }
    @group(1) @binding(0) var<uniform> scene: Scene;";

/// The oldest wgpu that takes a shader, the shader's first declarations, and its body.
const CASES: &[(u32, &str, &str)] = &[
    (
        29,
        "const both = true & false; const any = vec2(true) | vec2(false);",
        "out = u32(both | any.x);",
    ),
    (29, "override on = true;", "out = u32(on & true);"),
    (
        29,
        "enable f16;",
        "let far: f16 = length(vec2(3, 4)); let way: vec2h = normalize(vec2(3, 4));",
    ),
    (
        29,
        "const way = reflect(vec2(1.0), vec2(0.0, 1.0));",
        "const bits = extractBits(255u, 1, 2);",
    ),
    (29, "override bits = 5u;", "out = extractBits(bits, 1, 2);"),
    (29, "requires immediate_address_space, texture_and_sampler_let;", ""),
    (29, "enable wgpu_f64;", "out = u32(f64(out));"),
    (
        29,
        "enable wgpu_binding_array; @group(1) @binding(0) var all: binding_array<sampler, 2>;",
        "",
    ),
    (
        29,
        "enable wgpu_per_vertex; @fragment fn f(@location(0) @interpolate(per_vertex) a: array<f32, 3>) {}",
        "",
    ),
    (29, "@fragment fn f(@location(0) @interpolate(flat,) a: u32) {}", ""),
    (29, "", "loop { let a = out; continuing { let a = a + 1; break if a > 0; } }"),
    (
        29,
        "enable wgpu_ray_query;",
        "var query: ray_query; rayQueryGenerateIntersection(&query, f32(out));",
    ),
    (29, "enable f16;", "out = bitcast<u32>(vec2h(1, 2));"),
    (29, TURNED, "let turn = sprite.turn; out = u32(turn[out].x * sprite.gain);"),
    (30, TURNED, "let copy = sprite; out = u32(copy.gain);"),
    (30, "enable wgpu_int16;", ""),
    (30, "override on = true; override both = on & true;", "out = u32(both);"),
    (
        30,
        "struct Big { all: array<vec4f, 100000000> } @group(1) @binding(0) var<storage> big: Big;",
        "",
    ),
    (30, "enable wgpu_ray_tracing_pipeline; @ray_generation fn start() {}", ""),
    (31, "enable f16;", "out = u32(bitcast<vec2h>(out).y);"),
    (29, NESTED, "out = u32(scene.gain);"),
    (31, NESTED, "out = u32(scene.sprite.turn[1].x);"),
    (31, "enable f16; struct Push { gain: vec2h } var<immediate> push: Push;", ""),
    (31, "override bits = 5u; override some = extractBits(bits, 1, 2);", "out = some;"),
    (31, "enable wgpu_debug_printf;", r#"debugPrintf("%u", out);"#),
    (
        31,
        "enable wgpu_ray_tracing_pipeline; var<incoming_ray_payload> ray: u32;
        @closest_hit @incoming_payload(ray) fn hit(@builtin(hit_barycentrics) at: vec2f) {}",
        "",
    ),
];

fn shader(head: &str, body: &str) -> String {
    format!(
        "{head}\n@group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main() {{ {body} }}"
    )
}

#[test]
fn each_known_difference_is_mended_or_reported() {
    let project = Project::new().settings("targets = ['wgsl']");
    for (index, (_, head, body)) in CASES.iter().enumerate() {
        project.file(&format!("shaders/case{index}.wgsl"), shader(head, body));
    }
    let built = project.build().assert_ok();
    assert_eq!(disagreements(&built.all_artifacts()).join("\n"), "");
    for (index, (oldest, head, body)) in CASES.iter().enumerate() {
        let later = built.artifact(&format!("case{index}"), Target::Wgsl).usage.later_wgpu;
        assert_eq!(later.map_or(29, |it| it.version), *oldest, "{head} {body}");
    }
}

#[test]
fn older_wgpu_agrees_on_the_probes_and_on_the_cases_that_are_run() {
    let list = |folder| fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let folders = list(repository("probes")).chain([repository("conformance/tests/run/cases")]);
    let files = folders.flat_map(list).filter(|it| it.extension().is_some_and(|it| it == "wgsl"));
    let artifacts: Vec<_> = files
        .flat_map(|file| {
            build_files(&[file], Config::new().targets([Target::Wgsl])).all_artifacts()
        })
        .collect();
    assert!(artifacts.len() > 60, "{}", artifacts.len());
    assert_eq!(disagreements(&artifacts).join("\n"), "");
}

#[test]
fn the_bindings_for_too_old_a_wgpu_say_so() {
    let packed = shader("enable f16;", "out = u32(bitcast<vec2h>(out).y);");
    let short = shader("enable wgpu_int16;", "@if(SHORT) { out = u32(u16(out)); }");
    let files = [("short.wgsl", &*short), ("engine.wgsl", &short), ("packed.wgsl", &packed)];
    let settings = "variants.SHORT = [false, true]
        shader.short.run-time-variants = ['SHORT']
        shader.engine.targets = ['spirv']";
    let built = bindings(settings, &files).assert_ok();
    let errors = VERSIONS.map(|version| {
        let outcome = rustc(&built).wgpu(version).check(&format!("{INCLUDE} fn main() {{}}"));
        Vec::from_iter(
            outcome.messages.iter().map(|it| it.rendered.lines().next().unwrap().to_owned()),
        )
    });
    let short = "error: the shader `short` needs wgpu 30 for 16-bit integers, and these bindings are for wgpu";
    let packed = "error: the shader `packed` needs wgpu 31 for a `bitcast` that changes the number \
        of lanes, in `main`, and these bindings are for wgpu";
    let on_29 = vec![format!("{packed} 29"), format!("{short} 29")];
    assert_eq!(errors, [on_29, vec![format!("{packed} 30")], vec![]]);
}

#[test]
fn directives_are_adapted_in_pieces_and_in_minified_text() {
    let text = shader(
        "@if(WIDE) enable wgpu_f64; diagnostic(off, derivative_uniformity); enable wgpu_binding_array, f16;
        @group(1) @binding(0) var all: binding_array<sampler, 2>;",
        "@if(WIDE) { out = u32(f64(out)); }",
    );
    let settings = "variants.WIDE = [false, true]
        shader.pieces.run-time-variants = ['WIDE']
        shader.small.optimize = 'size'";
    let built = bindings(settings, &[("pieces.wgsl", &text), ("small.wgsl", &text)]).assert_ok();
    run(
        &built,
        "macro_rules! load { ($shader:ident) => {
            use shaders::$shader;
            let entry = $shader::main($shader::Variant::of($shader::VariantKey { wide: true }));
            let text = entry.wgsl($shader::WGSL.get(&entry).0.bytes()).unwrap();
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(text) });
            ComputePipeline::builder(entry).build(device);
        } }
        load!(pieces);
        load!(small);",
    );
}
