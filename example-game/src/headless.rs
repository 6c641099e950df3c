//! The game with no window: it plays itself in fixed steps, so each run draws the same frames.

use std::path::Path;
use std::{fs, io};

use shader_runtime::wgpu_31::format::Rgba8UnormSrgb;
use shader_runtime::wgpu_31::{D2, RenderTarget};

use crate::game::Game;
use crate::gpu::{self, Gpu};
use crate::render::Renderer;
use crate::{Options, Result};

/// A row of this width is a multiple of 256 bytes, as a copy needs.
const SIZE: [u32; 2] = [960, 540];
const STEP: f32 = 1.0 / 60.0;

pub fn run(options: &Options) -> Result<()> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let gpu = pollster::block_on(gpu::open(&instance, None, options.passthrough))?;
    let screen = RenderTarget::<D2, Rgba8UnormSrgb>::new(&gpu.device, "screen", SIZE);
    let mut renderer = Renderer::new(&gpu, screen.raw().format(), SIZE, options.toon);
    let mut game = Game::new();
    for _ in 0..options.frames {
        game.step(game.autopilot(), STEP);
        renderer.simulate(&game, STEP);
    }

    let mut shoot = || -> Result<()> {
        renderer.draw(&game, screen.target());
        let pixels = read_back(&gpu, screen.raw())?;
        if let Some(path) = &options.screenshot {
            save(path, &pixels)?;
        }
        println!("drawn from {}, score {}", renderer.target(), game.score);
        Ok(())
    };
    shoot()?;
    if options.stay {
        io::stdin().lines().try_for_each(|_| shoot())?;
    }
    Ok(())
}

fn read_back(Gpu { device, queue, .. }: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row = texture.width() * 4;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("screenshot"),
        size: (row * texture.height()).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
    queue.submit([encoder.finish()]);
    // If this fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}

/// Writes by rename, so that a reader never sees half a picture.
fn save(path: &Path, pixels: &[u8]) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(pixels)?;
    let partial = path.with_added_extension("partial");
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
