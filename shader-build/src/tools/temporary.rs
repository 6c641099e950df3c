//! Temporary files. A build with no feature that runs a compiler does without the crate for them.

#[cfg(feature = "outside-compilers")]
pub use tempfile::{tempdir, tempfile};

#[cfg(not(feature = "outside-compilers"))]
pub use self::absent::{tempdir, tempfile};

#[cfg(not(feature = "outside-compilers"))]
mod absent {
    use std::fs::File;
    use std::io::{ErrorKind, Result};
    use std::path::Path;

    pub enum TempDir {}

    impl TempDir {
        pub fn path(&self) -> &Path {
            match *self {}
        }
    }

    pub fn tempdir() -> Result<TempDir> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn tempfile() -> Result<File> {
        Err(ErrorKind::Unsupported.into())
    }
}
