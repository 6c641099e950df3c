//! What slangc's reflection knows and its module does not: the parameters and the vertex inputs that
//! nothing uses, and the name of a lone entry point.

use std::collections::HashSet;

use rspirv::spirv::Op;
use shader_runtime::{Scalar, Stage};

use super::json::Json;
use crate::model::interface::{Declaration, Inputs, Interface, Varying};
use crate::model::problem::Problem;
use crate::spirv::module::{Edits, Module, words_of};

/// The block of an entry point's `uniform` parameters.
pub const PARAMETERS: &str = "entryPointParams";

/// The kinds of parameter that one stage passes to another.
const PASSED: &[&str] =
    &["varyingInput", "varyingOutput", "rayPayload", "hitAttributes", "callablePayload"];

pub struct Program(Json);

impl Program {
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let json = Json::parse(&String::from_utf8_lossy(bytes));
        json.map(Self).ok_or_else(|| Problem::new("the reflection that slangc wrote is not JSON"))
    }

    fn entry_points(&self) -> &[Json] {
        self.0.list("entryPoints")
    }

    /// Whether the module evidently has every parameter that the source declares.
    pub fn is_all_in(&self, module: &Module) -> bool {
        self.missing_from(module).is_some_and(|it| it.is_empty())
    }

    /// The global parameters that it may lack. Gives nothing if it may lack an entry point's too.
    pub fn missing_from(&self, module: &Module) -> Option<Vec<&Json>> {
        let values = module.declarations().iter().filter(|it| !it.op.is_type());
        let names = values.filter_map(|it| module.name(it.whole())).collect();
        let is_bound = |it: &&Json| bindings(it).any(|it| !PASSED.contains(&it.text("kind")));
        let own =
            self.entry_points().iter().map(|it| it.list("parameters").iter().filter(is_bound));
        // Each entry point that has such parameters has a block for them, and all have one name.
        let blocks = module.globals().filter(|it| module.name(it.whole()) == Some(PARAMETERS));
        let path = format!("{PARAMETERS}.");
        let has_own = own.clone().filter_map(|mut it| it.next()).count() <= blocks.count()
            && own.flatten().all(|it| is_among(it, &names, &path, PARAMETERS));
        let globals = self.0.list("parameters").iter();
        has_own.then(|| globals.filter(|it| !is_among(it, &names, "", "globalParams")).collect())
    }

    /// slangc calls a lone entry point `main`.
    pub fn name_entry_point(&self, module: &Module, edits: &mut Edits) {
        if let ([own], Some(entry)) = (self.entry_points(), module.all(Op::EntryPoint).next()) {
            let args = [&entry.args[..2], &words_of(own.text("name")), entry.text(2).1].concat();
            edits.replace(entry, Op::EntryPoint, &args);
        }
    }

    /// Gives each vertex stage all the inputs that it declares, in a group for each struct.
    pub fn complete_vertices(&self, interface: &mut Interface) {
        for entry in interface.entry_points.iter_mut().filter(|it| it.stage == Stage::Vertex) {
            let own =
                self.entry_points().iter().find(|it| it.text("name") == entry.declaration.name);
            let declare =
                |name: &str| Declaration { name: name.to_owned(), ..entry.declaration.clone() };
            let mut groups: Vec<Inputs> = Vec::new();
            for parameter in own.into_iter().flat_map(|it| it.list("parameters")) {
                let (ty, varyings) = (parameter.get("type"), inputs(parameter, 0, &declare));
                let structure = (ty.text("kind") == "struct").then(|| declare(ty.text("name")));
                match groups.iter_mut().find(|it| it.structure.is_none() && structure.is_none()) {
                    Some(loose) => loose.varyings.extend(varyings),
                    None if varyings.is_empty() => {}
                    None => groups.push(Inputs { structure, varyings, per_instance: false }),
                }
            }
            // The module has the last word on those that it has.
            let is_explained = entry.inputs.iter().flat_map(|it| &it.varyings).all(|used| {
                let mut all = groups.iter_mut().flat_map(|it| &mut it.varyings);
                let same =
                    all.find(|it| (it.location, it.locations) == (used.location, used.locations));
                same.map(|it| *it = Varying { declaration: it.declaration.clone(), ..used.clone() })
                    .is_some()
            });
            if is_explained {
                entry.inputs = groups;
            }
        }
    }
}

fn bindings(variable: &Json) -> impl Iterator<Item = &Json> {
    variable.find("binding").into_iter().chain(variable.list("bindings"))
}

/// `names` are those of a module's variables, and `buffer` is the one that holds plain values.
fn is_among(variable: &Json, names: &HashSet<&str>, path: &str, buffer: &str) -> bool {
    let (name, ty) = (format!("{path}{}", variable.text("name")), variable.get("type"));
    let has_all = |ty: &Json, buffer| {
        ty.list("fields").iter().all(|it| is_among(it, names, &format!("{name}."), buffer))
    };
    match (ty.text("kind"), ty.get("elementType")) {
        ("constantBuffer" | "parameterBlock", inner) if !inner.list("fields").is_empty() => {
            has_all(inner, &name)
        }
        ("struct", _) => has_all(ty, buffer),
        _ if bindings(variable).all(|it| it.text("kind") == "uniform") => names.contains(buffer),
        _ => names.contains(&*name),
    }
}

/// The variable's location counts from `first`, which is that of the struct around it.
fn inputs(variable: &Json, first: u32, declare: &dyn Fn(&str) -> Declaration) -> Vec<Varying> {
    let Some(binding) = bindings(variable).find(|it| it.text("kind") == "varyingInput") else {
        return Vec::new();
    };
    let (ty, location) =
        (variable.get("type"), first.wrapping_add(binding.number("index").unwrap_or(0)));
    if ty.text("kind") == "struct" {
        return ty.list("fields").iter().flat_map(|it| inputs(it, location, declare)).collect();
    }
    let layers = || std::iter::successors(Some(ty), |it| it.find("elementType"));
    let components = layers().find_map(|it| match it.text("kind") {
        "vector" => it.number("elementCount"),
        _ => it.number("columnCount"),
    });
    let varying = layers().find_map(|it| scalar(it.text("scalarType"))).map(|scalar| Varying {
        declaration: declare(variable.text("name")),
        location,
        scalar,
        components: components.unwrap_or(1),
        locations: binding.number("count").unwrap_or(1),
        interpolation: Default::default(),
        sampling: Default::default(),
        blend_source: None,
        semantic: None,
        format: None,
    });
    Vec::from_iter(varying)
}

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "float16" => Scalar::F16,
        "float32" => Scalar::F32,
        "float64" => Scalar::F64,
        "int8" => Scalar::I8,
        "int16" => Scalar::I16,
        "int32" => Scalar::I32,
        "int64" => Scalar::I64,
        "uint8" => Scalar::U8,
        "uint16" => Scalar::U16,
        "uint32" | "bool" => Scalar::U32,
        "uint64" => Scalar::U64,
        _ => return None,
    })
}
