enable wgpu_f64;
fn never(x: f64) -> f64 { return x * 2; }
@compute @workgroup_size(1) fn main() {}
