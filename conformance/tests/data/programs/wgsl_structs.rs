#![forbid(unsafe_code)]

use shader_runtime::data::bytemuck::{cast, pod_read_unaligned};
use shader_runtime::data::{Contents, RuntimeSized};
use shader_runtime::fields;

mod shaders {
    shader_runtime::include_shaders!();
}
use shaders::*;

fn main() {
    a_scalar_sits_in_a_vector();
    columns_and_elements_are_strided();
    a_header_comes_before_its_elements();
    serde_sees_no_padding();
    let probe = fields!(rust_keywords::Probe { r#in: 1.0, r#dyn: 2.0, r#box: 3.0, r#gen: 4.0 });
    assert_eq!(cast::<_, [f32; 4]>(probe), [1., 2., 3., 4.]);
}

fn a_scalar_sits_in_a_vector() {
    use vec3_then_f32::Lamp;
    const PLAIN: Lamp =
        Lamp { position: [1., 2., 3.], radius: 4., color: [5., 6., 7.], ..Lamp::ZERO };
    let (position, color) = (glam::vec3(1., 2., 3.), mint::Vector3::from([5f32, 6., 7.]));
    let mut lamp = fields!(Lamp { position, radius: 3.0, color });
    lamp.radius += 1.0;
    assert_eq!(cast::<_, [f32; 8]>(lamp), [1., 2., 3., 4., 5., 6., 7., 0.]);
    assert_eq!(lamp, PLAIN);
    assert_eq!(lamp, cast([1f32, 2., 3., 4., 5., 6., 7., 99.]));
    assert_eq!(copy::Lamp::from(lamp).color, lamp.color);
    assert_eq!(Lamp::from(copy::Lamp::default()), Lamp::ZERO);
}

fn columns_and_elements_are_strided() {
    let columns = [[1f32, 2., 3.], [4., 5., 6.], [7., 8., 9.]];
    let expected = [1., 2., 3., 0., 4., 5., 6., 0., 7., 8., 9., 0., 10., 0., 0., 0.];
    let basis = glam::Mat3::from_cols_array_2d(&columns);
    let mut surface = fields!(mat3x3::Surface { basis, gloss: 10.0 });
    assert_eq!(cast::<_, [f32; 16]>(surface), expected);
    assert_eq!(glam::Mat3::from(surface.basis), basis);
    surface.basis = mint::RowMatrix3::from(columns).into();
    assert_eq!(surface.basis.rows(), columns);

    let points = columns.map(glam::Vec3::from);
    let mut path = fields!(array_of_vec3::Path { points, width: 10.0 });
    assert_eq!(cast::<_, [f32; 16]>(path), expected);
    path.points[2][0] = 0.5;
    assert_eq!(cast::<_, [f32; 16]>(path)[8], 0.5);
}

fn a_header_comes_before_its_elements() {
    use runtime_array::{Spark, Sparks};
    let spark = fields!(Spark { position: [1.0; 3], age: 2.0, spin: 3.0 });
    let bytes = Sparks::to_bytes(&fields!(Sparks { count: 2 }), &[spark; 2]);
    assert_eq!((bytes.len(), Sparks::MIN_SIZE), (16 + 2 * 32, 48));
    assert_eq!((bytes[0], pod_read_unaligned::<f32>(&bytes[64..68])), (2, 3.0));

    let bytes = saved::Log::to_bytes(&fields!(saved::Log { time: 1 << 32, count: 2 }), &[3]);
    assert_eq!(pod_read_unaligned::<[u32; 4]>(&bytes), [0, 1, 2, 3]);
    assert_eq!(saved::Aligned::MIN_SIZE, 128);
}

fn serde_sees_no_padding() {
    let option = fields!(saved::Option { id: 7, tint: [0.5, 1.0, 2.0] });
    assert_eq!(serde_json::to_string(&option).unwrap(), r#"{"id":7,"tint":[0.5,1.0,2.0]}"#);
    let level = fields!(saved::Level {
        basis: glam::Mat3::from_rotation_x(1.0),
        points: [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
        heights: [0.25; 40],
        grid: [[1; 33], [2; 33]],
        _padding0: option,
        seed: u64::MAX,
    });
    let mut json = serde_json::to_value(level).unwrap();
    assert_eq!(json["points"], serde_json::json!([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]));
    assert_eq!(serde_json::from_value::<saved::Level>(json.clone()).unwrap(), level);
    json["heights"].as_array_mut().unwrap().pop();
    let error = serde_json::from_value::<saved::Level>(json).unwrap_err();
    assert_eq!(error.to_string(), "invalid length 39, expected an array of length 40");
}
