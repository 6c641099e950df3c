//! The key by which a game chooses a variant: an enum of exactly the combinations that were built.

use super::Writer;
use crate::bindings::ident::{
    Scope, argument_lint, camel, is_like_a_group, method_lint, snake, type_lint,
};
use crate::bindings::plan::ShaderPlan;
use crate::bindings::text::{Code, list, quoted, rows, tuple};
use crate::model::settings::Value;
use crate::model::shader::Variant;

const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]";
/// The names of an axis's values begin alike.
const SHARED_PREFIX: &str = "clippy::enum_variant_names";

struct Axis<'a> {
    name: &'a str,
    /// Its argument, and the method that reads it.
    ident: String,
    ty: String,
    /// Each value, with its name in `ty`.
    values: Vec<(&'a Value, String)>,
}

impl<'a> Axis<'a> {
    fn new(name: &'a str, values: &'a [Value], idents: &mut Scope, types: &mut Scope) -> Self {
        let is_bool = values.len() == 2 && values.iter().all(|it| matches!(it, Value::Bool(_)));
        let ty = match camel(name) {
            _ if is_bool => "bool".to_owned(),
            ty if is_like_a_group(&ty) => types.claim(format!("Axis{ty}")),
            ty => types.claim(ty),
        };
        let mut scope = Scope::default();
        let values = values.iter().map(|value| {
            (value, if is_bool { value.to_string() } else { scope.claim(camel(&words(value))) })
        });
        Self { name, ident: idents.claim(snake(name)), ty, values: values.collect() }
    }

    /// Its value in `variant`, as an expression or a pattern.
    fn value_in(&self, variant: &Variant) -> String {
        let value = self.values.iter().find(|(it, _)| Some(*it) == variant.values.get(self.name));
        let (_, name) = value.expect("a variant has a value of each axis");
        if self.ty == "bool" { name.clone() } else { format!("{}::{name}", self.ty) }
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        number => number.to_string().replace('-', "minus_").replace('.', "_point_"),
    }
}

impl Writer<'_> {
    pub(super) fn variants(&mut self, shader: &ShaderPlan) {
        let (variants, axes) = (&shader.shader.variants, &shader.shader.settings.variants);
        if axes.is_empty() {
            return;
        }
        let mut types = self.plan.modules.all[shader.module].our_types.clone();
        let mut idents = Scope::with(&["new", "index"]);
        let axes =
            axes.iter().map(|(name, values)| Axis::new(name, values, &mut idents, &mut types));
        let axes: Vec<_> = axes.collect();
        let mut scope = Scope::with(&["ALL", "VALUES"]);
        let names: Vec<_> = variants.iter().map(|it| scope.claim(variant_name(it))).collect();

        let code = &mut self.parts[shader.module].common;
        let docs = variants.iter().map(|variant| {
            list(variant.values.iter().map(|(axis, value)| quoted(&format!("{axis} = {value}"))))
        });
        let summary = "A variant of this shader. Only those that were built have a name.";
        write_enum(code, summary, "Variant", names.iter().zip(docs));
        code.gap();
        code.block("impl Variant", |code| write_methods(code, &axes, variants, &names));
        for axis in axes.iter().filter(|axis| axis.ty != "bool") {
            let values = axis.values.iter().map(|(value, name)| (name, quoted(&value.to_string())));
            write_enum(code, &format!("A value of {}.", quoted(axis.name)), &axis.ty, values);
        }
    }
}

fn variant_name(variant: &Variant) -> String {
    let parts = variant.values.iter().map(|(axis, value)| match value {
        Value::Bool(true) => axis.clone(),
        Value::Bool(false) => format!("no_{axis}"),
        _ => format!("{axis}_{}", words(value)),
    });
    camel(&parts.collect::<Vec<_>>().join("_"))
}

fn write_enum<'a>(
    code: &mut Code,
    doc: &str,
    name: &str,
    values: impl Iterator<Item = (&'a String, String)> + Clone,
) {
    code.gap();
    code.doc(doc);
    let lints = values.clone().filter_map(|(value, _)| type_lint(value));
    code.allow(lints.chain(type_lint(name)).chain([SHARED_PREFIX]));
    code.line(DERIVE);
    code.block(format!("pub enum {name}"), |code| {
        for (value, doc) in values {
            code.doc(doc);
            code.line(format!("{value},"));
        }
    });
}

fn write_methods(code: &mut Code, axes: &[Axis], variants: &[Variant], names: &[String]) {
    let each_axis = |text: &dyn Fn(&Axis) -> String| axes.iter().map(text).collect::<Vec<_>>();
    let values = |variant| tuple(&each_axis(&|axis| axis.value_in(variant)));
    let (count, all) = (names.len(), rows(names.iter().map(|name| format!("Self::{name}"))));
    code.doc("Every variant that was built.");
    code.line(format!("pub const ALL: [Self; {count}] = [{all}];"));
    code.gap();
    let (row, table) = (tuple(&each_axis(&|it| it.ty.clone())), rows(variants.iter().map(values)));
    code.allow((axes.len() > 7).then_some("clippy::type_complexity"));
    code.line(format!("const VALUES: [{row}; {count}] = [{table}];"));

    let is_whole = axes.iter().fold(1, |all, axis| axis.values.len().saturating_mul(all)) == count;
    let (doc, result) = match is_whole {
        true => ("The variant with these values.", "Self"),
        false => ("The variant with these values, unless the settings skip it.", "Option<Self>"),
    };
    let arguments = list(each_axis(&|axis| format!("{}: {}", axis.ident, axis.ty)));
    code.gap();
    code.doc(doc);
    let lints = axes.iter().filter_map(|axis| argument_lint(&axis.ident));
    code.allow(lints.chain((axes.len() > 7).then_some("clippy::too_many_arguments")));
    code.block(format!("pub const fn new({arguments}) -> {result}"), |code| {
        code.line(format!("let values = {};", tuple(&each_axis(&|axis| axis.ident.clone()))));
        code.block("match values", |code| {
            for (variant, name) in variants.iter().zip(names) {
                let found =
                    if is_whole { format!("Self::{name}") } else { format!("Some(Self::{name})") };
                code.line(format!("{} => {found},", values(variant)));
            }
            if !is_whole {
                code.line("_ => None,");
            }
        });
    });
    code.gap();
    code.doc("Its place in `ALL`.");
    code.block("pub const fn index(self) -> usize", |code| code.line("self as usize"));
    for (position, Axis { name, ident, ty, .. }) in axes.iter().enumerate() {
        code.gap();
        code.doc(format!("Its value of {}.", quoted(name)));
        code.allow(method_lint(ident));
        code.block(format!("pub const fn {ident}(self) -> {ty}"), |code| {
            code.line(format!("Self::VALUES[self as usize].{position}"));
        });
    }
}
