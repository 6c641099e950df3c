//! Particles that a compute shader moves: a trail behind the ball, and a burst for each gem.

use glam::vec3;
use shader_runtime::fields;
use shader_runtime::wgpu_31::format::{Depth32Float, Rgba16Float};
use shader_runtime::wgpu_31::{ComputePipeline, RenderPipeline, Storage, Uniform};
use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::SAMPLES;
use crate::game::Game;
use crate::shaders::lib::frame;
use crate::shaders::lib::spark::Spark;
use crate::shaders::{spark_motion, sparks};

const COUNT: u32 = 1024;

pub struct Sparks {
    /// The sparks are a ring, and this one is the oldest.
    oldest: u32,
    burst: Uniform<spark_motion::Burst>,
    moved: spark_motion::Group1,
    drawn: sparks::Group1,
    advance: ComputePipeline<spark_motion::Advance>,
    draw: RenderPipeline<sparks::VsMain, sparks::FsMain>,
}

impl Sparks {
    pub fn new(device: &wgpu::Device) -> Self {
        let ring = Storage::from_slice(device, &[Spark::default(); COUNT as usize]);
        let burst = Uniform::new(device, &spark_motion::Burst::default());
        let moved = spark_motion::Group1Resources { burst: &burst, sparks: &ring };
        let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
        Self {
            oldest: 0,
            moved: spark_motion::Group1::new(device, moved),
            drawn: sparks::Group1::new(device, sparks::Group1Resources { sparks: &ring }),
            burst,
            advance: ComputePipeline::builder(spark_motion::advance()).build(device),
            draw: RenderPipeline::builder(sparks::vs_main(), sparks::fs_main(), [Rgba16Float])
                .topology(wgpu::PrimitiveTopology::TriangleStrip)
                .blend(BlendState { color: add, alpha: add })
                .depth_test(Depth32Float, wgpu::CompareFunction::LessEqual, false)
                .samples(SAMPLES)
                .build(device),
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
        self.draw.bind(pass, (frame, &self.drawn));
        pass.draw(0..4, 0..COUNT);
    }
}
