//! Particles that a compute shader moves: a trail behind the ball, and a burst for each gem.

use example_lighting::shaders::frame;
use glam::vec3;
use shader_runtime::fields;
use shader_runtime::wgpu_31::format::{Depth32Float, Rgba16Float};
use shader_runtime::wgpu_31::{
    BufferOptions, ComputePipeline, RenderPipeline, RenderPipelineBuilder, Storage, Uniform,
};
use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::SAMPLES;
use crate::game::Game;
use crate::shaders::lib::spark::Spark;
use crate::shaders::sparks::{COUNT, no_uniform, uniform};
use crate::shaders::{spark_motion, sparks};

pub struct Sparks {
    /// The sparks are a ring, and this one is the oldest.
    oldest: u32,
    burst: Uniform<spark_motion::Burst>,
    moved: spark_motion::Group1,
    advance: ComputePipeline<spark_motion::Advance>,
    drawing: Drawing,
}

/// The two variants of the shader take different kinds of buffer, so each has its own types.
enum Drawing {
    Uniform(RenderPipeline<uniform::VsMain, uniform::FsMain>, uniform::Group1),
    Storage(RenderPipeline<no_uniform::VsMain, no_uniform::FsMain>, no_uniform::Group1),
}

impl Drawing {
    /// It reads the ring as a uniform buffer if the device takes one so large.
    fn new(device: &wgpu::Device, ring: &Storage<[Spark]>) -> Self {
        let as_uniform = Uniform::from_range(device, ring.raw(), ..);
        match sparks::Variant::of(sparks::VariantKey { uniform: as_uniform.is_ok() }).shape() {
            sparks::Shape::Uniform(it) => {
                let (vertex, fragment) = (uniform::vs_main(it), uniform::fs_main(it));
                let sparks = &as_uniform.expect("the variant was chosen by this");
                Self::Uniform(
                    glowing(RenderPipeline::builder(vertex, fragment, [Rgba16Float])).build(device),
                    uniform::Group1::new(device, uniform::Group1Resources { sparks }),
                )
            }
            sparks::Shape::NoUniform(it) => {
                let (vertex, fragment) = (no_uniform::vs_main(it), no_uniform::fs_main(it));
                Self::Storage(
                    glowing(RenderPipeline::builder(vertex, fragment, [Rgba16Float])).build(device),
                    no_uniform::Group1::new(device, no_uniform::Group1Resources { sparks: ring }),
                )
            }
        }
    }
}

fn glowing<V, F>(builder: RenderPipelineBuilder<V, F>) -> RenderPipelineBuilder<V, F> {
    let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
    builder
        .topology(wgpu::PrimitiveTopology::TriangleStrip)
        .blend(BlendState { color: add, alpha: add })
        .depth_test(Depth32Float, wgpu::CompareFunction::LessEqual, false)
        .samples(SAMPLES)
}

impl Sparks {
    pub fn new(device: &wgpu::Device) -> Self {
        let also_uniform = BufferOptions::new().usage(wgpu::BufferUsages::UNIFORM);
        let ring = Storage::zeroed_with(device, COUNT as usize, also_uniform);
        let burst = Uniform::new(device, &spark_motion::Burst::default());
        let moved = spark_motion::Group1Resources { burst: &burst, sparks: &ring };
        Self {
            oldest: 0,
            moved: spark_motion::Group1::new(device, moved),
            burst,
            advance: ComputePipeline::builder(spark_motion::advance()).build(device),
            drawing: Drawing::new(device, &ring),
        }
    }

    pub fn simulate(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        frame: &frame::Group0,
        game: &Game,
    ) {
        let (origin, color, count, speed) = match game.taken {
            Some(gem) => (gem, vec3(12.0, 6.0, 1.0), 200, 3.5),
            None => (game.ball, vec3(0.6, 4.0, 6.0), 2, 1.2),
        };
        let first = self.oldest;
        self.burst
            .write(queue, &fields!(spark_motion::Burst { origin, first, color, count, speed }));
        self.oldest = (first + count) % COUNT;

        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.advance.bind(&mut pass, (frame, &self.moved));
        self.advance.dispatch(&mut pass, [COUNT, 1, 1]);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, frame: &frame::Group0) {
        match &self.drawing {
            Drawing::Uniform(pipeline, sparks) => pipeline.bind(pass, (frame, sparks)),
            Drawing::Storage(pipeline, sparks) => pipeline.bind(pass, (frame, sparks)),
        }
        pass.draw(0..4, 0..COUNT);
    }
}
