//! A shader whose variants declare different things is planned as several.
//!
//! Each of its shapes is planned as a shader of its own, in a module inside the whole shader's. Its
//! types still belong to the files that declare them, so shapes that agree on a group, a vertex or
//! a struct share that one type, whatever else differs between them.

use std::borrow::Cow;

use super::ShaderPlan;
use crate::model::condition::{Condition, Key};
use crate::model::interface::Interface;
use crate::model::settings::Value;
use crate::model::shader::Shader;
use crate::model::shapes::Shape;
use crate::model::space::Space;
use crate::sort;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// The shader itself, with the union of its variants if they have one.
    Whole,
    /// Every form of its resources, for their structs. It has no module and no groups.
    AllForms,
    Shape(&'a Shape),
    /// No shader, but what one file of a library declares. It has types, and nothing else.
    File {
        is_first: bool,
    },
}

/// What one file declares under one set of defines.
#[derive(serde::Serialize)]
pub struct FileDeclarations {
    /// It has that one file. Its entry points only say which structs can be a vertex.
    pub shader: Shader,
    /// Whether it is the file's first variant, whose types get the plain names.
    pub is_first: bool,
}

/// What one [`ShaderPlan`] is made from.
pub struct Subject<'a> {
    /// The place of `whole` in the request.
    pub index: usize,
    pub whole: &'a Shader,
    pub part: Part<'a>,
    pub shader: Cow<'a, Shader>,
}

/// All whole shaders come first, so that they get the plain names.
pub fn subjects<'a>(shaders: &'a [Shader], files: &'a [FileDeclarations]) -> Vec<Subject<'a>> {
    let (mut wholes, mut parts) = (Vec::new(), Vec::new());
    for (index, whole) in shaders.iter().enumerate() {
        let mut shader = Cow::Borrowed(whole);
        if !whole.has_common_interface() {
            let Interface { resources, immediates, structs, entry_points, .. } =
                &mut shader.to_mut().interface;
            (*resources, *immediates, *structs) = Default::default();
            entry_points.iter_mut().for_each(|it| (it.inputs, it.outputs) = Default::default());
        }
        wholes.push(Subject { index, whole, part: Part::Whole, shader });
        let Some(shapes) = &whole.shapes else { continue };
        let named = shapes.named.iter().map(|it| (Part::Shape(it), &it.interface, it.when.clone()));
        for (part, interface, when) in
            [(Part::AllForms, &shapes.all, Condition::always())].into_iter().chain(named)
        {
            parts.push(Subject {
                index,
                whole,
                part,
                shader: Cow::Owned(narrowed(whole, interface, &when)),
            });
        }
    }
    for (index, FileDeclarations { shader: whole, is_first }) in (shaders.len()..).zip(files) {
        let Interface { structs, resources, entry_points, .. } = &whole.interface;
        if structs.len() + resources.len() + entry_points.len() > 0 {
            let part = Part::File { is_first: *is_first };
            parts.push(Subject { index, whole, part, shader: Cow::Borrowed(whole) });
        }
    }
    wholes.into_iter().chain(parts).collect()
}

/// `whole` with this interface, and with the artifacts of the variants that `when` holds for.
fn narrowed(whole: &Shader, interface: &Interface, when: &Condition) -> Shader {
    let space = Space::new(&whole.settings);
    let may_hold =
        |key: Key| when.0.iter().any(|it| (key ^ it.value) & it.mask & !space.run_time == 0);
    let variants = whole.variants.iter().filter(|it| may_hold(space.key(&it.values)));
    let artifacts = sort::distinct(variants.flat_map(|it| &it.artifacts));
    Shader {
        name: whole.name.clone(),
        language: whole.language,
        files: whole.files.clone(),
        settings: whole.settings.clone(),
        target_settings: Vec::new(),
        interface: interface.clone(),
        interfaces: Vec::new(),
        shapes: None,
        variants: Vec::new(),
        artifacts: artifacts.into_iter().map(|index| whole.artifacts[*index].clone()).collect(),
    }
}

/// A value as a part of a name.
pub fn value_words(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        number => number.to_string().replace('-', "minus_").replace('.', "_point_"),
    }
}

/// What a person would call the variants of `when`: `skinned_msaa` by the flags that are on, or
/// `no_msaa` or `plain` if none is.
pub fn name_of(shader: &Shader, when: &Condition) -> String {
    let (space, pattern) =
        (Space::new(&shader.settings), when.0.first().copied().unwrap_or_default());
    let axes: Vec<_> = space.axes_in(pattern.mask).collect();
    let set = axes.iter().filter_map(|axis| match axis.value(pattern.value) {
        Value::Bool(is_on) => is_on.then(|| axis.name.to_owned()),
        value => Some(format!("{}_{}", axis.name, value_words(value))),
    });
    match (set.collect::<Vec<_>>().join("_"), &axes[..]) {
        (name, _) if !name.is_empty() => name,
        (_, [only]) => format!("no_{}", only.name),
        _ => "plain".to_owned(),
    }
}

/// The name for what those shapes of `owner`'s shader have that `has_it` accepts.
pub fn name_among(
    all: &[ShaderPlan],
    owner: &ShaderPlan,
    has_it: impl Fn(&ShaderPlan) -> bool,
) -> String {
    let (mut yes, mut no, mut mask) = (Vec::new(), Vec::new(), 0);
    for sibling in all.iter().filter(|it| it.index == owner.index) {
        if let Part::Shape(shape) = sibling.part {
            if has_it(sibling) { &mut yes } else { &mut no }.extend(&shape.keys);
            mask |= shape.when.mask();
        }
    }
    let axes = Space::new(&owner.whole.settings).masks_in(mask);
    name_of(owner.whole, &Condition::separating(&yes, &no, &axes))
}
