//! Modules for tests.

use naga::back::spv;

use super::module::Module;

/// What naga writes for WGSL, with no pass.
pub fn from_wgsl(source: &str) -> Module {
    let ir = crate::ir::features::validate(naga::front::wgsl::parse_str(source).unwrap()).unwrap();
    let options = spv::Options { flags: spv::WriterFlags::empty(), ..Default::default() };
    Module::from_words(&spv::write_vec(&ir.module, &ir.info, &options, None).unwrap()).unwrap()
}
