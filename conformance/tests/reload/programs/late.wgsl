@group(0) @binding(0) var<storage, read_write> answer: u32;
@group(1) @binding(0) var<uniform> extra: u32;

@compute @workgroup_size(1)
fn compute() {
    answer = 1u;
    @if(MORE) answer += 2u;
}
