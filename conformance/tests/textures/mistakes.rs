//! A handle that does not fit its generated field gets one error, in plain words.

use conformance::rustc::Rustc;
use test_kit::Project;

const SHADER: &str = "
    enable wgpu_binding_array;
    @group(0) @binding(0) var albedo: texture_2d<f32>;
    @group(0) @binding(1) var shadow: texture_depth_2d;
    @group(0) @binding(2) var output: texture_storage_2d<r32float, read_write>;
    @group(0) @binding(3) var blending: sampler;
    // shader-build: non-filtering
    @group(0) @binding(4) var nearest: sampler;
    @group(0) @binding(5) var compare: sampler_comparison;
    @group(1) @binding(0) var pair: binding_array<texture_cube<f32>, 2>;
    @compute @workgroup_size(1) fn main() {}
";

const PRELUDE: &str = "
    mod shaders { shader_runtime::include_shaders!(wgpu_31); }
    use shaders::lit::{Group0Resources, Group1Resources};
    use shader_runtime::wgpu_31::{format::*, *};
";

/// A field, a type that does not fit it, the nearest that does, and what the error says.
#[rustfmt::skip]
const FIELDS: &[[&str; 4]] = &[
    ["albedo", "View<Cube, Float>", "View<D2, Float>", "wrong texture dimension: the shader declares `D2`, but this is `Cube`"],
    ["albedo", "Texture<D2Array, R8Unorm>", "Texture<D2, R8Unorm>", "declares `D2`, but this is `D2Array`"],
    ["albedo", "View<D2Multisampled, Float>", "View<D2, Float>", "but this is `D2Multisampled`"],
    ["albedo", "View<D2, Uint>", "View<D2, Float>", "wrong sample type: the shader reads `Float` texels, but this texture holds `Uint`"],
    ["albedo", "Texture<D2, R32Float>", "Texture<D2, R16Float>", "write `// shader-build: unfilterable`"],
    ["albedo", "View<D2, UnfilterableFloat>", "View<D2, Float>", "needs `// shader-build: non-filtering`"],
    ["albedo", "View<D2, Depth>", "View<D2, Float>", "`Depth` texels cannot be filtered"],
    ["albedo", "wgpu::TextureView", "View<D2, Float>", "a raw texture enters by `View::from_texture`"],
    ["albedo", "Sampler<Filtering>", "View<D2, Float>", "the shader declares a sampled texture here"],
    ["shadow", "View<D2, Float>", "View<D2, Depth>", "reads `Depth` texels, but this texture holds `Float`"],
    ["output", "StorageView<D2, R32Uint, ReadWrite>", "StorageView<D2, R32Float, ReadWrite>", "wrong storage format: the shader declares `R32Float`, but this is `R32Uint`"],
    ["output", "StorageView<D2, R32Float, Write>", "StorageView<D2, R32Float, ReadWrite>", "wrong storage access: the shader needs `ReadWrite`, but this allows only `Write`"],
    ["output", "StorageTexture<D3, R32Float>", "StorageTexture<D2, R32Float>", "declares `D2`, but this is `D3`"],
    ["output", "Texture<D2, R32Float>", "StorageTexture<D2, R32Float>", "make it a `StorageTexture`"],
    ["output", "View<D2, Float>", "StorageTexture<D2, R32Float>", "the shader declares a storage texture here"],
    ["blending", "Sampler<Comparison>", "Sampler<NonFiltering>", "declares a `Filtering` sampler, but this is a `Comparison` sampler"],
    ["blending", "wgpu::Sampler", "Sampler<Filtering>", "is not a typed sampler"],
    ["nearest", "Sampler<Filtering>", "Sampler<NonFiltering>", "the shader's sampler is non-filtering, but this one filters"],
    ["compare", "Sampler<Filtering>", "Sampler<Comparison>", "wrong sampler kind"],
];

/// Code that does not compile, the nearest that does, and what the error says.
#[rustfmt::skip]
const OTHERS: &[[&str; 3]] = &[
    ["Group1Resources { pair: &[&any::<View<Cube, Float>>(), &any::<View<D2, Float>>()] }", "Group1Resources { pair: &[&any::<View<Cube, Float>>(), &any::<Texture<Cube, R8Unorm>>()] }", "declares `Cube`, but this is `D2`"],
    ["Group1Resources { pair: &[&any::<View<Cube, Float>>()] }", "Group1Resources { pair: &[&any::<View<Cube, Float>>(); 2] }", "expected an array with a size of 2"],
    ["StorageTexture::<D2, Rgba8UnormSrgb>::new(any(), any(), any())", "StorageTexture::<D2, Rgba8Unorm>::new(any(), any(), any())", "not every device can use `Rgba8UnormSrgb` textures for storage"],
    ["RenderTarget::<D2, R8Snorm>::new(any(), any(), any())", "RenderTarget::<D2, R8Unorm>::new(any(), any(), any())", "not every device can draw to `R8Snorm`"],
    ["Texture::<D3, Depth32Float>::new(any(), any(), any())", "Texture::<D3, R32Float>::new(any(), any(), any())", "`Depth32Float` is not a colour format"],
    ["Texture::<D2Multisampled, R8Unorm>::new(any(), any(), any())", "RenderTarget::<D2Multisampled, R8Unorm>::new(any(), any(), any())", "a multisampled texture is a `RenderTarget`"],
    ["any::<Texture<D2, R8Unorm>>().target()", "any::<RenderTarget<D2, R8Unorm>>().target()", "cannot be drawn to"],
    ["any::<Texture<D2, Depth32Float>>().stencil()", "any::<Texture<D2, Depth24PlusStencil8>>().stencil()", "have no stencil"],
    ["any::<Texture<D3, R8Unorm>>().layer(0, ..)", "any::<Texture<Cube, R8Unorm>>().layer(0, ..)", "a `D3` texture has no layers"],
];

#[test]
fn each_mistake_has_one_error_that_names_it() {
    let project = Project::new().file("shaders/lit.wgsl", SHADER);
    let bindings = project.bindings();
    let rustc = Rustc::new().bindings(&bindings.out_dir);
    let fields = FIELDS.iter().map(|[field, wrong, right, says]| {
        let [wrong, right] = [wrong, right]
            .map(|ty| format!("Group0Resources {{ {field}: &any::<{ty}>(), ..any() }}"));
        [wrong, right, says.to_string()]
    });
    let cases: Vec<_> = fields.chain(OTHERS.iter().map(|case| case.map(String::from))).collect();
    let errors = |column: usize| {
        rustc.errors_of_each(PRELUDE, &Vec::from_iter(cases.iter().map(|case| &case[column])))
    };

    assert_eq!(errors(1).concat().concat(), "");
    for ([wrong, _, says], errors) in cases.iter().zip(errors(0)) {
        // rustc adds a type's path where two crates have the name.
        let said = errors.concat().replace("shader_runtime::texture::", "").replace("format::", "");
        assert!(
            errors.len() == 1 && said.contains(says),
            "`{wrong}` should say \"{says}\":\n{said}"
        );
    }
}
