//! Linking: paths, names, groups and the places of errors.

use test_kit::{Built, Level, Project, Stage};

use crate::{MAIN, assert_error, interface, linked, project, resource, resource_names};

fn link(source: &str, others: &[(&str, &str)]) -> Built {
    project(&format!("{source}\n{MAIN}"), others).build()
}

const CAMERA: &str = "
const GROUP = 0;
struct Camera { view: mat4x4f }
/// Where we look from.
@group(0) @binding(0) var<uniform> camera: Camera;
@group(GROUP) @binding(1) var<storage, read_write> visible: array<u32>;
@group(1) @binding(0) var<uniform> other: f32;
fn eye() -> vec4f { return camera.view[3]; }";

#[test]
fn every_form_of_path_resolves() {
    let built = project(
        &format!(
            "import package::lib::{{deep::one::{{A, B as Bee}}, two}}; import engine::light::D;
             import super::F;
             const SUM = A + Bee + two::C + D + package::lib::two::E + F; {MAIN}"
        ),
        &[
            ("lib/deep/one.wesl", "import super::super::two::C; const A = 1; const B = C * 0 + 2;"),
            ("lib/two.wgsl", "@publish import super::three::E; const C = 4;"),
            ("lib/three.WGSL", "const E = 16;"),
            ("package.wesl", "const F = 32;"),
        ],
    )
    .file("vendor/light.wesl", "const D = package::eight::VALUE;")
    .file("vendor/eight.wesl", "const VALUE = 8;")
    .settings(r#"packages = { engine = "vendor" }"#)
    .build();
    let constants = interface(built).constants;
    let sum = constants.iter().find(|it| it.declaration.name == "SUM").unwrap();
    assert_eq!(sum.components, [63.into()]);
}

#[test]
fn a_shader_may_import_the_library_of_its_own_name() {
    assert!(
        linked(link("const A = package::a::B;", &[("a.wesl", "const B = 7;")])).contains("B = 7")
    );
}

#[test]
fn only_what_is_reached_is_linked_under_its_own_name() {
    let library = "enable f16; fn used() -> f16 { return 1h; } fn unused() { nope::broken(); }";
    let text =
        linked(link("import package::b::used as u; fn f() { _ = u(); }", &[("b.wgsl", library)]));
    assert!(text.starts_with("enable f16;") && text.contains("_ = used();"), "{text}");
    assert!(!text.contains("unused"), "{text}");
}

#[test]
fn names_that_clash_keep_their_meanings() {
    let library = "fn helper() -> i32 { return max(1, 2); } fn min() -> i32 { return 3; }
                   const x = 4; struct S { x: i32 }";
    let text = linked(link(
        "fn helper() -> i32 { return package::b::helper() + package::b::min() + min(5, 6); }
         fn max(x: i32) -> i32 { let b_x = package::b::S(x).x; return b_x + package::b::x; }",
        &[("b.wgsl", library)],
    ));
    for piece in [
        "return b_helper() + b_min() + min(5, 6);",
        "fn shader_max(x: i32)",
        "return max(1, 2);",
        "let b_x = S(x).x;",
        "return b_x + b_x_2;",
    ] {
        assert!(text.contains(piece), "{piece} in {text}");
    }
}

#[test]
fn locals_hide_imports_only_in_their_scope() {
    let text = linked(link(
        "import package::b::value as v;
         fn f(p: array<i32, v>) -> i32 {
             for (var v = v; v < 9; v++) { _ = v; }
             { let v = v + 1; _ = v; }
             switch 1 { case v: {} default: {} }
             return v;
         }
         fn g(v: i32) -> i32 { return v; }",
        &[("b.wgsl", "const value = 2;")],
    ));
    assert_eq!(text.matches("value").count(), 6, "{text}");
    assert!(text.contains("for (var v = value; v < 9; v++)") && text.contains("return value;"));
}

#[test]
fn a_name_is_not_found_in_a_file_that_does_not_import_it() {
    let built =
        link("const secret = 1; const A = package::b::B;", &[("b.wgsl", "const B = secret;")]);
    assert_error(&built, &["b.wgsl:1:11", "`secret`"]);
}

#[test]
fn the_interface_has_the_users_names_and_files() {
    let found = interface(link(
        "struct Camera { near: f32 } @group(2) @binding(0) var<uniform> camera: Camera;
         fn f() { _ = package::view::eye(); }",
        &[("view.wesl", CAMERA)],
    ));
    assert_eq!(resource_names(&found), ["camera", "visible", "camera"]);
    let structs = found.structs.iter().map(|it| &it.declaration);
    let structs: Vec<_> = structs.map(|it| (&*it.name, &*it.place.file.relative)).collect();
    assert_eq!(structs, [("Camera", "view.wesl"), ("Camera", "a.wgsl")]);
    assert_eq!(found.resources[0].declaration.docs, "Where we look from.");
}

#[test]
fn an_import_brings_a_whole_group_whether_it_is_used_or_not() {
    for source in [
        "import package::view::camera; fn f() { _ = camera.view; }",
        "import package::view::camera;",
        "import package::view::eye;",
    ] {
        let found = interface(link(source, &[("view.wesl", CAMERA)]));
        assert_eq!(resource_names(&found), ["camera", "visible"], "{source}");
        assert!(found.resources.iter().all(|resource| resource.shared_group));
        let stages = |name| Vec::from(resource(&found, name).visibility);
        assert_eq!(stages("camera"), [Stage::Vertex, Stage::Fragment, Stage::Compute]);
        assert_eq!(stages("visible"), [Stage::Fragment, Stage::Compute]);
    }
}

#[test]
fn a_group_that_is_not_whole_is_not_shared() {
    let own = "import package::view::camera; @group(0) @binding(9) var<uniform> mine: f32;";
    let found = interface(link(own, &[("view.wesl", CAMERA)]));
    assert!(found.resources.iter().all(|resource| !resource.shared_group));

    let library =
        format!("{CAMERA} @group(0) @binding(2) var<uniform> lights: array<vec4f, constants::N>;");
    let built = link("import package::view::camera;", &[("view.wesl", &library)]);
    assert_eq!(built.diagnostics[0].level, Level::Warning);
    assert!(built.rendered().contains("`lights`"));
    assert!(interface(built).resources.iter().all(|resource| !resource.shared_group));
}

#[test]
fn errors_point_into_the_imported_file_and_show_the_way_there() {
    for (library, place, piece) in [
        ("fn c() -> f32 {\n  /* é */ return nope;\n}", "c.wesl:2:18", "`nope`"),
        ("fn c() -> f32 {\n  let x = 1.0;\n  if x {} return x;\n}", "c.wesl:3:", "`c`"),
        ("fn c() -> f32 { return 1; }\nfn unused() { let = 1; }", "c.wesl:2:19", "unexpected"),
        ("#define_import_path c\nfn c() -> f32 { return 1; }", "c.wesl:1:1", "naga_oil"),
        ("fn c() -> f32 { return 1; }\nconst_assert 1 > 2;", "c.wesl:2:14", "const_assert"),
    ] {
        let middle = "\n\nimport super::c::c;\nfn b() -> f32 { return c(); }";
        let built = link(
            "import package::b::b;\nfn c() -> f32 { return b(); }",
            &[("b.wesl", middle), ("c.wesl", library)],
        );
        assert_error(&built, &[place, piece, "imported by shaders/b.wesl:3", "shaders/a.wgsl:1"]);
        assert!(!built.rendered().contains("c_c"), "{}", built.rendered());
    }
}

#[test]
fn what_is_missing_is_named_with_where_we_looked() {
    let library = [("b.wesl", "import super::c::hidden; const light = 1; @if(X) const dark = 1;")];
    for (source, pieces) in [
        (
            "import package::x::y::z; const A = z;",
            &["a.wgsl:1:23", "shaders/x/y.wesl", "shaders/x/y.wgsl"][..],
        ),
        ("import package::x::unused;", &["a.wgsl:1:20", "shaders/x.wesl"]),
        ("import package::b::ligth; const A = ligth;", &["b.wesl declares no `ligth`", "`light`"]),
        ("const A = package::b::dark;", &["a.wgsl:1:11", "`@if`"]),
        ("const A = package::b::hidden;", &["@publish"]),
        ("import engine::b::c; const A = c;", &["no package `engine`", "--package-dir"]),
        ("import package::b::light; const light = 2;", &["already imported"]),
        ("import package::b::{light;", &["a.wgsl:1:26"]),
    ] {
        assert_error(&link(source, &library), pieces);
    }
}

#[test]
fn an_import_may_be_unused_in_this_variant() {
    let library = "@if(FOG) const density = 1;";
    let source = "import package::{b, b::density, folder}; import absent::thing;
                  @if(FOG) const A = density + folder::file::X;";
    link(source, &[("b.wesl", library)]).assert_ok();
}

#[test]
fn a_section_holds_several_declarations() {
    let library = "const A = B + C;
        @if(OFF) { const B = 1; const C = 2; }
        @else { @if(!OFF) import super::c::C; @if(OFF) { const B = 4; } @else const B = 8; }";
    let text = linked(link(
        "const X = package::b::A;",
        &[("b.wesl", library), ("c.wesl", "const C = 16;")],
    ));
    assert!(text.ends_with("const A = B + C;\nconst B = 8;\nconst C = 16;\n"), "{text}");
}

#[test]
fn files_may_import_each_other_but_declarations_may_not() {
    let b = ("b.wesl", "import package::a::BASE; const B = BASE + 1;");
    link("import package::b::B; const BASE = 1; const A = B;", &[b]).assert_ok();
    assert_error(
        &link("import package::b::B; const BASE = B;", &[b]),
        &["cyclic", "a.wgsl", "b.wesl"],
    );
    let ring =
        [("b.wesl", "@publish import super::c::X;"), ("c.wesl", "@publish import super::b::X;")];
    assert_error(&link("const A = package::b::X;", &ring), &["cycle", "b.wesl", "c.wesl"]);
}

#[test]
fn an_edit_to_an_import_rebuilds_its_users_alone() {
    let user = format!("const A = package::lib::B; {MAIN}");
    let project = project(&user, &[("lib.wgsl", "const B = 1;"), ("other.wgsl", MAIN)]);
    project.build().assert_ok();
    assert_eq!(project.file("shaders/lib.wgsl", "const B = 2;").build().recompiled, ["a"]);
    // A `.wesl` file comes before a `.wgsl` one.
    assert!(linked(project.file("shaders/lib.wesl", "const B = 3;").build()).contains("B = 3"));
}

#[test]
fn super_goes_on_upwards_from_a_file_above_the_root() {
    let built = Project::new()
        .file("game/shaders/a.wgsl", format!("const A = super::super::near::B; {MAIN}"))
        .file("game/near.wesl", "const B = super::super::far::C;")
        .file("far.wesl", "const C = 7;")
        .file("game/shaders/far.wesl", "const C = 9;")
        .settings(r#"dir = "game/shaders""#)
        .build();
    assert!(linked(built).contains("C = 7"));
}

#[test]
fn a_slip_in_code_that_is_switched_off_takes_no_other_code_with_it() {
    let built = link("fn f() { var a = 0; @if(OFF) a = 1\n a = 2; }", &[]);
    assert_error(&built, &["a.wgsl:2:2", "expected `;`"]);
}
