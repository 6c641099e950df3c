//! Values that lie in memory exactly as a shader reads them.
//!
//! A generated struct is `#[repr(C)]` and [`Pod`], so its bytes go to the GPU as they are. Most of
//! its fields are plain Rust: `f32`, `[f32; 3]`, `[Light; 8]`. The types here stand in where Rust
//! has nothing with the shader's layout.

mod array;
mod contents;
mod convert;
mod half;
mod macros;
mod matrix;
#[cfg(feature = "mint-0_5")]
mod mint_0_5;
mod packed;
mod padding;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod serde_array;

#[cfg(feature = "glam-0_32")]
#[path = "."]
mod glam_0_32 {
    use ::glam_0_32 as glam;
    #[path = "glam.rs"]
    mod fields;
}

#[cfg(feature = "glam-0_33")]
#[path = "."]
mod glam_0_33 {
    use ::glam_0_33 as glam;
    #[path = "glam.rs"]
    mod fields;
}

#[cfg(feature = "glam-0_34")]
#[path = "."]
mod glam_0_34 {
    use ::glam_0_34 as glam;
    #[path = "glam.rs"]
    mod fields;
}

pub use bytemuck::{self, Pod, Zeroable};

pub use array::Array;
#[doc(hidden)]
pub use contents::whole_elements_within;
pub use contents::{Contents, Fixed, RuntimeSized, Strided};
pub use convert::IntoField;
pub use half::F16;
#[doc(hidden)]
pub use macros::{HasFields, check_layout, field_size, with_every_field};
pub use matrix::{Matrix, RowMajor};
pub use packed::Packed;
pub use padding::Padding;
