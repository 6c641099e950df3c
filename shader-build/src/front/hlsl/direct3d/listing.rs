//! What a DXIL module declares, from the listing that DXC writes beside it.

use std::collections::BTreeSet;

use shader_runtime::{Scalar, SlotClass};

use super::buffers;
use super::handles::{self, Key};
use super::metadata::{Metadata, lengths, number, symbol, text};
use crate::front::hlsl::layout::Field;
use crate::model::interface::{Interpolation, Register, Sampling};
use crate::model::problem::Problem;

/// In the order of `dx.resources`.
const CLASSES: [SlotClass; 4] = [
    SlotClass::ShaderResource,
    SlotClass::UnorderedAccess,
    SlotClass::ConstantBuffer,
    SlotClass::Sampler,
];
/// DXIL's kinds of resource by their numbers, each under the name of its type in HLSL.
#[rustfmt::skip]
const SHAPES: &[&str] = &[
    "", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "Texture1DArray",
    "Texture2DArray", "Texture2DMSArray", "TextureCubeArray", "Buffer", "ByteAddressBuffer",
    "StructuredBuffer", "cbuffer", "SamplerState", "tbuffer", "RaytracingAccelerationStructure",
];
const THREADS_TAG: u32 = 4;

pub struct Listing {
    pub resources: Vec<Bound>,
    pub functions: Vec<Function>,
    /// Of the whole module.
    pub operations: BTreeSet<String>,
    pub workgroup_memory: u32,
}

/// A resource that the module uses.
pub struct Bound {
    pub name: String,
    /// A library leaves the index at `u32::MAX` where the source states none.
    pub register: Register,
    /// `u32::MAX` for an array with no length.
    pub count: u32,
    pub is_array: bool,
    /// The name of its type, without a prefix such as `RW`. Empty for a feedback texture.
    pub base: &'static str,
    pub scalar: Option<Scalar>,
    pub is_normalized: bool,
    /// Between the elements of a structured buffer.
    pub stride: Option<u32>,
    pub contents: Option<Field>,
    pub operations: BTreeSet<String>,
}

pub struct Function {
    /// In a library it may be mangled, as in `\01?hit@@YAX…`.
    pub name: String,
    pub workgroup_size: [u32; 3],
    /// Its inputs, its outputs, and the values of a patch or a primitive.
    pub signatures: [Vec<Element>; 3],
}

pub struct Element {
    pub semantic: String,
    pub index: u32,
    /// DXIL's number for a system value, or 0.
    pub system_value: u32,
    pub scalar: Scalar,
    pub rows: u32,
    pub columns: u32,
    pub interpolation: Interpolation,
    pub sampling: Sampling,
}

impl Listing {
    pub fn parse(listing: &str, has_16_bit_types: bool) -> Result<Self, Problem> {
        Self::read(listing, has_16_bit_types).ok_or_else(|| {
            Problem::new("cannot read the listing that DXC wrote of this shader")
                .help("try another release of DXC")
        })
    }

    fn read(listing: &str, has_16_bit_types: bool) -> Option<Self> {
        let (metadata, operations) = (Metadata::parse(listing), handles::operations(listing));
        let operations = |key| operations.get(&key).into_iter().flatten().map(|it| it.to_string());
        let contents = buffers::parse(listing, &metadata, has_16_bit_types);
        // The module itself has lost the names. The table has them, in an order of its own.
        let table = listing.lines().skip_while(|line| !line.starts_with("; Resource Bindings:"));
        let rows = table.skip_while(|line| !line.starts_with("; ---")).skip(1);
        let mut names = rows.map_while(|row| row.strip_prefix(';')?.split_whitespace().next());
        let mut resources = Vec::new();
        for (class, node) in nodes(&metadata) {
            let (name, register, id) = (names.next()?, register(class, &node)?, number(node[0])?);
            let property = |tag| number(metadata.tagged(node.last()?, tag)?);
            let keys = [Key::Id(class, id), Key::Register(class, register.index, register.space)];
            let keys = keys.into_iter().chain(symbol(node[1]).map(Key::Symbol));
            let base = match (register.class, number(node.get(6)?)?) {
                (SlotClass::ConstantBuffer, _) => "cbuffer",
                (SlotClass::Sampler, 1) => "SamplerComparisonState",
                (SlotClass::Sampler, _) => "SamplerState",
                (_, shape) => SHAPES.get(shape as usize).copied().unwrap_or_default(),
            };
            let has_contents = ["cbuffer", "tbuffer", "StructuredBuffer"].contains(&base);
            resources.push(Bound {
                name: name.to_owned(),
                register,
                count: number(node[5])?,
                is_array: node[1].starts_with('['),
                base,
                scalar: property(0).and_then(|ty| scalar(ty, has_16_bit_types)),
                is_normalized: property(0).is_some_and(|ty| (11..=16).contains(&ty)),
                stride: property(1),
                contents: if has_contents { Some(contents.get(name)?.clone()) } else { None },
                operations: keys.flat_map(|key| operations(Some(key))).collect(),
            });
        }
        let entries = metadata.lists("!dx.entryPoints");
        let functions = entries.iter().map(|node| function(&metadata, node, has_16_bit_types));
        let shared = listing.lines().filter(|line| line.starts_with('@'));
        let shared = shared.filter_map(|line| line.split_once(" addrspace(3) global "));
        names.next().is_none().then_some(())?;
        Some(Self {
            resources,
            functions: functions.collect::<Option<_>>()?,
            operations: operations(None).collect(),
            workgroup_memory: shared
                .map(|(_, ty)| size(&metadata, ty, 0))
                .fold(0, u32::saturating_add),
        })
    }

    /// Whether another listing, which need have no names, binds just the same registers.
    pub fn has_registers_of(&self, other: &str) -> bool {
        let others = nodes(&Metadata::parse(other));
        let others = others.iter().map(|(class, node)| register(*class, node));
        self.resources.iter().map(|it| Some(it.register)).eq(others)
    }
}

/// The node of each resource with the number of its class, in the order of the listing's table.
fn nodes<'a>(metadata: &Metadata<'a>) -> Vec<(u32, Vec<&'a str>)> {
    let classes = metadata.lists("!dx.resources").concat();
    let of_class = |class: u32| {
        let nodes = classes.get(class as usize).map(|list| metadata.lists(list));
        nodes.into_iter().flatten().map(move |node| (class, node))
    };
    [2, 3, 0, 1].into_iter().flat_map(of_class).collect()
}

fn register(class: u32, node: &[&str]) -> Option<Register> {
    let [_, _, _, space, index, _, ..] = node else { return None };
    Some(Register { class: CLASSES[class as usize], index: number(index)?, space: number(space)? })
}

fn function(metadata: &Metadata, node: &[&str], has_16_bit_types: bool) -> Option<Function> {
    let [_, name, signatures, _, properties] = node else { return None };
    let threads = metadata.tagged(properties, THREADS_TAG).map(|it| metadata.list(it));
    // A mesh or an amplification shader has its threads first among its own properties.
    let of_stage =
        |tag| Some(metadata.list(metadata.list(metadata.tagged(properties, tag)?).first()?));
    let workgroup_size = match threads.or_else(|| of_stage(9)).or_else(|| of_stage(10)).as_deref() {
        Some([x, y, z]) => [number(x)?, number(y)?, number(z)?],
        _ => [0; 3],
    };
    let element = |node: Vec<&str>| {
        let [_, semantic, ty, system_value, indices, mode, rows, columns, ..] = node[..] else {
            return None;
        };
        let mode = number(mode)?;
        Some(Element {
            semantic: text(semantic)?.to_owned(),
            index: number(metadata.list(indices).first()?)?,
            system_value: number(system_value)?,
            scalar: scalar(number(ty)?, has_16_bit_types)?,
            rows: number(rows)?,
            columns: number(columns)?,
            interpolation: match mode {
                1 => Interpolation::Flat,
                4 | 5 | 7 => Interpolation::Linear,
                _ => Interpolation::Perspective,
            },
            sampling: match mode {
                3 | 5 => Sampling::Centroid,
                6 | 7 => Sampling::Sample,
                _ => Sampling::Center,
            },
        })
    };
    let mut lists = <[Vec<Element>; 3]>::default();
    for (list, name) in lists.iter_mut().zip(metadata.list(signatures)) {
        *list = metadata.lists(name).into_iter().map(element).collect::<Option<_>>()?;
    }
    Some(Function { name: text(name)?.to_owned(), workgroup_size, signatures: lists })
}

/// From DXIL's number for it. Without 16-bit types, a 16-bit type is only a least precision.
fn scalar(number: u32, has_16_bit_types: bool) -> Option<Scalar> {
    Some(match (number, has_16_bit_types) {
        (2, true) => Scalar::I16,
        (3, true) => Scalar::U16,
        (8 | 11 | 12, true) => Scalar::F16,
        (2 | 4, _) => Scalar::I32,
        (1 | 3 | 5, _) => Scalar::U32,
        (6, _) => Scalar::I64,
        (7, _) => Scalar::U64,
        (8 | 9 | 11..=14, _) => Scalar::F32,
        (10 | 15 | 16, _) => Scalar::F64,
        _ => return None,
    })
}

/// The bytes of the type that `text` starts with, without padding.
fn size(metadata: &Metadata, text: &str, depth: usize) -> u32 {
    let (lengths, element) = lengths(text);
    let one = match element.strip_prefix('%') {
        Some(name) if depth < 64 => {
            let name = name
                .strip_prefix('"')
                .map_or(name.split([' ', ']']).next(), |it| it.split('"').next());
            let members = metadata.list(name.unwrap_or_default()).into_iter();
            members.map(|it| size(metadata, it, depth + 1)).fold(0, u32::saturating_add)
        }
        _ if element.starts_with('<') && depth < 64 => {
            size(metadata, &element.replacen('<', "[", 1), depth + 1)
        }
        _ if element.starts_with("double") || element.starts_with("i64") => 8,
        _ if element.starts_with("half") || element.starts_with("i16") => 2,
        _ => 4,
    };
    lengths.into_iter().fold(one, u32::saturating_mul)
}
