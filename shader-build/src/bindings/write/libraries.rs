//! What leads from one crate's bindings to those of its libraries.
//!
//! A struct is the same for every engine, so a library's is simply re-exported. A group wraps one
//! engine's handle, and a build script cannot see which engine a crate's `include_shaders!` asks
//! for. So a library's bindings answer that with a macro for each, and a crate that asks for another
//! than the library did gets a group of its own.

use crate::bindings::Request;
use crate::bindings::ident::ident;
use crate::bindings::plan::{Foreign, GENERATED, ModuleId, Modules, Plan};
use crate::bindings::text::Code;

/// The name under which a library's bindings hold those of a library that it depends on.
pub fn forwarded_name(crate_name: &str) -> String {
    format!("__library_{}", ident(crate_name).trim_start_matches("r#"))
}

/// For the root's own submodule, in the file for one of `versions` of wgpu or for another engine.
pub fn write_links(
    code: &mut Code,
    plan: &Plan,
    request: &Request,
    wgpu: Option<u32>,
    versions: &[u32],
) {
    let question =
        |wgpu: Option<u32>| wgpu.map_or("__if_engine".into(), |it| format!("__if_wgpu_{it}"));
    code.gap();
    if request.is_library {
        for other in versions.iter().copied().map(Some).chain([None]) {
            let answer = if other == wgpu { "__yes" } else { "__no" };
            code.line("#[doc(hidden)]");
            code.line(format!("pub use ::shader_runtime::{answer} as {};", question(other)));
        }
    }
    for (index, library) in request.libraries.iter().enumerate() {
        if let Some(name) = library.crate_name.as_ref().filter(|_| request.is_library) {
            code.line("#[doc(hidden)]");
            code.line(format!("pub use {} as {};", library.path, forwarded_name(name)));
        }
        if plan.groups.iter().any(|it| it.foreign.is_some_and(|it| it.index == index)) {
            let path = format!("{}::{GENERATED}::{}", library.path, question(wgpu));
            code.line(format!("pub(super) use {path} as __shares_groups_{index};"));
        }
    }
}

/// `shared` where the library's bindings are for the same engine as these, and otherwise `own`.
pub fn write_choice(
    code: &mut Code,
    (plan, module): (&Plan, ModuleId),
    foreign: Foreign,
    shared: impl FnOnce(&mut Code),
    own: impl FnOnce(&mut Code),
) {
    let name = format!("{GENERATED}::__shares_groups_{}", foreign.index);
    code.gap();
    code.block(format!("super::{}!", plan.modules.path(module, Modules::ROOT, &name)), |code| {
        code.block("then", shared);
        code.block("else", own);
    });
}
