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
        /// One `u32` for each buffer with a runtime-sized array: its size in bytes.
        BufferSizes = "buffer-sizes",
        /// The first vertex and instance, or the number of workgroups.
        SpecialConstants = "special-constants",
        /// A Metal argument buffer that holds one group.
        ArgumentBuffer = "argument-buffer",
    }
}

named_enum! {
    /// The numbering that a slot's index belongs to.
    SlotClass {
        /// A binding of a Vulkan set or a WGSL group.
        Binding = "binding",
        /// Vulkan's push constants, or WGSL's immediates.
        PushConstant = "push-constant",
        /// Metal's `[[buffer(n)]]`.
        Buffer = "buffer",
        /// Metal's `[[texture(n)]]`, or a GL texture unit.
        Texture = "texture",
        /// Metal's `[[sampler(n)]]`, or an `s` register.
        Sampler = "sampler",
        /// A `b` register, or a GL uniform block.
        ConstantBuffer = "constant-buffer",
        /// A `t` register.
        ShaderResource = "shader-resource",
        /// A `u` register.
        UnorderedAccess = "unordered-access",
    }
}
