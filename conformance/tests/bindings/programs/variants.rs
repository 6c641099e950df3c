// Runs the shaders of `variants.rs` on a real device.

use conformance::gpu::Gpu;
use shader_runtime::data::bytemuck;
use shader_runtime::fields;
use shader_runtime::wgpu_31::*;

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
use shaders::{count, lit, mesh, sum};

fn compute(gpu: &Gpu, record: impl FnOnce(&mut wgpu::ComputePass)) {
    gpu.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())));
}

fn shapes(gpu: &Gpu) {
    let (device, queue) = (&gpu.device, &gpu.queue);
    let total = &Storage::new(device, &0);
    let result = sum::Group1::new(device, sum::Group1Resources { total });
    let variant = sum::Variant::of(sum::VariantKey { many: true, ..Default::default() });
    compute(gpu, |pass| match variant.shape() {
        sum::Shape::Many(variant) => {
            let terms = &Storage::from_slice(device, &[3, 4]);
            let group = sum::many::Group0::new(device, sum::many::Group0Resources { terms });
            let pipeline = ComputePipeline::builder(sum::many::main(variant)).build(device);
            pipeline.bind(pass, (&group, &result));
            pipeline.dispatch(pass, [1, 1, 1]);
        }
        sum::Shape::NoMany(_) => unreachable!(),
    });
    assert_eq!(total.read(device, queue).wait(), Ok(7));

    let (one, several) = (Uniform::new(device, &5), Storage::from_slice(device, &[1, 2]));
    for (variant, expected) in sum::Variant::ALL.into_iter().zip([5, 10, 3, 6]) {
        let pipeline = ComputePipeline::for_variant(sum::main(variant)).try_build(device).unwrap();
        let options = sum::Group0Options { terms_no_many: Some(&one), terms_many: Some(&several) };
        let terms = pipeline.group(device, options).unwrap();
        compute(gpu, |pass| {
            pipeline.set(pass);
            terms.set(pass, &[]);
            result.set(pass);
            pipeline.dispatch(pass, [1, 1, 1]);
        });
        assert_eq!(total.read(device, queue).wait(), Ok(expected));
        let error = pipeline.group(device, sum::Group0Options::default()).unwrap_err().to_string();
        assert!(error.contains("`sum::main` with MANY=") && error.contains("needs `terms`"), "{error}");
    }
}

fn run_time_flags(gpu: &Gpu) {
    let (device, queue) = (&gpu.device, &gpu.queue);
    let usage = BufferOptions::new().usage(wgpu::BufferUsages::INDIRECT);
    let arguments = Storage::new_with(device, &[2_u32, 1, 1], usage);
    let workgroups = Indirect::<Dispatch>::new(&arguments).unwrap();
    assert!(matches!(Indirect::<Draw>::new(&arguments), Err(BufferError::TooSmall { .. })));
    let counts = Storage::<[u32]>::zeroed(device, 3);
    let group = count::Group0::new(device, count::Group0Resources { counts: &counts });
    let key = count::VariantKey { f3: true, f19: true, ..Default::default() };
    let entry = count::main(count::Variant::of(key));
    let pipeline = ComputePipeline::builder(entry).try_build(device).unwrap();
    compute(gpu, |pass| {
        pipeline.bind(pass, (&group,));
        workgroups.dispatch(pass);
    });
    let counted: Vec<u32> = counts.read_elements(device, queue).wait().unwrap();
    assert_eq!(counted, [1 << 3 | 1 << 19, 1 << 3 | 1 << 19, 0]);

    let all_but_one = count::VariantKey { f0: true, f1: true, f2: true, f3: true, f4: true, f5: true, f6: true, ..key };
    let entry = count::wide(count::Variant::of(all_but_one));
    let error = ComputePipeline::builder(entry).try_build(device).unwrap_err().to_string();
    assert!(error.contains("`count::wide` with F0=true, F1=true, F10=false"), "{error}");
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Corner {
    color: [u8; 4],
    position: [f32; 3],
}
unsafe impl bytemuck::Zeroable for Corner {}
unsafe impl bytemuck::Pod for Corner {}
shader_runtime::vertex!(Corner { position => 0, color => 5 as Unorm8x4 });

/// The shadow pass draws to the map that group 1 holds.
fn unused_groups(gpu: &Gpu) {
    let device = &gpu.device;
    let map = RenderTarget::<D2, format::Depth32Float>::new(device, "map", [4, 4]);
    let light = lit::Group0::new(device, lit::Group0Resources { depth: &Uniform::new(device, &0.5) });
    let shadow = lit::Group1::new(device, lit::Group1Resources { map: &map });
    let bake = RenderPipeline::depth_only(lit::bake(), format::Depth32Float).build(device);
    let usage = BufferOptions::new().usage(wgpu::BufferUsages::INDIRECT);
    let arguments = Storage::<[[u32; 4]]>::from_slice_with(device, &[[3, 1, 0, 0]], usage);
    let draws = Indirect::<Draw>::each(&arguments).unwrap();
    let depth = wgpu::RenderPassDepthStencilAttachment {
        view: map.target(),
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
        stencil_ops: None,
    };
    let pass = wgpu::RenderPassDescriptor { depth_stencil_attachment: Some(depth), ..Default::default() };
    gpu.submit(|encoder| {
        let pass = &mut encoder.begin_render_pass(&pass);
        bake.bind(pass, (&light,));
        draws.draw(pass);
        bake.bind(pass, (&light, &shadow));
        draws.draw(pass);
    });
}

fn own_vertices(device: &wgpu::Device) {
    assert_eq!([size_of::<mesh::Vertex>(), size_of::<mesh::no_skinned::Vertex>()], [44, 12]);
    let _: mesh::skinned::Vertex = fields!(mesh::Vertex { position: [0.0; 3], joints: [0; 4], weights: [0.0; 4] });
    let plain = mesh::Variant::new(false);
    let entry = Fed::<_, (PerVertex<Corner>,)>::entry(mesh::vs(plain));
    RenderPipeline::depth_only(entry, format::Depth32Float).build(device);
    assert_eq!(<Corner as shader_runtime::Vertex>::ATTRIBUTES[0].offset, 4);
}

fn main() {
    let gpu = Gpu::vulkan();
    shapes(&gpu);
    run_time_flags(&gpu);
    unused_groups(&gpu);
    own_vertices(&gpu.device);
}
