//! The island, the gems and the ball as instanced meshes, with their shadows and the sky.

use example_lighting::shaders::{frame, lighting};
use glam::{Quat, Vec3, vec3};
use shader_runtime::fields;
use shader_runtime::wgpu_31::format::{Depth32Float, Rgba16Float};
use shader_runtime::wgpu_31::{D2, Indices, RenderPipeline, RenderTarget, Sampler, Vertices};
use wgpu::AddressMode::ClampToEdge;

use super::{SAMPLES, begin_pass};
use crate::art::{self, Material};
use crate::game::{self, BALL_RADIUS, Game};
use crate::gpu::Gpu;
use crate::shaders::lib::mesh::{Instance, Vertex};
use crate::shaders::{fullscreen, scene, shadow, sky};

pub struct World {
    cubes: Batch,
    ball: Batch,
    shadow_map: RenderTarget<D2, Depth32Float>,
    lighting: lighting::Group1,
    materials: scene::Group2,
    shadow: RenderPipeline<shadow::VsMain, ()>,
    /// Without the toon look, and with it.
    scene: [RenderPipeline<scene::VsMain, scene::FsMain>; 2],
    sky: RenderPipeline<fullscreen::VsMain, sky::FsMain>,
}

impl World {
    pub fn new(gpu: &Gpu) -> Self {
        let device = &gpu.device;
        let shadow_map = RenderTarget::new(device, "shadow map", [2048, 2048]);
        let linear = Sampler::linear(device, ClampToEdge);
        let lighting = lighting::Group1Resources {
            shadow_map: &shadow_map,
            shadow_sampler: &Sampler::comparison(device, wgpu::CompareFunction::LessEqual),
            skybox: &art::skybox(gpu),
            sky_sampler: &linear,
        };
        let materials =
            scene::Group2Resources { materials: &art::materials(gpu), material_sampler: &linear };
        let scene = |toon| {
            let variant = scene::Variant::of(scene::VariantKey { toon });
            RenderPipeline::builder(scene::vs_main(variant), scene::fs_main(variant), [Rgba16Float])
                .depth(Depth32Float)
                .cull(wgpu::Face::Back)
                .samples(SAMPLES)
                .build(device)
        };
        Self {
            cubes: Batch::new(device, art::mesh(1), cubes(&Game::new()).len()),
            ball: Batch::new(device, art::mesh(8), 1),
            lighting: lighting::Group1::new(device, lighting),
            materials: scene::Group2::new(device, materials),
            shadow_map,
            shadow: RenderPipeline::depth_only(shadow::vs_main(), Depth32Float).build(device),
            scene: [false, true].map(scene),
            sky: RenderPipeline::builder(fullscreen::vs_main(), sky::fs_main(), [Rgba16Float])
                .depth_test(Depth32Float, wgpu::CompareFunction::LessEqual, false)
                .samples(SAMPLES)
                .build(device),
        }
    }

    pub fn update(&self, queue: &wgpu::Queue, game: &Game) {
        let ball = instance(Material::Ball, game.ball, BALL_RADIUS * 2.0, game.spin, 4.0);
        self.ball.instances.write_elements(queue, 0, &[ball]);
        self.cubes.instances.write_elements(queue, 0, &cubes(game));
    }

    pub fn draw_shadows(&self, encoder: &mut wgpu::CommandEncoder, frame: &frame::Group0) {
        let mut pass = begin_pass(encoder, "shadows", &[], Some(self.shadow_map.target()));
        for batch in [&self.cubes, &self.ball] {
            self.shadow.bind(&mut pass, (frame, &batch.vertices, &batch.instances));
            batch.draw(&mut pass);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, frame: &frame::Group0, toon: bool) {
        let scene = &self.scene[usize::from(toon)];
        for batch in [&self.cubes, &self.ball] {
            scene.bind(
                pass,
                (frame, &self.lighting, &self.materials, &batch.vertices, &batch.instances),
            );
            batch.draw(pass);
        }
        self.sky.bind(pass, (frame, &self.lighting));
        pass.draw(0..3, 0..1);
    }
}

/// A mesh, and all the places where it is drawn.
struct Batch {
    vertices: Vertices<Vertex>,
    indices: Indices<u16>,
    instances: Vertices<Instance>,
}

impl Batch {
    fn new(
        device: &wgpu::Device,
        (vertices, indices): (Vec<Vertex>, Vec<u16>),
        copies: usize,
    ) -> Self {
        Self {
            vertices: Vertices::new(device, &vertices),
            indices: Indices::new(device, &indices),
            instances: Vertices::zeroed(device, copies as u32),
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.indices.set(pass);
        pass.draw_indexed(0..self.indices.len(), 0, 0..self.instances.len());
    }
}

/// The tiles, the blocks on them and the gems.
fn cubes(game: &Game) -> Vec<Instance> {
    let island = game::tiles().flat_map(|(tile, blocks)| {
        (0..=blocks).map(move |level| {
            let material = if level == 0 { Material::Tile } else { Material::Brick };
            instance(material, vec3(tile.x, level as f32 - 0.5, tile.y), 1.0, Quat::IDENTITY, 0.0)
        })
    });
    let on_corner = Quat::from_rotation_arc(Vec3::ONE.normalize(), Vec3::Y);
    let gems = game.gems.iter().map(|&gem| {
        let phase = game.clock * 2.0 + gem.x;
        let center = gem + Vec3::Y * 0.1 * phase.sin();
        instance(Material::Gem, center, 0.4, Quat::from_rotation_y(phase) * on_corner, 3.0)
    });
    island.chain(gems).collect()
}

fn instance(material: Material, center: Vec3, size: f32, rotation: Quat, glow: f32) -> Instance {
    fields!(Instance {
        center,
        size,
        rotation: rotation.to_array(),
        material: material as u32,
        glow
    })
}
