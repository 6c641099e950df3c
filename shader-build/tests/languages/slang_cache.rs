//! Slang and the cache, with a script around slangc that counts, meddles or crashes.

use std::fs;

use test_kit::{Built, Project, Target};

use crate::slang::HEAD;
use crate::tools::with_fake_compilers;

/// `script` runs before slangc does, unless that is asked for its version.
fn with_slangc(script: &str, body: impl FnOnce(Project)) {
    let script = format!("[ \"$1\" = -v ] && exec slangc \"$@\"\n{script}\nexec slangc \"$@\"");
    with_fake_compilers(&[], &script, |project| {
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        let source = format!("import the_value;\n{HEAD}void main() {{ result[0] = value(); }}");
        let project = project.settings("targets = ['spirv']\ninclude = ['first', 'second']");
        body(
            project
                .file("shaders/a.slang", source)
                .file("first/other.slang", "")
                .file(VALUE, value(1.5)),
        );
    });
}

const VALUE: &str = "second/the-value.slang";

fn value(number: f32) -> String {
    format!("float value() {{ return {number:?}; }}")
}

fn holds(built: Built, number: f32) -> bool {
    let bytes = built.assert_ok().artifact("a", Target::Spirv).bytes();
    bytes.as_chunks().0.contains(&number.to_le_bytes())
}

#[test]
#[ignore = "needs slangc"]
fn a_variant_costs_one_run_and_a_comment_or_a_new_checkout_none() {
    with_slangc("echo >> \"$PROJECT/runs\"", |project| {
        let runs = |other: Project| {
            other.build().assert_ok();
            fs::read(project.path("runs")).unwrap().len()
        };
        assert_eq!(runs(project.clone()), 1);
        assert_eq!(runs(project.file(VALUE, format!("// One.\n{}", value(1.5)))), 1);
        let settings = "include = ['first', 'second']\ntargets = ['wgsl', 'msl', 'hlsl']";
        assert_eq!(runs(project.settings(settings)), 2);
        assert_eq!(runs(project.settings(&format!("{settings}\nvariants.UNUSED = [1, 2]"))), 2);
        assert_eq!(
            runs(project.settings(&format!("{settings}\nslangc-args = ['-fp-mode', 'precise']"))),
            3
        );

        let moved = Project::new();
        for name in ["Cargo.toml", "cache", "shaders", "first", "second"] {
            fs::rename(project.path(name), moved.path(name)).unwrap();
        }
        assert_eq!(moved.build().assert_ok().compiled, 0);
        assert_eq!(runs(moved), 3);
    });
}

#[test]
#[ignore = "needs slangc"]
fn a_new_file_that_shadows_an_import_is_noticed() {
    with_slangc("", |project| {
        assert!(holds(project.build(), 1.5));
        assert!(holds(project.file("first/the-value.slang", value(2.5)).build(), 2.5));
        assert!(holds(project.file("shaders/the-value.slang", value(3.5)).build(), 3.5));
        assert!(holds(project.file("second/the_value.slang", value(4.5)).build(), 4.5));
    });
}

#[test]
#[ignore = "needs slangc"]
fn an_import_that_changes_during_a_compile_is_not_stored_under_its_old_key() {
    with_slangc(&format!("echo '{}' > \"$PROJECT/{VALUE}\"", value(2.5)), |project| {
        assert!(holds(project.build(), 1.5));
        assert!(holds(project.build(), 2.5));
        assert!(holds(project.file(VALUE, value(1.5)).build(), 1.5));
    });
}

#[test]
#[ignore = "needs slangc"]
fn a_file_that_slangc_finds_by_itself_is_an_error() {
    with_slangc("set -- \"$@\" -I \"$PROJECT/second\"", |project| {
        let built = project.settings("targets = ['spirv']").build();
        assert!(
            built.error().message.contains("the-value.slang, which the build does not know of")
        );
    });
}

#[test]
#[ignore = "needs slangc"]
fn a_crash_of_slangc_is_no_refusal_and_is_not_cached() {
    with_slangc(". \"$PROJECT/fault\"", |project| {
        for (crash, says) in [
            (
                "printf 'E30015\\terror\\t%s\\t1\\t1\\t1\\t2\\tno\\n' \"$1\"; kill -SEGV $$",
                "crashed",
            ),
            ("printf 'E99997\\terror\\t\\t0\\t0\\t0\\t0\\tan exception\\n'; exit 255", "crashed"),
            ("exit 255", "named no error"),
            ("slangc \"$@\"; head -c 200 shader.spv > cut; mv cut shader.spv; exit", "cut short"),
            ("slangc \"$@\"; : > shader.d; exit", "cut short"),
        ] {
            let built = project.file("fault", crash).build();
            assert!(built.error().message.contains(says), "{}", built.rendered());
        }
        assert!(holds(project.file("fault", "").build(), 1.5));
    });
}

/// The slangc of the tests lacks its optimizer, so the script stands in for one that has it.
#[test]
#[ignore = "needs slangc"]
fn a_slangc_that_can_optimize_is_left_to_its_default() {
    let script = "[ \"$1\" = -v ] && echo 'spirv-opt version: 1' && exit
        case \"$*\" in *-O0*) ;; *) echo >> \"$PROJECT/optimized\";; esac\nexec slangc \"$@\" -O0";
    with_fake_compilers(&[], script, |project| {
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        project.file("shaders/a.slang", format!("{HEAD}void main() {{}}"));
        project.settings("targets = ['spirv']\noptimize = 'none'").build().assert_ok();
        assert!(!project.path("optimized").exists());
        project.settings("targets = ['spirv']").build().assert_ok();
        assert_eq!(fs::read(project.path("optimized")).unwrap().len(), 1);
    });
}
