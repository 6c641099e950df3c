//! A library's types in the crates that depend on it. Each crate is compiled apart, as by cargo.

use conformance::rustc::Rustc;
use test_kit::session::{Project as Package, Request, Selection, Session};
use test_kit::{Config, Project};

use crate::support::{INCLUDE, assert_clean, bindings, run_with};

const CAMERA: &str = "
    const FLAG_UNLIT = 1u;
    struct Camera { clip_from_world: mat4x4f }
    struct Unbound { tint: vec3f }
    struct NoBuffersType { is_lit: bool }
    @group(0) @binding(0) var<uniform> camera: Camera;
    struct Corner {
        @location(0) at: vec2f,
        // shader-build: format(unorm8x4)
        @location(1) color: vec4f,
    }
    struct Varyings { @builtin(position) clip: vec4f, @location(0) uv: vec2f }";

const QUAD: &str = "
    import package::camera::{camera, Varyings};
    @group(1) @binding(0) var<uniform> scale: vec4f;
    @vertex fn vs(@builtin(vertex_index) index: u32) -> Varyings {
        let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * scale.x;
        return Varyings(camera.clip_from_world * vec4f(uv, 0.0, 1.0), uv);
    }";

const LAVA: &str = "
    import engine::camera::{camera, Corner, Unbound, Varyings};
    import engine::quad::scale;
    @group(2) @binding(0) var<uniform> material: Unbound;
    @vertex fn vs(corner: Corner) -> @builtin(position) vec4f { return corner.color; }
    @fragment fn fs(it: Varyings) -> @location(0) vec4f {
        return camera.clip_from_world[0] * it.uv.x * scale * material.tint.x;
    }";

/// The game's own copy of what the engine has.
const COPY: &str = "
    struct Camera { clip_from_world: mat4x4f }
    @group(0) @binding(0) var<uniform> camera: Camera;
    @fragment fn fs() {}";

/// rustc for a game whose dependency `engine` includes its bindings with this argument.
fn game(engine: &[(&str, &str)], game: &[(&str, &str)], argument: &str) -> (Rustc, Project) {
    let project =
        Project::new().settings("targets = ['wgsl']\n[dependencies]\nengine.path = 'engine'").file(
            "engine/Cargo.toml",
            "[package]\nname = 'engine'\nlinks = 'e'\nmetadata.shaders.library = true",
        );
    for (folder, files) in [("engine/shaders", engine), ("shaders", game)] {
        files.iter().for_each(|(name, text)| _ = project.file(&format!("{folder}/{name}"), text));
    }
    let (session, mut offers) = (Session::with_cache_in(&project.path("cache")), Vec::new());
    for folder in ["engine", ""].map(|it| project.path(it)) {
        let (manifest, plain) = (folder.join("Cargo.toml"), Config::new());
        let package =
            Package::with_libraries(&manifest, &Selection::default(), [&plain; 2], &offers)
                .unwrap();
        let mut request = Request::new(folder.join("out/shader-build"));
        request.bindings = true;
        let outcome = session.build(&package, &request).unwrap();
        assert_eq!(outcome.all_diagnostics().map(ToString::to_string).collect::<String>(), "");
        offers.extend(package.offer());
    }
    let source = format!(
        "//! An engine.\n#![deny(missing_docs)]\n/// Its shaders.\npub mod shaders {{ shader_runtime::include_shaders!({argument}); }}"
    );
    let rustc = Rustc::new().bindings(project.path("engine/out")).with_library("engine", &source);
    (rustc.bindings(project.path("out")), project)
}

const ENGINE: &[(&str, &str)] = &[("camera.wgsl", CAMERA), ("quad.wgsl", QUAD)];
const GAME: &[(&str, &str)] = &[("lava.wgsl", LAVA), ("copy.wgsl", COPY)];

const STRUCTS: &str = "
    use engine::shaders::camera::{Camera, Corner, Unbound};
    let _ = |it: Camera| -> (shaders::lava::Camera, plain::engine::camera::Camera) { (it, it) };
    let _ = |a: Corner, b: Unbound| -> (shaders::lava::Corner, shaders::lava::Unbound) { (a, b) };
    let _ = |it: shaders::copy::Camera| -> shaders::copy::Camera { Camera::from(it).into() };
    const _: () = assert!(engine::shaders::camera::FLAG_UNLIT == 1 && size_of::<Corner>() == 12);";

#[test]
fn the_engines_stage_and_groups_join_the_games() {
    let (rustc, _project) = game(ENGINE, GAME, "wgpu_31");
    rustc.clippy(&format!("{INCLUDE}\nfn main() {{ {STRUCTS} }}")).assert_ok();
    let drawn = run_with(
        &rustc,
        "use engine::shaders::{camera, quad};
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let pipeline = RenderPipeline::builder(quad::vs(), shaders::lava::fs(), [format]).build(device);
        let camera = &Uniform::new(device, &camera::Camera::ZERO);
        let camera = camera::Group0::new(device, camera::Group0Resources { camera });
        let scale = quad::Group1::new(device, quad::Group1Resources { scale: &Uniform::new(device, &[1.0_f32; 4]) });
        let material = &Uniform::new(device, &camera::Unbound::ZERO);
        let material = shaders::lava::Group2::new(device, shaders::lava::Group2Resources { material });
        let mut bundle = device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: &[Some(format)],
            sample_count: 1,
            ..Default::default()
        });
        pipeline.bind(&mut bundle, (&camera, &scale, &material));
        bundle.draw(0..3, 0..1);
        bundle.finish(&Default::default());
        print!(\"drawn\");",
    );
    assert_eq!(drawn, "drawn");
}

#[test]
fn a_library_for_another_engine_still_shares_its_structs() {
    let (rustc, _project) = game(ENGINE, GAME, "");
    let groups = "let _ = |it: engine::shaders::camera::Group0| -> plain::lava::Group0 { it };
        let _ = |it: shaders::lava::Group0| -> shader_runtime::wgpu_31::wgpu::BindGroup { it.into_raw() };";
    rustc.clippy(&format!("{INCLUDE}\nfn main() {{ {STRUCTS} {groups} }}")).assert_ok();
}

#[test]
#[ignore = "needs glslang, DXC and slangc"]
fn a_header_has_its_types_with_no_shader_beside_it() {
    let engine = [
        (
            "sun.h",
            "const int RAYS = 6;\nlayout(set = 0, binding = 0) uniform Sun { vec4 color; } sun;",
        ),
        ("moon.h", "static const int PHASES = 8;\ncbuffer Moon : register(b0) { float4 tint; };"),
        (
            "stars.slang",
            "struct Stars { float4 glow; };\n[vk::binding(0, 0)] ConstantBuffer<Stars> stars;",
        ),
        ("piece.h", "vec4 needs_another_header() { return sun.color; }"),
    ];
    let shaders = [
        (
            "a.frag",
            "#version 450\n#include <engine/sun.h>\nlayout(location = 0) out vec4 o;\nvoid main() { o = sun.color; }",
        ),
        ("b.frag.hlsl", "#include <engine/moon.h>\nfloat4 main() : SV_Target { return tint; }"),
        (
            "c.slang",
            "import engine.stars;\n[shader(\"fragment\")] float4 main() : SV_Target { return stars.glow; }",
        ),
    ];
    let (rustc, _project) = game(&engine, &shaders, "wgpu_31");
    let same = "use engine::shaders::{moon, stars, sun};
        let _ = |a: sun::Sun, b: sun::Group0| -> (shaders::a::Sun, shaders::a::Group0) { (a, b) };
        let _ = |a: moon::Moon, b: moon::Group0| -> (shaders::b::Moon, shaders::b::Group0) { (a, b) };
        let _ = |a: stars::Stars, b: stars::Group0| -> (shaders::c::Stars, shaders::c::Group0) { (a, b) };
        const _: () = assert!(sun::RAYS == 6 && moon::PHASES == 8);";
    rustc.clippy(&format!("{INCLUDE}\nfn main() {{ {same} }}")).assert_ok();
}

#[test]
fn a_files_constants_are_in_its_module_whether_or_not_a_shader_has_them() {
    let flags = "const MAX_LIGHTS = 8u; const UNLIT = 1u; const TAPS = constants::TAPS; const OPEN = constants::UNSET;";
    let lit = "import package::flags::{UNLIT, TAPS};\n@fragment fn fs() { _ = UNLIT; }";
    let files = [
        ("flags.wgsl", flags),
        ("lit.wgsl", lit),
        ("a-b.wgsl", "const A = 1;"),
        ("a_b.wgsl", "const B = 1;"),
    ];
    assert_clean(
        &bindings("defines.TAPS = 5\nshader.lit.defines.TAPS = 9", &files).assert_ok(),
        "use shaders::{flags, lit};
        const _: () = assert!(flags::MAX_LIGHTS == 8 && flags::UNLIT == lit::UNLIT && flags::TAPS == 5 && lit::TAPS == 9);",
    );
}
