//! `#include`, and that the cache follows it.

use test_kit::{Project, Target};

use crate::position;

fn shader(includes: &str) -> String {
    format!(
        "#version 450\n{includes}\nlayout(location = 0) out float x;\nvoid main() {{ x = VALUE; }}\n"
    )
}

#[test]
#[ignore = "needs glslang"]
fn an_edit_rebuilds_its_users_and_no_others() {
    let project = Project::new()
        .settings("include = ['first', 'second']")
        .file("shaders/user.frag", shader("#include <value.h>"))
        .file("shaders/other.frag", shader("#if 0\n#include <value.h>\n#endif\n#define VALUE 0.0"))
        .file("first/unrelated.h", "")
        .file("second/value.h", "#define VALUE 1.0");
    let rebuilt = |project: Project| project.build().assert_ok().recompiled;
    assert_eq!(rebuilt(project.clone()).len(), 2);
    assert_eq!(rebuilt(project.file("second/value.h", "#define VALUE 2.0")), ["user"]);
    assert_eq!(
        rebuilt(project.file("second/value.h", "// Two.\n\n#define VALUE /* ! */ 2.0 // !")),
        [""; 0]
    );
    assert_eq!(rebuilt(project.file("first/value.h", "#define VALUE 3.0")), ["user"]);
    assert_eq!(rebuilt(project.file("second/value.h", "#define VALUE 4.0")), [""; 0]);
}

#[test]
#[ignore = "needs glslang"]
fn files_as_people_save_them_give_the_clean_result() {
    let bytes = |project: Project| project.build().assert_ok().all_artifacts()[0].bytes();
    let clean = bytes(Project::new().file("shaders/a.frag", shader("#define VALUE 1.0")));
    let messy =
        shader("\t#  include /* ? */ \"dossier é\\..\\dossier é/a b.h\"").replace('\n', "\r\n");
    let project = Project::new()
        .file("shaders/mon ombré.FRAG", format!("\u{feff}{}", messy.trim_end()))
        .file("shaders/dossier é/a b.h", "\u{feff}#define VALUE \\\r\n\t1.0 // ça");
    assert_eq!(bytes(project.clone()), clean);

    let built = project.file("shaders/dossier é/a b.h", b"\xff\xfe#\0").build();
    assert!(built.error().message.contains("UTF-16"));
}

#[test]
#[ignore = "needs glslang"]
fn guards_macros_and_open_conditions_are_followed() {
    let includes = "#include \"once.h\"\n#include \"lib/../once.h\"\n#include \"guarded.h\"
        #ifdef GL_NONE_such_extension\n#include \"absent.h\"\n#include \"late.h\"\n#endif
        #include \"late.h\"
        #if __has_include(\"absent.h\") || !__has_include(<late.h>)\n#error wrong\n#endif
        #define NAME(x) #x\n#include NAME(value)";
    let project = Project::new()
        .file("shaders/a.frag", shader(includes))
        .file("shaders/once.h", "#pragma once\n#include \"guarded.h\"\nfloat a;")
        .file("shaders/guarded.h", "#ifndef G_H\n#define G_H\n#include \"once.h\"\n#include \"guarded.h\"\nfloat b;\n#endif")
        .file("shaders/late.h", "#pragma once\nfloat c;")
        .file("shaders/value", "#define VALUE (a + b + c)");
    project.build().assert_ok().artifact("a", Target::Spirv);
}

#[test]
#[ignore = "needs glslang"]
fn runaway_macros_and_brackets_are_refused() {
    let nest = |open: &str, depth| format!("{}1.0{}", open.repeat(depth), ")".repeat(depth));
    for (value, reason) in [(nest("MANY(", 30), "tokens"), (nest("(", 5000), "limit of 200")] {
        let source = shader(&format!("#define MANY(x) x x x x x x x x\n#define VALUE {value}"));
        let built = Project::new().file("shaders/a.frag", source).build();
        assert!(built.error().message.contains(reason), "{}", built.rendered());
    }
}

#[test]
#[ignore = "needs glslang"]
fn what_cannot_be_included_is_refused_at_its_line() {
    let project = Project::new()
        .file("shaders/loop.h", "\n#include \"loop.h\"")
        .file("shaders/open.h", "\n#if 1");
    for level in 0..70 {
        project
            .file(&format!("shaders/deep{level}.h"), format!("\n#include \"deep{}.h\"", level + 1));
        let twice = format!("\n#include \"wide{0}.h\"\n#include \"wide{0}.h\"", level + 1);
        project.file(&format!("shaders/wide{level}.h"), if level < 40 { &twice } else { "" });
    }
    for (name, reason, file) in [
        ("absent.h", "cannot find `absent.h`", "a.frag"),
        ("/absent.h", "absolute", "a.frag"),
        ("loop.h", "includes itself", "loop.h"),
        ("open.h", "no `#endif`", "open.h"),
        ("deep0.h", "limit of 64", "deep63.h"),
        ("wide0.h", "limit of 4096", "wide"),
    ] {
        let built = project.file("shaders/a.frag", shader(&format!("#include \"{name}\""))).build();
        assert!(built.error().message.contains(reason), "{}", built.rendered());
        let (found, line, _) = position(built.error());
        assert!(found.starts_with(file) && line >= 2, "{}", built.rendered());
    }
}

fn holds(project: &Project, name: &str, value: f32) -> bool {
    let bytes = project.build().assert_ok().artifact(name, Target::Spirv).bytes();
    bytes.as_chunks().0.contains(&value.to_le_bytes())
}

#[test]
#[cfg(unix)]
#[ignore = "needs glslang"]
fn the_parent_of_a_linked_folder_is_that_of_the_real_one() {
    let source = shader("#include \"../config.h\"");
    let project = Project::new()
        .file("shaders/lit/a.frag", &source)
        .file("shaders/b.frag", shader("#include \"lit/../config.h\""))
        .file("engine/lit/a.frag", &source);
    for (folder, value) in [("shaders", 1.5), ("engine", 2.5)] {
        project.file(&format!("{folder}/config.h"), "#include \"value.h\"");
        project.file(&format!("{folder}/value.h"), format!("#define VALUE {value}"));
    }
    assert!(holds(&project, "lit/a", 1.5) && holds(&project, "b", 1.5));
    std::fs::remove_dir_all(project.path("shaders/lit")).unwrap();
    std::os::unix::fs::symlink("../engine/lit", project.path("shaders/lit")).unwrap();
    assert!(holds(&project, "lit/a", 2.5) && holds(&project, "b", 2.5));
    assert!(holds(&project.file("engine/value.h", "#define VALUE 3.5"), "lit/a", 3.5));
}

#[test]
#[cfg(unix)]
#[ignore = "needs glslang"]
fn pragma_once_knows_a_file_by_any_path_but_not_its_copy() {
    let header = "#pragma once\nconst float VALUE = 1.5;";
    let names = ["lib/once.h", "linked/once.h", "alias.h", "once.h", "../shaders/lib/once.h"];
    let includes = names.map(|name| format!("#include \"{name}\"")).join("\n");
    let project = Project::new()
        .settings("include = ['shaders/lib']")
        .file("shaders/a.frag", shader(&includes))
        .file("shaders/lib/once.h", header);
    std::os::unix::fs::symlink("lib", project.path("shaders/linked")).unwrap();
    std::os::unix::fs::symlink("lib/once.h", project.path("shaders/alias.h")).unwrap();
    assert!(holds(&project, "a", 1.5));
    std::fs::remove_file(project.path("shaders/alias.h")).unwrap();
    assert!(project.file("shaders/alias.h", header).build().rendered().contains("redefinition"));
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_comment_may_be_in_any_8_bit_encoding() {
    let hlsl = "#include \"value.h\"\nfloat main() : SV_Target { return VALUE; }";
    for (name, source) in [("a.frag", &*shader("#include \"value.h\"")), ("a.frag.hlsl", hlsl)] {
        let build = |comment: &[u8]| {
            let project = Project::new();
            for (name, text) in [(name, source), ("value.h", "#define VALUE 1.5")] {
                project.file(&format!("shaders/{name}"), [comment, text.as_bytes()].concat());
            }
            let built = project.build();
            assert_eq!(built.rendered(), "");
            built.all_artifacts()[0].bytes()
        };
        let clean = build(b"");
        assert_eq!(build(b"// caf\xe9\r\n/* \xa9 \xe9*/"), clean);
        assert_eq!(build(b"// \x93\xfa\x96\x7b\x8c\xea \x95\x5c\x8e\xa6\n"), clean);
    }
}

#[test]
#[ignore = "needs glslang"]
fn a_line_that_a_shift_jis_comment_swallows_is_warned_of() {
    let source = b"#version 450\nlayout(location = 0) out float x;\nvoid main() { x = 1.5; // \x95\x5c\nx = 2.5;\n}";
    let project = Project::new().file("shaders/a.frag", source);
    assert!(holds(&project, "a", 1.5));
    assert_eq!(position(&project.build().diagnostics[0]), ("a.frag", 3, 28));
}

#[test]
#[ignore = "needs glslang"]
fn an_include_in_another_case_names_the_file_on_disk() {
    let project = Project::new().settings("include = ['more']");
    project.file("more/lib/Value.h", "#define VALUE 1.0");
    for name in ["lib/value.h", "Lib/Value.h", "LIB/VALUE.H"] {
        let built = project.file("shaders/a.frag", shader(&format!("#include <{name}>"))).build();
        let said = built.diagnostics[0].message.replace('\\', "/");
        assert!(said.contains("more/lib/Value.h") && said.contains("letter case"), "{said}");
    }
}

#[test]
#[ignore = "needs glslang and DXC"]
fn a_name_that_is_near_an_unused_define_is_warned_of() {
    let project = Project::new().settings("defines = { FOG = true, MAX_LIGHTS = 4, LOD1 = 1 }");
    let warned = |lines: &str| {
        project.file("shaders/a.frag", shader(&format!("{lines}\n#define VALUE 1.0")));
        let first = project.build().assert_ok().diagnostics;
        assert_eq!(project.build().diagnostics, first);
        std::fs::remove_dir_all(project.path("out")).unwrap();
        assert_eq!(project.build().diagnostics, first);
        Vec::from_iter(first.iter().map(|it| (position(it).1, position(it).2)))
    };
    assert_eq!(warned("#ifdef FGO\n#endif\n#ifdef FGO\n#endif"), [(2, 8)]);
    assert_eq!(warned("#if 0\n#elif /* ! */ defined(fog) // FOG\n#endif"), [(3, 23)]);
    assert_eq!(warned("#ifndef MAX_LIGHT\n#define MAX_LIGHT 2\n#endif"), [(2, 9)]);
    assert_eq!(warned("layout(constant_id = 0) const int MAX_LIGHT = 2;"), [(2, 35)]);
    for fine in [
        "#if defined(FGO) || FOG\n#endif",
        "#ifdef FGO\n#endif\n#if 0\nint a = FOG;\n#endif",
        "#ifdef SHADOWS\n#endif\n#if LOD2\n#endif",
        "#define FOV 90\n#if FOV > 60\n#endif",
    ] {
        assert_eq!(warned(fine), [], "{fine}");
    }
    project.file("shaders/a.vert", "#version 450\n#if FOG\n#endif\nvoid main() {}");
    assert_eq!(warned("#ifdef FGO\n#endif"), []);

    project.file("shaders/b.frag.hlsl", "#include \"b.h\"\nfloat main() : SV_Target { return 1; }");
    let built = project.file("shaders/b.h", "\n#ifdef FGO\n#endif").build().assert_ok();
    assert_eq!(position(&built.diagnostics[0]), ("b.h", 2, 8));
    assert!(built.rendered().contains("write `FOG` here"));
}

#[test]
#[ignore = "needs DXC"]
fn an_entry_point_that_a_misspelt_define_leaves_out_is_explained() {
    let source = "#ifdef FGO\n[shader(\"pixel\")] float4 ps() : SV_Target { return 1; }\n#endif";
    let project = Project::new().file("shaders/a.hlsl", source);
    let said = project.settings("defines = { FOG = true }").build().error().to_string();
    assert!(said.contains("the define `FOG` is never used"), "{said}");
}
