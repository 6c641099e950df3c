//! Where an artifact expects each resource.

use crate::vocabulary::named_enum;

named_enum! {
    /// What an engine must put in a slot.
    SlotRole {
        /// The resource that the shader declares.
        Resource = "resource",
        /// The sampler half of a combined sampler, on a target that has none.
        SplitSampler = "split-sampler",
        /// Immediates, also called push constants or root constants.
        Immediates = "immediates",
        /// A buffer of `u32`s that holds every [`BufferSize`](Self::BufferSize).
        BufferSizes = "buffer-sizes",
        /// The size in bytes of a buffer that has a runtime-sized array.
        BufferSize = "buffer-size",
        /// The first vertex and instance, or the number of workgroups.
        SpecialConstants = "special-constants",
        /// A Metal argument buffer that holds one group.
        ArgumentBuffer = "argument-buffer",
        /// The same texture again, where GL needs a unit for each sampler that it is used with.
        TextureCopy = "texture-copy",
        /// The second or third plane of an external texture, whose own slot takes the first.
        ExternalPlane = "external-plane",
        /// The uniform buffer that describes an external texture.
        ExternalParameters = "external-parameters",
    }
}

named_enum! {
    /// The numbering that a slot's index belongs to.
    SlotClass {
        /// A binding of a Vulkan set or a WGSL group.
        Binding = "binding",
        /// Vulkan's push constants, or WGSL's immediates.
        PushConstant = "push-constant",
        /// Metal's `[[buffer(n)]]`, or a GL shader storage block.
        Buffer = "buffer",
        /// Metal's `[[texture(n)]]`, or a GL texture unit.
        Texture = "texture",
        /// Metal's `[[sampler(n)]]`, an `s` register, or the GL texture unit of a sampler object.
        Sampler = "sampler",
        /// A `b` register, or a GL uniform block.
        ConstantBuffer = "constant-buffer",
        /// A `t` register.
        ShaderResource = "shader-resource",
        /// A `u` register.
        UnorderedAccess = "unordered-access",
        /// A GL image unit.
        Image = "image",
        /// A plain GL uniform, which is set by its symbol.
        Uniform = "uniform",
        /// Metal's `[[id(n)]]` in an argument buffer.
        Argument = "argument",
        /// The position of a `u32` in a buffer.
        Word = "word",
    }
}
