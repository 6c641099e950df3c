mod shaders {
    shader_runtime::include_shaders!();
}

use shader_runtime::data::{IntoField, Matrix, bytemuck};
use shader_runtime::fields;
use shaders::lamps::{Lamp, Rig};

/// Stands for a library that shader-runtime does not know. Its types must be another crate's.
mod other {
    pub type Vector3 = (f32, f32, f32);
    pub type Matrix4 = Box<[[f32; 4]; 4]>;
}

struct Game;

impl IntoField<[f32; 3], Game> for other::Vector3 {
    fn into_field(self) -> [f32; 3] {
        self.into()
    }
}

impl IntoField<Matrix<f32, 4, 4>, Game> for other::Matrix4 {
    fn into_field(self) -> Matrix<f32, 4, 4> {
        Matrix::from_columns(*self)
    }
}

const TURN: [[f32; 3]; 3] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
const PLACE: [[f32; 4]; 4] = [[1.0, 2.0, 3.0, 4.0], [5.0; 4], [6.0; 4], [7.0; 4]];

#[track_caller]
fn check(lamp: Lamp, rig: Rig) {
    assert_eq!(bytemuck::cast::<_, [f32; 4]>(lamp), [1.0, 2.0, 3.0, 0.5]);
    let columns = TURN.map(|[x, y, z]| [x, y, z, 0.0]);
    let rows = [&columns[..], &PLACE, &[columns[0]; 4]].concat();
    assert_eq!(bytemuck::bytes_of(&rig), bytemuck::cast_slice::<_, u8>(&rows));
}

macro_rules! with_glam {
    ($($glam:ident)*) => {$(
        let position = $glam::Vec3::from(TURN[0]);
        let (turn, place) = ($glam::Mat3::from_cols_array_2d(&TURN), $glam::Mat4::from_cols_array_2d(&PLACE));
        let rig = fields!(Rig { turn, place, joints: [position; 2], axes: [position; 2] });
        assert_eq!($glam::Mat3::from(rig.turn), turn);
        check(fields!(Lamp { position, radius: 0.5 }), rig);
        let format = <$glam::Vec3 as shader_runtime::AttributeType>::FORMAT;
        assert_eq!(format, shader_runtime::VertexFormat::Float32x3);
    )*};
}

fn main() {
    with_glam!(glam_0_32 glam_0_33 glam);

    let (position, place): (other::Vector3, other::Matrix4) = (TURN[0].into(), PLACE.into());
    let rig = fields!(Rig { turn: TURN, place, joints: [position; 2], axes: [position; 2] });
    check(fields!(Lamp { position, radius: 0.5 }), rig);
}
