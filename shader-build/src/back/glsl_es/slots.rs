//! GL's binding points and units, which all the stages of a program share.

use std::collections::{BTreeMap, BTreeSet};

use naga::ResourceBinding;
use shader_runtime::{ResourceKind, SlotClass, SlotRole, Stage};

use super::guarantees;
use super::passes::pair_textures::Pairs;
use crate::back::job::Job;
use crate::back::slots;
use crate::back::slots::flat::Table;
use crate::back::slots::plan::{self, Entry};
use crate::model::interface::{Interface, Resource};
use crate::model::problem::Problem;
use crate::model::shader::Slot;

/// The homes end within what GL ES 3.0 promises or, for storage, what its drivers commonly have.
const TABLES: [(SlotClass, Table, &str); 4] = [
    (SlotClass::ConstantBuffer, Table { middle: 16, end: 24, limit: 72 }, "uniform blocks"),
    (SlotClass::Buffer, Table { middle: 5, end: 8, limit: 64 }, "storage blocks"),
    (SlotClass::Image, Table { middle: 4, end: 8, limit: 64 }, "image units"),
    (SlotClass::Texture, Table { middle: 20, end: 32, limit: 80 }, "texture units"),
];

pub struct Plan<'a> {
    interface: &'a Interface,
    entries: Vec<Entry<'a>>,
    /// Each sampler, once for every unit that it goes on, with that unit's texture.
    samplers: Vec<(ResourceBinding, Slot)>,
}

impl<'a> Plan<'a> {
    pub fn new(
        job: &Job<'a>,
        pairs: &Pairs,
        used: &BTreeSet<ResourceBinding>,
    ) -> Result<Self, Problem> {
        let (interface, hardware) = (job.interface, &job.options.hardware);
        let classed = interface.resources.iter().filter_map(|it| Some((it, class(it)?)));
        let mut entries: Vec<_> =
            classed.map(|(it, class)| Entry::new(it, SlotRole::Resource, class)).collect();
        let is_drawn = interface.entry_points.iter().any(|entry| entry.stage != Stage::Compute);
        let (mut used, mut samplers) = (used.clone(), Vec::new());
        for (class, table, what) in TABLES {
            let stated = guarantees::slots(class);
            let is_stated = hardware.glsl_es.is_some() || hardware.features.is_some();
            let is_cut = is_stated && stated.of(hardware) < table.limit;
            let table = if is_cut { table.cut_to(stated.of(hardware)) } else { table };
            let mut taken = plan::place(&mut entries, class, table, is_drawn);
            let mut textures = entries.clone();
            textures
                .retain(|entry| (entry.class, class) == (SlotClass::Texture, SlotClass::Texture));
            textures.dedup_by_key(|entry| entry.key());
            for mut texture in textures {
                for (position, pair) in pairs.of(texture.key()).into_iter().enumerate() {
                    if position > 0 {
                        let binding = Pairs::binding(pair.texture, position).binding;
                        texture = Entry {
                            role: SlotRole::TextureCopy,
                            binding,
                            index: taken.take_lowest(1),
                            ..texture
                        };
                        entries.push(texture);
                        used.insert(texture.key());
                    }
                    let sampler =
                        pair.sampler.and_then(|it| sampler_slot(interface, it, texture.index));
                    samplers.extend(sampler.map(|slot| (texture.key(), slot)));
                }
            }
            let owner = if is_cut { "the hardware's" } else { "GL's" };
            let what = format!("{owner} {} {what}", table.limit);
            plan::settle(&mut entries, class, table.limit, &what, &used).map_err(|problem| {
                let more = format!("{}>={}", stated.name, 2 * table.limit);
                let help =
                    format!("if it has more, add that to `hardware.features`, as in `{more}`");
                if is_cut { problem.help(help) } else { problem }
            })?;
        }
        Ok(Self { interface, entries, samplers })
    }

    /// The numbers for `globals`, each a binding with its class.
    pub fn for_naga(
        &self,
        globals: &BTreeMap<ResourceBinding, SlotClass>,
    ) -> naga::back::glsl::BindingMap {
        let own =
            self.entries.iter().filter(|entry| globals.get(&entry.key()) == Some(&entry.class));
        own.map(|entry| (entry.key(), entry.index as u8)).collect()
    }

    /// `symbols` names what one artifact declares. A sampler has the symbol of its texture.
    pub fn slots(
        &self,
        symbols: &BTreeMap<ResourceBinding, String>,
        immediates: Option<String>,
    ) -> Vec<Slot> {
        let own = self.entries.iter().map(|entry| (entry.key(), entry.slot()));
        let bound = own.chain(self.samplers.iter().cloned());
        let bound = bound.map(|(key, slot)| Slot { symbol: symbols.get(&key).cloned(), ..slot });
        let immediates = slots::immediates(self.interface, SlotClass::Uniform, 0)
            .map(|slot| Slot { symbol: immediates.clone(), ..slot });
        bound.chain(immediates).collect()
    }
}

fn class(resource: &Resource) -> Option<SlotClass> {
    match resource.kind {
        ResourceKind::UniformBuffer => Some(SlotClass::ConstantBuffer),
        ResourceKind::StorageBuffer(_) => Some(SlotClass::Buffer),
        ResourceKind::StorageTexture(_) | ResourceKind::StorageTexelBuffer(_) => {
            Some(SlotClass::Image)
        }
        ResourceKind::Sampler(_) | ResourceKind::AccelerationStructure { .. } => None,
        _ => Some(SlotClass::Texture),
    }
}

/// The sampler of a combined sampler is on its texture's unit anyway, and gets no slot.
fn sampler_slot(interface: &Interface, sampler: ResourceBinding, unit: u32) -> Option<Slot> {
    let mut samplers =
        interface.resources.iter().filter(|it| matches!(it.kind, ResourceKind::Sampler(_)));
    let resource =
        samplers.find(|it| (it.group, it.binding) == (sampler.group, sampler.binding))?;
    Some(slots::serving(resource, SlotRole::Resource, SlotClass::Sampler, unit))
}
