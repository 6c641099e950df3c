//! The same checks hold over Vulkan's handles, for what only GLSL and HLSL can declare.

use conformance::rustc::{Mistake, Rustc};

const PRELUDE: &str = "
    use ash::vk::{AccelerationStructureKHR as Tlas, BufferView, ImageView};
    use shader_runtime::texture::{format::*, *};
    fn sampled<D, S>(_: &dyn BindTexture<ImageView, D, S>) {}
    fn stored<D, F, A>(_: &dyn BindStorageTexture<ImageView, D, F, A>) {}
    fn texels(_: &dyn BindTexture<BufferView, TexelBuffer, Uint>) {}
    fn traced(_: &dyn BindAccelerationStructure<Tlas, VertexReturn>) {}
";

#[test]
fn mistakes_are_named() {
    let mistakes = [
        Mistake {
            wrong: "sampled::<D1Array, Float>(&any::<View<ImageView, D1, Float>>())",
            right: "sampled::<D1Array, Float>(&any::<View<ImageView, D1Array, Float>>())",
            says: "wrong texture dimension",
        },
        Mistake {
            wrong: "sampled::<D2ArrayMultisampled, Sint>(&any::<View<ImageView, D2Array, Sint>>())",
            right: "sampled::<D2ArrayMultisampled, Sint>(&any::<View<ImageView, D2ArrayMultisampled, Sint>>())",
            says: "wrong texture dimension",
        },
        Mistake {
            wrong: "sampled::<Subpass, Uint>(&any::<View<ImageView, Subpass, Float>>())",
            right: "sampled::<Subpass, Uint>(&any::<View<ImageView, Subpass, Uint>>())",
            says: "wrong sample type",
        },
        Mistake {
            wrong: "stored::<D2, AnyFormat<Float>, Write>(&any::<StorageView<ImageView, D2, R32Uint, Write>>())",
            right: "stored::<D2, AnyFormat<Float>, Write>(&any::<StorageView<ImageView, D2, R8Unorm, Write>>())",
            says: "wrong storage format",
        },
        Mistake {
            wrong: "stored::<Cube, R64Sint, Read>(&any::<StorageView<ImageView, Cube, AnyFormat<Sint>, Read>>())",
            right: "stored::<Cube, R64Sint, Read>(&any::<StorageView<ImageView, Cube, R64Sint, Atomic>>())",
            says: "wrong storage format",
        },
        Mistake {
            wrong: "texels(&any::<BufferView>())",
            right: "texels(&View::<_, TexelBuffer, Uint>::new_unchecked(any::<BufferView>()))",
            says: "the shader declares a sampled texture here",
        },
        Mistake {
            wrong: "traced(&any::<AccelerationStructure<Tlas, HitsOnly>>())",
            right: "traced(&any::<AccelerationStructure<Tlas, VertexReturn>>())",
            says: "does not return them",
        },
    ];
    Rustc::new().assert_mistakes(PRELUDE, &mistakes);
}
