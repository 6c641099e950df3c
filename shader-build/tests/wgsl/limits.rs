//! Input at the limits builds, input past them is refused, and no input panics.

use test_kit::{Built, Project};

use crate::{MAIN, assert_error, build, project};

fn in_body(body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> x: i32;
         @compute @workgroup_size(1) fn main() {{ {body} }}"
    )
}

fn arms(count: usize) -> String {
    let arms: String = (0..count).map(|arm| format!("if x == {arm} {{ x = 1; }} else ")).collect();
    in_body(&format!("{arms} {{}}"))
}

fn chain(count: usize, first: &str, next: impl Fn(usize, usize) -> String) -> String {
    let rest: String = (0..count).rev().map(|index| next(index + 1, index)).collect();
    format!("{rest} {first} {MAIN}")
}

fn for_all_targets(source: &str) -> Built {
    project(source, &[])
        .settings(r#"targets = ["spirv", "msl", "hlsl", "glsl-es", "wgsl"]"#)
        .build()
}

#[test]
fn the_deepest_that_is_allowed_fits_the_stack() {
    for_all_targets(&arms(1024)).assert_ok();
    for_all_targets(&in_body(&format!("x = x{};", " + x".repeat(1023)))).assert_ok();
    for_all_targets(&in_body(&format!("x = {}x{};", "(".repeat(126), ")".repeat(126)))).assert_ok();
    for_all_targets(&chain(127, "struct S0 { a: f32 }", |a, b| {
        format!("struct S{a} {{ a: S{b} }}")
    }))
    .assert_ok();
    build(&chain(2000, "const C0 = 1u;", |a, b| format!("const C{a} = C{b} + C0;"))).assert_ok();
}

#[test]
fn nested_templates_in_an_imported_file_take_no_search() {
    let nested = format!("{}f32{}", "array<".repeat(60), ", 1>".repeat(60));
    let library = format!("alias T = {nested}; fn unused() {{ f({}1); }}", "a < b, ".repeat(5000));
    project(&format!("alias T = package::b::T; {MAIN}"), &[("b.wesl", &library)])
        .build()
        .assert_ok();
}

#[test]
fn a_long_table_is_not_deep() {
    build(&format!("const TABLE = array({}); {MAIN}", "-1.0,".repeat(2000))).assert_ok();
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for (source, piece) in [
        (arms(1025), "1024 arms"),
        (in_body(&"x = 1;".repeat(300_000)), "1048576 tokens"),
        (in_body(&format!("x = x{};", " + x".repeat(50_000))), "operators"),
        (in_body(&format!("x = {}x;", "- ".repeat(50_000))), "operators"),
        (in_body(&format!("x = x{};", "[0]".repeat(50_000))), "operators"),
        (in_body(&"(".repeat(50_000)), "brackets"),
        (in_body(&"{".repeat(50_000)), "brackets"),
        (
            format!("alias A = {}f32{}; {MAIN}", "array<".repeat(5000), ", 1>".repeat(5000)),
            "brackets",
        ),
        (format!("@if({}A) const B = 1; {MAIN}", "!".repeat(50_000)), "operators"),
        (chain(20_000, "fn f0() {}", |a, b| format!("fn f{a}() {{ f{b}(); }}")), "declarations"),
        (
            chain(5000, "struct S0 { a: f32 }", |a, b| format!("struct S{a} {{ a: S{b} }}")),
            "128 types",
        ),
        (
            chain(28, "struct S0 { a: f32 }", |a, b| format!("struct S{a} {{ a: S{b}, b: S{b} }}")),
            "in full",
        ),
        (chain(40, "const C0 = 1;", |a, b| format!("const C{a} = array(C{b}, C{b});")), "in full"),
    ] {
        assert_error(&build(&source), &[piece, "limit", "a.wgsl:"]);
    }
}

#[test]
fn imports_nest_up_to_their_limit() {
    let project = project(&format!("const A = package::m1::V; {MAIN}"), &[]);
    for index in 1..=256 {
        project.file(
            &format!("shaders/m{index}.wesl"),
            format!("const V = super::m{}::V;", index + 1),
        );
    }
    assert_error(
        &project.file("shaders/m257.wesl", "const V = 1;").build(),
        &["limit of 256 files"],
    );
    project.file("shaders/m256.wesl", "const V = 1;").build().assert_ok();
}

const SEEDS: [&str; 2] = [
    "import package::LIB::{ Light , shade as lit } ; enable f16 ;
     /* é */ const N = constants::N * 2 ; @id(1) override gain : f32 = 1.5 ;
     // shader-build: instance \n struct In { @location(0) at : vec4<f32> , @if(A) @location(1) b : f32 }
     // shader-build: unfilterable , visibility(fragment) \n @group(1) @binding(0) var t : texture_2d<f32> ;
     @vertex fn vs ( in : In ) -> @builtin(position) vec4f { @if( A && ! B ) { return in . at ; } @else return vec4f ( gain ) ; }
     @fragment fn fs ( ) -> @location(0) vec4f { for ( var i = 0 ; i < N ; i ++ ) { } return lit ( Light ( ) ) ; }",
    "@publish import super::LIB::shade as again ; const G = 0 ; struct Light { color : array < vec4f , 2 > }
     /// Docs. \n @group( G ) @binding(0) var < uniform > sun : Light ; const_assert G < 1 ;
     @if( B ) alias T = u32 ; @elif( A ) alias T = i32 ;
     fn shade ( l : Light ) -> vec4f { switch 1 { case 1 , 2 : { } default { } } return l . color [ 0 ] * sun . color [ 1 ] ; }",
];

fn mutate(text: &str, random: &mut fastrand::Rng) -> String {
    let mut words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
    let odd = [
        "@", "@if", "@else", "::", "<", ">", "(", ")", "{", "}", "/*", "*/", "//", "\"", "#", "€",
        ";", "const", "var",
    ];
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        match random.u8(..9) {
            0 | 1 => words[at] = "",
            2 | 3 => words.insert(at, odd[other % odd.len()]),
            4 | 5 => words[at] = words[other],
            6 => words[at] = &words[at][..words[at].floor_char_boundary(other % 8)],
            7 => words.swap(at, other),
            _ => words.truncate(at + 1),
        }
    }
    words.join(" ")
}

#[test]
fn mutants_build_or_get_an_error_with_a_place() {
    let project = Project::new().settings("defines = { A = true, N = 2, gain = 3 }");
    let mut random = fastrand::Rng::with_seed(8);
    for index in 0..1500 {
        let mut files = SEEDS.map(|seed| seed.replace("LIB", &format!("lib{index}")));
        if index > 0 {
            files[index % 2] = mutate(&files[index % 2], &mut random);
        }
        project.file(&format!("shaders/s{index}.wesl"), &files[0]);
        project.file(&format!("shaders/lib{index}.wesl"), &files[1]);
    }
    let built = project.build();
    built.shader("s0");
    assert!(built.shaders.len() > 30 && built.errors().len() > 1000);
    for error in built.errors() {
        let shown = error.to_string();
        assert!(!shown.contains("panic") && shown.contains(".wesl:"), "{shown}");
    }
}
