//! glam's vectors, quaternions and matrices as fields.
//!
//! This file is compiled once for each version of glam that is turned on.

use super::glam;
use crate::data::matrix::foreign_matrix;
use crate::data::{F16, IntoField, Matrix, RowMajor};
use crate::{AttributeType, VertexFormat};

macro_rules! vectors {
    ($($scalar:ty: $($vector:ident $size:literal),*;)*) => {$($(
        impl IntoField<[$scalar; $size]> for glam::$vector {
            fn into_field(self) -> [$scalar; $size] {
                <[_; $size]>::from(self).map(<$scalar>::from)
            }
        }
    )*)*};
}
vectors! {
    f32: Vec2 2, Vec3 3, Vec3A 3, Vec4 4, Quat 4;
    F16: Vec2 2, Vec3 3, Vec3A 3, Vec4 4;
    f64: DVec2 2, DVec3 3, DVec4 4, DQuat 4;
    i8: I8Vec2 2, I8Vec3 3, I8Vec4 4;
    u8: U8Vec2 2, U8Vec3 3, U8Vec4 4;
    i16: I16Vec2 2, I16Vec3 3, I16Vec4 4;
    u16: U16Vec2 2, U16Vec3 3, U16Vec4 4;
    i32: IVec2 2, IVec3 3, IVec4 4;
    u32: UVec2 2, UVec3 3, UVec4 4;
    i64: I64Vec2 2, I64Vec3 3, I64Vec4 4;
    u64: U64Vec2 2, U64Vec3 3, U64Vec4 4;
}

macro_rules! matrices {
    ($($scalar:ty: $($matrix:ident $columns:literal x $rows:literal),*;)*) => {$($(
        foreign_matrix!(
            glam::$matrix,
            [$scalar; $columns x $rows],
            |matrix| Self::from_columns(matrix.to_cols_array_2d()),
            |matrix| Self::from_cols_array_2d(&matrix.columns())
        );
    )*)*};
}
matrices! {
    f32: Mat2 2 x 2, Mat3 3 x 3, Mat3A 3 x 3, Mat4 4 x 4, Affine2 3 x 2, Affine3A 4 x 3;
    f64: DMat2 2 x 2, DMat3 3 x 3, DMat4 4 x 4, DAffine2 3 x 2, DAffine3 4 x 3;
}

macro_rules! attributes {
    ($($vector:ident => $format:ident,)*) => {$(
        impl AttributeType for glam::$vector {
            const FORMAT: VertexFormat = VertexFormat::$format;
        }
    )*};
}
attributes! {
    Vec2 => Float32x2, Vec3 => Float32x3, Vec4 => Float32x4, Quat => Float32x4,
    UVec2 => Uint32x2, UVec3 => Uint32x3, UVec4 => Uint32x4,
    IVec2 => Sint32x2, IVec3 => Sint32x3, IVec4 => Sint32x4,
}
