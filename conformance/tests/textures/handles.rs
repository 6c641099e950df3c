//! Every handle against every declaration of WGSL, through generated groups: what rustc lets
//! through is what should fit, and wgpu accepts all of it.

use std::fmt::Write;

use conformance::rustc::Rustc;
use test_kit::Project;

/// A declaration (after `//`, its note), and the handles that fit it.
const SLOTS: &[(&str, &str)] = &[
    ("texture_1d<f32>", "row"),
    ("texture_2d<f32>", "color mip layer face stored rgba8"),
    ("texture_2d<f32> // unfilterable", "color mip layer face stored rgba8 heights depth both"),
    ("texture_2d<i32>", "signed"),
    ("texture_2d<u32>", "counts stencil"),
    ("texture_2d_array<f32>", "array faces"),
    ("texture_3d<f32>", "volume"),
    ("texture_cube<f32>", "cube one_cube"),
    ("texture_cube_array<f32>", "cubes"),
    ("texture_multisampled_2d<f32>", "samples depth_samples"),
    ("texture_multisampled_2d<u32>", "stencil_samples"),
    ("texture_depth_2d", "depth both"),
    ("texture_depth_2d_array", "cascades"),
    ("texture_depth_cube", "depth_cube"),
    ("texture_depth_cube_array", "depth_cubes"),
    ("texture_depth_multisampled_2d", "depth_samples"),
    ("texture_external", "video"),
    ("texture_storage_1d<rgba8unorm, write>", "row"),
    ("texture_storage_2d<rgba8unorm, write>", "stored writer face_writer"),
    ("texture_storage_2d<rgba8unorm, read>", "stored reader"),
    ("texture_storage_2d<r32float, read_write>", "heights editor"),
    ("texture_storage_2d<r32float, read>", "heights editor"),
    ("texture_storage_2d<r32uint, atomic>", "counts"),
    ("texture_storage_2d_array<rgba8unorm, write>", "cube cube_writer"),
    ("texture_storage_3d<rgba16float, write>", "volume"),
    ("sampler", "linear nearest"),
    ("sampler // non-filtering", "nearest"),
    ("sampler_comparison", "compare"),
];

const HANDLES: &[(&str, &str)] = &[
    ("row", "StorageTexture::<D1, Rgba8Unorm>::new(device, \"\", 4)"),
    ("color", "Texture::<D2, Rgba8UnormSrgb>::with_mips(device, \"\", [4, 4], 3)"),
    ("mip", "color.mips(1..2)"),
    ("stored", "StorageTexture::<D2, Rgba8Unorm>::with_mips(device, \"\", [4, 4], 3)"),
    ("rgba8", "View::<D2, Float>::from_texture(device, stored.raw()).unwrap()"),
    ("heights", "StorageTexture::<D2, R32Float>::new(device, \"\", [4, 4])"),
    ("signed", "Texture::<D2, Rg8Sint>::new(device, \"\", [4, 4])"),
    ("counts", "Texture::<D2, R32Uint, usage::AtomicStorage>::new(device, \"\", [4, 4])"),
    ("array", "Texture::<D2Array, R8Unorm>::new(device, \"\", [4, 4, 1])"),
    ("layer", "array.layer(0, ..)"),
    ("volume", "StorageTexture::<D3, Rgba16Float>::new(device, \"\", [4, 4, 4])"),
    ("cube", "StorageTexture::<Cube, Rgba8Unorm>::with_mips(device, \"\", 4, 2)"),
    ("face", "cube.layer(5, 1..)"),
    ("faces", "cube.layers(2..4, ..)"),
    ("cubes", "Texture::<CubeArray, Rgb9e5Ufloat>::new(device, \"\", [4, 2])"),
    ("one_cube", "cubes.cube(1, ..)"),
    ("samples", "RenderTarget::<D2Multisampled, Rgba16Float>::new(device, \"\", ([4, 4], 4))"),
    ("depth", "RenderTarget::<D2, Depth32Float>::new(device, \"\", [4, 4])"),
    ("both", "RenderTarget::<D2, Depth24PlusStencil8>::new(device, \"\", [4, 4])"),
    ("stencil", "both.stencil()"),
    ("cascades", "RenderTarget::<D2Array, Depth16Unorm>::new(device, \"\", [4, 4, 3])"),
    ("depth_cube", "RenderTarget::<Cube, Depth24PlusStencil8>::new(device, \"\", 4)"),
    ("depth_cubes", "RenderTarget::<CubeArray, Depth24Plus>::new(device, \"\", [4, 1])"),
    (
        "depth_samples",
        "RenderTarget::<D2Multisampled, Depth24PlusStencil8>::new(device, \"\", ([4, 4], 4))",
    ),
    ("stencil_samples", "depth_samples.stencil()"),
    ("video", "ExternalTexture::from(&stored)"),
    ("writer", "stored.storage::<Write>(2)"),
    ("reader", "stored.storage::<Read>(1)"),
    ("editor", "heights.storage::<ReadWrite>(0)"),
    ("cube_writer", "cube.storage::<Write>(1)"),
    ("face_writer", "cube.storage_layer::<Write>(3, 1)"),
    ("linear", "Sampler::linear(device, wgpu::AddressMode::Repeat)"),
    ("nearest", "Sampler::nearest(device, wgpu::AddressMode::Repeat)"),
    ("compare", "Sampler::comparison(device, wgpu::CompareFunction::Less)"),
];

const PRELUDE: &str = "
    mod shaders { shader_runtime::include_shaders!(wgpu_31); }
    use shader_runtime::wgpu_31::{format::*, *};
";

/// For each slot, a shader that declares it once and one that declares two in a binding array.
fn project() -> Project {
    let mut project = Project::new();
    for (index, (slot, _)) in SLOTS.iter().enumerate() {
        let (ty, note) = match slot.split_once(" // ") {
            Some((ty, note)) => (ty, format!("// shader-build: {note}")),
            None => (*slot, String::new()),
        };
        let shader = |ty: &str| {
            format!(
                "{note}\n@group(0) @binding(0) var it: {ty};\n@compute @workgroup_size(1) fn main() {{}}"
            )
        };
        project = project.file(&format!("shaders/one{index}.wgsl"), shader(ty));
        if ty != "texture_external" {
            let array = shader(&format!("binding_array<{ty}, 2>"));
            let array = format!("enable wgpu_binding_array;\n{array}");
            project = project.file(&format!("shaders/two{index}.wgsl"), &array);
        }
    }
    project
}

fn group(shader: &str, value: &str) -> String {
    format!(
        "shaders::{shader}::Group0::new(device, shaders::{shader}::Group0Resources {{ it: {value} }});\n"
    )
}

#[test]
fn exactly_what_fits_compiles_and_wgpu_accepts_it() {
    let project = project();
    let bindings = project.bindings();
    let rustc = Rustc::new().bindings(&bindings.out_dir);
    let handles: String =
        HANDLES.iter().map(|(name, value)| format!("let {name} = {value};\n")).collect();

    let (mut right, mut wrong) = (String::new(), Vec::new());
    for (index, (slot, fitting)) in SLOTS.iter().enumerate() {
        let (fit, misfit): (Vec<_>, Vec<_>) = HANDLES
            .iter()
            .map(|(name, _)| *name)
            .partition(|name| fitting.split(' ').any(|it| it == *name));
        for name in &fit {
            right += &group(&format!("one{index}"), &format!("&{name}"));
            if *slot != "texture_external" {
                right += &group(&format!("two{index}"), &format!("&[&{name}, &{}]", fit[0]));
            }
        }
        wrong.extend(misfit.iter().map(|name| group(&format!("one{index}"), &format!("&{name}"))));
    }

    let program = |groups: &str| {
        format!(
            "{PRELUDE} fn main() {{ let device = &conformance::gpu::Gpu::noop().device;\n{handles}{groups} }}"
        )
    };
    rustc.run_on_each_wgpu(&program(&right));

    let source = program(&wrong.concat());
    let outcome = rustc.check(&source);
    let mut accepted = String::new();
    for (line, text) in (1..).zip(source.lines()).filter(|(_, text)| text.contains("Group0::new")) {
        if !outcome.messages.iter().any(|message| message.is_error && message.line == Some(line)) {
            writeln!(accepted, "{text}").unwrap();
        }
    }
    assert_eq!(accepted, "", "these should not compile");
}
