//! Which marker may stand in for which: `Have: Trait<Wanted>`.
//!
//! rustc reports the innermost bound that fails, so each kind of mistake has a trait of its own
//! that carries its message. Where two traits judge one marker, each lets the other's mistakes
//! pass, so that one mistake gives one error.

use super::sealed::Sealed;
use super::{
    Atomic, Comparison, Depth, Filtering, Float, HitsOnly, NonFiltering, Read, ReadWrite, Sint,
    Uint, UnfilterableFloat, VertexReturn, Write,
};

/// Implements a trait for each marker on the left, once for each marker on its right.
macro_rules! fit {
    ($trait:ident: $($have:ty => $($wanted:ty),+;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl $trait<$wanted> for $have {}
    )+)+};
}
pub(crate) use fit;

#[diagnostic::on_unimplemented(
    message = "wrong texture dimension: the shader declares `{Wanted}`, but this is `{Self}`",
    label = "expected a `{Wanted}` texture"
)]
pub trait Dimension<Wanted>: Sealed {}

#[diagnostic::do_not_recommend]
impl<D: Sealed> Dimension<D> for D {}

#[diagnostic::on_unimplemented(
    message = "wrong sample type: the shader reads `{Wanted}` texels, but this texture holds `{Self}`",
    label = "expected a texture of `{Wanted}` texels"
)]
pub trait SampleType<Wanted>: Sealed {}

fit! { SampleType:
    Float => Float, UnfilterableFloat;
    UnfilterableFloat => Float, UnfilterableFloat;
    Depth => Float, UnfilterableFloat, Depth;
    Sint => Sint;
    Uint => Uint;
}

#[diagnostic::on_unimplemented(
    message = "wrong sample type: the shader may filter this texture, but `{Self}` texels cannot be filtered",
    label = "expected a filterable `Float` texture",
    note = "if the shader never filters it, write `// shader-build: unfilterable` on the line above its declaration",
    note = "a sampler that is used with it then needs `// shader-build: non-filtering`"
)]
pub trait Filterable<Wanted>: Sealed {}

fit! { Filterable:
    Float => Float, UnfilterableFloat, Depth, Sint, Uint;
    UnfilterableFloat => UnfilterableFloat, Depth, Sint, Uint;
    Depth => UnfilterableFloat, Depth, Sint, Uint;
    Sint => Float, UnfilterableFloat, Depth, Sint, Uint;
    Uint => Float, UnfilterableFloat, Depth, Sint, Uint;
}

#[diagnostic::on_unimplemented(
    message = "wrong storage format: the shader declares `{Wanted}`, but this is `{Self}`",
    label = "expected a storage texture of format `{Wanted}`"
)]
pub trait Format<Wanted>: Sealed {}

#[diagnostic::on_unimplemented(
    message = "wrong storage access: the shader needs `{Wanted}`, but this allows only `{Self}`",
    label = "expected `{Wanted}` access"
)]
pub trait Access<Wanted>: Sealed {}

fit! { Access:
    Read => Read;
    Write => Write;
    ReadWrite => Read, Write, ReadWrite;
    Atomic => Read, Write, ReadWrite, Atomic;
}

#[diagnostic::on_unimplemented(
    message = "wrong sampler kind: the shader declares a `{Wanted}` sampler, but this is a `{Self}` sampler",
    label = "expected a `{Wanted}` sampler"
)]
pub trait SamplerKind<Wanted>: Sealed {}

fit! { SamplerKind:
    Filtering => Filtering, NonFiltering;
    NonFiltering => Filtering, NonFiltering;
    Comparison => Comparison;
}

#[diagnostic::on_unimplemented(
    message = "wrong sampler kind: the shader's sampler is non-filtering, but this one filters",
    label = "expected a `NonFiltering` sampler",
    note = "bind a nearest sampler, or take `// shader-build: non-filtering` off the declaration"
)]
pub trait Nearest<Wanted>: Sealed {}

fit! { Nearest:
    Filtering => Filtering, Comparison;
    NonFiltering => Filtering, NonFiltering, Comparison;
    Comparison => Filtering, NonFiltering, Comparison;
}

#[diagnostic::on_unimplemented(
    message = "the shader reads the vertices that a ray hits, but this acceleration structure does not return them",
    label = "expected a `VertexReturn` acceleration structure"
)]
pub trait Vertices<Wanted>: Sealed {}

fit! { Vertices:
    HitsOnly => HitsOnly;
    VertexReturn => HitsOnly, VertexReturn;
}
