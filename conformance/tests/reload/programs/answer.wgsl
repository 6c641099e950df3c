@group(0) @binding(3) var<uniform> extra: u32;
@group(0) @binding(7) var<storage, read_write> answer: u32;

@compute @workgroup_size(1)
fn compute() {
    answer = constants::SCALE * 10u;
}
