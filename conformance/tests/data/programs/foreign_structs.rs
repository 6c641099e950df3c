use shader_runtime::data::RuntimeSized;
use shader_runtime::data::bytemuck::{bytes_of, cast_slice};
use shader_runtime::fields;

mod shaders {
    shader_runtime::include_shaders!();
}
use shaders::{blocks, packing};

fn main() {
    let block = fields!(blocks::Std140 {
        on: true,
        weights: [1.0, 2.0],
        turn: glam::Mat2::from_cols_array(&[3., 4., 5., 6.]),
        wide: [[7.0, 8.0, 9.0], [10.0, 11.0, 12.0]],
    });
    let expected = [
        [f32::from_bits(1), 0., 0., 0.],
        [1., 0., 0., 0.],
        [2., 0., 0., 0.],
        [3., 4., 0., 0.],
        [5., 6., 0., 0.],
        [7., 10., 0., 0.],
        [8., 11., 0., 0.],
        [9., 12., 0., 0.],
    ];
    assert_eq!(cast_slice::<_, [f32; 4]>(bytes_of(&block)), expected);
    assert_eq!(blocks::Points::STRIDE, 16);

    // HLSL stores a matrix column by column, and fills the last register of a matrix or an array.
    let basis = glam::Mat3::from_cols_array(&[4., 5., 6., 7., 8., 9., 10., 11., 12.]);
    let packing = fields!(packing::Packing {
        weights: [1.0, 2.0],
        after_array: 3.0,
        basis,
        after_matrix: 13.0
    });
    let expected = [
        [1., 0., 0., 0.],
        [2., 3., 0., 0.],
        [4., 5., 6., 0.],
        [7., 8., 9., 0.],
        [10., 11., 12., 13.],
    ];
    assert_eq!(cast_slice::<_, [f32; 4]>(bytes_of(&packing)), expected);
    assert_eq!(glam::Mat3::from(packing.basis.get()), basis);
}
