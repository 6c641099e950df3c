//! The text of the bindings.
//!
//! Each module holds what the user named (structs, constants, other modules) and re-exports our
//! own items by a glob from a reserved submodule. So the user's names win, and no name of theirs
//! is in scope where our code stands.

mod constants;
mod entries;
mod fields;
mod groups;
mod interface;
mod libraries;
mod shapes;
mod structs;
mod variants;
mod versions;

use std::sync::Arc;

pub use self::libraries::forwarded_name;
use self::versions::WGPU_VERSIONS;
use super::ident::snake_lint;
use super::plan::{GENERATED, ModuleId, Modules, Part, Plan, Requirements};
use super::text::{Code, literal, quoted, rows};
use super::{File, Request};

/// What `include_shaders!` is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Flavor {
    Engine,
    Wgpu,
}

const FLAVORS: [Flavor; 2] = [Flavor::Engine, Flavor::Wgpu];

/// A game uses only part of its bindings, and rustc cannot know that they are generated.
const UNUSED: [&str; 2] = ["dead_code", "unused_imports"];

/// The code of one module.
struct Parts {
    /// What the user named.
    user: Code,
    /// Our items that differ by flavor, in the order of [`FLAVORS`].
    flavored: [Code; 2],
    /// Our items that are the same in both.
    common: Code,
}

struct Writer<'a> {
    plan: &'a Plan<'a>,
    request: &'a Request<'a>,
    parts: Vec<Parts>,
}

pub fn files(plan: &Plan, request: &Request) -> Vec<File> {
    let parts = plan.modules.all.iter().map(|module| {
        let ours = || Code::nested(module.depth + 1);
        Parts { user: Code::nested(module.depth), flavored: [ours(), ours()], common: ours() }
    });
    let mut writer = Writer { plan, request, parts: parts.collect() };
    let with_modules =
        || plan.shaders.iter().filter(|it| matches!(it.part, Part::Whole | Part::Shape(_)));
    writer.constants(with_modules());
    writer.structs();
    for shader in with_modules() {
        writer.entries(shader);
        writer.variants(shader);
        writer.interface(shader);
    }
    writer.groups();
    writer.totals();
    for Parts { user, flavored, common } in &mut writer.parts {
        flavored.iter_mut().chain([user, common]).for_each(Code::share);
    }
    let for_wgpu = WGPU_VERSIONS.map(|it| (format!("shaders_wgpu_{it}.rs"), writer.file(Some(it))));
    [("shaders.rs".to_owned(), writer.file(None))].into_iter().chain(for_wgpu).collect()
}

impl Writer<'_> {
    fn flavored(&mut self, module: ModuleId, flavor: Flavor) -> &mut Code {
        &mut self.parts[module].flavored[flavor as usize]
    }

    /// What is said of all the shaders together.
    fn totals(&mut self) {
        let plan = self.plan;
        let mut total = Requirements::default();
        for shader in plan.shaders.iter().filter(|shader| shader.wgpu.is_built) {
            total.add(&shader.wgpu.requirements);
        }
        let code = self.flavored(Modules::ROOT, Flavor::Wgpu);
        write_requirements(code, "What all the shaders together need of a device.", &total);

        let interfaces = plan.shaders.iter().filter(|it| it.is_whole()).map(|shader| {
            format!("&{}", our_path(plan, Modules::ROOT, shader.module, "INTERFACE"))
        });
        let code = &mut self.parts[Modules::ROOT].common;
        code.doc("The interface of every shader, by name.");
        code.line(format!("pub static INTERFACES: &[&rt::Interface] = &[{}];", rows(interfaces)));
    }

    /// For this version of wgpu, or for any other engine.
    fn file(&self, wgpu: Option<u32>) -> Vec<Arc<[u8]>> {
        let mut code = Code::default();
        code.line("// Written by shader-build. Edit the shaders, not this file.");
        let too_new = wgpu.map(|version| versions::errors(self.plan, version));
        for error in self.request.errors.iter().chain(too_new.iter().flatten()) {
            code.gap();
            code.line(format!("::core::compile_error! {{ {} }}", literal(error)));
        }
        self.module_body(&mut code, Modules::ROOT, wgpu);
        code.into_pieces()
    }

    fn module_body(&self, code: &mut Code, id: ModuleId, wgpu: Option<u32>) {
        let flavor = wgpu.map_or(Flavor::Engine, |_| Flavor::Wgpu);
        let (module, parts) = (&self.plan.modules.all[id], &self.parts[id]);
        let unused = || UNUSED.into_iter().filter(|_| id == Modules::ROOT);
        let flavored = &parts.flavored[flavor as usize];
        let has_ours = !flavored.is_empty() || !parts.common.is_empty();
        if has_ours {
            code.gap();
            code.allow(unused().skip(1));
            code.line(format!("pub use self::{GENERATED}::*;"));
        }
        code.gap();
        code.append(&parts.user);
        if has_ours {
            code.gap();
            code.doc("The items that shader-build names, for when one of yours hides one.");
            code.allow(unused());
            code.block(format!("pub mod {GENERATED}"), |code| {
                code.line("use ::shader_runtime::{self as rt, buffer as buf, texture as tex};");
                if let Some(version) = wgpu {
                    code.gap();
                    code.line(format!(
                        "use ::shader_runtime::wgpu_{version}::{{self as wg, glue, wgpu}};"
                    ));
                }
                if id == Modules::ROOT {
                    libraries::write_links(code, self.plan, self.request, wgpu, &WGPU_VERSIONS);
                }
                code.gap();
                code.append(flavored);
                code.gap();
                code.append(&parts.common);
            });
        }
        for (ident, &child) in &module.children {
            // The bindings are usually included in a module called `shaders`.
            let parent = if id == Modules::ROOT { "shaders" } else { &module.ident };
            let repeats = (ident == parent).then_some("clippy::module_inception");
            code.gap();
            let name = quoted(&self.plan.modules.all[child].name);
            code.doc(match self.plan.modules.all[child].is_shape {
                true => format!("The types and entry points of one shape of {name}."),
                false => format!("From {name}."),
            });
            code.allow(unused().chain(snake_lint(ident)).chain(repeats));
            code.block(format!("pub mod {ident}"), |code| self.module_body(code, child, wgpu));
        }
    }
}

/// The path from our submodule of `from` to our item `name` of `to`.
fn our_path(plan: &Plan, from: ModuleId, to: ModuleId, name: &str) -> String {
    if from == to {
        return name.to_owned();
    }
    format!("super::{}", plan.modules.path(from, to, &format!("{GENERATED}::{name}")))
}

/// The path from our submodule of `from` to one of the plan's structs.
fn struct_path(plan: &Plan, from: ModuleId, id: usize) -> String {
    let item = &plan.structs[id];
    format!("super::{}", plan.modules.path(from, item.module, &item.ident))
}

/// A type as our submodules name it.
fn short(ty: String) -> String {
    ty.replace("::shader_runtime::data::", "rt::data::")
}

fn write_reexport(code: &mut Code, path: &str, name: &str) {
    let start = if path.starts_with("super::") || path.starts_with("::") { "" } else { "self::" };
    let is_renamed = path.rsplit("::").next() != Some(name);
    let rename = if is_renamed { format!(" as {name}") } else { String::new() };
    code.line(format!("pub use {start}{path}{rename};"));
}

fn write_requirements(code: &mut Code, doc: &str, requirements: &Requirements) {
    let features = rows(requirements.features.iter().map(|it| literal(it.name())));
    let limits =
        rows(requirements.limits.iter().map(|(it, most)| format!("{:?}", (it.name(), most))));
    code.gap();
    code.doc(doc);
    code.line(format!(
        "pub const REQUIREMENTS: wg::Requirements = wg::Requirements::new(&[{features}], &[{limits}]);"
    ));
}
