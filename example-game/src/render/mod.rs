//! One frame: shadows, then the scene with its sky and sparks, then bloom and the final colours.

mod post;
mod sparks;
mod world;

use example_lighting::shaders::frame;
use glam::camera::rh::proj::directx;
use glam::camera::rh::view::{look_at_mat4, look_to_mat4};
use glam::{Vec3, vec3};
use shader_runtime::wgpu_31::format::{Depth32Float, Rgba16Float};
use shader_runtime::wgpu_31::{D2, D2Multisampled, RenderTarget, Uniform};
use shader_runtime::{Target, fields};

use crate::game::Game;
use crate::gpu::Gpu;
use crate::hud::Hud;
use post::Post;
use sparks::Sparks;
use world::World;

const SAMPLES: u32 = 4;

pub struct Renderer {
    /// Which variant of the scene's shader draws.
    pub toon: bool,
    gpu: Gpu,
    constants: Uniform<frame::Frame>,
    frame: frame::Group0,
    canvas: Canvas,
    world: World,
    sparks: Sparks,
    hud: Hud,
    post: Post,
}

/// What the scene is drawn to.
struct Canvas {
    samples: RenderTarget<D2Multisampled, Rgba16Float>,
    depth: RenderTarget<D2Multisampled, Depth32Float>,
    resolved: RenderTarget<D2, Rgba16Float>,
}

impl Canvas {
    fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        Self {
            samples: RenderTarget::new(device, "scene samples", (size, SAMPLES)),
            depth: RenderTarget::new(device, "scene depth", (size, SAMPLES)),
            resolved: RenderTarget::new(device, "scene", size),
        }
    }
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, size: [u32; 2], toon: bool) -> Self {
        let device = &gpu.device;
        let constants = Uniform::new(device, &frame::Frame::default());
        let (canvas, hud) = (Canvas::new(device, size), Hud::new(device));
        Self {
            toon,
            gpu: gpu.clone(),
            frame: frame::Group0::new(device, frame::Group0Resources { frame: &constants }),
            constants,
            world: World::new(gpu),
            sparks: Sparks::new(device),
            post: Post::new(gpu, format, &canvas.resolved, &hud),
            canvas,
            hud,
        }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.canvas = Canvas::new(&self.gpu.device, size);
        self.post.resize(&self.gpu, &self.canvas.resolved, &self.hud);
    }

    /// The kind of artifact that the pipelines were made from.
    pub fn target(&self) -> Target {
        self.post.target()
    }

    /// Moves the sparks on by `elapsed` seconds.
    pub fn simulate(&mut self, game: &Game, elapsed: f32) {
        let Gpu { device, queue, .. } = &self.gpu;
        self.constants.write(queue, &self.camera(game, elapsed));
        let mut encoder = device.create_command_encoder(&Default::default());
        self.sparks.simulate(queue, &mut encoder, &self.frame, game);
        queue.submit([encoder.finish()]);
    }

    pub fn draw(&mut self, game: &Game, screen: &wgpu::TextureView) {
        // All that hot reload asks of a game. Without the feature it does nothing.
        let reloaded = shader_runtime::wgpu_31::reload();

        let Gpu { device, queue, .. } = &self.gpu;
        self.constants.write(queue, &self.camera(game, 0.0));
        self.hud.update(queue, game, reloaded.error());
        self.world.update(queue, game);

        let mut encoder = device.create_command_encoder(&Default::default());
        self.world.draw_shadows(&mut encoder, &self.frame);
        let Canvas { samples, depth, resolved } = &self.canvas;
        let color = color_attachment(samples.target(), Some(resolved.target()));
        let mut pass = begin_pass(&mut encoder, "scene", &[color], Some(depth.target()));
        self.world.draw(&mut pass, &self.frame, self.toon);
        self.sparks.draw(&mut pass, &self.frame);
        drop(pass);
        self.post.draw(&mut encoder, screen);
        queue.submit([encoder.finish()]);
    }

    fn camera(&self, game: &Game, elapsed: f32) -> frame::Frame {
        let size = self.canvas.resolved.raw().size();
        let focus = game.ball.with_y(0.0) * 0.35;
        let eye = focus + vec3(0.0, 6.0, 11.5);
        let lens = directx::perspective(0.85, size.width as f32 / size.height as f32, 0.5, 100.0);
        let world_to_clip = lens * look_at_mat4(eye, focus, Vec3::Y);
        let to_sun = vec3(-0.75, 0.55, 0.25).normalize();
        let sun_lens = directx::orthographic(-9.0, 9.0, -9.0, 9.0, -12.0, 12.0);
        fields!(frame::Frame {
            world_to_clip,
            clip_to_world: world_to_clip.inverse(),
            world_to_sun: sun_lens * look_to_mat4(Vec3::ZERO, -to_sun, Vec3::Y),
            eye,
            elapsed,
            to_sun,
            ball: game.ball,
        })
    }
}

fn color_attachment<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    let ops = wgpu::Operations::default();
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
}

/// Begins a pass that clears what it draws to.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments,
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(clear),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
