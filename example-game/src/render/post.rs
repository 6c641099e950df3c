//! From the scene's light to the screen: bloom, a colour table and the HUD.

use shader_runtime::Target;
use shader_runtime::wgpu_31::format::Rgba16Float;
use shader_runtime::wgpu_31::{
    ComputePipeline, D2, RenderPipeline, RenderTarget, Sampler, StorageTexture,
};
use wgpu::AddressMode::ClampToEdge;

use super::{begin_pass, color_attachment};
use crate::art;
use crate::gpu::Gpu;
use crate::hud::Hud;
use crate::shaders::{bloom, fullscreen, post};

type Scene = RenderTarget<D2, Rgba16Float>;

pub struct Post {
    groups: Groups,
    across: ComputePipeline<bloom::Across>,
    down: ComputePipeline<bloom::Down>,
    finish: RenderPipeline<fullscreen::VsMain, post::FsMain>,
}

/// What depends on the size of the scene.
struct Groups {
    bloom_size: [u32; 2],
    across: bloom::Group0,
    down: bloom::Group0,
    finish: post::Group0,
}

impl Groups {
    fn new(gpu: &Gpu, scene: &Scene, hud: &Hud) -> Self {
        let device = &gpu.device;
        let bloom_size = [scene.raw().width().div_ceil(3), scene.raw().height().div_ceil(3)];
        let halfway = StorageTexture::<D2, Rgba16Float>::new(device, "half blurred", bloom_size);
        let blurred = StorageTexture::<D2, Rgba16Float>::new(device, "bloom", bloom_size);
        let linear = Sampler::linear(device, ClampToEdge);
        let across =
            bloom::Group0Resources { source: scene, source_sampler: &linear, blurred: &halfway };
        let down =
            bloom::Group0Resources { source: &halfway, source_sampler: &linear, blurred: &blurred };
        let finish = post::Group0Resources {
            scene,
            bloom: &blurred,
            color_table: &art::color_table(gpu),
            blending: &linear,
            hud: &hud.texture,
            blocky: &Sampler::nearest(device, ClampToEdge),
        };
        Self {
            bloom_size,
            across: bloom::Group0::new(device, across),
            down: bloom::Group0::new(device, down),
            finish: post::Group0::new(device, finish),
        }
    }
}

impl Post {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, scene: &Scene, hud: &Hud) -> Self {
        let device = &gpu.device;
        Self {
            groups: Groups::new(gpu, scene, hud),
            across: ComputePipeline::builder(bloom::across()).build(device),
            down: ComputePipeline::builder(bloom::down()).build(device),
            finish: RenderPipeline::builder(fullscreen::vs_main(), post::fs_main(), [format])
                .build(device),
        }
    }

    pub fn resize(&mut self, gpu: &Gpu, scene: &Scene, hud: &Hud) {
        self.groups = Groups::new(gpu, scene, hud);
    }

    pub fn target(&self) -> Target {
        self.finish.target()
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, screen: &wgpu::TextureView) {
        let [width, height] = self.groups.bloom_size;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.across.bind(&mut pass, (&self.groups.across,));
        self.across.dispatch(&mut pass, [width, height, 1]);
        self.down.bind(&mut pass, (&self.groups.down,));
        self.down.dispatch(&mut pass, [width, height, 1]);
        drop(pass);

        let mut pass = begin_pass(encoder, "post", &[color_attachment(screen, None)], None);
        self.finish.bind(&mut pass, (&self.groups.finish,));
        pass.draw(0..3, 0..1);
    }
}
