//! Mistakes with structs and buffers that must not compile, each beside its correction.

use conformance::rustc::{Mistake, Rustc};
use test_kit::Project;

const SHADER: &str = "
struct Lamp { position: vec3f, radius: f32, color: vec3f }
struct Fog { color: vec4f, range: vec4f }
struct Sparks { count: u32, items: array<vec4f> }
@group(0) @binding(0) var<uniform> lamp: Lamp;
@group(1) @binding(0) var<storage> fog: Fog;
@group(2) @binding(0) var<storage, read_write> sparks: Sparks;
// shader-build: dynamic-offset
@group(3) @binding(0) var<uniform> lamps: Lamp;
@group(4) @binding(0) var<storage> points: array<vec3f>;
@compute @workgroup_size(1) fn main() {}
";

const PRELUDE: &str = "
mod shaders { shader_runtime::include_shaders!(wgpu_31); }
use shaders::lit::*;
use shader_runtime::{data::Strided, fields, texture::Read, wgpu_31::{Dynamic, Storage, Uniform}};
";

#[test]
fn mistakes_do_not_compile() {
    let mistakes = [
        Mistake {
            wrong: "fields!(Lamp { position: [0.0; 3], radius: 1.0 })",
            right: "fields!(Lamp { position: [0.0; 3], radius: 1.0, color: [1.0; 3] })",
            says: "is missing: the shader declares more than the 2 named here",
        },
        Mistake {
            wrong: "fields!(Fog { color: glam::Vec3::ONE, range: [0.0; 4] })",
            right: "fields!(Fog { color: glam::Vec4::ONE, range: [0.0; 4] })",
            says: "the shader declares this field as `[f32; 4]`",
        },
        Mistake {
            wrong: "Group0Resources { lamp: &any::<Uniform<Fog>>() }",
            right: "Group0Resources { lamp: &any::<Uniform<Lamp>>() }",
            says: "the shader declares a uniform buffer of",
        },
        Mistake {
            wrong: "Group0Resources { lamp: &any::<Storage<Lamp>>() }",
            right: "Group0Resources { lamp: &Uniform::new(any(), &Lamp::ZERO) }",
            says: "the shader declares a uniform buffer of",
        },
        Mistake {
            wrong: "Group0Resources { lamp: &any::<wgpu::Buffer>() }",
            right: "Group0Resources { lamp: &Uniform::<Lamp>::from_range(any(), any(), ..).unwrap() }",
            says: "the shader declares a uniform buffer of",
        },
        Mistake {
            wrong: "Group1Resources { fog: &any::<Uniform<Fog>>() }",
            right: "Group1Resources { fog: &any::<Storage<Fog>>().read_only() }",
            says: "the shader declares a storage buffer of",
        },
        Mistake {
            wrong: "Group2Resources { sparks: &any::<Storage<Sparks, Read>>() }",
            right: "Group2Resources { sparks: &any::<Storage<Sparks>>() }",
            says: "the shader declares a writable storage buffer of",
        },
        Mistake {
            wrong: "Group0Resources { lamp: &any::<Dynamic<Uniform<Lamp>>>() }",
            right: "Group0Resources { lamp: &any::<Dynamic<Uniform<Lamp>>>().slot(1) }",
            says: "dynamic-offset",
        },
        Mistake {
            wrong: "Group3Resources { lamps: &any::<Uniform<Lamp>>() }",
            right: "Group3Resources { lamps: &any::<Dynamic<Uniform<Lamp>>>() }",
            says: "dynamic-offset",
        },
        Mistake {
            wrong: "Group4Resources { points: &any::<Storage<[[f32; 3]]>>() }",
            right: "Group4Resources { points: &any::<Storage<Strided<[f32; 3], 16>>>() }",
            says: "the shader declares a storage buffer of `Strided<[f32; 3], 16>`",
        },
        Mistake {
            wrong: "Storage::new(any(), &Sparks::ZERO)",
            right: "Storage::from_parts(any(), &Sparks::ZERO, &[[0.0; 4]])",
            says: "is not a shader type of a fixed size",
        },
        Mistake {
            wrong: "any::<Uniform<Lamp>>().write(any(), &Fog::ZERO)",
            right: "any::<Uniform<Lamp>>().write(any(), &Lamp::ZERO)",
            says: "expected `&Lamp`, found `&Fog`",
        },
    ];
    let built = Project::new().file("shaders/lit.wgsl", SHADER).bindings().assert_ok();
    Rustc::new().bindings(&built.out_dir).assert_mistakes(PRELUDE, &mistakes);
}
