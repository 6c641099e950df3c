//! Which declarations are one Rust type, and which convert.

use conformance::rustc::Mistake;
use test_kit::Project;

use crate::support::{INCLUDE, assert_clean, bindings, rustc};

const LIGHTS: &str = "
    struct Light { power: f32 }
    struct Lights { all: array<Light, constants::COUNT> }
    @group(0) @binding(0) var<storage> lights: Lights;
    @group(0) @binding(1) var unused: sampler;";

const USER: &str = "
    import package::lib::lights::lights;
    @fragment fn main() { _ = lights.all[0]; }";

const COPY: &str = "
    struct Params { gain: f32 }
    @group(1) @binding(0) var<uniform> params: Params;
    @fragment fn main() {}";

#[test]
fn an_import_is_one_type_and_each_version_of_it_another() {
    let files = [("lib/lights.wgsl", LIGHTS), ("a.wgsl", USER), ("b.wgsl", USER), ("c.wgsl", USER)];
    let built = bindings("defines.COUNT = 2\nshader.c.defines.COUNT = 5", &files).assert_ok();
    let same = "use shaders::*;
        let _ = |it: lib::lights::Group0| -> (a::Group0, b::Group0) { (it.clone(), it) };
        let _ = |it: lib::lights::Light| -> (a::Light, c::Light) { (it, it) };
        let _ = |it: lib::lights::LightsForC| -> c::Lights { it };
        let _ = |it: a::Group0Resources| it.unused.handle().clone();
        const _: () = assert!(size_of::<b::Lights>() == 8 && size_of::<c::Lights>() == 20);";
    assert_clean(&built, same);
    let mistake = Mistake {
        wrong: "let _: shaders::c::Group0 = any::<shaders::a::Group0>()",
        right: "let _: shaders::b::Group0 = any::<shaders::a::Group0>()",
        says: "mismatched types",
    };
    rustc(&built).assert_mistakes(INCLUDE, &[mistake]);
}

#[test]
fn a_package_has_a_module_and_a_shader_can_be_imported() {
    let user = "import engine::sun::sun; import package::own::params;
        @vertex fn main() -> @builtin(position) vec4f { return sun * params.gain; }";
    let project = Project::new()
        .settings("packages.engine = 'vendor'")
        .file("vendor/sun.wgsl", "@group(0) @binding(0) var<uniform> sun: vec4f;")
        .file("shaders/own.wgsl", COPY)
        .file("shaders/user.wgsl", user);
    assert_clean(
        &project.bindings().assert_ok(),
        "use shaders::*;
        let _ = |sun: engine::sun::Group0, own: own::Group1| -> (user::Group0, user::Group1) { (sun, own) };
        let _ = shader_runtime::wgpu_31::RenderPipeline::builder(user::main(), own::main(), ());
        const _: () = assert!(own::Group1::LAYOUT.resources[0].visibility.contains(shader_runtime::Stage::Vertex));",
    );
}

#[test]
fn identical_copies_convert_and_others_do_not() {
    let other = COPY.replace("f32", "u32");
    let built = bindings("", &[("a.wgsl", COPY), ("b.wgsl", COPY), ("c.wgsl", &other)]).assert_ok();
    assert_clean(&built, "let _ = |it: plain::a::Group1| plain::b::Group1::from(it);");
    let mistakes = [
        Mistake {
            wrong: "let _: shaders::b::Params = any::<shaders::a::Params>()",
            right: "let _: shaders::b::Params = any::<shaders::a::Params>().into()",
            says: "mismatched types",
        },
        Mistake {
            wrong: "let _: shaders::c::Group1 = any::<shaders::a::Group1>().into()",
            right: "let _: shaders::b::Group1 = any::<shaders::a::Group1>().into()",
            says: "is not satisfied",
        },
    ];
    rustc(&built).assert_mistakes(INCLUDE, &mistakes);
}
