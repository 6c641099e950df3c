//! What a shader needs of the hardware, in the words of naga, wgpu and Direct3D.

mod capabilities;
mod wgpu;

pub use self::capabilities::validate;
pub use self::wgpu::wgpu_features;

/// Visits the inputs and outputs of an entry point, each with its type and whether it is an output.
pub fn for_each_binding(
    module: &naga::Module,
    function: &naga::Function,
    mut visit: impl FnMut(&naga::Binding, naga::Handle<naga::Type>, bool),
) {
    let inputs = function.arguments.iter().map(|input| (&input.binding, input.ty, false));
    let output = function.result.iter().map(|output| (&output.binding, output.ty, true));
    for (binding, ty, is_output) in inputs.chain(output) {
        match (binding, &module.types[ty].inner) {
            (Some(binding), _) => visit(binding, ty, is_output),
            (None, naga::TypeInner::Struct { members, .. }) => {
                for member in members {
                    if let Some(binding) = &member.binding {
                        visit(binding, member.ty, is_output);
                    }
                }
            }
            (None, _) => {}
        }
    }
}
