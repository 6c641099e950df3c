//! `--depfile`: what a build read, as a rule of Make, which Ninja and CMake read too.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use shader_build::session::Outcome;

use crate::failure::Failure;

/// Writes the rule for `outputs`, and dates them so that a build system judges them rightly.
///
/// An edit to a function leaves the manifest as it was, and so older than its inputs for ever. It
/// gets the time at which a good build `started`, so that an edit during the build is still newer.
/// After a failed build it is older than everything, so that the build is tried again.
pub fn write(
    path: &Path,
    outputs: &[PathBuf],
    outcomes: &[Outcome],
    started: Option<SystemTime>,
) -> Result<(), Failure> {
    let inputs: BTreeSet<_> = outcomes.iter().flat_map(Outcome::dependencies).collect();
    let names = outputs.iter().map(|output| escape(output)).collect::<Result<Vec<_>, _>>()?;
    let mut text = [names.join(&b' '), b":".to_vec()].concat();
    for input in &inputs {
        text.extend([b" \\\n  ".to_vec(), escape(input)?].concat());
    }
    text.push(b'\n');
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| fs::write(path, text))
        .map_err(|error| Failure::io("write", path, &error))?;
    outputs.iter().filter(|output| output.exists()).try_for_each(|output| {
        let file = File::options().write(true).open(output);
        file.and_then(|file| file.set_modified(started.unwrap_or(SystemTime::UNIX_EPOCH)))
            .map_err(|error| Failure::io("set the time of", output, &error))
    })
}

/// As GCC and Clang write a name.
fn escape(path: &Path) -> Result<Vec<u8>, Failure> {
    let (mut text, mut backslashes) = (Vec::new(), 0);
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'\t' => {
                return Err(format!("a depfile cannot hold the name {path:?}").into());
            }
            b'\\' if cfg!(windows) => {
                text.push(b'/');
                continue;
            }
            // Backslashes are only special before a space, and there each is doubled.
            b' ' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'#' => text.push(b'\\'),
            b':' if !cfg!(windows) => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        text.push(byte);
    }
    Ok(text)
}
