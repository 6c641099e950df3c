//! The global variables that an engine must bind, and the registers and bindings that they ask for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use shader_runtime::SlotClass;

use crate::front::compiled::{Alias, Aliases, Declarations, Variable, distinguish};
use crate::front::preprocess::{Token, evaluate};
use crate::model::interface::Register;

/// DXC's name for the buffer of the uniforms that are in no `cbuffer`.
pub const GLOBALS: &str = "$Globals";

/// Something that needs a register.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// As the compiler sees it.
    pub name: String,
    pub class: SlotClass,
    /// The kind of register that its binding is counted from, which is nearly always `class`.
    pub letter: SlotClass,
    /// `None` for an array of unknown length.
    pub count: Option<u32>,
    pub index: Option<u32>,
    pub space: Option<u32>,
    /// The group and binding of `[[vk::binding]]`.
    pub binding: Option<(u32, u32)>,
    pub is_push_constant: bool,
    /// It has `[[vk::combinedImageSampler]]`.
    pub is_combined: bool,
}

pub enum Global<'a> {
    Resource(&'a Variable),
    PushConstants(&'a Variable),
    SpecializationConstant(&'a Variable),
    /// A struct with resources in it.
    Hoisted(Hoisted<'a>),
    /// A part of a ray tracing pipeline.
    Subobject(&'a Variable),
}

pub struct Hoisted<'a> {
    pub variable: &'a Variable,
    /// In the order of an initializer list.
    pub leaves: Vec<Leaf<'a>>,
    /// The `cbuffer` for its data, unless it has none or is in one already.
    pub buffer: Option<String>,
    /// The closing brace of the `cbuffer` that it is in.
    pub buffer_end: Option<usize>,
}

pub struct Leaf<'a> {
    pub name: String,
    pub member: &'a Variable,
    pub is_resource: bool,
    /// How an initializer list names it: DXC cannot copy a whole array of resources.
    pub elements: Vec<String>,
}

pub struct Globals<'a> {
    pub source: &'a Declarations<'a>,
    pub list: Vec<Global<'a>>,
    pub requests: Vec<Request>,
    /// The declaration of each request, by its name. The data of a struct with resources has none.
    pub declared: HashMap<String, &'a Variable>,
    /// The members of [`GLOBALS`].
    pub loose: Vec<&'a Variable>,
    pub aliases: Aliases,
    /// Every name in the source, and those that we add.
    taken: HashSet<String>,
    pub(super) integers: HashMap<&'a str, i64>,
}

impl<'a> Globals<'a> {
    pub(super) fn new(source: &'a Declarations<'a>) -> Self {
        let (list, requests, declared, loose, aliases, taken, integers) = Default::default();
        Self { source, list, requests, declared, loose, aliases, taken, integers }
    }

    pub(super) fn add(&mut self, request: Request, variable: &'a Variable) {
        self.declared.insert(request.name.clone(), variable);
        self.requests.push(request);
    }

    /// Reflection leaves the `$` out of a name.
    pub fn find_request(&self, name: &str) -> Option<&Request> {
        let named = |name: &str| self.requests.iter().find(|it| it.name == name);
        named(name).or_else(|| named(&format!("${name}")))
    }

    pub fn evaluate(&self, tokens: &Range<usize>) -> Option<u32> {
        evaluate(self.source.tokens(tokens), &|name| self.integers.get(name).copied())?
            .try_into()
            .ok()
    }

    /// The length of each dimension of an array.
    pub fn lengths(&self, variable: &Variable) -> Option<Vec<u32>> {
        let brackets = self.source.outer(variable.dimensions.clone());
        brackets.map(|open| self.evaluate(&self.source.inside(open))).collect()
    }

    pub fn request(&self, variable: &Variable, class: SlotClass) -> Request {
        let source = self.source;
        let mut registers = registers(source.tokens(&variable.tail));
        let register = registers.find(|it| it.slot.is_none_or(|(own, _)| own == class));
        let binding = source.attribute(&variable.lead, "binding").and_then(|(_, arguments)| {
            let arguments = source.split(arguments);
            let set = arguments.get(1).map_or(Some(0), |set| self.evaluate(set));
            Some((set?, self.evaluate(arguments.first()?)?))
        });
        Request {
            count: self
                .lengths(variable)
                .and_then(|it| it.into_iter().try_fold(1, u32::checked_mul)),
            index: register.and_then(|it| it.slot).map(|(_, index)| index),
            space: register.and_then(|it| it.space),
            binding,
            ..Request::implicit(source.text(variable.name).to_owned(), class)
        }
    }

    /// A new identifier near `wanted`, for what the user knows as `alias`.
    pub fn introduce(&mut self, mut wanted: String, alias: Alias) -> String {
        if self.taken.is_empty() {
            self.taken.extend(
                self.source
                    .flat
                    .tokens
                    .iter()
                    .filter(|it| it.is_name())
                    .map(|it| it.text.to_string()),
            );
        }
        distinguish(&mut wanted, &mut self.taken);
        self.aliases.insert(wanted.clone(), alias);
        wanted
    }
}

impl Request {
    pub fn implicit(name: String, class: SlotClass) -> Self {
        Self {
            name,
            class,
            letter: class,
            count: Some(1),
            index: None,
            space: None,
            binding: None,
            is_push_constant: false,
            is_combined: false,
        }
    }

    /// The one that it states.
    pub fn register(&self) -> Option<Register> {
        Some(Register { class: self.class, index: self.index?, space: self.space.unwrap_or(0) })
    }
}

/// The name of a resource's type, without what makes it writable.
pub fn base_type(name: &str) -> &str {
    let prefixes = ["RW", "RasterizerOrdered", "Append", "Consume"];
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// The byte that `packoffset(c1.y)` or `register(c1)` gives a uniform.
pub fn packoffset(source: &Declarations, variable: &Variable) -> Option<u32> {
    let is_it = |at: &usize| matches!(source.text(*at), "packoffset" | "register");
    let at = source.outer(variable.tail.clone()).find(is_it)?;
    let text: String = source.inside(at + 1).map(|at| source.text(at)).collect();
    let text = text.strip_prefix(['c', 'C'])?;
    let (row, lane) = text.split_once('.').unwrap_or((text, "x"));
    let lane = "xyzw".find(lane).or("rgba".find(lane))? as u32;
    row.parse::<u32>().ok()?.checked_mul(16)?.checked_add(4 * lane)
}

/// The kind of register that a variable takes, if it is a resource.
pub fn class_of(source: &Declarations, variable: &Variable) -> Option<SlotClass> {
    let ty = source.type_name(variable);
    let base = base_type(ty).trim_start_matches("Feedback");
    let is_view = match base.strip_prefix("Texture") {
        Some(shape) => matches!(
            shape.trim_end_matches("Array"),
            "1D" | "2D" | "2DMS" | "3D" | "Cube" | "Buffer"
        ),
        None => matches!(base, "Buffer" | "StructuredBuffer" | "ByteAddressBuffer"),
    };
    match ty {
        "cbuffer" | "ConstantBuffer" => Some(SlotClass::ConstantBuffer),
        "SamplerState" | "SamplerComparisonState" | "sampler" => Some(SlotClass::Sampler),
        "tbuffer" | "RaytracingAccelerationStructure" | "SubpassInput" | "SubpassInputMS" => {
            Some(SlotClass::ShaderResource)
        }
        _ if is_view && base != ty => Some(SlotClass::UnorderedAccess),
        _ => is_view.then_some(SlotClass::ShaderResource),
    }
}

pub const LETTERS: [(SlotClass, char); 4] = [
    (SlotClass::ConstantBuffer, 'b'),
    (SlotClass::ShaderResource, 't'),
    (SlotClass::Sampler, 's'),
    (SlotClass::UnorderedAccess, 'u'),
];

/// What one `register(…)` states.
#[derive(Clone, Copy, Default)]
pub struct Stated {
    pub slot: Option<(SlotClass, u32)>,
    pub space: Option<u32>,
}

pub fn registers(tokens: &[Token]) -> impl Iterator<Item = Stated> {
    tokens.split(|token| token.is("register")).skip(1).map(|rest| {
        let mut stated = Stated::default();
        for word in rest.iter().take_while(|token| !token.is(")")).map(|it| it.text.to_lowercase())
        {
            let slot = |(class, letter): &(SlotClass, char)| {
                Some((*class, word.strip_prefix(*letter)?.parse().ok()?))
            };
            stated.slot = stated.slot.or(LETTERS.iter().find_map(slot));
            stated.space =
                stated.space.or(word.strip_prefix("space").and_then(|it| it.parse().ok()));
        }
        stated
    })
}
