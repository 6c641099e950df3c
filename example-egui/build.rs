//! Compiles `shaders/` and generates their bindings.

fn main() {
    shader_build::compile();
}
