//! Compiled shaders in a game's binary.
//!
//! Each target of each shader is a static of its own that nothing else points to, so the linker
//! keeps only those that the game names.

use core::fmt;
use core::marker::PhantomData;

use crate::{Entry, EntryPoint, Symbol, Target, Usage};

/// One shader's artifacts for one target, such as `lit::SPIRV`.
#[derive(Debug)]
pub struct Artifacts<S> {
    list: ArtifactList,
    shader: PhantomData<S>,
}

impl<S> Artifacts<S> {
    #[doc(hidden)]
    pub const fn new(all: &'static [Artifact], by_variant: &'static [&'static [usize]]) -> Self {
        Self { list: ArtifactList { all, by_variant }, shader: PhantomData }
    }

    /// All of them, each once, even where variants come out the same.
    pub const fn all(&self) -> &'static [Artifact] {
        self.list.all
    }

    /// The artifact that holds `entry` in its variant, and what it is called there.
    ///
    /// # Panics
    /// If `@if` or `#if` leaves the entry point out of that variant, or if the build warned that
    /// this target lacks its stage. Also if only `wgsl` has these values of the run-time axes.
    #[track_caller]
    pub fn get<E: EntryPoint<Shader = S>>(
        &self,
        entry: &Entry<E>,
    ) -> (&'static Artifact, &'static Symbol) {
        let (shader, name) = (E::INTERFACE.name, entry.info().name);
        let found = self.list.find(entry.variant, E::INDEX);
        match found.filter(|(it, _)| entry.is_built_ahead() || it.usage.target == Target::Wgsl) {
            Some(found) => found,
            None => {
                panic!("this variant of `{shader}` has no entry point `{name}` for this target")
            }
        }
    }

    #[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
    pub(crate) const fn list(&self) -> ArtifactList {
        self.list
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArtifactList {
    all: &'static [Artifact],
    by_variant: &'static [&'static [usize]],
}

impl ArtifactList {
    pub(crate) fn find(
        self,
        variant: usize,
        entry_point: usize,
    ) -> Option<(&'static Artifact, &'static Symbol)> {
        self.by_variant[variant].iter().find_map(|&index| {
            let artifact = &self.all[index];
            let mut symbols = artifact.usage.entry_points.iter();
            Some((artifact, symbols.find(|symbol| symbol.entry_point == entry_point)?))
        })
    }
}

/// One compiled file.
#[derive(Clone, Copy)]
pub struct Artifact {
    usage: &'static Usage,
    bytes: &'static [u8],
}

impl Artifact {
    #[doc(hidden)]
    pub const fn new(usage: &'static Usage, bytes: &'static Aligned<[u8]>) -> Self {
        Self { usage, bytes: &bytes.0 }
    }

    /// Its target, features, entry points and slots.
    pub const fn usage(&self) -> &'static Usage {
        self.usage
    }

    /// Its contents, aligned to four bytes.
    pub const fn bytes(&self) -> &'static [u8] {
        self.bytes
    }

    /// Its contents, for `spirv` and `spirv-wgpu`.
    ///
    /// # Panics
    /// For a target whose length is no multiple of four.
    pub fn words(&self) -> &'static [u32] {
        bytemuck::cast_slice(self.bytes)
    }

    /// Its contents, for `msl`, `hlsl`, `glsl-es` and `wgsl`. With run-time axes, give the
    /// [`bytes`](Self::bytes) of `wgsl` to [`Entry::wgsl`] instead.
    ///
    /// # Panics
    /// For a target that is not text.
    pub fn text(&self) -> &'static str {
        str::from_utf8(self.bytes).expect("this artifact is not text")
    }
}

impl fmt::Debug for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Artifact({}, {} bytes)", self.usage.target, self.bytes.len())
    }
}

#[doc(hidden)]
#[repr(C, align(4))]
pub struct Aligned<T: ?Sized>(pub T);

/// The artifact at `$path` under the build script's output, less any WGSL extensions `$implied`.
#[doc(hidden)]
#[macro_export]
macro_rules! __artifact {
    ($usage:expr, $path:literal $(, $implied:path)? $(,)?) => {
        const {
            const BYTES: &$crate::Aligned<[u8]> = &$crate::Aligned({
                let __bytes = *::core::include_bytes!(
                    ::core::concat!(::core::env!("OUT_DIR"), "/shader-build/", $path)
                );
                $(let __bytes = $crate::directives::without(__bytes, $implied);)?
                __bytes
            });
            $crate::Artifact::new(&$usage, BYTES)
        }
    };
}
