//! Checks `shaders/`, generates their bindings, and offers both to the crates that depend on this.

fn main() {
    shader_build::compile();
}
