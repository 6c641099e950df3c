//! The game in a window, or on a page's canvas.

use std::collections::HashSet;
use std::sync::Arc;

use glam::vec2;
use web_time::Instant;
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy, OwnedDisplayHandle};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use crate::game::Game;
use crate::gpu::{self, Gpu};
use crate::render::Renderer;
use crate::{Options, Result, platform};

pub fn run(options: Options) -> Result<()> {
    let events = EventLoop::with_user_event().build()?;
    let started = Some(events.create_proxy());
    let app = App { options, started, playing: None, outcome: Ok(()) };
    platform::run(events, app)?.map_or(Ok(()), |ended| ended.outcome)
}

struct App {
    options: Options,
    /// A page cannot wait for its GPU, so the started game arrives as an event.
    started: Option<EventLoopProxy<Result<Playing>>>,
    playing: Option<Playing>,
    outcome: Result<()>,
}

impl ApplicationHandler<Result<Playing>> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(started) = self.started.take() else { return };
        let attributes = Window::default_attributes()
            .with_title("Gem Island")
            .with_inner_size(LogicalSize::new(960, 540));
        let window = match events.create_window(platform::with_canvas(attributes)) {
            Ok(window) => Arc::new(window),
            Err(error) => return self.user_event(events, Err(error.into())),
        };
        let start = Playing::start(window, events.owned_display_handle(), self.options.clone());
        platform::complete(async move { drop(started.send_event(start.await)) });
    }

    fn user_event(&mut self, events: &ActiveEventLoop, started: Result<Playing>) {
        match started {
            Ok(playing) => {
                let playing = self.playing.insert(playing);
                playing.fit_window();
                playing.window.request_redraw();
            }
            Err(error) => {
                platform::show_failure(&*error);
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(playing) = &mut self.playing else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => playing.fit_window(),
            WindowEvent::KeyboardInput { event, .. } => playing.key(events, &event),
            WindowEvent::RedrawRequested => playing.frame(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still open.
        self.playing = None;
    }
}

struct Playing {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
    game: Game,
    held: HashSet<KeyCode>,
    last_frame: Instant,
}

impl Playing {
    async fn start(
        window: Arc<Window>,
        display: OwnedDisplayHandle,
        options: Options,
    ) -> Result<Self> {
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)),
        );
        let surface = instance.create_surface(window.clone())?;
        let gpu = gpu::open(&instance, Some(&surface), options.passthrough).await?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or("cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.view_formats = vec![config.format.add_srgb_suffix()];
        let renderer = Renderer::new(&gpu, config.view_formats[0], [1, 1], options.toon);
        let (game, held, last_frame) = (Game::new(), HashSet::new(), Instant::now());
        Ok(Self { window, surface, config, gpu, renderer, game, held, last_frame })
    }

    fn fit_window(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu.device, &self.config);
        self.renderer.resize([self.config.width, self.config.height]);
    }

    fn key(&mut self, events: &ActiveEventLoop, event: &KeyEvent) {
        let PhysicalKey::Code(key) = event.physical_key else { return };
        if !event.state.is_pressed() {
            self.held.remove(&key);
        } else if self.held.insert(key) {
            match key {
                KeyCode::KeyT => self.renderer.toon ^= true,
                KeyCode::KeyR => self.game = Game::new(),
                KeyCode::Escape => events.exit(),
                _ => {}
            }
        }
    }

    fn frame(&mut self) {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
        self.window.request_redraw();
        let output = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(output) | CurrentSurfaceTexture::Suboptimal(output) => {
                output
            }
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost => {
                return self.fit_window();
            }
            _ => return,
        };

        // A longer step would carry the ball through a wall.
        let elapsed = self.last_frame.elapsed().as_secs_f32().min(0.05);
        self.last_frame = Instant::now();
        let held = |a, b| f32::from(self.held.contains(&a) || self.held.contains(&b));
        let push = vec2(
            held(ArrowRight, KeyD) - held(ArrowLeft, KeyA),
            held(ArrowDown, KeyS) - held(ArrowUp, KeyW),
        );
        self.game.step(push, elapsed);
        self.renderer.simulate(&self.game, elapsed);

        let format = Some(self.config.view_formats[0]);
        let view = output
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        self.renderer.draw(&self.game, &view);
        self.gpu.queue.present(output);
    }
}
