//! Running GLSL ES on a headless context, bound as an engine would: by the artifact's slots alone.
//!
//! GL's calls are unsafe for want of a current context, which [`Gl::new`] gives this thread.

use glow::HasContext;
use khronos_egl as egl;
use shader_runtime::{SlotClass, Stage};
use test_kit::ArtifactFile;

const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;

/// A headless context.
pub struct Gl {
    pub gl: glow::Context,
    _library: egl::DynamicInstance<egl::EGL1_5>,
}

impl Default for Gl {
    fn default() -> Self {
        Self::new()
    }
}

impl Gl {
    /// Makes a context for GL ES 3.2, and makes it current.
    pub fn new() -> Self {
        // SAFETY: this is the system's EGL, and the surfaceless platform needs no native display.
        let library = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }
            .expect("EGL is installed");
        let display = unsafe {
            library.get_platform_display(
                PLATFORM_SURFACELESS,
                egl::DEFAULT_DISPLAY,
                &[egl::ATTRIB_NONE],
            )
        }
        .unwrap();
        library.initialize(display).unwrap();
        let wanted = [
            egl::SURFACE_TYPE,
            egl::PBUFFER_BIT,
            egl::RENDERABLE_TYPE,
            egl::OPENGL_ES3_BIT,
            egl::NONE,
        ];
        let config = library.choose_first_config(display, &wanted).unwrap().unwrap();
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 2, egl::NONE];
        let context = library.create_context(display, config, None, &version).unwrap();
        library.make_current(display, None, None, Some(context)).unwrap();
        let address =
            |name: &str| library.get_proc_address(name).map_or(std::ptr::null(), |it| it as _);
        Self { gl: unsafe { glow::Context::from_loader_function(address) }, _library: library }
    }

    /// Links the artifacts into the current program, and binds each texture by its symbol.
    pub fn link(&self, artifacts: &[ArtifactFile]) {
        let gl = &self.gl;
        unsafe {
            let program = gl.create_program().unwrap();
            for artifact in artifacts {
                let shader = gl
                    .create_shader(match artifact.usage.entry_points[0].stage {
                        Stage::Vertex => glow::VERTEX_SHADER,
                        Stage::Fragment => glow::FRAGMENT_SHADER,
                        _ => glow::COMPUTE_SHADER,
                    })
                    .unwrap();
                gl.shader_source(shader, &artifact.text());
                gl.compile_shader(shader);
                assert!(gl.get_shader_compile_status(shader), "{}", gl.get_shader_info_log(shader));
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
            gl.use_program(Some(program));
            for slot in artifacts.iter().flat_map(|it| &it.usage.slots) {
                if let (SlotClass::Texture, Some(symbol)) = (slot.class, &slot.symbol) {
                    gl.uniform_1_i32(
                        gl.get_uniform_location(program, symbol).as_ref(),
                        slot.index as i32,
                    );
                }
            }
        }
    }

    /// Draws three vertices into `size` by `size` pixels of RGBA, which start black.
    pub fn draw(&self, artifacts: &[ArtifactFile], size: u32) -> Vec<u8> {
        self.link(artifacts);
        let (gl, mut pixels, size) = (&self.gl, vec![0; (size * size * 4) as usize], size as i32);
        unsafe {
            let colour = gl.create_renderbuffer().ok();
            gl.bind_renderbuffer(glow::RENDERBUFFER, colour);
            gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, size, size);
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                colour,
            );
            gl.viewport(0, 0, size, size);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.read_pixels(
                0,
                0,
                size,
                size,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut pixels)),
            );
            assert_eq!(gl.get_error(), glow::NO_ERROR);
        }
        pixels
    }
}
