//! The macro that fills a struct, and the one that checks a generated struct's layout.

use bytemuck::Pod;

/// Makes a shader's struct from all of its fields and none of its padding.
///
/// It reads as a struct literal does. Each value is converted by [`IntoField`](crate::data::IntoField),
/// and a field that is left out is an error.
///
/// ```
/// # #[derive(Clone, Copy)]
/// # #[repr(C)]
/// # struct Lamp { position: [f32; 3], radius: f32 }
/// # shader_runtime::__struct_layout! { struct Lamp, size 16, fields 2; position at 0, radius at 12, }
/// let radius = 2.0;
/// let lamp = shader_runtime::fields!(Lamp { position: [0.0, 4.0, 0.0], radius });
/// assert_eq!(lamp.radius, 2.0);
/// ```
#[macro_export]
macro_rules! fields {
    ($($path:ident)::+ { $($field:ident $(: $value:expr)?),* $(,)? }) => {
        $crate::data::with_every_field::<_, { <[&str]>::len(&[$(stringify!($field)),*]) }>(
            #[allow(clippy::needless_update, reason = "only some structs have padding")]
            $($path)::+ {
                $($field: $crate::data::IntoField::into_field($crate::__first!($($value,)? $field)),)*
                ..$($path)::+::ZERO
            },
        )
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first {
    ($first:expr $(, $rest:expr)?) => {
        $first
    };
}

/// A generated struct with `COUNT` fields besides its padding.
#[diagnostic::on_unimplemented(
    message = "a field of `{Self}` is missing: the shader declares more than the {COUNT} named here",
    label = "name every field"
)]
pub trait HasFields<const COUNT: usize> {}

/// Compiles only if `COUNT` fields are all that `T` has.
pub fn with_every_field<T: HasFields<COUNT>, const COUNT: usize>(value: T) -> T {
    value
}

/// The size of a field, which must be `Pod`.
pub const fn field_size<S, F: Pod>(_: fn(&S) -> &F) -> usize {
    size_of::<F>()
}

/// Asserts a struct's size and offsets, and implements the traits that follow from them.
///
/// A shader's constant would capture a local of the same name, so the only local here is `value`,
/// which the generator keeps free.
#[doc(hidden)]
#[macro_export]
macro_rules! __struct_layout {
    (
        struct $name:ident, size $size:literal, fields $count:literal;
        $($field:ident at $offset:literal,)*
    ) => {
        $crate::__struct_layout!(@pod $name $size $count $($field $offset)*);

        impl $crate::data::Contents for $name {
            const MIN_SIZE: u64 = $size;
        }

        impl $crate::data::Fixed for $name {}
    };
    (
        struct $name:ident, size $size:literal, fields $count:literal;
        $($field:ident at $offset:literal,)*
        [$element:ty], stride $stride:literal, binding at least $least:literal
    ) => {
        $crate::__struct_layout!(@pod $name $size $count $($field $offset)*);

        impl $crate::data::Contents for $name {
            const MIN_SIZE: u64 = $least;

            fn size_within(value: u64) -> u64 {
                $crate::data::whole_elements_within::<Self>(value)
            }
        }

        impl $crate::data::RuntimeSized for $name {
            type Header = Self;
            type Element = $element;
            const STRIDE: u64 = $stride;
        }
    };
    (@pod $name:ident $size:literal $count:literal $($field:ident $offset:literal)*) => {
        // One call and no `assert!`: rustc expands this for every struct in every build of the game.
        const _: () = $crate::data::check_layout::<$name>($size, &[$((
            ::core::mem::offset_of!($name, $field),
            $offset,
            $crate::data::field_size(|value: &$name| &value.$field),
        )),*]);

        // SAFETY: each of the fields above is `Pod`, and together they fill the struct.
        unsafe impl $crate::data::Zeroable for $name {}
        // SAFETY: as for `Zeroable`.
        unsafe impl $crate::data::Pod for $name {}

        impl $name {
            /// Every field zero. A literal that ends in `..Self::ZERO` names no padding.
            // SAFETY: it is `Zeroable`.
            pub const ZERO: Self = unsafe { ::core::mem::zeroed() };
        }

        impl $crate::data::HasFields<$count> for $name {}

        impl $crate::data::IntoField<Self> for $name {
            fn into_field(self) -> Self {
                self
            }
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self::ZERO
            }
        }
    };
}

/// Asserts that `S` has `size` bytes and that `fields` fill them. Each field is given as its offset
/// in Rust, its offset in the shader and its size.
pub const fn check_layout<S>(size: usize, mut fields: &[(usize, usize, usize)]) {
    let mut end = 0;
    while let [(offset, declared, size), rest @ ..] = fields {
        assert!(*offset == *declared && *offset == end, "a field is not where the shader has it");
        end += *size;
        fields = rest;
    }
    assert!(end == size && size_of::<S>() == size, "the struct does not have the shader's size");
}

#[test]
fn a_layout_with_a_gap_or_a_moved_field_is_refused() {
    let passes = |size, fields: &[_]| {
        std::panic::catch_unwind(|| check_layout::<[u32; 2]>(size, fields)).is_ok()
    };
    assert!(passes(8, &[(0, 0, 4), (4, 4, 4)]));
    assert!(!passes(8, &[(0, 0, 2), (4, 4, 4)]));
    assert!(!passes(8, &[(0, 0, 4), (4, 6, 4)]));
    assert!(!passes(8, &[(0, 0, 4)]));
    assert!(!passes(4, &[(0, 0, 4)]));
}
