//! Runs a compute shader both ways.

use conformance::gpu::Gpu;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingType, BufferBindingType, BufferUsages};

const OUTPUT_WORDS: usize = 1024;
/// What a word of the output holds until it is written.
const UNWRITTEN: u32 = 0xabad_cafe;

pub enum Resource {
    Buffer(BufferBindingType, wgpu::Buffer),
    Texture(BindingType, wgpu::TextureView),
}

pub fn buffer(gpu: &Gpu, ty: BufferBindingType, words: &[u32]) -> Resource {
    let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    let descriptor =
        BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(words), usage };
    Resource::Buffer(ty, gpu.device.create_buffer_init(&descriptor))
}

/// What the shader puts out, which must be the same from WGSL and from HLSL. It follows
/// `shaders/prelude.wgsl`, and `resources` makes its bindings from 2 on.
#[track_caller]
pub fn same_both_ways(shader: &str, resources: impl Fn(&Gpu) -> Vec<Resource>) -> Vec<u32> {
    let gpu = Gpu::vulkan();
    let source = format!("{shader}\n{}", include_str!("shaders/prelude.wgsl"));
    let wgsl = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
    });
    let [expected, found] = [wgsl, crate::through_hlsl(&gpu, "wgsl", &source)]
        .map(|it| dispatch(&gpu, &it, resources(&gpu)));
    assert!(!expected.is_empty() && expected.len() < OUTPUT_WORDS);
    let pairs = expected.iter().zip(&found).enumerate().filter(|(_, (a, b))| a != b);
    let wrong: Vec<_> =
        pairs.map(|(at, (a, b))| format!("word {at} is {b:#x}, not {a:#x}")).collect();
    assert_eq!((wrong, found.len()), (Vec::new(), expected.len()));
    found
}

pub fn dispatch(gpu: &Gpu, module: &wgpu::ShaderModule, extra: Vec<Resource>) -> Vec<u32> {
    let mut resources = vec![
        buffer(gpu, BufferBindingType::Storage { read_only: true }, &[0; 5]),
        buffer(gpu, BufferBindingType::Storage { read_only: false }, &[UNWRITTEN; OUTPUT_WORDS]),
    ];
    resources.extend(extra);
    let entries = (0..).zip(&resources).map(|(binding, resource)| {
        let (ty, resource) = match resource {
            &Resource::Buffer(ty, ref buffer) => (
                BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
                buffer.as_entire_binding(),
            ),
            Resource::Texture(ty, view) => (*ty, wgpu::BindingResource::TextureView(view)),
        };
        let visibility = wgpu::ShaderStages::COMPUTE;
        (
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
            wgpu::BindGroupEntry { binding, resource },
        )
    });
    let (declared, bound): (Vec<_>, Vec<_>) = entries.unzip();
    let device = &gpu.device;
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &declared,
    });
    gpu.dispatch_once(module, "main", &layout, &bound);
    let Resource::Buffer(_, output) = &resources[1] else { unreachable!("it is made above") };
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&gpu.read_buffer(output));
    words.into_iter().take_while(|word| *word != UNWRITTEN).collect()
}
