//! The worker for `glsl-es`.

use std::fs;

use glow::HasContext;

use super::dispatch::{Buffer, Dispatch, Kind};
use super::{DRIVER_LACKS, Outcome};
use crate::gl::Gl;

pub fn run(Gl { gl, .. }: &Gl, dispatch: &Dispatch) -> Outcome {
    let is_lacking =
        |name: &&String| name.starts_with("GL_") && !gl.supported_extensions().contains(*name);
    if let Some(extension) = dispatch.features.iter().find(is_lacking) {
        return Outcome::Refused(format!("{DRIVER_LACKS}{extension}"));
    }
    // SAFETY: the context is current on this thread, and the mapped range is that of its buffer.
    unsafe {
        let shader = gl.create_shader(glow::COMPUTE_SHADER).unwrap();
        gl.shader_source(shader, &fs::read_to_string(&dispatch.path).unwrap());
        gl.compile_shader(shader);
        if !gl.get_shader_compile_status(shader) {
            return Outcome::Failed(gl.get_shader_info_log(shader));
        }
        let program = gl.create_program().unwrap();
        gl.attach_shader(program, shader);
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Outcome::Failed(gl.get_program_info_log(program));
        }
        gl.use_program(Some(program));
        let bind = |it: &Buffer| {
            let is_uniform = it.kind == Kind::Uniform;
            let table = if is_uniform { glow::UNIFORM_BUFFER } else { glow::SHADER_STORAGE_BUFFER };
            let buffer = gl.create_buffer().unwrap();
            gl.bind_buffer_base(table, it.index, Some(buffer));
            gl.buffer_data_u8_slice(table, bytemuck::cast_slice(&it.words), glow::DYNAMIC_READ);
            buffer
        };
        let buffers: Vec<_> = dispatch.buffers.iter().map(|it| (it, bind(it))).collect();
        let [x, y, z] = dispatch.workgroups;
        gl.dispatch_compute(x, y, z);
        gl.memory_barrier(glow::ALL_BARRIER_BITS);

        let mut words = Vec::new();
        for (it, buffer) in buffers {
            if it.is_result {
                gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer));
                let bytes = size_of_val(&it.words[..]) as i32;
                let mapped =
                    gl.map_buffer_range(glow::COPY_READ_BUFFER, 0, bytes, glow::MAP_READ_BIT);
                assert!(!mapped.is_null(), "the result cannot be mapped");
                words = std::slice::from_raw_parts(mapped.cast(), it.words.len()).to_vec();
            }
            gl.delete_buffer(buffer);
        }
        gl.delete_program(program);
        gl.delete_shader(shader);
        match gl.get_error() {
            glow::NO_ERROR => Outcome::Ran(words),
            error => Outcome::Failed(format!("GL gives the error {error:#x}")),
        }
    }
}
