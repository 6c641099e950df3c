//! A window or a page with a triangle, which follows `shaders/triangle.wgsl`.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use shader_runtime::wgpu_31::{RenderPipeline, reload};
use shaders::triangle;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

mod shaders {
    shader_runtime::include_shaders!(wgpu_31);
}

const SIZE: PhysicalSize<u32> = PhysicalSize::new(800, 600);

type Draw = Box<dyn Fn()>;

/// Empty until the GPU is ready.
struct App(Rc<OnceCell<Draw>>);

/// Gives the function that draws a frame.
async fn start(window: Arc<Window>) -> Result<Draw, Box<dyn std::error::Error>> {
    // In a browser with no WebGPU, this takes WebGL 2.
    let backends = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::util::new_instance_with_webgpu_detection(backends).await;
    let surface = instance.create_surface(window.clone())?;
    let options =
        wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&options).await?;
    let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = adapter.request_device(&wanted).await?;
    // A canvas has no size until the page is laid out.
    let size = Some(window.inner_size()).filter(|size| size.width > 0).unwrap_or(SIZE);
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
        if self.0.get().is_some() {
            return;
        }
        let attributes = Window::default_attributes().with_inner_size(SIZE).with_resizable(false);
        #[cfg(target_family = "wasm")]
        let attributes =
            winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
        let window = Arc::new(events.create_window(attributes).expect("cannot open a window"));
        let slot = self.0.clone();
        let task = async move {
            let draw = start(window.clone()).await.expect("cannot start");
            slot.get_or_init(|| draw);
            window.request_redraw();
        };
        // A page must not wait, so there the task goes on by itself.
        #[cfg(target_family = "wasm")]
        wasm_bindgen_futures::spawn_local(task);
        #[cfg(not(target_family = "wasm"))]
        pollster::block_on(task);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, self.0.get()) {
            (WindowEvent::RedrawRequested, Some(draw)) => draw(),
            (WindowEvent::CloseRequested, _) => events.exit(),
            _ => {}
        }
    }
}

#[cfg(not(target_family = "wasm"))]
fn main() -> Result<(), winit::error::EventLoopError> {
    EventLoop::new()?.run_app(&mut App(Rc::default()))
}

#[cfg(target_family = "wasm")]
fn main() {
    use winit::platform::web::EventLoopExtWebSys;
    console_error_panic_hook::set_once();
    EventLoop::new().expect("cannot start").spawn_app(App(Rc::default()));
}
