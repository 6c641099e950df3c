//! Mistakes in groups and pipelines, each beside its corrected twin.

use conformance::rustc::{Mistake, Rustc};

use crate::support::{bindings, rustc};

const SHADERS: &[(&str, &str)] = &[
    (
        "lit.wgsl",
        "struct Vertex { @location(0) position: vec3f }
        // shader-build: instance
        struct Instance { @location(1) scale: f32 }
        struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        struct Push { time: f32 }
        var<immediate> push: Push;
        @group(0) @binding(0) var<uniform> camera: mat4x4f;
        @group(1) @binding(0) var albedo: texture_2d<f32>;
        @group(1) @binding(1) var bilinear: sampler;
        @vertex fn vs(vertex: Vertex, instance: Instance) -> Out { _ = camera; return Out(); }
        @fragment fn fs(in: Out) -> @location(0) vec4f { _ = albedo; return vec4f(); }",
    ),
    (
        "post.wgsl",
        "override gain: f32 = 1.0;
        struct Two { @location(0) color: vec4f, @location(1) id: u32 }
        @fragment fn copy(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(gain); }
        @fragment fn wide(@location(0) uv: vec3f) {}
        @fragment fn far(@location(4) uv: vec2f) {}
        @fragment fn hard(@location(0) @interpolate(flat) uv: vec2f) {}
        @fragment fn two() -> Two { return Two(); }",
    ),
    ("fog.wgsl", "@group(0) @binding(0) var<uniform> density: f32; @fragment fn fs() {}"),
    ("fade.wgsl", "var<immediate> alpha: f32; @fragment fn fs() {}"),
    (
        "blur.wgsl",
        "override radius: u32;
        // shader-build: dynamic-offset
        @group(0) @binding(0) var<uniform> weights: vec4f;
        @compute @workgroup_size(8) fn main() { _ = radius; _ = weights; }",
    ),
    (
        "atlas.wgsl",
        "enable wgpu_binding_array;
        @group(0) @binding(0) var pages: binding_array<texture_2d<f32>, 2>;
        @fragment fn fs() {}",
    ),
    ("bloom.wgsl", "@fragment fn fs() {}"),
    ("metal.wgsl", "@compute @workgroup_size(1) fn main() {}"),
];

const SETTINGS: &str = "
    shader.metal.targets = ['msl']
    shader.bloom.variants = { HDR = [false, true], TAPS = [5, 9] }
    shader.bloom.skip-variants = [{ HDR = false, TAPS = 9 }]";

const PRELUDE: &str = "
    mod shaders { shader_runtime::include_shaders!(wgpu_31); }
    use shader_runtime::wgpu_31::*;
    use shaders::*;
    macro_rules! values {
        ($($name:ident: $ty:ty,)*) => {$( fn $name() -> &'static $ty { any() } )*};
    }
    values! {
        device: wgpu::Device, view: View<D2, Float>, sampler: Sampler<Filtering>,
        camera: lit::Group0, material: lit::Group1, push: lit::Push,
        mesh: Vertices<lit::Vertex>, instances: Vertices<lit::Instance>,
        lit: RenderPipeline<lit::Vs, lit::Fs>,
        blur: ComputePipeline<blur::Main>, weights: blur::Group0,
    }
    fn pass() -> &'static mut wgpu::RenderPass<'static> { any() }
    fn compute_pass() -> &'static mut wgpu::ComputePass<'static> { any() }
    const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;";

const BIND: &str = "lit().bind(pass(), (camera(), material(), mesh(), instances(), push()))";
const JOIN: &str = "RenderPipeline::builder(lit::vs(), post::copy(), [COLOR])";
const TWO: &str = "RenderPipeline::builder(lit::vs(), post::two(), (COLOR, format::R32Uint))";
const BLUR: &str = "blur().bind(compute_pass(), (&weights().at(any::<Offset<[f32; 4]>>()),))";

const MISTAKES: &[Mistake] = &[
    // A resource is left out of a group.
    Mistake {
        wrong: "lit::Group1Resources { albedo: view() }",
        right: "lit::Group1Resources { albedo: view(), bilinear: sampler() }",
        says: "missing field `bilinear`",
    },
    // A binding array is too short.
    Mistake {
        wrong: "atlas::Group0Resources { pages: &[view()] }",
        right: "atlas::Group0Resources { pages: &[view(), view()] }",
        says: "expected an array with a size of 2",
    },
    // Two groups are swapped.
    Mistake {
        wrong: "lit().bind(pass(), (material(), camera(), mesh(), instances(), push()))",
        right: BIND,
        says: "the pipeline needs the group `",
    },
    // A group of another shader is set.
    Mistake {
        wrong: "lit().bind(pass(), (any::<&fog::Group0>(), material(), mesh(), instances(), push()))",
        right: BIND,
        says: "the pipeline needs the group `",
    },
    // A group is never set.
    Mistake {
        wrong: "blur().bind(compute_pass(), ())",
        right: BLUR,
        says: "the pipeline is not given all that it needs",
    },
    // A dynamic offset is forgotten.
    Mistake {
        wrong: "blur().bind(compute_pass(), (weights(),))",
        right: BLUR,
        says: "give a group that has dynamic offsets as `&group.at(offset)`",
    },
    // A dynamic offset is that of another buffer.
    Mistake {
        wrong: "weights().at(any::<Offset<f32>>())",
        right: "weights().at(any::<Offset<[f32; 4]>>())",
        says: "expected `Offset<[f32; 4]>`",
    },
    // The vertex and instance buffers are swapped.
    Mistake {
        wrong: "lit().bind(pass(), (camera(), material(), instances(), mesh(), push()))",
        right: BIND,
        says: "the pipeline needs a vertex buffer of `",
    },
    // The instance buffer is never set.
    Mistake {
        wrong: "lit().set_vertex_buffers(pass(), (mesh(),))",
        right: "lit().set_vertex_buffers(pass(), (mesh(), instances()))",
        says: "the pipeline also needs `",
    },
    // The immediates are never set.
    Mistake {
        wrong: "lit().bind(pass(), (camera(), material(), mesh(), instances()))",
        right: BIND,
        says: "the pipeline also needs `Push`",
    },
    // The immediates have another type.
    Mistake {
        wrong: "lit().set_immediates(pass(), &1.0_f64)",
        right: "lit().set_immediates(pass(), push())",
        says: "expected `&Push`, found `&f64`",
    },
    // Something is set that the pipeline does not have.
    Mistake {
        wrong: "lit().bind(pass(), (camera(), material(), mesh(), instances(), push(), camera()))",
        right: BIND,
        says: "the pipeline is given more than it needs",
    },
    // A render pipeline is set on a compute pass.
    Mistake { wrong: "lit().set(compute_pass())", right: "lit().set(pass())", says: "cannot draw" },
    // The indices are floats.
    Mistake {
        wrong: "Indices::new(device(), &[0.0_f32])",
        right: "Indices::new(device(), &[0_u16])",
        says: "an index is a `u16` or a `u32`, not `f32`",
    },
    // The stages are swapped.
    Mistake {
        wrong: "RenderPipeline::builder(post::copy(), lit::vs(), [COLOR])",
        right: JOIN,
        says: "is not a vertex shader",
    },
    // A compute pipeline is made of a vertex shader.
    Mistake {
        wrong: "ComputePipeline::builder(lit::vs())",
        right: "ComputePipeline::builder(blur::main(any()))",
        says: "is not a compute shader",
    },
    // The fragment shader reads a location that nothing writes.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), post::far(), ())",
        right: JOIN,
        says: "the fragment shader reads `[f32; 2]` at location 4",
    },
    // A varying has two types.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), post::wide(), ())",
        right: JOIN,
        says: "the fragment shader reads `[f32; 3]` at location 0",
    },
    // A varying has two interpolations.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), post::hard(), ())",
        right: JOIN,
        says: "the interpolation must agree too",
    },
    // The stages have different groups at one index.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), fog::fs(), ())",
        right: JOIN,
        says: "the vertex shader has the group `",
    },
    // The stages have different immediates.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), fade::fs(), ())",
        right: JOIN,
        says: "these shaders declare different immediates",
    },
    // A colour target is missing.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), post::two(), [COLOR])",
        right: TWO,
        says: "the number of colour targets is not the number of the fragment shader's outputs",
    },
    // An integer output goes to a float target.
    Mistake {
        wrong: "RenderPipeline::builder(lit::vs(), post::two(), (COLOR, format::R32Float))",
        right: TWO,
        says: "is no colour target for an output of the kind `",
    },
    // A colour format serves as depth.
    Mistake {
        wrong: "RenderPipeline::depth_only(lit::vs(), format::R32Float)",
        right: "RenderPipeline::depth_only(lit::vs(), format::Depth32Float)",
        says: "is not a depth format",
    },
    // An override with no default is given no value.
    Mistake {
        wrong: "blur::main()",
        right: "blur::main(blur::Overrides { radius: 2 })",
        says: "Overrides` is missing",
    },
    // An override gets a value of another type.
    Mistake {
        wrong: "blur::Overrides { radius: 2.5 }",
        right: "blur::Overrides { radius: 2 }",
        says: "expected `u32`",
    },
    // The overrides are those of another shader.
    Mistake {
        wrong: "post::copy().overrides(blur::Overrides { radius: 2 })",
        right: "post::copy().overrides(post::Overrides { gain: Some(2.0) })",
        says: "does not hold the overrides of this entry point's shader",
    },
    // A variant that was skipped is asked for.
    Mistake {
        wrong: "bloom::fs(bloom::Variant::NoHdrTaps9)",
        right: "bloom::fs(bloom::Variant::NoHdrTaps5)",
        says: "no variant or associated item named `NoHdrTaps9`",
    },
    // The shader has no target that wgpu takes.
    Mistake {
        wrong: "ComputePipeline::builder(metal::main())",
        right: "metal::MSL.get(&metal::main())",
        says: "\"wgsl\" or \"spirv-wgpu\" in the shader's `targets`",
    },
    // An artifact is searched for the entry point of another shader.
    Mistake {
        wrong: "metal::MSL.get(&lit::vs())",
        right: "lit::WGSL.get(&lit::vs())",
        says: "type mismatch",
    },
];

fn judge() -> (Rustc, test_kit::Built) {
    let built = bindings(SETTINGS, SHADERS).assert_ok();
    (rustc(&built), built)
}

#[test]
fn each_mistake_fails_to_compile_and_says_why() {
    let (rustc, _built) = judge();
    rustc.assert_mistakes(PRELUDE, MISTAKES);
}

/// These are constant assertions, which only a full build evaluates.
#[test]
fn a_vertex_shader_is_fed_only_from_structs_that_have_its_inputs() {
    let (rustc, _built) = judge();
    let outcome = rustc.run(&format!(
        "{PRELUDE}
        fn any<T>() -> T {{ todo!() }}
        use shader_runtime::{{Attribute, VertexFormat, data::bytemuck}};
        #[derive(Clone, Copy)] struct Count(u32);
        unsafe impl bytemuck::Zeroable for Count {{}}
        unsafe impl bytemuck::Pod for Count {{}}
        impl shader_runtime::Vertex for Count {{
            const ATTRIBUTES: &[Attribute] = &[Attribute::new(1, 0, VertexFormat::Uint32)];
        }}
        type Mesh = PerVertex<lit::Vertex>;
        fn main() {{
            Fed::<_, (Mesh, PerVertex<lit::Instance>)>::entry(lit::vs());
            Fed::<_, (Mesh,)>::entry(lit::vs());
            Fed::<_, (Mesh, PerInstance<Count>)>::entry(lit::vs());
            Fed::<_, (Mesh, Mesh, PerInstance<lit::Instance>)>::entry(lit::vs());
        }}"
    ));
    let report = outcome.report();
    assert_eq!(
        outcome.messages.iter().filter(|it| it.rendered.starts_with("error")).count(),
        3,
        "{report}"
    );
    for says in ["that no buffer has", "its input another kind", "have the same location"] {
        assert!(report.contains(says), "{report}");
    }
}
