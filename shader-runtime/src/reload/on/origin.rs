//! What a game remembers of each shader that it was built with.

use core::fmt;

/// Where a shader came from, and what the game's Rust assumes about it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The folder of the shader's package.
    pub package: &'static str,
    /// The package's name, by which a daemon on another machine knows it.
    pub package_name: &'static str,
    /// The shader's name.
    pub shader: &'static str,
    /// One fact a line.
    pub facts: &'static str,
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.shader, self.package)
    }
}

/// The path comes from cargo, so the generated text is the same in every checkout.
#[doc(hidden)]
#[macro_export]
macro_rules! __origin {
    ($shader:literal; $($fact:literal)*) => {
        $crate::reload::Origin {
            package: ::core::env!("CARGO_MANIFEST_DIR"),
            package_name: ::core::env!("CARGO_PKG_NAME"),
            shader: $shader,
            facts: ::core::concat!($($fact, "\n"),*),
        }
    };
}
