//! `enable` and `requires` directives, as wgpu takes them.

use naga::front::wgsl::{EnableExtension, ImplementedEnableExtension};

use super::linked::Index;
use super::outline::Item;
use super::text::Text;
use crate::ir::Ir;
use crate::model::needs::Feature;

/// Standard names that the naga of some wgpu refuses in a directive. It has what they stand for, or
/// is given that in another form, or refuses the construct itself where it is used.
const NEEDLESS: &[(&str, &str)] = &[
    ("enable", "subgroups"),
    ("requires", "immediate_address_space"),
    ("requires", "linear_indexing"),
    ("requires", "subgroup_id"),
    ("requires", "subgroup_uniformity"),
    ("requires", "texture_and_sampler_let"),
    ("requires", "texture_formats_tier1"),
    ("requires", "uniform_buffer_standard_layout"),
    ("requires", "unrestricted_pointer_parameters"),
];

fn directives<'a>(index: &'a Index) -> impl Iterator<Item = &'a Item> {
    let tokens = index.linked.text.tokens();
    let is_directive =
        move |it: &&Item| matches!(tokens.text_of(it.keyword), "enable" | "requires");
    index.items.iter().filter(is_directive)
}

/// The token of each extension that a directive names.
fn names(directive: &Item) -> impl Iterator<Item = usize> + Clone {
    (directive.keyword + 1..directive.tokens.end - 1).step_by(2)
}

/// The text less the names in [`NEEDLESS`], if it has any.
pub fn without_needless_names(index: &Index) -> Option<Text> {
    let old = &index.linked.text;
    let tokens = old.tokens();
    let (mut text, mut next) = (Text::default(), 0);
    for item in directives(index) {
        let (keyword, names) = (tokens.text_of(item.keyword), names(item));
        let is_needless = |at: &usize| NEEDLESS.contains(&(keyword, tokens.text_of(*at)));
        let well_formed =
            names.clone().all(|at| tokens.is(at + 1, b',') || tokens.is(at + 1, b';'));
        if !well_formed || !names.clone().any(|at| is_needless(&at)) {
            continue;
        }
        text.copy(old, next..item.keyword);
        for at in names.filter(|at| !is_needless(at)) {
            text.push_source(&format!("{keyword} {};", tokens.text_of(at)), old.origins[at]);
        }
        next = item.tokens.end;
    }
    (next > 0).then(|| {
        text.copy(old, next..tokens.list.len());
        text.finish()
    })
}

/// wgpu refuses an `enable` that the device lacks, even if nothing uses it.
pub fn wgpu_features(ir: &mut Ir, index: &Index) -> std::collections::BTreeSet<Feature> {
    let (tokens, known) = (index.linked.text.tokens(), ImplementedEnableExtension::all());
    let enabled = directives(index).flat_map(names).filter_map(|at| {
        known.iter().find(|it| EnableExtension::Implemented(**it).to_ident() == tokens.text_of(at))
    });
    let least = ir.capabilities;
    for extension in enabled {
        // Where an extension stands for several capabilities, any one of them lets it pass.
        let any_of = extension.capability();
        if !ir.capabilities.intersects(any_of) {
            ir.capabilities.extend(any_of.iter().next());
        }
    }
    let features = crate::ir::features::wgpu_features(ir);
    ir.capabilities = least;
    features
}
