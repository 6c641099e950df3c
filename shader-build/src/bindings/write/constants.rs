//! A shader's constants, and its overrides as a struct.

use std::collections::HashSet;
use std::f64::consts;

use shader_runtime::{Scalar, Target};

use super::Writer;
use crate::bindings::ident::{Scope, ident, snake_lint};
use crate::bindings::plan::{ModuleId, ShaderPlan};
use crate::bindings::text::{Code, list, quoted, rows};
use crate::model::interface::{Constant, Override};
use crate::model::settings::Value;
use crate::model::shader::{Language, Shader};
use crate::sort::Sort;

/// Variables in the code of derives and of our structs. A constant would turn them into patterns.
const VARIABLES: &[&str] = &["copy", "f", "other", "state", "value"];

/// The numbers that clippy asks to have named.
const KNOWN_NUMBERS: &[f64] = &[
    consts::E,
    consts::FRAC_1_PI,
    consts::FRAC_1_SQRT_2,
    consts::FRAC_2_PI,
    consts::FRAC_2_SQRT_PI,
    consts::FRAC_PI_2,
    consts::FRAC_PI_3,
    consts::FRAC_PI_4,
    consts::FRAC_PI_6,
    consts::FRAC_PI_8,
    consts::GOLDEN_RATIO,
    consts::LN_10,
    consts::LN_2,
    consts::LOG10_2,
    consts::LOG10_E,
    consts::LOG2_10,
    consts::LOG2_E,
    consts::PI,
    consts::SQRT_2,
    consts::TAU,
    consts::EULER_GAMMA,
];

impl Writer<'_> {
    /// A module has those that its shader sees, and those that its file declares.
    pub(super) fn constants<'a>(&mut self, shaders: impl Iterator<Item = &'a ShaderPlan<'a>>) {
        let mut by_module = self.plan.constants.clone();
        for shader in shaders {
            let is_imported = |constant: &&Constant| {
                shader.shader.files.iter().all(|file| file.path != constant.declaration.place.file)
            };
            let mut constants: Vec<_> = shader.interface.constants.iter().collect();
            constants.order_by_key(is_imported);
            constants.extend(by_module.remove(&shader.module).unwrap_or_default());
            self.write_constants(shader.module, constants);
        }
        for (module, constants) in by_module {
            self.write_constants(module, constants);
        }
    }

    fn write_constants(&mut self, module: ModuleId, mut constants: Vec<&Constant>) {
        // Of two files' constants with one name, the nearer one is what the shader means.
        let mut seen = HashSet::new();
        constants.retain(|constant| seen.insert(&constant.declaration.name));
        let in_rust =
            |name: &str| if VARIABLES.contains(&name) { name.to_uppercase() } else { ident(name) };
        let names =
            Scope::default().claim_all(constants.iter().map(|it| &it.declaration.name), in_rust);
        for (name, constant) in names.iter().zip(constants) {
            write_constant(&mut self.parts[module].user, name, constant);
        }
    }
}

fn write_constant(code: &mut Code, name: &str, constant: &Constant) {
    let literals = constant.components.iter().map(|value| number(constant.scalar, value));
    let Some(literals) = literals.collect::<Option<Vec<_>>>() else { return };
    let (ty, value) = match (value_type(constant.scalar), &literals[..]) {
        (ty, [only]) => (ty.to_owned(), only.clone()),
        (ty, all) => (format!("[{ty}; {}]", all.len()), format!("[{}]", list(all))),
    };
    let is_lower = name.trim_start_matches("r#").contains(char::is_lowercase);
    let is_known = literals.iter().filter(|text| text.len() > 3).any(|text| is_known_number(text));
    code.gap();
    code.comment(&constant.declaration.docs, "A constant of the shader.");
    code.allow(
        [
            is_lower.then_some("non_upper_case_globals"),
            is_known.then_some("clippy::approx_constant"),
        ]
        .into_iter()
        .flatten(),
    );
    code.line(format!("pub const {name}: {ty} = {value};"));
}

fn is_known_number(literal: &str) -> bool {
    let mut known = KNOWN_NUMBERS.iter();
    literal.parse().is_ok_and(|value: f64| known.any(|it| (value.abs() - it).abs() < 0.01))
}

/// The Rust type of a value that is in no buffer.
fn value_type(scalar: Scalar) -> &'static str {
    if scalar == Scalar::F16 { "f32" } else { scalar.name() }
}

fn number(scalar: Scalar, value: &Value) -> Option<String> {
    let float = |value: f64| match value_type(scalar) {
        "f32" => (value as f32).is_finite().then(|| format!("{:?}", value as f32)),
        "f64" => value.is_finite().then(|| format!("{value:?}")),
        _ => None,
    };
    match (value, scalar) {
        (Value::Bool(value), Scalar::Bool) => Some(value.to_string()),
        (Value::Integer(value), Scalar::F16 | Scalar::F32 | Scalar::F64) => float(*value as f64),
        (Value::Integer(value), Scalar::U64) => Some(value.cast_unsigned().to_string()),
        (Value::Integer(value), _) if scalar != Scalar::Bool => Some(value.to_string()),
        (Value::Float(value), _) => float(*value),
        _ => None,
    }
}

/// The overrides that some artifact of `shader` leaves open. The others have them baked in.
pub fn open_overrides(shader: &Shader) -> &[Override] {
    let is_open = |target| {
        target == Target::Wgsl || (target == Target::Spirv && shader.language != Language::Wgsl)
    };
    let any_is_open = shader.artifacts.iter().any(|artifact| is_open(artifact.target));
    if any_is_open { &shader.interface.overrides } else { &[] }
}

pub fn write_overrides(code: &mut Code, overrides: &[Override]) {
    if overrides.is_empty() {
        return;
    }
    let names = Scope::default().claim_all(overrides.iter().map(|it| &it.declaration.name), ident);
    let fields: Vec<_> = names.into_iter().zip(overrides).collect();
    let default = if overrides.iter().any(|it| it.required) { "" } else { ", Default" };
    code.gap();
    code.doc("The constants that a pipeline can set. One that is `None` keeps its default.");
    code.allow(fields.iter().filter_map(|(name, _)| snake_lint(name)));
    code.line(format!("#[derive(Clone, Copy, Debug{default}, PartialEq)]"));
    code.block("pub struct Overrides", |code| {
        for (name, it) in &fields {
            let (ty, default) = (value_type(it.scalar), it.default.as_ref());
            let (ty, doc) = match default.and_then(|value| number(it.scalar, value)) {
                _ if it.required => (ty.to_owned(), "It has no default.".to_owned()),
                Some(value) => (format!("Option<{ty}>"), format!("By default {}.", quoted(&value))),
                None => (format!("Option<{ty}>"), "The shader computes its default.".to_owned()),
            };
            code.comment(&it.declaration.docs, doc);
            code.line(format!("pub {name}: {ty},"));
        }
    });
    let values = fields.iter().map(|(name, it)| match (it.scalar, it.required) {
        (Scalar::F64, true) => format!("Some(self.{name})"),
        (Scalar::F64, false) => format!("self.{name}"),
        (Scalar::I64 | Scalar::U64, true) => format!("Some(self.{name} as f64)"),
        (Scalar::I64 | Scalar::U64, false) => format!("self.{name}.map(|it| it as f64)"),
        (_, true) => format!("Some(self.{name}.into())"),
        (_, false) => format!("self.{name}.map(f64::from)"),
    });
    code.gap();
    code.block("impl rt::OverridesOf<Shader> for Overrides", |code| {
        code.block("fn values(&self) -> Vec<Option<f64>>", |code| {
            code.line(format!("vec![{}]", rows(values)));
        });
    });
}
