//! Validation that also finds a module's least capabilities.
//!
//! Declarations show most capabilities outright, so one validation under those settles the usual
//! module. Only an operation or a built-in that needs more starts a search.

use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{AddressSpace, Binding, ImageClass, Module, ScalarKind, TypeInner, WithSpan};

use crate::ir::Ir;
use crate::ir::edit::bindings;

type Invalid = Box<WithSpan<ValidationError>>;

/// Validates a module and finds its least capabilities.
pub fn validate(module: Module) -> Result<Ir, Invalid> {
    let declared = declared(&module);
    if let Ok(info) = validate_under(&module, declared) {
        return Ok(Ir { module, info, capabilities: declared, marks: Default::default() });
    }
    let info = validate_under(&module, Capabilities::all())?;
    let mut ir = Ir { module, info, capabilities: Capabilities::all(), marks: Default::default() };
    let candidates: Vec<_> = declared.complement().iter().collect();
    drop_needless_halves(&mut ir, &candidates);
    Ok(ir)
}

fn validate_under(module: &Module, capabilities: Capabilities) -> Result<ModuleInfo, Invalid> {
    Validator::new(ValidationFlags::all(), capabilities).validate(module)
}

/// Bisects `candidates`, of which at least one is needed.
fn drop_needless_halves(ir: &mut Ir, candidates: &[Capabilities]) {
    if candidates.len() < 2 {
        return;
    }
    // Where either of two capabilities would do, naga gives the stronger the higher bit.
    let (low, high) = candidates.split_at(candidates.len() / 2);
    if try_drop(ir, high) {
        return drop_needless_halves(ir, low);
    }
    drop_needless_halves(ir, high);
    if !try_drop(ir, low) {
        drop_needless_halves(ir, low);
    }
}

fn try_drop(ir: &mut Ir, candidates: &[Capabilities]) -> bool {
    let rest = ir.capabilities - candidates.iter().copied().collect();
    let is_valid = validate_under(&ir.module, rest).is_ok();
    if is_valid {
        ir.capabilities = rest;
    }
    is_valid
}

/// Capabilities that the declarations are certain to need.
fn declared(module: &Module) -> Capabilities {
    let types = module.types.iter().map(|(_, ty)| of_type(&ty.inner));
    let globals = module.global_variables.iter().map(|(_, global)| match global.space {
        AddressSpace::Immediate => Capabilities::IMMEDIATES,
        _ => Capabilities::empty(),
    });
    let mut needed: Capabilities = types.chain(globals).collect();
    for entry_point in &module.entry_points {
        for (binding, _, _) in bindings(module, &entry_point.function) {
            needed |= of_binding(binding);
        }
    }
    needed
}

fn of_type(ty: &TypeInner) -> Capabilities {
    match *ty {
        TypeInner::Scalar(scalar)
        | TypeInner::Vector { scalar, .. }
        | TypeInner::Matrix { scalar, .. } => match (scalar.kind, scalar.width) {
            (ScalarKind::Float, 2) => Capabilities::SHADER_FLOAT16,
            (ScalarKind::Float, 8) => Capabilities::FLOAT64,
            (ScalarKind::Sint | ScalarKind::Uint, 2) => Capabilities::SHADER_INT16,
            (ScalarKind::Sint | ScalarKind::Uint, 8) => Capabilities::SHADER_INT64,
            _ => Capabilities::empty(),
        },
        TypeInner::Image { dim: naga::ImageDimension::Cube, arrayed: true, .. } => {
            Capabilities::CUBE_ARRAY_TEXTURES
        }
        TypeInner::Image { class: ImageClass::External, .. } => Capabilities::TEXTURE_EXTERNAL,
        _ => Capabilities::empty(),
    }
}

fn of_binding(binding: &Binding) -> Capabilities {
    let mut needed = Capabilities::empty();
    match *binding {
        Binding::BuiltIn(naga::BuiltIn::SampleIndex) => needed = Capabilities::MULTISAMPLED_SHADING,
        Binding::BuiltIn(_) => {}
        Binding::Location { interpolation, sampling, .. } => {
            let is_linear = interpolation == Some(naga::Interpolation::Linear);
            needed.set(Capabilities::LINEAR_INTERPOLATION, is_linear);
            needed
                .set(Capabilities::MULTISAMPLED_SHADING, sampling == Some(naga::Sampling::Sample));
        }
    }
    needed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn least(source: &str) -> Capabilities {
        validate(naga::front::wgsl::parse_str(source).unwrap()).unwrap().capabilities
    }

    #[test]
    fn a_plain_shader_needs_nothing() {
        assert_eq!(least("@compute @workgroup_size(1) fn main() {}"), Capabilities::empty());
    }

    #[test]
    fn the_search_finds_what_only_a_body_needs() {
        let source = "
            @group(0) @binding(0) var<storage, read_write> most: atomic<u64>;
            @compute @workgroup_size(1) fn main() { atomicMax(&most, u64(subgroupAdd(1u))); }";
        let expected = Capabilities::SHADER_INT64
            | Capabilities::SHADER_INT64_ATOMIC_MIN_MAX
            | Capabilities::SUBGROUP;
        assert_eq!(least(source), expected);
    }
}
