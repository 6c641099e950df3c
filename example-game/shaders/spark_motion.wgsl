import example_lighting::frame::frame;
import package::lib::spark::Spark;

/// Which sparks are born in this frame, and where.
struct Burst {
    origin: vec3f,
    first: u32,
    color: vec3f,
    count: u32,
    speed: f32,
}

@group(1) @binding(0) var<uniform> burst: Burst;
@group(1) @binding(1) var<storage, read_write> sparks: array<Spark>;

/// Three numbers from -1 to 1 that look random.
fn scatter(seed: u32) -> vec3f {
    var bits = (seed + 1u) * vec3u(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u);
    bits = (bits ^ (bits >> vec3u(15u))) * 0x2c1b3c6du;
    return vec3f(bits >> vec3u(16u)) / 32768.0 - 1.0;
}

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    let total = arrayLength(&sparks);
    if id.x >= total {
        return;
    }
    var spark = sparks[id.x];
    if (id.x + total - burst.first) % total < burst.count {
        let random = scatter(id.x);
        let velocity = (normalize(random) * abs(random.z) + vec3f(0.0, 0.7, 0.0)) * burst.speed;
        spark = Spark(burst.origin, 1.0 + 0.4 * random.x, velocity, burst.color);
    }
    spark.life -= frame.elapsed;
    spark.velocity.y -= 4.0 * frame.elapsed;
    spark.position += spark.velocity * frame.elapsed;
    sparks[id.x] = spark;
}
