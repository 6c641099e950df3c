enable f16;

// These would capture any local of the same name in what is generated.
const room = 1;
const it = 2;

struct Option { id: u32, tint: vec3h }

struct Level {
    basis: mat3x3f,
    points: array<vec3f, 2>,
    heights: array<f32, 40>,
    grid: array<array<u32, 33>, 2>,
    _padding0: Option,
    seed: u64,
}

// Its header has 12 bytes, which no Rust struct with a plain `u64` has.
struct Log { time: u64, count: u32, entries: array<u32> }

// One element takes it to 68 bytes, and its alignment to 128.
struct Aligned { @align(64) head: u32, @align(64) items: array<u32> }

@group(0) @binding(0) var<storage> level: Level;
@group(0) @binding(1) var<storage> log: Log;
@group(0) @binding(2) var<storage> aligned: Aligned;

@compute @workgroup_size(1)
fn main() {}
