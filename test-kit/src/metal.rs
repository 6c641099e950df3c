//! A check of MSL for machines with no Metal compiler: clang, with the headers in `metal/`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{repository, run};

/// Whether the file is well typed as C++ against a stand-in for Metal's library.
pub fn check(path: &Path) -> Result<(), String> {
    check_text(&fs::read_to_string(path).map_err(|error| error.to_string())?)
}

/// As [`check`], for text, which may end in `static_assert`s of the test's own.
pub fn check_text(text: &str) -> Result<(), String> {
    // With no address spaces, naga's two overloads of this helper would be one.
    let text = text.replace("threadgroup A *atomic_ptr", "A **atomic_ptr");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut command = Command::new("clang++");
    // The target is one that has 16-bit floats.
    command.args([
        "-fsyntax-only",
        "-xc++",
        "-std=c++20",
        "--target=aarch64-none-elf",
        "-nostdinc",
    ]);
    command.args([
        "-Wno-everything",
        "-Werror=c++11-narrowing",
        "-ferror-limit=4",
        "-fno-caret-diagnostics",
    ]);
    // As in Metal, `1.0` is a `float`.
    command.args(["-Xclang", "-cl-single-precision-constant"]);
    run(command.arg("-I").arg(repository("test-kit/metal")).arg(file.path())).map(drop)
}
