//! A window with a triangle, which follows `shaders/triangle.wgsl`.

use std::sync::Arc;

use shader_runtime::wgpu_31::{RenderPipeline, reload};
use shaders::triangle;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}

struct App(Option<Box<dyn Fn()>>);

/// Opens the window, and gives the function that draws a frame.
fn start(events: &ActiveEventLoop) -> Result<Box<dyn Fn()>, Box<dyn std::error::Error>> {
    let window =
        Arc::new(events.create_window(Window::default_attributes().with_resizable(false))?);
    let instance = wgpu::Instance::default();
    let surface = instance.create_surface(window.clone())?;
    let options =
        wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let size = window.inner_size();
    let config = surface
        .get_default_config(&adapter, size.width, size.height)
        .ok_or("the GPU cannot draw to this window")?;
    surface.configure(&device, &config);

    let pipeline =
        RenderPipeline::builder(triangle::vertex(), triangle::fragment(), [config.format])
            .build(&device);
    Ok(Box::new(move || {
        reload();
        window.request_redraw();
        let wgpu::CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() else {
            return surface.configure(&device, &config);
        };
        let view = &frame.texture.create_view(&Default::default());
        let ops = wgpu::Operations::default();
        let color =
            wgpu::RenderPassColorAttachment { view, ops, depth_slice: None, resolve_target: None };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        pipeline.bind(&mut pass, ());
        pass.draw(0..3, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
        queue.present(frame);
    }))
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| start(events).expect("cannot start"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &self.0) {
            (WindowEvent::RedrawRequested, Some(draw)) => draw(),
            (WindowEvent::CloseRequested, _) => events.exit(),
            _ => {}
        }
    }
}

fn main() -> Result<(), winit::error::EventLoopError> {
    EventLoop::new()?.run_app(&mut App(None))
}
