//! Gives the compiler's own source a digest for cache keys, so that two commits with one version
//! number never share an entry.

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut digest = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    add_folder(Path::new("src"), &mut digest)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SOURCE_DIGEST={digest:032x}");
    Ok(())
}

/// FNV-1a: std's hashers may change between releases of Rust.
fn add_folder(folder: &Path, digest: &mut u128) -> io::Result<()> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    paths.sort();
    for path in paths {
        if path.is_dir() {
            add_folder(&path, digest)?;
            continue;
        }
        for byte in fs::read(&path)? {
            // A checkout on Windows may have CRLF.
            if byte != b'\r' {
                *digest = (*digest ^ u128::from(byte)).wrapping_mul(1 << 88 | 0x13b);
            }
        }
    }
    Ok(())
}
