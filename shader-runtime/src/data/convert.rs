//! What each kind of field can be made from.

use super::F16;

/// A value that can fill a field of type `T`.
///
/// Unlike [`Into`], it converts arrays element by element, so `[glam::Vec3; 4]` fills an
/// `array<vec3f, 4>`.
///
/// Rust lets you implement it for another library's type only if the trait names a type of yours.
/// That is all that `Via` is for, so any type of your crate will do:
///
/// ```
/// # use shader_runtime::data::IntoField;
/// struct Game;
///
/// impl IntoField<f32, Game> for std::time::Duration {
///     fn into_field(self) -> f32 {
///         self.as_secs_f32()
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "the shader declares this field as `{T}`, which `{Self}` does not convert to",
    note = "a glam or mint value needs the feature of shader-runtime for its version: `glam-0_32`, `glam-0_33`, `glam-0_34` or `mint-0_5`",
    note = "for any other type, write `impl IntoField<{T}, Game> for {Self}`, where `Game` is a type of your crate"
)]
pub trait IntoField<T, Via = ()> {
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

impl<V: IntoField<T, Via>, T, Via, const N: usize> IntoField<[T; N], Via> for [V; N] {
    fn into_field(self) -> [T; N] {
        self.map(V::into_field)
    }
}
