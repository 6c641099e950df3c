//! The global variables that an engine must bind, and the registers and bindings that they ask for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use shader_runtime::SlotClass;

use super::hoist::{Hoisted, Hoister};
use crate::front::compiled::{Alias, Aliases, Declarations, Variable, distinguish};
use crate::front::preprocess::{Token, evaluate};
use crate::model::problem::Problem;
use crate::spirv::reflect::MAX_RESOURCES;

/// Something that needs a register.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// As the compiler sees it.
    pub name: String,
    pub class: SlotClass,
    /// `None` for an array of unknown length.
    pub count: Option<u32>,
    pub index: Option<u32>,
    pub space: Option<u32>,
    /// The group and binding of `[[vk::binding]]`.
    pub binding: Option<(u32, u32)>,
    pub is_push_constant: bool,
}

pub enum Global<'a> {
    Resource(&'a Variable),
    PushConstants(&'a Variable),
    SpecializationConstant(&'a Variable),
    /// A struct with resources in it.
    Hoisted(Hoisted<'a>),
    /// Uniforms outside any `cbuffer`, and the name of the one that they are put in.
    Loose(String, Vec<&'a Variable>),
}

pub struct Globals<'a> {
    pub source: &'a Declarations<'a>,
    pub list: Vec<Global<'a>>,
    pub requests: Vec<Request>,
    pub aliases: Aliases,
    /// Every name in the source, and those that we add.
    taken: HashSet<String>,
    integers: HashMap<&'a str, i64>,
}

impl<'a> Globals<'a> {
    pub fn find(source: &'a Declarations<'a>) -> Result<Self, Problem> {
        let mut globals = Self {
            source,
            list: Vec::new(),
            requests: Vec::new(),
            aliases: Aliases::new(),
            taken: HashSet::new(),
            integers: HashMap::new(),
        };
        let hoister = Hoister::new(source);
        let mut loose = Vec::new();
        for (variable, buffer_end) in source.globals() {
            let has_attribute = |name: &str| source.attribute(&variable.lead, name).is_some();
            if source.has(&variable.lead, "static") {
                let value = globals.evaluate(&(variable.tail.start + 1..variable.tail.end));
                globals
                    .integers
                    .extend(value.map(|value| (source.text(variable.name), value.into())));
            } else if has_attribute("constant_id") {
                globals.list.push(Global::SpecializationConstant(variable));
            } else if has_attribute("push_constant") {
                let request = globals.request(variable, SlotClass::ConstantBuffer);
                globals.requests.push(Request { is_push_constant: true, ..request });
                globals.list.push(Global::PushConstants(variable));
            } else if is_unbound(source, variable) {
            } else if let Some(class) = class_of(source, variable) {
                globals.requests.push(globals.request(variable, class));
                globals.list.push(Global::Resource(variable));
            } else if let Some(hoisted) = hoister.hoist(variable, buffer_end, &mut globals)? {
                globals.list.push(Global::Hoisted(hoisted));
            } else if buffer_end.is_none() {
                loose.push(variable);
            }
            if globals.requests.len() > MAX_RESOURCES {
                let message =
                    format!("the shader has more than the limit of {MAX_RESOURCES} resources");
                return Err(source
                    .flat
                    .map
                    .problem(message, source.flat.tokens[variable.name].span.clone()));
            }
        }
        globals.gather(&loose);
        Ok(globals)
    }

    pub fn has_push_constants(&self) -> bool {
        self.requests.iter().any(|request| request.is_push_constant)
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
            name: source.text(variable.name).to_owned(),
            class,
            count: self
                .lengths(variable)
                .and_then(|it| it.into_iter().try_fold(1, u32::checked_mul)),
            index: register.and_then(|it| it.slot).map(|(_, index)| index),
            space: register.and_then(|it| it.space),
            binding,
            is_push_constant: false,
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

    /// Loose uniforms move up to the first of them. One that cannot starts another `cbuffer`.
    fn gather(&mut self, mut loose: &[&'a Variable]) {
        let source = self.source;
        let mut declared_at = HashMap::new();
        for (index, token) in source.flat.tokens.iter().enumerate().filter(|_| !loose.is_empty()) {
            if self.integers.contains_key(&*token.text) || source.is_type(&token.text) {
                declared_at.entry(&*token.text).or_insert(index);
            }
        }
        let mut names = HashSet::new();
        while let [first, rest @ ..] = loose {
            let branch = |it: &Variable| {
                source
                    .flat
                    .open_conditions
                    .partition_point(|at| *at < source.flat.tokens[it.name].site.start)
            };
            let can_move = |it: &&&Variable| {
                let mut words =
                    it.lead.clone().chain(it.dimensions.clone()).map(|at| source.text(at));
                branch(it) == branch(first)
                    && words.all(|word| declared_at.get(word).is_none_or(|at| *at < first.name))
            };
            let (run, later) = loose.split_at(1 + rest.iter().take_while(can_move).count());
            let mut name = "Globals".to_owned();
            distinguish(&mut name, &mut names);
            let name = self.introduce(
                name.clone(),
                Alias { name, token: first.name, is_comparison_sampler: false },
            );
            self.requests.push(Request::implicit(name.clone(), SlotClass::ConstantBuffer));
            self.list.push(Global::Loose(name, run.to_vec()));
            loose = later;
        }
    }
}

impl Request {
    pub fn implicit(name: String, class: SlotClass) -> Self {
        Self {
            name,
            class,
            count: Some(1),
            index: None,
            space: None,
            binding: None,
            is_push_constant: false,
        }
    }
}

/// Whether it is global, and yet no uniform.
fn is_unbound(source: &Declarations, variable: &Variable) -> bool {
    const SUBOBJECTS: [&str; 4] = ["RootSignature", "HitGroup", "Config", "ExportsAssociation"];
    let ty = source.type_name(variable);
    let is_builtin_type = variable.record.is_none() && !source.is_type(ty);
    source.has(&variable.lead, "groupshared")
        || source.tokens(&variable.lead).iter().any(|it| it.text.starts_with("shader_record"))
        || is_builtin_type
            && (ty == "string"
                || SUBOBJECTS.iter().any(|it| ty.trim_end_matches('1').ends_with(it)))
}

/// The kind of register that a variable takes, if it is a resource.
pub fn class_of(source: &Declarations, variable: &Variable) -> Option<SlotClass> {
    let ty = source.type_name(variable);
    let prefixes = ["RW", "RasterizerOrdered", "Append", "Consume", "Feedback"];
    let written = prefixes.iter().find_map(|prefix| ty.strip_prefix(prefix));
    let base = written.unwrap_or(ty);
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
        _ if is_view && written.is_some() => Some(SlotClass::UnorderedAccess),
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
