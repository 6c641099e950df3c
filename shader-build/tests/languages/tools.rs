//! Compilers that are missing, slow, hung or broken.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use test_kit::{Built, Project, Target, run};

const SHADER: &str = "#version 450\n#include \"value.h\"\nlayout(location = 0) out float x;\nvoid main() { x = VALUE; }";
const FAKE: &str = "SHADER_GLSLANG";

/// Tests share one environment, so `body` runs in a process of its own, with a script for each compiler.
/// The script starts in a folder of its own and finds the project in `$PROJECT`.
pub fn with_fake_compilers(variables: &[(&str, &str)], script: &str, body: impl FnOnce(Project)) {
    if std::env::var_os("SHADER_TEST_CHILD").is_some() {
        let project = Project::new()
            .file("shaders/a.frag", SHADER)
            .file("shaders/value.h", "#define VALUE 1.0");
        let path = std::env::var(FAKE).unwrap();
        if !script.is_empty() {
            fs::write(
                &path,
                format!("#!/bin/sh\nPROJECT='{}'\n{script}", project.path("").display()),
            )
            .unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        return body(project);
    }
    let (scratch, test) = (Project::new(), std::thread::current());
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", test.name().unwrap(), "--include-ignored"]);
    command
        .env("SHADER_TEST_CHILD", "1")
        .env(FAKE, scratch.path("glslang"))
        .envs(variables.iter().copied());
    command.envs(["SHADER_DXC", "SHADER_SLANGC"].map(|name| (name, scratch.path("glslang"))));
    let output = run(&mut command).unwrap_or_else(|output| panic!("{output}"));
    assert!(output.contains("1 passed"), "{output}");
}

#[test]
fn a_missing_compiler_is_an_error_that_says_how_to_install_it() {
    with_fake_compilers(&[], "", |project| {
        let built =
            project.file("shaders/b.wgsl", "@compute @workgroup_size(1) fn main() {}").build();
        assert!(built.error().to_string().contains("install the Vulkan SDK"));
        built.artifact("b", Target::Wgsl);
    });
}

#[test]
fn a_hung_compiler_is_stopped_with_all_that_it_started() {
    let script =
        "[ \"$1\" = --version ] && echo fake && exit\nsleep 600 & echo $! > \"$PROJECT/pid\"; wait";
    with_fake_compilers(&[("SHADER_TOOL_TIMEOUT", "2")], script, |project| {
        assert!(project.build().error().message.contains("did not finish in 2 s"));
        let pid = fs::read_to_string(project.path("pid")).unwrap();
        let state =
            run(Command::new("ps").args(["-o", "state=", "-p", pid.trim()])).unwrap_or_default();
        assert!(!state.starts_with('S'), "it still sleeps");
    });
}

#[test]
fn a_compiler_that_crashes_or_writes_nothing_is_an_error() {
    let script = "[ \"$1\" = --version ] && echo fake && exit\n[ -e \"$PROJECT/crash\" ] && echo ouch && kill -SEGV $$\ntrue";
    with_fake_compilers(&[], script, |project| {
        assert!(project.build().error().message.contains("named no error"));
        assert!(project.file("crash", "").build().error().to_string().contains("ouch"));
    });
}

#[test]
#[ignore = "needs glslang"]
fn a_file_that_changes_during_a_compile_is_not_stored_under_its_old_key() {
    let script = "[ \"$1\" = --version ] || echo '#define VALUE 2.0' > \"$PROJECT/shaders/value.h\"\nexec glslang \"$@\"";
    with_fake_compilers(&[], script, |project| {
        let holds = |built: Built, value: f32| {
            let bytes = built.assert_ok().artifact("a", Target::Spirv).bytes();
            bytes.as_chunks().0.contains(&value.to_le_bytes())
        };
        assert!(holds(project.build(), 1.0));
        assert!(holds(project.build(), 2.0));
        assert!(holds(project.file("shaders/value.h", "#define VALUE 1.0").build(), 1.0));
    });
}

#[test]
#[ignore = "needs glslang"]
fn a_hit_or_a_comment_compiles_nothing_and_a_new_version_compiles_again() {
    let script =
        "[ \"$1\" = --version ] && echo 1 && exit\necho >> \"$PROJECT/runs\"\nexec glslang \"$@\"";
    with_fake_compilers(&[], script, |project| {
        let runs = |project: Project| {
            project.build().assert_ok();
            fs::read(project.path("runs")).unwrap().len()
        };
        assert_eq!(runs(project.clone()), 1);
        assert_eq!(runs(project.settings("variants = { UNUSED = [1, 2] }")), 1);
        assert_eq!(runs(project.file("shaders/value.h", "// One.\n#define VALUE 1.0")), 1);
        let path = std::env::var(FAKE).unwrap();
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("echo 1", "echo 22")).unwrap();
        assert!(runs(project) > 1);
    });
}

const HLSL: &str = "float4 main() : SV_Target { return 0.25; }";
/// Ways for a script to end that say nothing about the shader.
const CRASHES: &[&str] = &[
    "kill -SEGV $$",
    "echo 'error: needs SPIR-V 1.4, is required for it' >&2; kill -KILL $$",
    "echo 'ERROR: needs SPIR-V 1.4' >&2; exit 134",
    "echo 'Internal compiler error: access violation' >&2; exit 5",
    "echo 'error: out of memory' >&2; exit 1",
    "exit 1",
    "$REAL \"$@\"; head -c 200 shader.out > cut; mv cut shader.out",
    "$REAL \"$@\"; : > shader.out",
];

/// Runs the real compiler, but the file `fault` in its place where the file `when` says so.
fn faulty(real: &str) -> String {
    format!(
        "REAL={real}\n[ -e \"$PROJECT/fault\" ] && . \"$PROJECT/when\" && . \"$PROJECT/fault\" && exit
        exec $REAL \"$@\""
    )
}

/// Each crash of the runs whose arguments have `mark` fails the build, and leaves no trace in the cache.
fn check_crashes(project: &Project, mark: &str, target: Target) {
    let result = |built: Built| {
        let artifact = built.assert_ok().artifact("a", target);
        (artifact.bytes(), artifact.usage)
    };
    let forget = || ["cache", "out"].map(|folder| fs::remove_dir_all(project.path(folder)).ok());
    let clean = result(project.build());
    forget();
    project.file("when", format!("case \"$*\" in *{mark}*) true;; *) false;; esac"));
    for crash in CRASHES {
        let built = project.file("fault", format!("{crash}; exit")).build();
        let says = |text| built.error().message.contains(text);
        assert!(says("crashed") || says("cut short") || says("named no error"), "{crash}");
    }
    fs::remove_file(project.path("fault")).unwrap();
    assert_eq!(result(project.build()), clean);
    forget();
}

#[test]
#[ignore = "needs glslang"]
fn a_crash_of_glslang_raises_no_version_and_is_not_cached() {
    with_fake_compilers(&[], &faulty("glslang"), |project| {
        check_crashes(&project, "vulkan1.0", Target::Spirv);
    });
}

#[test]
#[ignore = "needs DXC"]
fn a_crash_of_dxc_raises_no_version_and_is_not_cached() {
    with_fake_compilers(&[], &faulty("dxc"), |project| {
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        check_crashes(&project.file("shaders/a.frag.hlsl", HLSL), "vulkan1.0", Target::Spirv);
        fs::remove_file(project.path("shaders/a.frag.hlsl")).unwrap();
        project.file("shaders/a.wgsl", "@compute @workgroup_size(1) fn main() {}");
        check_crashes(&project.settings("targets = ['dxil']"), "cs_6_0", Target::Dxil);
    });
}

#[test]
fn a_time_out_raises_no_shader_model() {
    let script = "case \"$*\" in *cs_6_0*) sleep 600;; --version) echo 1; exit;; esac\n: > \"$PROJECT/raised\"";
    with_fake_compilers(&[("SHADER_TOOL_TIMEOUT", "2")], script, |project| {
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        project.file("shaders/a.wgsl", "@compute @workgroup_size(1) fn main() {}");
        let built = project.settings("targets = ['dxil']").build();
        assert!(built.error().message.contains("did not finish"));
        assert!(!project.path("raised").exists());
    });
}

#[test]
#[ignore = "needs glslang"]
fn an_edit_to_a_wrapper_or_to_what_it_wraps_gives_a_new_artifact() {
    with_fake_compilers(&[], "exec \"$(dirname \"$0\")/inner\" \"$@\"", |project| {
        let outer = std::path::PathBuf::from(std::env::var(FAKE).unwrap());
        let inner = outer.with_file_name("inner");
        let wrap = |path, program: &str, option: &str| {
            let text = format!("#!/bin/sh\nexec {program} {option} \"$@\"");
            fs::write(path, text).unwrap();
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        };
        let holds = |value: f32| {
            let bytes = project.build().assert_ok().artifact("a", Target::Spirv).bytes();
            bytes.as_chunks().0.contains(&value.to_le_bytes())
        };
        project.file("shaders/value.h", "");
        for value in [1.5, 2.5] {
            wrap(&inner, "glslang", &format!("-DVALUE={value}"));
            assert!(holds(value));
        }
        for value in [3.5, 4.5] {
            wrap(&outer, "glslang", &format!("-DVALUE={value}"));
            assert!(holds(value));
        }
    });
}

#[test]
#[ignore = "needs DXC"]
fn dxc_of_one_commit_shares_its_entries_between_platforms() {
    let script = "[ \"$1\" = --version ] && exec cat \"$PROJECT/version\"\nexec dxc \"$@\"";
    with_fake_compilers(&[], script, |project| {
        fs::remove_file(project.path("shaders/a.frag")).unwrap();
        project.settings("targets = ['dxil']").file("shaders/a.frag.hlsl", HLSL);
        let compiled = |version: &str| {
            let path = std::env::var(FAKE).unwrap();
            fs::write(&path, fs::read(&path).unwrap()).unwrap();
            project.file("version", version).build().assert_ok().compiled
        };
        assert_eq!(compiled("libdxcompiler.so: 1.8(dev;4820-b4711839); libdxil.so: 1.8"), 1);
        assert_eq!(compiled("dxcompiler.dll: 1.8 - 1.8.2502.8 (b4711839e)\r\n"), 0);
        assert_eq!(compiled("dxcompiler.dll: 1.8 - 1.8.2505.32 (b106a961d)"), 1);
    });
}

#[test]
#[ignore = "needs glslang"]
fn an_upgrade_of_what_a_wrapper_finds_through_a_variable_is_seen() {
    with_fake_compilers(&[], "exec \"${PROJECT}/sdk/compiler\" \"$@\"", |project| {
        let compiled = |version: &str| {
            let text = format!(
                "#!/bin/sh\n[ \"$1\" = --version ] && echo {version} && exit\nexec glslang -DVALUE={version} \"$@\""
            );
            project.file("sdk/compiler", text).file("shaders/value.h", "");
            let runnable = fs::Permissions::from_mode(0o755);
            fs::set_permissions(project.path("sdk/compiler"), runnable).unwrap();
            // Only then is a version remembered.
            std::thread::sleep(std::time::Duration::from_millis(80));
            project.build().assert_ok().compiled
        };
        assert_eq!(["1.5", "1.5", "2.5"].map(compiled), [1, 0, 1]);
    });
}
