//! `enable` directives, as wgpu takes them.

use naga::front::wgsl::{EnableExtension, ImplementedEnableExtension};

use super::linked::Index;
use super::outline::Item;
use super::text::Text;
use crate::reflect;
use crate::unit::Ir;

fn directives<'a>(index: &'a Index) -> impl Iterator<Item = &'a Item> {
    let tokens = index.linked.text.tokens();
    index.items.iter().filter(move |item| tokens.text_of(item.keyword) == "enable")
}

/// The token of each extension that a directive names.
fn names(directive: &Item) -> impl Iterator<Item = usize> + Clone {
    (directive.keyword + 1..directive.tokens.end - 1).step_by(2)
}

/// The text less `enable subgroups`, if it has that. naga has the functions, but refuses the line.
pub fn without_subgroups(index: &Index) -> Option<Text> {
    let old = &index.linked.text;
    let tokens = old.tokens();
    let is_subgroups = |at: &usize| tokens.text_of(*at) == "subgroups";
    let (mut text, mut next) = (Text::default(), 0);
    for item in directives(index) {
        let names = names(item);
        let well_formed =
            names.clone().all(|at| tokens.is(at + 1, b',') || tokens.is(at + 1, b';'));
        if !well_formed || !names.clone().any(|at| is_subgroups(&at)) {
            continue;
        }
        text.copy(old, next..item.keyword);
        for at in names.filter(|at| !is_subgroups(at)) {
            text.push_source(&format!("enable {};", tokens.text_of(at)), old.origins[at]);
        }
        next = item.tokens.end;
    }
    (next > 0).then(|| {
        text.copy(old, next..tokens.list.len());
        text.finish()
    })
}

/// wgpu refuses an `enable` that the device lacks, even if nothing uses it.
pub fn wgpu_features(ir: &mut Ir, index: &Index) -> Vec<String> {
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
    let features = reflect::features::wgpu_features(ir);
    ir.capabilities = least;
    features
}
