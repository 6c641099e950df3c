//! Runs compute shaders for `conformance::run`, in a process that a driver is free to crash.

fn main() {
    let api = std::env::args().nth(1).expect("the argument is `vulkan`, `wgpu` or `gl`");
    conformance::run::serve(&api);
}
