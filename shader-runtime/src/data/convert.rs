//! What each kind of field can be made from.

use super::F16;

/// A value that can fill a field of type `T`.
///
/// Unlike [`Into`], it converts arrays element by element, so `[glam::Vec3; 4]` fills an
/// `array<vec3f, 4>`. Implement it for the types of any other maths library.
#[diagnostic::on_unimplemented(
    message = "the shader declares this field as `{T}`, which `{Self}` does not convert to",
    note = "glam and mint values need the features `glam-0_34` and `mint-0_5` of shader-runtime"
)]
pub trait IntoField<T> {
    /// The value as the shader reads it.
    fn into_field(self) -> T;
}

macro_rules! by_from {
    ($($value:ty => $field:ty),*) => {$(
        impl IntoField<$field> for $value {
            fn into_field(self) -> $field {
                self.into()
            }
        }
    )*};
}
by_from!(i8 => i8, u8 => u8, i16 => i16, u16 => u16, i32 => i32, u32 => u32, i64 => i64, u64 => u64);
by_from!(f32 => f32, f64 => f64, F16 => F16, f32 => F16, bool => u32);

impl<V: IntoField<T>, T, const N: usize> IntoField<[T; N]> for [V; N] {
    fn into_field(self) -> [T; N] {
        self.map(V::into_field)
    }
}
