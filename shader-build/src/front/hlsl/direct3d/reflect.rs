//! One interface from the listings of a file's containers, and from what it declares beside.

use std::collections::{HashMap, HashSet};

use shader_runtime::{
    Access, Count, ResourceKind, SampleKind, SlotClass, SlotRole, Stage, Stages, StorageFormat,
};

use super::blocks;
use super::listing::{Bound, Element, Listing};
use crate::front::hlsl::entry_points::Entry;
use crate::front::hlsl::file::{File, words};
use crate::front::hlsl::globals::{GLOBALS, class_of};
use crate::front::hlsl::kinds::View;
use crate::front::hlsl::layout::{Field, Number, Packing};
use crate::ir::features::Flag;
use crate::model::interface::{
    EntryPoint, Immediates, Inputs, Interface, Register, Resource, Type, Varying,
};
use crate::model::problem::Problem;
use crate::model::shader::Slot;
use crate::sort::Sort;
use crate::spirv::reflect::Reflection;

/// DXIL's numbers for `SV_Target`, and for the three forms of `SV_Depth`.
const TARGET: u32 = 16;
const DEPTHS: [u32; 3] = [17, 18, 19];

/// The slots of a container, each with how many registers it takes, and the flags that it needs and
/// that DXC leaves out of it.
type Bindings = (Vec<(Slot, u32)>, Vec<Flag>);

pub struct Reflected {
    pub interface: Interface,
    /// For each container.
    pub bindings: Vec<Bindings>,
    pub warnings: Vec<Problem>,
}

struct Reflector<'a> {
    file: &'a File<'a>,
    reflection: Reflection,
    /// By the names that the compiler sees. `None` where two containers differ.
    registers: HashMap<String, Option<Register>>,
    /// The group and binding of what the declarations do not foresee.
    unforeseen: HashMap<String, (u32, u32)>,
    warnings: Vec<Problem>,
}

pub fn reflect(file: &File, listings: &[(&[&Entry], &Listing)]) -> Result<Reflected, Problem> {
    let reflection = Reflection::new(&file.input.file.path);
    let (registers, unforeseen, warnings) = Default::default();
    let mut reflector = Reflector { file, reflection, registers, unforeseen, warnings };
    let bindings =
        listings.iter().map(|(entries, listing)| reflector.container(entries, listing)).collect();
    let has_globals = listings.iter().flat_map(|it| &it.1.resources).any(|it| it.name == GLOBALS);
    reflector.add_unused(has_globals);

    let Reflector { mut reflection, registers, mut warnings, .. } = reflector;
    for entry in &file.entries {
        let listing =
            listings.iter().find(|(entries, _)| entries.iter().any(|it| it.name == entry.name));
        let missing =
            || Problem::new(format!("the DXIL that DXC wrote has no entry point `{}`", entry.name));
        let found = listing.and_then(|(_, listing)| entry_point(entry, listing, &reflection));
        reflection.add_entry_point(found.ok_or_else(missing)?);
    }
    let mut interface = reflection.finish();
    interface.workgroup_memory = listings.iter().map(|it| it.1.workgroup_memory).max().unwrap_or(0);
    let register = |name: &String| {
        let bound = registers.get(name).or_else(|| registers.get(&format!("${name}"))).copied();
        bound.unwrap_or_else(|| file.globals.find_request(name)?.register())
    };
    interface.resources.iter_mut().for_each(|it| it.register = register(&it.declaration.name));
    interface.immediates.iter_mut().for_each(|it| it.register = register(&it.declaration.name));
    file.name(&mut interface);
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.message.clone()));
    Ok(Reflected { interface, bindings, warnings })
}

impl Reflector<'_> {
    fn container(&mut self, entries: &[&Entry], listing: &Listing) -> Bindings {
        let (file, (mut slots, mut flags)) = (self.file, Bindings::default());
        // DXC forgets this flag when an ordinary sample follows the one that needs it.
        let is_biased =
            ["sampleCmpBias", "sampleCmpGrad"].iter().any(|it| listing.operations.contains(*it));
        flags.extend(is_biased.then_some(Flag::SampleCmpGradientOrBias));
        let users: Vec<_> = entries.iter().map(|entry| (entry.name.clone(), entry.stage)).collect();
        for bound in &listing.resources {
            let (name, contents) = blocks::identify(file, bound);
            self.warnings.extend(blocks::surprises(file, bound, &name));
            let (kind, ty) = (self.kind(&name, bound), self.contents(bound, contents.as_ref()));
            flags.extend(
                kind.is_some_and(|it| loads_narrow_texels(it, bound))
                    .then_some(Flag::TypedUavLoads),
            );
            let (mut shown, at) = (name.as_str(), self.place(&name, bound.register.space));
            let is_pushed = file.globals.find_request(&name).is_some_and(|it| it.is_push_constant);
            let (role, resource) = match (kind, ty) {
                (None, _) => {
                    self.warnings.push(blocks::unheld(file, &name));
                    (SlotRole::Resource, None)
                }
                (_, Some(ty)) if is_pushed => {
                    self.add_immediates(&name, ty, users.clone());
                    (SlotRole::Immediates, None)
                }
                _ if file.is_combined_sampler(&name) => {
                    let mut others =
                        file.globals.requests.iter().filter(|it| it.is_combined && it.name != name);
                    let is_partner = |name| {
                        file.numbering.get(name).is_some_and(|it| (it.group, it.binding) == at)
                    };
                    shown = others.find(|it| is_partner(&it.name)).map_or(shown, |it| &it.name);
                    (SlotRole::SplitSampler, Some(at))
                }
                (Some(kind), ty) => {
                    let count = match (bound.is_array, bound.count) {
                        (_, u32::MAX) => Count::Unsized,
                        (false, 1) => Count::One,
                        (_, length) => Count::Array(length),
                    };
                    let resource = file.resource(&name, at, kind, count, ty, &self.reflection);
                    self.reflection.add_resource(
                        Resource { register: Some(bound.register), ..resource },
                        users.clone(),
                    );
                    (SlotRole::Resource, Some(at))
                }
            };
            let Register { class, index, space } = bound.register;
            let register = Some(bound.register).filter(|_| index != u32::MAX);
            self.registers
                .entry(name.clone())
                .or_insert(register)
                .take_if(|it| Some(*it) != register);
            let shown = shown.trim_start_matches('$');
            let name =
                file.globals.aliases.get(shown).map_or(shown, |alias| &alias.name).to_owned();
            if register.is_some() {
                slots.push((
                    Slot { name, role, resource, class, space, index, symbol: None },
                    bound.count,
                ));
            } else {
                let place =
                    file.globals.declared.get(&bound.name).map(|it| file.source().place(it.name));
                let problem =
                    Problem::new(format!("`{name}` has no register in the DXIL library")).at(place);
                self.warnings
                    .push(problem.help(
                        "state one, or put `\"-auto-binding-space\", \"0\"` into `dxc-args`",
                    ));
            }
        }
        (slots, flags)
    }

    /// Its group and binding. Vulkan has no need of those that come after all that is declared.
    fn place(&mut self, name: &str, space: u32) -> (u32, u32) {
        if let Some(numbers) = self.file.numbering.get(name) {
            return (numbers.group, numbers.binding);
        }
        let group = if space == u32::MAX { 0 } else { space };
        let binding =
            self.file.numbering.next_binding(group).saturating_add(self.unforeseen.len() as u32);
        *self.unforeseen.entry(name.to_owned()).or_insert((group, binding))
    }

    fn kind(&self, name: &str, bound: &Bound) -> Option<ResourceKind> {
        let declared = self.file.globals.find_request(name).and_then(|it| self.file.view(it));
        let (texel, format) = declared.map_or((None, None), |view| (view.texel, view.format));
        // The module says what a texel is made of, but not how many channels it has.
        let vague = Number::parse("float3", false);
        let texel = bound.scalar.zip(texel.or(vague)).map(|(scalar, it)| Number { scalar, ..it });
        let mut kind =
            View { base: bound.base, class: bound.register.class, texel, format }.kind()?;
        let has = |is_wanted: fn(&str) -> bool| bound.operations.iter().any(|it| is_wanted(it));
        // An array may hold colours beside its depths.
        let has_colours =
            bound.is_array && has(|it| it.starts_with("sample") && !it.contains("Cmp"));
        match &mut kind {
            ResourceKind::Texture(it)
                if it.sample == SampleKind::Float
                    && has(|it| it.contains("Cmp"))
                    && !has_colours =>
            {
                it.sample = SampleKind::Depth;
            }
            ResourceKind::StorageTexture(it) | ResourceKind::StorageTexelBuffer(it)
                if has(|it| it.starts_with("atomic")) =>
            {
                it.access = Access::Atomic;
            }
            _ => {}
        }
        Some(kind)
    }

    fn contents(&mut self, bound: &Bound, contents: Option<&Field>) -> Option<Type> {
        let packing = if bound.base == "StructuredBuffer" { Packing::Tight } else { Packing::Rows };
        let mut ty = contents.map(|field| packing.contents(field, &mut self.reflection));
        if let (Some(Type::Array { stride, length: None, .. }), Some(own)) = (&mut ty, bound.stride)
        {
            *stride = own;
        }
        ty.or_else(|| (bound.base == "ByteAddressBuffer").then(words))
    }

    fn add_immediates(&mut self, name: &str, ty: Type, users: Vec<(String, Stage)>) {
        let (declaration, visibility) =
            (self.reflection.declare(name.to_owned()), Stages::default());
        let block = Immediates { declaration, ty, visibility, register: None, only_for: None };
        self.reflection.add_immediates(block, users);
    }

    /// `has_globals` is whether a container has `$Globals`, which then holds every loose value.
    fn add_unused(&mut self, has_globals: bool) {
        let file = self.file;
        for request in &file.globals.requests {
            let is_loose =
                |variable| request.name == GLOBALS || class_of(file.source(), variable).is_none();
            let is_there = self.registers.contains_key(&request.name)
                || (has_globals
                    && file.globals.declared.get(&request.name).is_some_and(|it| is_loose(it)));
            if is_there || file.is_combined_sampler(&request.name) {
                continue;
            }
            match file.unused(request, &mut self.reflection) {
                Some(block) if request.is_push_constant => {
                    block
                        .ty
                        .into_iter()
                        .for_each(|ty| self.add_immediates(&request.name, ty, Vec::new()));
                }
                Some(resource) => self.reflection.add_resource(resource, Vec::new()),
                None => {}
            }
        }
    }
}

/// DXC sets `TypedUAVLoadAdditionalFormats` only for several channels, as it does not know a
/// texture's format, while Direct3D asks for it with every format but those of `R32`.
fn loads_narrow_texels(kind: ResourceKind, bound: &Bound) -> bool {
    let (ResourceKind::StorageTexture(ty) | ResourceKind::StorageTexelBuffer(ty)) = kind else {
        return false;
    };
    let format = ty.format.map_or("", StorageFormat::name);
    let is_narrow = format.starts_with("r8") || format.starts_with("r16") || bound.is_normalized;
    is_narrow
        && bound.register.class == SlotClass::UnorderedAccess
        && bound.operations.iter().any(|it| it.ends_with("Load"))
}

/// Inputs and outputs are named by their semantics, and take their locations in order.
fn entry_point(entry: &Entry, listing: &Listing, reflection: &Reflection) -> Option<EntryPoint> {
    let mangled = format!("\\01?{}@", entry.name);
    let function = listing
        .functions
        .iter()
        .find(|it| it.name == entry.name || it.name.starts_with(&mangled))?;
    let varyings = |lists: &[&Vec<Element>]| {
        let (mut varyings, mut next) = (Vec::new(), 0);
        for it in lists.iter().copied().flatten().filter(|it| matches!(it.system_value, 0 | TARGET))
        {
            let location = if it.system_value == TARGET { it.index } else { next };
            next = location + it.rows;
            varyings.push(Varying {
                declaration: reflection.declare(format!("{}{}", it.semantic, it.index)),
                location,
                scalar: it.scalar,
                components: it.columns,
                locations: it.rows,
                interpolation: it.interpolation,
                sampling: it.sampling,
                blend_source: None,
                semantic: None,
                format: None,
            });
        }
        varyings.order_by_key(|it| it.location);
        varyings
    };
    let [inputs, outputs, shared] = &function.signatures;
    let writes_depth = outputs.iter().any(|it| DEPTHS.contains(&it.system_value));
    let (inputs, outputs) = match entry.stage {
        Stage::TessellationEvaluation => (varyings(&[inputs, shared]), varyings(&[outputs])),
        _ => (varyings(&[inputs]), varyings(&[outputs, shared])),
    };
    Some(EntryPoint {
        declaration: reflection.declare(entry.name.clone()),
        stage: entry.stage,
        workgroup_size: function.workgroup_size,
        workgroup_size_overrides: Default::default(),
        inputs: Vec::from_iter((!inputs.is_empty()).then_some(Inputs {
            structure: None,
            varyings: inputs,
            per_instance: false,
        })),
        outputs,
        writes_depth,
    })
}
