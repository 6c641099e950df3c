//! Variants that differ in what they declare, and pipelines that need only what they use.

use conformance::rustc::Mistake;
use test_kit::Built;

use crate::support::{assert_clean, bindings, run, rustc};

const SUM: &str = "
    @if(MANY) @group(0) @binding(0) var<storage> terms: array<u32>;
    @else @group(0) @binding(0) var<uniform> terms: u32;
    @group(1) @binding(0) var<storage, read_write> total: u32;
    @compute @workgroup_size(1) fn main() {
        @if(MANY) total = terms[0] + terms[1];
        @else total = terms;
        total *= constants::SCALE;
    }";
const MESH: &str = "
    struct Vertex {
        @location(0) position: vec3f,
        @if(SKINNED) @location(1) joints: vec4u,
        @if(SKINNED) @location(2) weights: vec4f,
    }
    @if(SKINNED) @group(0) @binding(0) var<storage> bones: array<mat4x4f>;
    @vertex fn vs(v: Vertex) -> @builtin(position) vec4f {
        var p = vec4f(v.position, 1.0);
        @if(SKINNED) p = bones[v.joints.x] * p * v.weights.x;
        return p;
    }";
const COATED: &str = "
    struct Material { gloss: f32, @if(COAT) coat: f32 }
    @group(0) @binding(0) var<uniform> material: Material;
    @fragment fn fs() { _ = material; }";
const LIT: &str = "
    @group(0) @binding(0) var<uniform> depth: f32;
    @group(1) @binding(0) var map: texture_depth_2d;
    @vertex fn bake() -> @builtin(position) vec4f { return vec4f(0.0, 0.0, depth, 1.0); }
    @vertex fn show() -> @builtin(position) vec4f { return vec4f(textureLoad(map, vec2(0), 0)); }";

fn built() -> Built {
    let each = |line: fn(u32) -> String| (0..20).map(line).collect::<String>();
    let count = format!(
        "@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
        @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {{ {} }}
        @compute @workgroup_size(8000) fn wide() {{}}",
        each(|n| format!("@if(F{n}) counts[id.x] |= 1u << {n};")),
    );
    let settings = format!(
        "shader.sum.variants = {{ MANY = [false, true], SCALE = [1, 2] }}
        shader.mesh.variants = {{ SKINNED = [false, true] }}
        shader.coated = {{ variants = {{ COAT = [false, true] }}, run-time-variants = ['COAT'] }}
        shader.count.run-time-variants = [{}]
        {}",
        each(|n| format!("'F{n}',")),
        each(|n| format!("shader.count.variants.F{n} = [false, true]\n")),
    );
    let files = [
        ("sum.wgsl", SUM),
        ("mesh.wgsl", MESH),
        ("coated.wgsl", COATED),
        ("lit.wgsl", LIT),
        ("count.wgsl", &count),
    ];
    bindings(&settings, &files).assert_ok()
}

#[test]
#[ignore = "needs lavapipe"]
fn each_variant_runs_with_its_own_types() {
    rustc(&built()).run_on_each_wgpu(include_str!("programs/variants.rs"));
}

#[test]
fn the_bindings_of_shapes_pass_clippy() {
    assert_clean(&built(), "");
}

#[test]
fn a_variant_without_storage_runs_within_the_limits_of_webgl() {
    let built = bindings("variants = { SKINNED = [false, true] }", &[("mesh.wgsl", MESH)]);
    run(
        &built.assert_ok(),
        "use shaders::mesh;
        let (features, limits) = (wgpu::Features::empty(), wgpu::Limits::downlevel_webgl2_defaults());
        assert!(mesh::no_skinned::REQUIREMENTS.are_met_by(features, &limits));
        assert!(!mesh::skinned::REQUIREMENTS.are_met_by(features, &limits));
        let small = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
        (options.backends, options.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
        let adapter = pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default()));
        let device = &pollster::block_on(adapter.unwrap().request_device(&small)).unwrap().0;
        for variant in mesh::Variant::ALL {
            let depth = format::Depth32Float;
            let united = RenderPipeline::depth_only(mesh::vs(variant), depth).try_build(device);
            let own = RenderPipeline::depth_only_for_variant(mesh::vs(variant), depth).try_build(device);
            assert_eq!([united.is_err(), own.is_err()], [variant.skinned(); 2]);
        }",
    );
}

#[test]
fn the_wrong_shape_does_not_compile() {
    const PRELUDE: &str = "
        mod shaders { shader_runtime::include_shaders!(wgpu_31); }
        use shader_runtime::wgpu_31::*;
        use shaders::*;
        fn many() -> ComputePipeline<sum::many::Main> { any() }
        fn rigid() -> RenderPipeline<mesh::no_skinned::Vs, ()> { any() }
        fn bake() -> RenderPipeline<lit::Bake, ()> { any() }
        fn pass() -> &'static mut wgpu::RenderPass<'static> { any() }";
    let mistakes = [
        Mistake {
            wrong: "many().bind(any(), (any::<&sum::Group0NoMany>(), any::<&sum::Group1>()))",
            right: "many().bind(any(), (any::<&sum::Group0Many>(), any::<&sum::Group1>()))",
            says: "the pipeline needs the group `",
        },
        Mistake {
            wrong: "rigid().bind(pass(), (any::<&Vertices<mesh::skinned::Vertex>>(),))",
            right: "rigid().bind(pass(), (any::<&Vertices<mesh::no_skinned::Vertex>>(),))",
            says: "the pipeline needs a vertex buffer of `",
        },
        Mistake {
            wrong: "coated::coat::Group0Resources { material: any::<&Uniform<coated::MaterialNoCoat>>() }",
            right: "coated::coat::Group0Resources { material: any::<&Uniform<coated::MaterialCoat>>() }",
            says: "the shader declares a uniform buffer of",
        },
        Mistake {
            wrong: "sum::many::main(any::<sum::no_many::Variant>())",
            right: "sum::many::main(any::<sum::many::Variant>())",
            says: "mismatched types",
        },
        Mistake {
            wrong: "bake().bind(pass(), (any::<&lit::Group1>(),))",
            right: "bake().bind(pass(), (any::<&lit::Group0>(),))",
            says: "the pipeline needs the group `",
        },
    ];
    rustc(&built()).assert_mistakes(PRELUDE, &mistakes);
}

#[test]
#[ignore = "needs DXC"]
fn hlsl_variants_may_differ_in_their_types() {
    let source = "
        #if SAMPLES > 1
        Texture2DMS<float4> source : register(t0);
        #define FETCH source.Load(int2(0, 0), 1)
        #else
        Texture2D<float4> source : register(t0);
        #define FETCH source.Load(int3(0, 0, 0))
        #endif
        RWStructuredBuffer<float4> result : register(u1);
        [numthreads(1, 1, 1)] void main() { result[0] = FETCH; }";
    let settings = "targets = ['spirv', 'dxil', 'wgsl']\nvariants = { SAMPLES = [1, 4] }";
    let built = bindings(settings, &[("resolve.comp.hlsl", source)]).assert_ok();
    assert_eq!(built.shader("resolve").artifacts.len(), 6);
    run(
        &built,
        "use shaders::resolve::{self, Shape};
        for variant in resolve::Variant::ALL {
            match variant.shape() {
                Shape::Samples1(it) => ComputePipeline::builder(resolve::samples_1::main(it)).build(device).untyped(),
                Shape::Samples4(it) => ComputePipeline::builder(resolve::samples_4::main(it)).build(device).untyped(),
            };
        }",
    );
}
