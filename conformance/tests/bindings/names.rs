//! Names and comments that are legal in a shader and awkward in Rust.

use std::fs;
use std::process::Command;

use test_kit::{Config, Project, repository};

use crate::support::{INCLUDE, assert_clean, bindings, rustc};

const EMPTY: &str = "@fragment fn main() {}";

const RIVALS: &str = "
    struct Option { Some: f32, Some_: u32, baseColor: f32, größe: f32 }
    struct Group0 { inner: Option }
    struct Shader { _padding0: f32, wide: vec4f }
    struct UBO { value: f32, f: f32 }
    struct Nested { a: array<array<array<array<array<array<mat4x3f, 2>, 2>, 2>, 2>, 2>, 2> }
    struct From { a: u32 }
    struct core { a: From }
    struct str { a: core }
    const PI = 3.14159265;
    const f = 2u;
    const other = true;
    const state = 1;
    const STATE = 2;
    const device = vec2(1, -2);
    const INTERFACE = 7;
    override dyn: bool = true;
    override camelCase: i32 = 1;
    @group(0) @binding(0) var<uniform> gen: Group0;
    @group(0) @binding(1) var<uniform> resources: Shader;
    // shader-build: dynamic-offset
    @group(0) @binding(2) var<uniform> box: UBO;
    @group(0) @binding(3) var<storage> Ok: str;
    @group(0) @binding(4) var<storage> deep: array<array<array<array<mat4x3f, 2>, 2>, 2>>;
    @group(1) @binding(0) var<storage> nested: Nested;
    @fragment fn Group1() {}
    @fragment fn variant() {}
    @fragment fn option() {}
    @fragment fn group1() {}
    @fragment fn fsMain() {}
    @fragment fn fs_main() {}
    @fragment fn in() {}";

const COMMENTS: &str = "
    // ```
    // compile_error!(\"a doctest\");
    // ```
    //
    //     panic!(\"indented\");
    //
    // - See [Missing], <b> and https://example.com
    //   lazily continued */ \u{202e}
    struct Light {
        /// ~~~
        /// \tpanic!();
        power: f32,
    }
    // The only light.
    @group(0) @binding(0) var<uniform> light: Light;
    /* Shades \"it\" \\ */
    @fragment fn main() {}";

#[test]
fn the_probes_are_clean_and_keep_their_names() {
    let built = Project::new().loose_bindings(&[repository("probes/bindings")], &Config::new());
    assert_clean(
        &built.assert_ok(),
        "use shaders::*;
        let _ = rust_keywords::Probe { r#in: 0.0, r#dyn: 0.0, r#box: 0.0, r#gen: 0.0 };
        let _ = trailing_digit::Light2 { color0: [0.0; 4] };
        let _ = |it: trailing_digit::Group0Resources| (it.light1.handle().clone(), trailing_digit::pass2());
        const _: () = assert!(group_gap::Group2::INDEX == 2 && group_gap::Group2::LAYOUT.resources[0].binding == 3);",
    );
}

#[test]
fn the_users_names_win() {
    let files = [
        ("rivals.wgsl", RIVALS),
        ("rivals/UBO.wgsl", EMPTY),
        ("comments.wgsl", COMMENTS),
        ("2d/Post FX.wgsl", EMPTY),
        ("type/type.wgsl", EMPTY),
        ("self.wgsl", EMPTY),
        ("shaders.wgsl", EMPTY),
        ("generated/core.wgsl", EMPTY),
        ("__generated.wgsl", EMPTY),
        ("straße².wgsl", EMPTY),
        ("keys.wgsl", EMPTY),
    ];
    let settings = "targets = ['wgsl', 'spirv', 'msl', 'hlsl']
        shader.keys.variants = { NEW = [true], SHADER = [-1, 1], TYPE = [0.5, 5.0] }
        shader.comments.variants = { 7 = [1], FOO = [1], FROM_SKY = [1], GROUP0_RESOURCES = [1] }";
    assert_clean(
        &bindings(settings, &files).assert_ok(),
        "use crate::shaders::*;
        let _ = rivals::Group0 { inner: rivals::Option { Some_2: 0.0, Some_: 0u32, baseColor: 0.0, größe: 0.0 } };
        let _ = (rivals::__generated::Group0::INDEX, rivals::__generated::INTERFACE.name);
        const _: () = assert!(rivals::INTERFACE == 7 && rivals::F == 2 && rivals::device[1] == -2);
        const _: () = assert!(rivals::STATE == 2 && rivals::STATE2 == 1);
        let _ = (rivals::Group1_(), rivals::Group1::INDEX);
        let _ = (rivals::variant(), rivals::fsMain(), rivals::fs_main(), rivals::r#in());
        let _ = (_2d::Post_FX::main(), r#type::r#type::main(), self_::main(), straße_::main());
        let _ = (generated::core::main(), rivals::UBO::main());
        let _ = keys::main(keys::Variant::new(keys::New::True, keys::Shader2::Minus1, keys::Type::N0Point5));",
    );
}

#[test]
fn two_files_with_one_module_are_both_named() {
    let built = bindings("", &[("a-b.wgsl", EMPTY), ("a_b.wgsl", EMPTY), ("c.wgsl", EMPTY)]);
    let error = built.error().to_string();
    assert!(error.contains("a-b.wgsl") && error.contains("a_b.wgsl"), "{error}");
}

#[test]
fn comments_become_rustdoc_and_stay_text() {
    let built = bindings("", &[("comments.wgsl", COMMENTS)]).assert_ok();
    let text = fs::read_to_string(built.out_dir.join("shader-build/shaders_wgpu_31.rs")).unwrap();
    assert!(text.contains("/// The only light.") && text.contains("a doctest"), "{text}");

    // rustdoc finds doctests without resolving a name, so the comments alone will do.
    let docs = text.lines().map(|line| if line.trim().starts_with("///") { line } else { "" });
    let docs = docs.collect::<Vec<_>>().join("\n").replace("\n\n", "\nconst _: () = ();\n");
    let list = |source: String| {
        fs::write(built.out_dir.join("docs.rs"), source).unwrap();
        let mut rustdoc = Command::new("rustdoc");
        rustdoc.args(["--test", "docs.rs", "--test-args", "--list"]).current_dir(&built.out_dir);
        String::from_utf8(rustdoc.output().unwrap().stdout).unwrap()
    };
    assert!(list(docs.clone()).contains("0 tests"));
    assert!(list(docs.replace("\\`", "`")).contains("1 test"));
}

#[test]
fn a_broken_shader_is_a_compile_error_and_the_rest_are_still_there() {
    let broken = "@fragment fn main() { let quote = \"}; }";
    let built = bindings("", &[("broken.wgsl", broken), ("sound.wgsl", EMPTY)]);
    let outcome =
        rustc(&built).check(&format!("{INCLUDE} fn main() {{ shaders::sound::main(); }}"));
    assert_eq!(outcome.messages.len(), 2, "{}", outcome.report());
    assert!(outcome.messages.iter().all(|message| message.rendered.contains("broken.wgsl:1")));
}

#[test]
fn no_shaders_make_empty_bindings() {
    assert_clean(&bindings("", &[]).assert_ok(), "assert!(shaders::INTERFACES.is_empty());");
}
