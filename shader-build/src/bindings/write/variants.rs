//! The key by which a game chooses a variant.
//!
//! `VariantKey` names each axis and can hold any combination. `Variant` holds only those that exist:
//! it is an enum of those that were built or, with run-time axes, a key that has been checked.

use super::Writer;
use crate::bindings::ident::{
    Scope, argument_lint, camel, is_like_a_group, method_lint, snake, type_lint,
};
use crate::bindings::plan::{ShaderPlan, value_words as words};
use crate::bindings::text::{Code, list, quoted, rows, tuple};
use crate::model::settings::Value;
use crate::model::shader::Variant;
use crate::model::space::Space;
use crate::sort;

pub const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]";
/// The names of an axis's values begin alike.
pub const SHARED_PREFIX: &str = "clippy::enum_variant_names";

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

impl Writer<'_> {
    pub(super) fn variants(&mut self, shader: &ShaderPlan) {
        let (variants, axes) = (&shader.shader.variants, &shader.shader.settings.variants);
        if axes.is_empty() || !shader.is_whole() {
            return;
        }
        let mut types = self.plan.modules.all[shader.module].our_types.clone();
        let mut idents = Scope::with(&["new", "index"]);
        let axes =
            axes.iter().map(|(name, values)| Axis::new(name, values, &mut idents, &mut types));
        let axes: Vec<_> = axes.collect();
        // The user's axes have had the first choice of names.
        let [of, key, shape] = ["of", "key", "shape"].map(|name| idents.claim(name.to_owned()));
        let names = KeyNames { ty: types.claim("VariantKey".to_owned()), of, key };
        let space = Space::new(&shader.shader.settings);
        let mut artifacts = shader.shader.artifacts.iter();
        let code = &mut self.parts[shader.module].common;
        if space.run_time != 0 && artifacts.any(|it| it.target == shader_runtime::Target::Wgsl) {
            write_run_time_variant(code, &axes, &space, variants, &names);
        } else {
            write_built_variant(code, &axes, variants, &names);
        }
        write_key(code, &axes, &names.ty);
        for axis in axes.iter().filter(|axis| axis.ty != "bool") {
            let values = axis.values.iter().map(|(value, name)| (name, quoted(&value.to_string())));
            write_enum(code, &format!("A value of {}.", quoted(axis.name)), &axis.ty, values);
        }
        self.shapes(shader, &shape, &mut types);
    }
}

/// The key's type, and the methods of `Variant` that lead from it and to it.
struct KeyNames {
    ty: String,
    of: String,
    key: String,
}

fn write_key(code: &mut Code, axes: &[Axis], name: &str) {
    code.gap();
    code.doc("A value for each axis. End a literal with `..Default::default()`, and a new axis breaks nothing.");
    code.line(DERIVE);
    code.block(format!("pub struct {name}"), |code| {
        for axis in axes {
            code.doc(format!("The value of {}.", quoted(axis.name)));
            code.line(format!("pub {}: {},", axis.ident, axis.ty));
        }
    });
    let first = |axis: &Axis| match &*axis.ty {
        "bool" => format!("{}: {}", axis.ident, axis.values[0].1),
        ty => format!("{}: {ty}::{}", axis.ident, axis.values[0].1),
    };
    code.gap();
    code.block(format!("impl {name}"), |code| {
        code.doc("The first value of each axis.");
        code.line(format!("pub const DEFAULT: Self = Self {{{}}};", rows(axes.iter().map(first))));
    });
    code.gap();
    code.block(format!("impl ::core::default::Default for {name}"), |code| {
        code.block("fn default() -> Self", |code| code.line("Self::DEFAULT"));
    });
}

/// What the entry points and the shapes ask of a `Variant`.
fn write_hidden_methods(code: &mut Code, entry: &str, bits: &str) {
    for (head, body) in [
        ("__entry<E: rt::EntryPoint>(self) -> rt::Entry<E>", entry),
        ("__bits(self) -> u128", bits),
    ] {
        code.gap();
        code.line("#[doc(hidden)]");
        code.block(format!("pub const fn {head}"), |code| code.line(body));
    }
}

fn write_built_variant(code: &mut Code, axes: &[Axis], variants: &[Variant], key: &KeyNames) {
    let mut scope = Scope::with(&["ALL", "VALUES"]);
    let names: Vec<_> = variants.iter().map(|it| scope.claim(variant_name(it))).collect();
    let docs = variants.iter().map(|variant| {
        list(variant.values.iter().map(|(axis, value)| quoted(&format!("{axis} = {value}"))))
    });
    let summary = "A variant of this shader. Only those that were built have a name.";
    write_enum(code, summary, "Variant", names.iter().zip(docs));
    code.gap();
    code.block("impl Variant", |code| {
        write_methods(code, axes, variants, &names, key);
        write_hidden_methods(
            code,
            "rt::Entry::new(self as usize)",
            "INTERFACE.variants.built[self as usize]",
        );
    });
}

fn write_run_time_variant(
    code: &mut Code,
    axes: &[Axis],
    space: &Space,
    variants: &[Variant],
    KeyNames { ty, of, key }: &KeyNames,
) {
    let ahead = variants.iter().map(|it| space.key(&it.values) & !space.run_time);
    let is_whole =
        space.skipped.0.is_empty() && sort::distinct(ahead).len() == space.count(!space.run_time);
    let bits = axes.iter().zip(&space.axes).filter(|(_, it)| it.mask != 0).map(|(axis, it)| {
        let not = if it.values == [Value::Bool(true), Value::Bool(false)] { "!" } else { "" };
        let index = format!("({not}self.key.{} as u128)", axis.ident);
        if it.shift == 0 { index } else { format!("({index} << {})", it.shift) }
    });
    let bits = bits.collect::<Vec<_>>().join("\n    | ");
    let bits = if bits.contains('\n') { &bits } else { &bits[1..bits.len() - 1] };
    code.gap();
    code.doc("A variant of this shader. Its WGSL is chosen when a pipeline is made.");
    code.line(DERIVE);
    code.block("pub struct Variant", |code| {
        code.line(format!("key: {ty},\nnearest_built: usize,"))
    });
    code.gap();
    code.block("impl Variant", |code| {
        let (doc, result, found, missing) = match is_whole {
            true => ("", "Self", "Self { key, nearest_built }", "unreachable!()"),
            false => (
                ", unless the settings leave it out",
                "Option<Self>",
                "Some(Self { key, nearest_built })",
                "None",
            ),
        };
        code.doc(format!("The variant with these values{doc}."));
        code.block(format!("pub const fn {of}(key: {ty}) -> {result}"), |code| {
            code.line("let bits = Self { key, nearest_built: 0 }.__bits();");
            code.block("match INTERFACE.variants.nearest(bits)", |code| {
                code.line(format!("Some(nearest_built) => {found},\nNone => {missing},"));
            });
        });
        code.gap();
        code.doc("Its value of each axis.");
        code.block(format!("pub const fn {key}(self) -> {ty}"), |code| code.line("self.key"));
        write_hidden_methods(
            code,
            "rt::Entry::at_run_time(self.nearest_built, self.__bits())",
            bits,
        );
    });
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

fn write_methods(
    code: &mut Code,
    axes: &[Axis],
    variants: &[Variant],
    names: &[String],
    key: &KeyNames,
) {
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
    let KeyNames { ty, of, key } = key;
    code.gap();
    code.doc(doc);
    code.block(format!("pub const fn {of}(key: {ty}) -> {result}"), |code| {
        code.line(format!("Self::new({})", list(each_axis(&|axis| format!("key.{}", axis.ident)))));
    });
    code.gap();
    code.doc("Its value of each axis.");
    code.block(format!("pub const fn {key}(self) -> {ty}"), |code| {
        code.line(format!(
            "{ty} {{{}}}",
            rows(each_axis(&|it| format!("{0}: self.{0}()", it.ident)))
        ));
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
