//! Metal's slots: flat tables, or one argument buffer a group.

use std::collections::BTreeSet;

use naga::ResourceBinding;
use naga::back::msl::{
    BindExternalTextureTarget, BindSamplerTarget, BindTarget, EntryPointResources,
};
use shader_runtime::{Count, ResourceKind, SlotClass, SlotRole, Stage};

use crate::back::job::Job;
use crate::back::slots;
use crate::back::slots::flat::{Table, Taken};
use crate::back::slots::plan::{self, Entry};
use crate::model::interface::{Interface, Resource, Type};
use crate::model::problem::Problem;
use crate::model::shader::Slot;

/// The last seven buffers are nobody's home, for vertex buffers count down from 30.
const BUFFERS: Table = Table { middle: 16, end: 24, limit: 31 };
const TEXTURES: Table = Table { middle: 20, end: 31, limit: 128 };
const SAMPLERS: Table = Table { middle: 9, end: 16, limit: 16 };
/// `setBytes` takes 4 KiB.
const SIZES: Table = Table { middle: 8, end: 16, limit: 1024 };
/// What naga's writer can number.
const MAX_ARGUMENTS: u32 = 256;

pub struct Plan<'a> {
    interface: &'a Interface,
    /// Each with the index that naga's writer is given.
    entries: Vec<Entry<'a>>,
    in_argument_buffers: bool,
    immediates: Option<u32>,
    sizes: Option<u32>,
}

impl<'a> Plan<'a> {
    pub fn new(job: &Job<'a>, used: &BTreeSet<ResourceBinding>) -> Result<Self, Problem> {
        let (interface, in_argument_buffers) = (job.interface, job.options.argument_buffers);
        let mut entries: Vec<_> =
            interface.resources.iter().flat_map(|it| needs(it, interface)).collect();
        plan::place(&mut entries, SlotClass::Word, SIZES, false);
        plan::settle(
            &mut entries,
            SlotClass::Word,
            SIZES.limit,
            "a table of 1,024 buffer sizes",
            used,
        )?;
        let vertex_entries = interface.entry_points.iter().filter(|it| it.stage == Stage::Vertex);
        let vertex_buffers = vertex_entries.map(|it| it.inputs.len() as u32).max().unwrap_or(0);
        let buffer_limit = BUFFERS.limit.saturating_sub(vertex_buffers);
        let buffers = match vertex_buffers {
            0 => "Metal's 31 buffers".to_owned(),
            _ => format!("the {buffer_limit} of Metal's buffers that vertex buffers leave"),
        };
        let mut taken = match in_argument_buffers {
            true => number_arguments(&mut entries, buffer_limit, &buffers)?,
            false => number_tables(&mut entries, buffer_limit, &buffers, used)
                .map_err(|problem| problem.help("`argument-buffers = true` lifts this limit"))?,
        };
        let mut add = |is_needed: bool, what: &str| match is_needed.then(|| taken.take_lowest(1)) {
            Some(index) if index >= buffer_limit => {
                Err(Problem::new(format!("{what} do not fit in {buffers}")))
            }
            index => Ok(index),
        };
        let immediates = add(!interface.immediates.is_empty(), "the immediates")?;
        let sizes =
            add(entries.iter().any(|it| it.class == SlotClass::Word), "the buffers' sizes")?;
        Ok(Self { interface, entries, in_argument_buffers, immediates, sizes })
    }

    pub fn for_naga(&self) -> EntryPointResources {
        let mut resources = naga::back::msl::BindingMap::new();
        for entry in &self.entries {
            let target: &mut BindTarget = resources.entry(entry.key()).or_default();
            let index = entry.index as u8;
            let external = &mut target.external_texture;
            match (entry.role, entry.class, external.as_mut()) {
                (SlotRole::Resource, ..)
                    if entry.resource.kind == ResourceKind::ExternalTexture =>
                {
                    *external = Some(BindExternalTextureTarget { planes: [index; 3], params: 0 });
                }
                // The second plane comes first, and the third pushes it into its place.
                (SlotRole::ExternalPlane, _, Some(it)) => {
                    it.planes = [it.planes[0], it.planes[2], index]
                }
                (SlotRole::ExternalParameters, _, Some(it)) => it.params = index,
                (_, SlotClass::Buffer, _) => target.buffer = Some(index),
                (_, SlotClass::Texture, _) => target.texture = Some(index),
                (_, SlotClass::Sampler, _) => {
                    target.sampler = Some(BindSamplerTarget::Resource(index))
                }
                _ => {}
            }
        }
        let [immediates_buffer, sizes_buffer] =
            [self.immediates, self.sizes].map(|it| it.map(|index| index as u8));
        EntryPointResources { resources, immediates_buffer, sizes_buffer }
    }

    /// Where the size of a binding is in the buffer of sizes.
    pub fn size_word(&self, binding: ResourceBinding) -> Option<u32> {
        let mut words = self.entries.iter().filter(|entry| entry.class == SlotClass::Word);
        words.find(|entry| entry.key() == binding).map(|entry| entry.index)
    }

    /// The members of each argument buffer, in the order of their ids.
    fn members(&self) -> Vec<Vec<&Entry<'a>>> {
        let bound = self
            .entries
            .iter()
            .filter(|it| self.in_argument_buffers && it.class != SlotClass::Word);
        let bound: Vec<_> = bound.collect();
        bound.chunk_by(|a, b| a.resource.group == b.resource.group).map(<[_]>::to_vec).collect()
    }

    pub fn argument_buffers(&self) -> Vec<Group> {
        let groups = self.members().into_iter().map(|members| {
            let mut arguments: Vec<_> = members.iter().map(|it| argument(it)).collect();
            arguments.dedup();
            Group { index: members[0].resource.group, arguments }
        });
        groups.collect()
    }

    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (members, group) in self.members().into_iter().zip(self.argument_buffers()) {
            let name = format!("group{}", group.index);
            slots.push(slots::added(
                &name,
                SlotRole::ArgumentBuffer,
                SlotClass::Buffer,
                group.index,
            ));
            slots.extend(members.into_iter().map(|entry| {
                let id = group.arguments.iter().position(|it| *it == argument(entry)).unwrap_or(0);
                Slot {
                    class: SlotClass::Argument,
                    space: group.index,
                    index: id as u32,
                    ..entry.slot()
                }
            }));
        }
        let direct = self
            .entries
            .iter()
            .filter(|it| !self.in_argument_buffers || it.class == SlotClass::Word);
        slots.extend(direct.map(Entry::slot));
        slots.extend(
            self.immediates
                .into_iter()
                .flat_map(|index| slots::immediates(self.interface, SlotClass::Buffer, index)),
        );
        slots.extend(self.sizes.map(|index| {
            slots::added("buffer_sizes", SlotRole::BufferSizes, SlotClass::Buffer, index)
        }));
        slots
    }
}

fn argument(entry: &Entry) -> Argument {
    Argument { class: entry.class, index: entry.index }
}

fn number_tables(
    entries: &mut Vec<Entry>,
    buffer_limit: u32,
    buffers: &str,
    used: &BTreeSet<ResourceBinding>,
) -> Result<Taken, Problem> {
    let taken = plan::place(entries, SlotClass::Buffer, BUFFERS, false);
    plan::place(entries, SlotClass::Texture, TEXTURES, false);
    plan::place(entries, SlotClass::Sampler, SAMPLERS, false);
    plan::settle(entries, SlotClass::Buffer, buffer_limit, buffers, used)?;
    plan::settle(entries, SlotClass::Texture, TEXTURES.limit, "Metal's 128 textures", used)?;
    plan::settle(entries, SlotClass::Sampler, SAMPLERS.limit, "Metal's 16 samplers", used)?;
    Ok(taken)
}

/// Numbers that only tell the parameters apart until they are moved into their groups. They are
/// not those of the buffers that stay: the groups' own, the immediates and the sizes.
fn number_arguments(
    entries: &mut [Entry],
    buffer_limit: u32,
    buffers: &str,
) -> Result<Taken, Problem> {
    let mut taken = Taken::default();
    let mut next = [BUFFERS.limit, 0, 0];
    for aliases in entries.chunk_by_mut(|a, b| a.is_alias_of(b) && a.class == b.class) {
        let Entry { resource, class, .. } = aliases[0];
        let classes = [SlotClass::Buffer, SlotClass::Texture, SlotClass::Sampler];
        let Some(next) = classes.iter().position(|it| *it == class).map(|i| &mut next[i]) else {
            continue;
        };
        let refuse = |reason| Err(Problem::new(reason).at(resource.declaration.place.clone()));
        if resource.group >= buffer_limit {
            return refuse(format!("group {} does not fit in {buffers}", resource.group));
        } else if *next >= MAX_ARGUMENTS {
            return refuse(
                "argument buffers hold at most 225 buffers and 256 textures and samplers each"
                    .into(),
            );
        }
        taken.take(resource.group, 1);
        aliases.iter_mut().for_each(|entry| entry.index = *next);
        *next += 1;
    }
    Ok(taken)
}

/// A binding array is a buffer that holds its elements, whatever they are.
fn needs<'a>(resource: &'a Resource, interface: &Interface) -> Vec<Entry<'a>> {
    use SlotClass::{Buffer, Sampler, Texture, Word};
    let entry = |role, class| {
        let is_array = resource.count != Count::One && class != Word;
        Entry::new(resource, role, if is_array { Buffer } else { class })
    };
    let own = |class| entry(SlotRole::Resource, class);
    match resource.kind {
        ResourceKind::StorageBuffer(_)
            if resource.ty.as_ref().is_some_and(|ty| is_unsized(ty, interface)) =>
        {
            let count = if let Count::Array(length) = resource.count { length } else { 1 };
            vec![own(Buffer), Entry { count, ..entry(SlotRole::BufferSize, Word) }]
        }
        ResourceKind::UniformBuffer
        | ResourceKind::StorageBuffer(_)
        | ResourceKind::AccelerationStructure { .. } => {
            vec![own(Buffer)]
        }
        ResourceKind::Sampler(_) => vec![own(Sampler)],
        ResourceKind::CombinedSampler(..) => {
            let binding = interface.split_sampler_binding(resource);
            vec![own(Texture), Entry { binding, ..entry(SlotRole::SplitSampler, Sampler) }]
        }
        ResourceKind::ExternalTexture => {
            let plane = entry(SlotRole::ExternalPlane, Texture);
            vec![own(Texture), plane, plane, entry(SlotRole::ExternalParameters, Buffer)]
        }
        _ => vec![own(Texture)],
    }
}

fn is_unsized(ty: &Type, interface: &Interface) -> bool {
    match ty {
        Type::Array { length, .. } => length.is_none(),
        Type::Struct(index) => interface.structs[*index]
            .members
            .last()
            .is_some_and(|last| is_unsized(&last.ty, interface)),
        _ => false,
    }
}

/// An argument buffer.
pub struct Group {
    /// The index of its buffer.
    pub index: u32,
    /// In the order of their ids.
    pub arguments: Vec<Argument>,
}

/// A parameter, by the attribute that naga's writer gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Argument {
    pub class: SlotClass,
    pub index: u32,
}
