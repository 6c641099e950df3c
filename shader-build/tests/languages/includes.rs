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
