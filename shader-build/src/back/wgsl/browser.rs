//! What a browser refuses that naga's IR shows: wgpu's own additions to the language, resources in
//! stages that cannot have them, and uniform blocks whose size WebGL 2 does not take.

use naga::front::wgsl::ImplementedEnableExtension;
use naga::valid::Capabilities as C;
use naga::{
    AddressSpace, Binding, BuiltIn, GlobalVariable, Handle, ImageClass, Module, Scalar, ScalarKind,
    ShaderStage, StorageAccess, StorageFormat, TypeInner, VectorSize,
};

use crate::back::{constructs, lower};
use crate::ir::Ir;
use crate::ir::edit::{members, resource_type, types_holding};
use crate::model::browser::{Browser, MAX_OBJECTIONS, Objection};
use crate::model::problem::Problem;
use crate::model::source::Place;
use crate::unit::{Part, Unit};

/// What WebGPU has, with all its optional features.
const STANDARD: C = C::IMMEDIATES
    .union(C::PRIMITIVE_INDEX)
    .union(C::CLIP_DISTANCES)
    .union(C::STORAGE_TEXTURE_16BIT_NORM_FORMATS)
    .union(C::MULTISAMPLED_SHADING)
    .union(C::DUAL_SOURCE_BLENDING)
    .union(C::CUBE_ARRAY_TEXTURES)
    .union(C::SUBGROUP)
    .union(C::SHADER_FLOAT16)
    .union(C::TEXTURE_EXTERNAL)
    .union(C::LINEAR_INTERPOLATION);

const LEAVE_OUT: &str = "leave it out on the web, with a define or with `platform.unknown.exclude`";

struct Judge<'a> {
    unit: &'a Unit,
    part: &'a dyn Part,
    ir: &'a Ir,
    objections: Vec<Objection>,
}

/// `ir` is read from the artifact, and `source` is the same with the spans of `part`.
pub fn objections(unit: &Unit, part: &dyn Part, ir: &Ir, source: &Module) -> Vec<Objection> {
    let mut judge = Judge { unit, part, ir, objections: Vec::new() };
    judge.capabilities(source);
    judge.variables();
    judge.uniform_blocks();
    if part.wgsl().is_some() {
        judge.members();
    }
    judge.objections.truncate(MAX_OBJECTIONS);
    judge.objections
}

fn storage_access(module: &Module, global: &GlobalVariable) -> Option<StorageAccess> {
    match (global.space, resource_type(module, global.ty)) {
        (AddressSpace::Storage { access }, _)
        | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => Some(access),
        _ => None,
    }
}

impl Judge<'_> {
    fn refuse(&mut self, what: &str, place: Option<Place>, help: &str) {
        let problem = Problem::new(format!("a browser refuses {what}")).help(help);
        self.objections
            .push(Objection::new(Browser::WebGpu, lower::blame(self.part, problem, place)));
    }

    fn place_of(&self, handle: Handle<GlobalVariable>) -> Option<Place> {
        let globals = &self.ir.module.global_variables;
        if self.part.wgsl().is_some() {
            return self.part.locate(globals.get_span(handle));
        }
        let (wanted, mut all) = (globals[handle].binding?, self.unit.interface.resources.iter());
        let resource = all.find(|it| (it.group, it.binding) == (wanted.group, wanted.binding));
        resource.map(|it| it.declaration.place.clone())
    }

    fn is_used_in(&self, handle: Handle<GlobalVariable>, stages: &[ShaderStage]) -> bool {
        self.ir.module.entry_points.iter().enumerate().any(|(index, entry)| {
            stages.contains(&entry.stage) && !self.ir.info.get_entry_point(index)[handle].is_empty()
        })
    }

    fn capabilities(&mut self, source: &Module) {
        let mut lacking = self.ir.capabilities - STANDARD;
        if self.part.wgsl().is_some() && !lacking.is_empty() {
            // The front end has objected to the `enable` that each of these needs.
            lacking -= ImplementedEnableExtension::all().iter().map(|it| it.capability()).collect();
        }
        // One construct often needs several, so the first speaks for all.
        let Some(first) = lacking.iter().next() else { return };
        let words = match first {
            C::SUBGROUP_BARRIER => "subgroup barriers",
            C::MULTIVIEW => "the view index",
            _ => constructs::describe(first),
        };
        let span = lower::first_use(source, first).filter(naga::Span::is_defined);
        let place = span.and_then(|it| self.part.locate(it));
        self.refuse(&format!("{words}, which only wgpu has"), place, LEAVE_OUT);
    }

    fn variables(&mut self) {
        let module = &self.ir.module;
        let mut has_atomic = None;
        for (handle, global) in module.global_variables.iter() {
            let is_wide = matches!(
                resource_type(module, global.ty),
                TypeInner::Image {
                    class: ImageClass::Storage { format: StorageFormat::R64Uint, .. },
                    ..
                }
            );
            let (what, help) = match storage_access(module, global) {
                // naga asks for a capability only where such a texture is used.
                Some(access) if is_wide || access.contains(StorageAccess::ATOMIC) => {
                    if !STANDARD.contains(self.ir.capabilities) {
                        continue;
                    }
                    ("this format or access, which only wgpu has", LEAVE_OUT)
                }
                Some(access) if access.contains(StorageAccess::STORE) => {
                    if !self.is_used_in(handle, &[ShaderStage::Vertex]) {
                        continue;
                    }
                    ("writable storage in a vertex shader", "declare it as read-only")
                }
                Some(_) => {
                    let find = || types_holding(module, |_, it| matches!(it, TypeInner::Atomic(_)));
                    if !has_atomic.get_or_insert_with(find)[global.ty.index()] {
                        continue;
                    }
                    ("an atomic in a read-only buffer", "declare it with plain integers here")
                }
                None if global.space == AddressSpace::WorkGroup
                    && self.is_used_in(handle, &[ShaderStage::Vertex, ShaderStage::Fragment]) =>
                {
                    ("workgroup memory outside a compute shader", "make it `var<private>`")
                }
                None => continue,
            };
            self.refuse(what, self.place_of(handle), help);
        }
    }

    /// naga checks the attributes of a struct's members only if an entry point takes or gives it.
    fn members(&mut self) {
        let types = &self.ir.module.types;
        for (handle, ty) in types.iter() {
            let mut locations = naga::FastHashSet::default();
            let are_right = members(&ty.inner).iter().all(|member| {
                let inner = &types[member.ty].inner;
                match member.binding {
                    Some(Binding::Location { location, blend_src, .. }) => {
                        let scalar = inner.vector_size_and_scalar().map(|(_, it)| it.kind);
                        let is_number = scalar.is_some_and(|it| it != ScalarKind::Bool);
                        locations.insert((location, blend_src))
                            && (is_number || !STANDARD.contains(self.ir.capabilities))
                    }
                    Some(Binding::BuiltIn(BuiltIn::Position { .. })) => {
                        *inner == TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 }
                    }
                    _ => true,
                }
            });
            if !are_right {
                let what = "a `@location` or `@builtin` that does not fit its member";
                let help =
                    "a location is used once in a struct, for a number or a vector of numbers";
                self.refuse(what, self.part.locate(types.get_span(handle)), help);
            }
        }
    }

    /// WebGL 2 has no compute stage and no storage, so only what draws without them can run there.
    fn uniform_blocks(&mut self) {
        let module = &self.ir.module;
        let drawing = [ShaderStage::Vertex, ShaderStage::Fragment];
        let used = module.global_variables.iter().filter(|it| self.is_used_in(it.0, &drawing));
        let used: Vec<_> = used.collect();
        if used.iter().any(|(_, global)| storage_access(module, global).is_some()) {
            return;
        }
        for (handle, global) in used.into_iter().filter(|it| it.1.space == AddressSpace::Uniform) {
            let size = resource_type(module, global.ty).size(module.to_ctx());
            if !size.is_multiple_of(16) {
                let missing = 16 - size % 16;
                let problem = Problem::new(format!(
                    "WebGL 2 refuses a uniform block of {size} bytes, which is no multiple of 16"
                ));
                let problem = problem.help(match self.part.wgsl() {
                    Some(_) => "make it a struct with `@align(16)` on its first member".to_owned(),
                    None => format!("add {missing} bytes of members at its end"),
                });
                let problem = lower::blame(self.part, problem, self.place_of(handle));
                self.objections.push(Objection::new(Browser::WebGl2, problem));
            }
        }
    }
}
