//! Matrices. Both kinds are made from columns and give columns back, whatever their memory holds.

use core::{array, fmt};

use bytemuck::{Pod, Zeroable};

use super::{Contents, Fixed, IntoField};

/// A matrix of `C` columns and `R` rows, whose columns lie `STRIDE` scalars apart.
///
/// WGSL's `mat4x4f` is `Matrix<f32, 4, 4>`, and its `mat3x3f` is `Matrix<f32, 3, 3, 4>`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Matrix<T, const C: usize, const R: usize, const STRIDE: usize = R>([[T; STRIDE]; C]);

/// A matrix of `C` columns and `R` rows that is stored row by row, `STRIDE` scalars apart.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct RowMajor<T, const C: usize, const R: usize, const STRIDE: usize = C>([[T; STRIDE]; R]);

macro_rules! matrix {
    ($name:ident, $length:ident, |$column:ident, $row:ident| [$outer:ident][$inner:ident]) => {
        // SAFETY: it is transparent over arrays of `T`.
        unsafe impl<T: Pod, const C: usize, const R: usize, const S: usize> Zeroable
            for $name<T, C, R, S>
        {
        }
        // SAFETY: it is transparent over arrays of `T`.
        unsafe impl<T: Pod, const C: usize, const R: usize, const S: usize> Pod
            for $name<T, C, R, S>
        {
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize> $name<T, C, R, S> {
            /// The matrix with these columns.
            pub fn from_columns(columns: [[T; R]; C]) -> Self {
                const { assert!(S >= $length, "the matrix's stride is too short") };
                let mut matrix = Self::zeroed();
                for ($column, values) in columns.into_iter().enumerate() {
                    for ($row, value) in values.into_iter().enumerate() {
                        matrix.0[$outer][$inner] = value;
                    }
                }
                matrix
            }

            /// The matrix with these rows.
            pub fn from_rows(rows: [[T; C]; R]) -> Self {
                Self::from_columns(transpose(rows))
            }

            /// Its columns.
            pub fn columns(&self) -> [[T; R]; C] {
                array::from_fn(|$column| array::from_fn(|$row| self.0[$outer][$inner]))
            }

            /// Its rows.
            pub fn rows(&self) -> [[T; C]; R] {
                transpose(self.columns())
            }
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize> Contents
            for $name<T, C, R, S>
        {
            const MIN_SIZE: u64 = size_of::<Self>() as u64;
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize> Fixed for $name<T, C, R, S> {}

        impl<T: Pod, const C: usize, const R: usize, const S: usize> Default for $name<T, C, R, S> {
            fn default() -> Self {
                Self::zeroed()
            }
        }

        impl<T, const C: usize, const R: usize, const S: usize> PartialEq for $name<T, C, R, S>
        where
            T: Pod + PartialEq,
        {
            fn eq(&self, other: &Self) -> bool {
                self.columns() == other.columns()
            }
        }

        impl<T, const C: usize, const R: usize, const S: usize> fmt::Debug for $name<T, C, R, S>
        where
            T: Pod + fmt::Debug,
        {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.columns().fmt(f)
            }
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize> From<[[T; R]; C]>
            for $name<T, C, R, S>
        {
            fn from(columns: [[T; R]; C]) -> Self {
                Self::from_columns(columns)
            }
        }

        impl<T: Pod, const C: usize, const R: usize, const S: usize> From<$name<T, C, R, S>>
            for [[T; R]; C]
        {
            fn from(matrix: $name<T, C, R, S>) -> Self {
                matrix.columns()
            }
        }

        impl<T, const C: usize, const R: usize, const S: usize> IntoField<Self>
            for $name<T, C, R, S>
        {
            fn into_field(self) -> Self {
                self
            }
        }

        impl<V, T: Pod, Via, const C: usize, const R: usize, const S: usize>
            IntoField<$name<T, C, R, S>, Via> for [V; C]
        where
            V: IntoField<[T; R], Via>,
        {
            fn into_field(self) -> $name<T, C, R, S> {
                $name::from_columns(self.map(V::into_field))
            }
        }

        #[cfg(feature = "serde")]
        impl<T: Pod, const C: usize, const R: usize, const S: usize> serde::Serialize
            for $name<T, C, R, S>
        where
            [[T; R]; C]: serde::Serialize,
        {
            fn serialize<W: serde::Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
                self.columns().serialize(writer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de, T: Pod, const C: usize, const R: usize, const S: usize> serde::Deserialize<'de>
            for $name<T, C, R, S>
        where
            [[T; R]; C]: serde::Deserialize<'de>,
        {
            fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(reader).map(Self::from_columns)
            }
        }
    };
}
matrix!(Matrix, R, |column, row| [column][row]);
matrix!(RowMajor, C, |column, row| [row][column]);

fn transpose<T: Copy, const A: usize, const B: usize>(lines: [[T; A]; B]) -> [[T; B]; A] {
    array::from_fn(|a| array::from_fn(|b| lines[b][a]))
}

/// Converts between both kinds of matrix and a matrix of a maths library, by columns or by rows.
#[cfg(any(
    feature = "glam-0_32",
    feature = "glam-0_33",
    feature = "glam-0_34",
    feature = "mint-0_5"
))]
macro_rules! foreign_matrix {
    ($foreign:ty, [$scalar:ty; $columns:literal x $rows:literal], $ours:expr, $theirs:expr) => {
        foreign_matrix!($foreign, Matrix<$scalar, $columns, $rows, S>, $ours, $theirs);
        foreign_matrix!($foreign, RowMajor<$scalar, $columns, $rows, S>, $ours, $theirs);
    };
    ($foreign:ty, $matrix:ty, $ours:expr, $theirs:expr) => {
        impl<const S: usize> From<$foreign> for $matrix {
            fn from(matrix: $foreign) -> Self {
                let convert: fn($foreign) -> Self = $ours;
                convert(matrix)
            }
        }

        impl<const S: usize> From<$matrix> for $foreign {
            fn from(matrix: $matrix) -> Self {
                let convert: fn($matrix) -> Self = $theirs;
                convert(matrix)
            }
        }

        impl<const S: usize> IntoField<$matrix> for $foreign {
            fn into_field(self) -> $matrix {
                self.into()
            }
        }
    };
}
#[cfg(any(
    feature = "glam-0_32",
    feature = "glam-0_33",
    feature = "glam-0_34",
    feature = "mint-0_5"
))]
pub(super) use foreign_matrix;

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: [[u8; 3]; 2] = [[1, 2, 3], [4, 5, 6]];

    #[test]
    fn columns_lie_a_stride_apart() {
        let matrix = Matrix::<u8, 2, 3, 4>::from(COLUMNS);
        assert_eq!(bytemuck::bytes_of(&matrix), [1, 2, 3, 0, 4, 5, 6, 0]);
        assert_eq!(matrix.rows(), [[1, 4], [2, 5], [3, 6]]);
    }

    #[test]
    fn a_row_major_matrix_means_the_same() {
        let matrix = RowMajor::<u8, 2, 3, 4>::from(COLUMNS);
        assert_eq!(bytemuck::bytes_of(&matrix), [1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0]);
        assert_eq!(matrix.columns(), COLUMNS);
    }
}
