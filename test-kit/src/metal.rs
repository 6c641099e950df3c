//! MSL for machines with no Metal compiler: clang takes it as C++, over the library in `metal/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use shader_cache::Hasher;

use crate::{repository, run};

const CLANG: &str = "clang++-19";

const LANGUAGE: &[&str] = &[
    "-std=c++20",
    "-nostdinc",
    "-fsigned-char",
    "-fno-exceptions",
    // Swizzles are properties.
    "-fdeclspec",
    // As in Metal, `1.0` is a `float`, and each operation on a `half` is rounded to one.
    "-Xclang",
    "-cl-single-precision-constant",
    "-fexcess-precision=16",
    "-ffp-contract=off",
    "-Wno-everything",
    "-Werror=c++11-narrowing",
    "-fno-caret-diagnostics",
    "-fbracket-depth=2048",
];

const SANITIZER: &[&str] = &[
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent,array-bounds",
    "-fsanitize=float-cast-overflow,bool,return,unreachable,builtin",
    "-fno-sanitize-recover=all",
    "-ftrivial-auto-var-init=pattern",
];

/// The precompiled library. It takes seconds to make, so it is kept for later runs.
static HEADER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut command = clang_without_library();
    command.args(["-xc++-header", "-Xclang", "-fno-pch-timestamp"]);
    kept("metal_stdlib.pch", command.arg(library().join("metal_stdlib")))
});

/// The `main` of every program that runs kernels.
static DISPATCHER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut command = Command::new(CLANG);
    command.args(["-std=c++20", "-Wall", "-Wextra", "-Werror", "-c"]);
    kept("dispatch.o", command.arg(library().join("cpu/dispatch.cpp")))
});

/// Whether the file is well typed as C++ against our version of Metal's library.
pub fn check(path: &Path) -> Result<(), String> {
    check_text(&fs::read_to_string(path).map_err(|error| error.to_string())?)
}

/// As [`check`], for text, which may end in `static_assert`s of the test's own.
pub fn check_text(text: &str) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, without_address_spaces(text)).unwrap();
    verdict(clang().args(["-fsyntax-only", "-ferror-limit=4", "-xc++"]).arg(file.path()))
}

/// With no address spaces, naga's two overloads of one helper would be the same function.
pub fn without_address_spaces(text: &str) -> String {
    text.replace("threadgroup A *atomic_ptr", "A **atomic_ptr")
}

/// Makes a program, with the sanitizer on, from a `.cpp` file that defines the `kernels` of
/// `metal/cpu/calls.h`. `metal/cpu/dispatch.cpp` says how to call it.
pub fn link(source: &Path, program: &Path) -> Result<(), String> {
    let mut command = clang();
    command.args(["-ferror-limit=0", "-o"]);
    verdict(command.args([program, source, &DISPATCHER]))
}

/// What clang says against a shader, less the long command line.
fn verdict(clang: &mut Command) -> Result<(), String> {
    run(clang).map(drop).map_err(|said| said.replace(&format!("{clang:?}"), CLANG))
}

fn library() -> PathBuf {
    repository("test-kit/metal")
}

fn clang_without_library() -> Command {
    let mut command = Command::new(CLANG);
    command.args(LANGUAGE).args(SANITIZER).arg("-I").arg(library());
    command
}

fn clang() -> Command {
    let mut command = clang_without_library();
    command.arg("-include-pch").arg(&*HEADER);
    command
}

/// What `command` writes, under a name that changes with it, with clang and with the library.
fn kept(name: &str, command: &mut Command) -> PathBuf {
    let mut key = Hasher::new("metal library");
    key.field(format!("{command:?}")).field(run(Command::new(CLANG).arg("--version")).unwrap());
    for folder in [library(), library().join("cpu")] {
        let mut paths: Vec<_> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        for path in paths.iter().filter(|path| path.is_file()) {
            key.field(fs::read(path).unwrap());
        }
    }
    let folder = repository("target/metal");
    let path = folder.join(format!("{}-{name}", key.finish()));
    if !path.exists() {
        fs::create_dir_all(&folder).unwrap();
        // Another test program may be making the same file.
        let unfinished = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
        run(command.arg("-o").arg(&unfinished)).unwrap_or_else(|said| panic!("{said}"));
        unfinished.persist(&path).unwrap();
    }
    path
}
