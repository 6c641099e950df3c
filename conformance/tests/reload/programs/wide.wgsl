enable f16, wgpu_f64;

@group(0) @binding(0) var<storage, read_write> answer: u32;

@compute @workgroup_size(1) fn main() { answer = u32(f64(answer) * 0.0lf) + 7u; }
