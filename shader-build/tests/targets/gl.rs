//! What a GLSL ES artifact needs of a device, and how that is held to the stated hardware.

use test_kit::{Built, Target};

use crate::build;

const STORAGE: &str = "@group(1) @binding(0) var<storage> a: array<vec4f>;
    @group(2) @binding(0) var<storage> b: array<vec4f>;
    @group(2) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;
    @fragment fn main() -> @location(0) vec4f { textureStore(image, vec2u(), a[0]); return b[0]; }";

fn built(source: &str, settings: &str) -> Built {
    build("a.wgsl", source, &format!("targets = [\"glsl-es\"]\n{settings}"))
}

fn features(source: &str, settings: &str) -> Vec<String> {
    built(source, settings).assert_ok().artifact("a", Target::GlslEs).usage.features
}

#[track_caller]
fn assert_refused(source: &str, settings: &str, words: &str, line: usize) {
    let built = built(source, settings);
    assert!(built.error().message.contains(words), "{}", built.error());
    assert_eq!(built.error().line, Some(line), "{}", built.error());
}

#[test]
fn more_than_the_version_guarantees_is_listed() {
    let in_stage =
        ["GL_MAX_FRAGMENT_IMAGE_UNIFORMS>=1", "GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS>=2"];
    let slots = ["GL_MAX_IMAGE_UNITS>=5", "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS>=6"];
    assert_eq!(features(STORAGE, ""), [in_stage, slots].concat());
    // Slots move down to fit the hardware.
    assert_eq!(features(STORAGE, "hardware.glsl-es = \"3.1\""), in_stage);
    assert_eq!(features(STORAGE, &format!("hardware.features = {in_stage:?}")), in_stage);
    let one = "hardware.features = [\"GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS>=1\"]";
    assert_refused(STORAGE, one, "`GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS>=2`", 2);
}

#[test]
fn a_fifth_storage_block_needs_hardware_that_has_it() {
    let buffers = (0..5).map(|i| format!("@group(0) @binding({i}) var<storage> b{i}: f32;\n"));
    let source = buffers.collect::<String>()
        + "@compute @workgroup_size(1) fn main() { _ = b0 + b1 + b2 + b3 + b4; }";
    assert_refused(&source, "hardware.glsl-es = \"3.1\"", "the hardware's 4 storage blocks", 5);
    let more =
        ["GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS>=8", "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS>=8"];
    let listed = features(&source, &format!("hardware.features = {more:?}"));
    assert_eq!(listed, more.map(|it| it.replace('8', "5")));
}

#[test]
fn sizes_and_locations_have_limits_too() {
    let compute = "@group(0) @binding(0) var<uniform> table: array<vec4f, 1025>;
        var<workgroup> a: array<f32, 4096>;
        var<workgroup> b: f32;
        @compute @workgroup_size(2, 1, 65) fn main() { a[0] = table[0].x + b; }";
    let expected = [
        "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE>=16388",
        "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS>=130",
        "GL_MAX_COMPUTE_WORK_GROUP_SIZE[2]>=65",
        "GL_MAX_UNIFORM_BLOCK_SIZE>=16400",
    ];
    assert_eq!(features(compute, ""), expected);
    let fragment = "@fragment fn main(@location(20) x: f32) -> @location(4) f32 { return x; }";
    assert_eq!(features(fragment, ""), ["GL_MAX_DRAW_BUFFERS>=5"]);
}

#[test]
fn an_extension_must_be_listed_under_one_of_its_names() {
    let cubes = "@group(0) @binding(0) var s: sampler;
        @group(0) @binding(1) var t: texture_cube_array<f32>;
        @fragment fn main() -> @location(0) vec4f { return textureSample(t, s, vec3(1), 0); }";
    assert_refused(cubes, "hardware.features = []", "`GL_EXT_texture_cube_map_array`", 2);
    built(cubes, "hardware.features = [\"GL_EXT_texture_cube_map_array\"]").assert_ok();
    let sum = "@compute @workgroup_size(1) fn main() { _ = subgroupAdd(1); }";
    assert_eq!(
        features(sum, "hardware.features = [\"WaveOps\"]"),
        ["GL_KHR_shader_subgroup_arithmetic", "GL_KHR_shader_subgroup_basic"]
    );
    let misspelt = built(sum, "hardware.features = [\"GL_MAX_DRAW_BUFFERS = 8\"]");
    assert!(misspelt.rendered().contains("`GL_MAX_DRAW_BUFFERS>=8`"), "{}", misspelt.rendered());
}

#[test]
fn a_flat_value_needs_the_first_vertex_unless_any_will_do() {
    let source = "@fragment fn main(
        @location(0) @interpolate(flat) id: u32) -> @location(0) u32 { return id; }";
    assert_eq!(features(source, ""), ["GL_ANGLE_provoking_vertex"]);
    assert_refused(source, "hardware.features = []", "`GL_ANGLE_provoking_vertex`", 2);
    assert_eq!(features(&source.replace("flat", "flat, either"), ""), [""; 0]);
}

#[test]
fn a_level_that_cannot_be_checked_needs_a_robust_context() {
    let source = "@group(0) @binding(0) var t: texture_2d<f32>;
        @fragment fn main(@location(0) x: f32) -> @location(0) vec4f {
            return textureLoad(t, vec2(1), i32(x));
        }";
    assert_eq!(features(source, ""), ["GL_KHR_robust_buffer_access_behavior"]);
    assert_refused(source, "hardware.features = []", "robust", 3);
    assert_eq!(features(source, "bounds-checks = false"), [""; 0]);
    assert_eq!(features(&source.replace("i32(x)", "0"), ""), [""; 0]);
}

#[test]
#[ignore = "needs glslang"]
fn a_struct_with_gaps_may_lie_in_a_buffer_and_between_stages() {
    let source = "struct Corner { @size(32) @location(0) shade: f32, @builtin(position) at: vec4f }
        @group(0) @binding(0) var<storage> corners: array<Corner>;
        @vertex fn place(@builtin(vertex_index) i: u32) -> Corner { return corners[i]; }
        @fragment fn paint(it: Corner) -> @location(0) vec4f { return it.shade * corners[0].at; }";
    crate::assert_none(&crate::faults(&built(source, "").assert_ok()));
}
