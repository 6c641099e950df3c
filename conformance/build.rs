//! Builds `shaders/`, so that tests can use real bindings.

fn main() {
    shader_build::compile();
}
