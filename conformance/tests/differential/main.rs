//! Runs each shader in `shaders/` twice, as its reference compiler's SPIR-V and as our WGSL, and
//! expects the same bytes. Together they use most of what the SPIR-V reader is allowed to see.

use std::borrow::Cow;
use std::path::Path;
use std::process::Command;

use conformance::gpu::Gpu;
use test_kit::{Built, Project, Target, build_file, validate};
use wgpu::util::DeviceExt;
use wgpu::{BufferBindingType, BufferUsages};

const INVOCATIONS: usize = 64;
const WORDS: usize = 16_384;

/// The results, then the data: the two buffers that a shader can write.
fn run(gpu: &Gpu, module: &wgpu::ShaderModule) -> Vec<u32> {
    let device = &gpu.device;
    // Distinct, and exact under the shaders' sums.
    let data: Vec<f32> = (0..WORDS).map(|at| (at * 37 % WORDS) as f32 / 4.0 - 50.0).collect();
    let buffers = [&vec![0.0; WORDS], &data, &data].map(|contents| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(contents),
            usage: BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC,
        })
    });
    let kinds = [
        BufferBindingType::Storage { read_only: false },
        BufferBindingType::Storage { read_only: false },
        BufferBindingType::Uniform,
    ];
    let entries = [0, 1, 2].map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: kinds[binding as usize],
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    });
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    let entries = [0, 1, 2].map(|binding| wgpu::BindGroupEntry {
        binding,
        resource: buffers[binding as usize].as_entire_binding(),
    });
    gpu.dispatch_once(module, "main", &layout, &entries);
    let bytes = [gpu.read_buffer(&buffers[0]), gpu.read_buffer(&buffers[1])].concat();
    bytemuck::pod_collect_to_vec(&bytes)
}

fn build(file: &str, targets: &[Target]) -> Built {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/differential/shaders");
    let (mut path, scratch) = (folder.join(file), Project::new());
    if let Some(name) = file.strip_suffix(".spvasm") {
        let binary = scratch.path(&format!("{name}.spv"));
        test_kit::run(
            Command::new("spirv-as")
                .args(["--target-env", "vulkan1.2", "-o"])
                .args([&binary, &path]),
        )
        .unwrap();
        path = binary;
    }
    build_file(path, targets).assert_ok()
}

/// `also` are the other targets that must take the shader.
fn check(file: &str, also: &[Target]) {
    let name = file.split('.').next().unwrap();
    let built = build(file, &[&[Target::Spirv, Target::Wgsl], also].concat());
    let gpu = Gpu::vulkan();
    let words: Vec<u32> =
        bytemuck::pod_collect_to_vec(&built.artifact(name, Target::Spirv).bytes());
    let entry_point = wgpu::PassthroughShaderEntryPoint {
        name: "main".into(),
        workgroup_size: (INVOCATIONS as u32, 1, 1),
    };
    // SAFETY: the shaders stay within the three buffers that `run` binds.
    let reference = unsafe {
        gpu.device.create_shader_module_passthrough(wgpu::ShaderModuleDescriptorPassthrough {
            entry_points: Cow::Owned(vec![entry_point]),
            spirv: Some(words.into()),
            ..Default::default()
        })
    };
    let text = built.artifact(name, Target::Wgsl).text();
    let source = wgpu::ShaderSource::Wgsl(text.as_str().into());
    let ours =
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source });

    let (expected, found) = (run(&gpu, &reference), run(&gpu, &ours));
    assert!(expected[..INVOCATIONS].iter().any(|&word| word != 0), "`{file}` wrote nothing");
    let differences: Vec<String> = (expected
        .chunks(INVOCATIONS)
        .zip(found.chunks(INVOCATIONS))
        .enumerate())
    .filter_map(|(row, (expected, found))| {
        let id = expected.iter().zip(found).position(|(a, b)| a != b)?;
        Some(format!("result {row} of invocation {id}: {:#x}, not {:#x}", found[id], expected[id]))
    })
    .collect();
    assert!(differences.is_empty(), "`{file}` differs:\n{}", differences.join("\n"));
    for artifact in built.all_artifacts().iter().filter(|it| it.target != Target::Spirv) {
        validate(artifact).unwrap_or_else(|error| panic!("{error}"));
    }
}

macro_rules! cases {
    ($($name:ident: $extension:literal, also $($target:ident)*;)*) => {$(
        #[test]
        #[ignore = "needs glslang, DXC and lavapipe"]
        fn $name() {
            check(concat!(stringify!($name), $extension), &[$(Target::$target),*]);
        }
    )*};
}

cases! {
    integers: ".comp", also Msl Hlsl GlslEs;
    floats: ".comp", also Msl Hlsl GlslEs;
    control_flow: ".comp", also Msl Hlsl GlslEs;
    layouts: ".comp", also Msl Hlsl GlslEs;
    specialization: ".comp", also Msl Hlsl GlslEs;
    atomics: ".comp", also Msl Hlsl GlslEs;
    subgroups: ".comp", also Msl Hlsl;
    lanes: ".comp", also Msl Hlsl;
    lanes_in_rows: ".comp", also Msl Hlsl;
    constants: ".comp", also Msl Hlsl GlslEs;
    assembled: ".spvasm", also Msl Hlsl GlslEs;
    packing: ".comp.hlsl", also Msl GlslEs;
    optimized: ".comp.hlsl", also Msl GlslEs;
}
