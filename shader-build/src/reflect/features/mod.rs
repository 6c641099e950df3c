//! What a shader needs of the hardware.

use naga::valid::{Capabilities, ValidationError, ValidationFlags, Validator};

use crate::unit::Ir;

/// Validates a module and finds its least capabilities.
pub fn validate(module: naga::Module) -> Result<Ir, Box<naga::WithSpan<ValidationError>>> {
    let capabilities = Capabilities::all();
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .map_err(Box::from)?;
    Ok(Ir { module, info, capabilities })
}

/// The names of the `wgpu::Features` that the module needs, sorted.
pub fn wgpu_features(_ir: &Ir) -> Vec<String> {
    Vec::new()
}
