// The test adds a call of `cases!`. Each case prints what its shader read.

use conformance::gpu::Gpu;
use shader_runtime::data::{Fixed, IntoField, RuntimeSized};
use shader_runtime::fields;
use shader_runtime::wgpu_31::{ComputePipeline, Storage, Uniform};

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}
use shaders::*;

fn written<T: Fixed>(gpu: &Gpu, value: T) -> Storage<T> {
    let buffer = Storage::new_zeroed(&gpu.device);
    buffer.write(&gpu.queue, &value);
    buffer
}

fn made_with_tail<T: RuntimeSized<Header = T>>(
    gpu: &Gpu,
    header: T,
    tail: impl IntoField<[T::Element; 3]>,
) -> Storage<T> {
    Storage::from_parts(&gpu.device, &header, &tail.into_field())
}

fn written_with_tail<T: RuntimeSized<Header = T>>(
    gpu: &Gpu,
    header: T,
    tail: impl IntoField<[T::Element; 3]>,
) -> Storage<T> {
    let (buffer, tail) = (Storage::<T>::zeroed(&gpu.device, 3), tail.into_field());
    if T::offset_of(0) % 4 != 0 {
        return Storage::from_parts(&gpu.device, &header, &tail);
    }
    buffer.write_header(&gpu.queue, &header);
    buffer.write_elements(&gpu.queue, 2, &tail[2..]);
    buffer.write_elements(&gpu.queue, 0, &tail[..2]);
    buffer
}

macro_rules! cases {
    ($($case:ident, $scalars:literal, $input:expr;)*) => {
        fn main() {
            let gpu = Gpu::vulkan();
            $(
                let make: fn(&Gpu) -> _ = $input;
                let output = Storage::<[u32]>::zeroed(&gpu.device, $scalars);
                let resources = $case::Group0Resources { input: &make(&gpu), output: &output };
                let group = $case::Group0::new(&gpu.device, resources);
                let pipeline = ComputePipeline::builder($case::copy_out()).build(&gpu.device);
                gpu.submit(|encoder| {
                    let mut pass = encoder.begin_compute_pass(&Default::default());
                    pipeline.bind(&mut pass, (&group,));
                    pipeline.dispatch(&mut pass, [1, 1, 1]);
                });
                let bytes = gpu.read_buffer(output.raw());
                println!("{:?}", Vec::from_iter(<[u32]>::elements_of(&bytes)));
            )*
        }
    };
}
