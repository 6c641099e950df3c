// The examples of docs/buffers.md.

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}

mod structs {
    use crate::shaders;

    use shader_runtime::fields;
    use shaders::lamps::{Lamp, Object};

    const CANDLE: Lamp = Lamp { radius: 0.5, ..Lamp::ZERO };

    fn make(position: glam::Vec3, turn: glam::Mat3) {
        let mut lamp = fields!(Lamp { position, radius: 2.0, color: [1.0, 0.8, 0.6] });
        lamp.radius += CANDLE.radius;
        lamp.position = (position * 2.0).into();

        let mut object = fields!(Object { basis: turn, corners: [position, -position] });
        object.basis = turn.transpose().into();
        object.corners[1][2] = 4.0;
    }
}

mod with_wgpu {
    use crate::shaders;

    use shader_runtime::fields;
    use shader_runtime::wgpu_31::{BufferOptions, Storage, Uniform};
    use shaders::lamps::{Group0, Group0Resources, Lamp, Sparks};

    fn make(device: &wgpu::Device, queue: &wgpu::Queue) -> Group0 {
        let lamp = Uniform::new(device, &Lamp::ZERO);
        lamp.write(queue, &Lamp { radius: 3.0, ..Lamp::ZERO });

        let drawn = BufferOptions::new().label("sparks").usage(wgpu::BufferUsages::VERTEX);
        let sparks = Storage::<Sparks>::zeroed_with(device, 1000, drawn);
        sparks.write_header(queue, &fields!(Sparks { count: 1 }));
        sparks.write_elements(queue, 0, &[[0.0, 1.0, 0.0, 1.0]]);

        Group0::new(device, Group0Resources { lamp: &lamp, sparks: &sparks })
    }
}

mod dynamic_offsets {
    use crate::shaders;

    use shader_runtime::wgpu_31::{Dynamic, Uniform};
    use shaders::lamps::{Group1, Group1Resources, Object};

    fn each(device: &wgpu::Device, pass: &mut wgpu::ComputePass, all: &[Object]) {
        let objects = Dynamic::<Uniform<Object>>::new(device, all.len());
        let group = Group1::new(device, Group1Resources { object: &objects });
        for (index, object) in all.iter().enumerate() {
            objects.write(&device.queue(), index, object);
            group.at(objects.offset(index)).set(pass);
            pass.dispatch_workgroups(1, 1, 1);
        }
    }
}

mod own_buffer {
    use crate::shaders;

    use shader_runtime::wgpu_31::{BufferError, Uniform};
    use shaders::lamps::Lamp;

    fn carve(device: &wgpu::Device, arena: &wgpu::Buffer) -> Result<Uniform<Lamp>, BufferError> {
        Uniform::from_range(device, arena, 512..1024)
    }
}

mod other_engines {
    use crate::shaders;

    use shader_runtime::data::{RuntimeSized, bytemuck};
    use shader_runtime::{buffer, fields};
    use shaders::lamps::{Lamp, Sparks};

    fn upload(create: impl Fn(&[u8]) -> u64, read_back: &[u8]) {
        let lamp = buffer::Uniform::<u64, Lamp>::new_unchecked(create(bytemuck::bytes_of(&Lamp::ZERO)));
        let bytes = Sparks::to_bytes(&fields!(Sparks { count: 2 }), &[[0.0; 4]; 2]);
        let sparks = buffer::Storage::<u64, Sparks>::new_unchecked(create(&bytes));
        let items: Vec<[f32; 4]> = Sparks::elements_of(read_back).collect();
    }
}

fn main() {}
