//! mint's vectors, points, quaternions and matrices as fields.

use super::matrix::foreign_matrix;
use super::{IntoField, Matrix, RowMajor};

macro_rules! vectors {
    ($($vector:ident $size:literal),*) => {$(
        impl<V: IntoField<T>, T> IntoField<[T; $size]> for mint::$vector<V> {
            fn into_field(self) -> [T; $size] {
                Into::<[V; $size]>::into(self).into_field()
            }
        }
    )*};
}
vectors!(Vector2 2, Vector3 3, Vector4 4, Point2 2, Point3 3, Quaternion 4);

/// mint's names give the rows first.
macro_rules! matrices {
    ($($by_column:ident $by_row:ident $rows:literal x $columns:literal,)*) => {$(
        matrices!(f32, $by_column $by_row $rows x $columns);
        matrices!(f64, $by_column $by_row $rows x $columns);
    )*};
    ($scalar:ty, $by_column:ident $by_row:ident $rows:literal x $columns:literal) => {
        foreign_matrix!(
            mint::$by_column<$scalar>,
            [$scalar; $columns x $rows],
            |matrix| Self::from_columns(matrix.into()),
            |matrix| matrix.columns().into()
        );
        foreign_matrix!(
            mint::$by_row<$scalar>,
            [$scalar; $columns x $rows],
            |matrix| Self::from_rows(matrix.into()),
            |matrix| matrix.rows().into()
        );
    };
}
matrices! {
    ColumnMatrix2 RowMatrix2 2 x 2,
    ColumnMatrix2x3 RowMatrix2x3 2 x 3,
    ColumnMatrix2x4 RowMatrix2x4 2 x 4,
    ColumnMatrix3x2 RowMatrix3x2 3 x 2,
    ColumnMatrix3 RowMatrix3 3 x 3,
    ColumnMatrix3x4 RowMatrix3x4 3 x 4,
    ColumnMatrix4x2 RowMatrix4x2 4 x 2,
    ColumnMatrix4x3 RowMatrix4x3 4 x 3,
    ColumnMatrix4 RowMatrix4 4 x 4,
}
