//! All that differs between a window and a page.

pub use system::*;

#[cfg(not(target_family = "wasm"))]
mod system {
    use winit::application::ApplicationHandler;
    use winit::event_loop::EventLoop;
    use winit::window::WindowAttributes;

    /// Gives the app back when its window has been closed.
    pub fn run<T, A: ApplicationHandler<T>>(
        events: EventLoop<T>,
        mut app: A,
    ) -> crate::Result<Option<A>> {
        events.run_app(&mut app)?;
        Ok(Some(app))
    }

    pub fn show_panics() {}

    /// `main` prints it.
    pub fn show_failure(_: &dyn std::error::Error) {}

    pub fn with_canvas(attributes: WindowAttributes) -> WindowAttributes {
        attributes
    }

    pub fn complete(task: impl Future<Output = ()> + 'static) {
        pollster::block_on(task);
    }
}

#[cfg(target_family = "wasm")]
mod system {
    use winit::application::ApplicationHandler;
    use winit::event_loop::EventLoop;
    use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
    use winit::window::WindowAttributes;

    /// The app goes on after `main` has returned.
    pub fn run<T, A: ApplicationHandler<T> + 'static>(
        events: EventLoop<T>,
        app: A,
    ) -> crate::Result<Option<A>> {
        events.spawn_app(app);
        Ok(None)
    }

    /// A page has no standard error.
    pub fn show_panics() {
        console_error_panic_hook::set_once();
    }

    pub fn show_failure(error: &dyn std::error::Error) {
        let body = wgpu::web_sys::window().and_then(|window| window.document()?.body());
        if let Some(body) = body {
            body.set_inner_text(&format!("The game needs WebGPU, and cannot start: {error}"));
        }
    }

    pub fn with_canvas(attributes: WindowAttributes) -> WindowAttributes {
        attributes.with_append(true)
    }

    /// It goes on after this has returned.
    pub fn complete(task: impl Future<Output = ()> + 'static) {
        wasm_bindgen_futures::spawn_local(task);
    }
}
