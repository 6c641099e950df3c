//! The layout of vertex and instance structs.

use crate::vocabulary::named_enum;

/// A struct that a vertex buffer holds. Bindings make one for each input struct of a vertex
/// shader, and [`vertex!`](crate::vertex!) implements it for a struct of your own.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a vertex struct")]
pub trait Vertex: bytemuck::Pod {
    /// Its fields. The buffer's stride is the struct's size.
    const ATTRIBUTES: &'static [Attribute];
}

/// One field of a [`Vertex`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// The location at which the shader reads it.
    pub location: u32,
    /// In bytes from the start of the struct.
    pub offset: u32,
    /// How it is stored.
    pub format: VertexFormat,
}

impl Attribute {
    /// The field at `offset`, which the shader reads at `location`.
    pub const fn new(location: u32, offset: u32, format: VertexFormat) -> Self {
        Self { location, offset, format }
    }
}

named_enum! {
    /// How a vertex buffer stores one attribute.
    VertexFormat {
        Uint8 = "uint8",
        Uint8x2 = "uint8x2",
        Uint8x4 = "uint8x4",
        Uint16 = "uint16",
        Uint16x2 = "uint16x2",
        Uint16x4 = "uint16x4",
        Sint8 = "sint8",
        Sint8x2 = "sint8x2",
        Sint8x4 = "sint8x4",
        Sint16 = "sint16",
        Sint16x2 = "sint16x2",
        Sint16x4 = "sint16x4",
        Unorm8 = "unorm8",
        Unorm8x2 = "unorm8x2",
        Unorm8x4 = "unorm8x4",
        Unorm16 = "unorm16",
        Unorm16x2 = "unorm16x2",
        Unorm16x4 = "unorm16x4",
        Snorm8 = "snorm8",
        Snorm8x2 = "snorm8x2",
        Snorm8x4 = "snorm8x4",
        Snorm16 = "snorm16",
        Snorm16x2 = "snorm16x2",
        Snorm16x4 = "snorm16x4",
        Float16 = "float16",
        Float16x2 = "float16x2",
        Float16x4 = "float16x4",
        Uint32 = "uint32",
        Uint32x2 = "uint32x2",
        Uint32x3 = "uint32x3",
        Uint32x4 = "uint32x4",
        Sint32 = "sint32",
        Sint32x2 = "sint32x2",
        Sint32x3 = "sint32x3",
        Sint32x4 = "sint32x4",
        Float32 = "float32",
        Float32x2 = "float32x2",
        Float32x3 = "float32x3",
        Float32x4 = "float32x4",
        Float64 = "float64",
        Float64x2 = "float64x2",
        Float64x3 = "float64x3",
        Float64x4 = "float64x4",
        Unorm10_10_10_2 = "unorm10-10-10-2",
        Snorm10_10_10_2 = "snorm10-10-10-2",
        Unorm8x4Bgra = "unorm8x4-bgra",
    }
}

impl VertexFormat {
    /// The bytes that one attribute takes.
    pub const fn size(self) -> u32 {
        let (scalar, components) = self.parts();
        scalar * components
    }

    /// The bytes of a component, and their number.
    pub(crate) const fn parts(self) -> (u32, u32) {
        let mut name = self.name().as_bytes();
        while let [b'a'..=b'z', rest @ ..] = name {
            name = rest;
        }
        let (size, rest) = match name {
            [b'8', rest @ ..] => (1, rest),
            [b'1', b'6', rest @ ..] => (2, rest),
            [b'6', b'4', rest @ ..] => (8, rest),
            [b'3', b'2', rest @ ..] => (4, rest),
            _ => return (4, 1),
        };
        match rest {
            [b'x', digit, ..] => (size, (*digit - b'0') as u32),
            _ => (size, 1),
        }
    }
}

/// A field type from which [`vertex!`](crate::vertex!) knows the format.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no vertex format of its own",
    note = "name one after the location, as in `color => 1 as Unorm8x4`"
)]
pub trait AttributeType {
    /// The format that holds it as it is.
    const FORMAT: VertexFormat;
}

macro_rules! attribute_types {
    (@each $($ty:ty => $format:ident),*) => {$(
        impl AttributeType for $ty {
            const FORMAT: VertexFormat = VertexFormat::$format;
        }
    )*};
    ($($scalar:ty: $one:ident $(, $length:literal $format:ident)*;)*) => {$(
        attribute_types!(@each $scalar => $one $(, [$scalar; $length] => $format)*);
    )*};
}
attribute_types! {
    u8: Uint8, 2 Uint8x2, 4 Uint8x4;
    i8: Sint8, 2 Sint8x2, 4 Sint8x4;
    u16: Uint16, 2 Uint16x2, 4 Uint16x4;
    i16: Sint16, 2 Sint16x2, 4 Sint16x4;
    u32: Uint32, 2 Uint32x2, 3 Uint32x3, 4 Uint32x4;
    i32: Sint32, 2 Sint32x2, 3 Sint32x3, 4 Sint32x4;
    crate::data::F16: Float16, 2 Float16x2, 4 Float16x4;
    f32: Float32, 2 Float32x2, 3 Float32x3, 4 Float32x4;
    f64: Float64, 2 Float64x2, 3 Float64x3, 4 Float64x4;
}

/// `_field` is there only to give the field's type.
#[doc(hidden)]
pub const fn field_attribute<V, F>(
    _field: fn(&V) -> &F,
    location: u32,
    offset: usize,
    format: VertexFormat,
) -> Attribute {
    assert!(size_of::<F>() == format.size() as usize, "a field and its format differ in size");
    Attribute::new(location, offset as u32, format)
}

/// Implements [`Vertex`] for a `Pod` struct of your own, from the location of each field.
///
/// The offsets are the struct's, and the format is the one of the field's type unless `as` names a
/// [`VertexFormat`] of the same size. A field that is not listed is not read.
///
/// ```
/// # use shader_runtime::data::bytemuck;
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Corner { position: [f32; 3], color: [u8; 4] }
/// # unsafe impl bytemuck::Zeroable for Corner {}
/// # unsafe impl bytemuck::Pod for Corner {}
///
/// shader_runtime::vertex!(Corner { position => 0, color => 1 as Unorm8x4 });
/// ```
#[macro_export]
macro_rules! vertex {
    (@format $ty:ty, $field:tt, $format:ident) => { $crate::VertexFormat::$format };
    (@format $ty:ty, $field:tt) => {{
        const fn format<V, F: $crate::AttributeType>(_: fn(&V) -> &F) -> $crate::VertexFormat {
            F::FORMAT
        }
        format(|it: &$ty| &it.$field)
    }};
    ($ty:ty { $($field:tt => $location:literal $(as $format:ident)?),* $(,)? }) => {
        impl $crate::Vertex for $ty {
            const ATTRIBUTES: &'static [$crate::Attribute] = &[$($crate::field_attribute(
                |it: &$ty| &it.$field,
                $location,
                ::core::mem::offset_of!($ty, $field),
                $crate::vertex!(@format $ty, $field $(, $format)?),
            )),*];
        }
    };
}
