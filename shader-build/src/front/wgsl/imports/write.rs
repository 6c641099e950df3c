//! The selected declarations as one module. Each keeps its name unless that would change a meaning.

use std::collections::{HashMap, HashSet};

use super::module::Uses;
use super::resolve::{self, Id, Target};
use super::select::Selector;
use crate::front::wgsl::text::{Origin, Text};
use crate::front::wgsl::tokens::{Kind, Tokens};
use crate::front::wgsl::{defines, limits};
use crate::model::problem::Problem;
use crate::sort::Sort;

/// With the text come the names that stood for defines, each with its define.
pub fn write(selector: &Selector) -> Result<(Text, Vec<(Origin, String)>), Problem> {
    let resolver = &selector.resolver;
    // By path, and not as they were found, which an edit to a body would change.
    let mut order: Vec<_> = selector.selected.keys().copied().collect();
    order.order_by_key(|id| (id.file > 0).then(|| &resolver.files[id.file].path));
    let names = names(selector, &order);

    let size = order.iter().map(|id| selector.item(*id).1.tokens.len()).sum();
    let mut text = Text::with_capacity(size);
    let mut files: Vec<_> = std::iter::once(0).chain(order.iter().map(|id| id.file)).collect();
    files.dedup();
    let mut directives = HashSet::new();
    for file in files {
        let tokens = resolver.tokens(file);
        for directive in &resolver.modules[file].directives {
            let words: Vec<_> = directive.tokens.clone().map(|at| tokens.text_of(at)).collect();
            if directives.insert(words) {
                directive.tokens.clone().for_each(|at| copy(&mut text, file, tokens, at));
            }
        }
    }

    let mut used_defines = Vec::new();
    for id in order {
        let (tokens, item) = selector.item(id);
        let targets = &selector.selected[&id];
        let mut references = uses(selector, id).references.iter().zip(targets).peekable();
        let mut index = item.tokens.start;
        while index < item.tokens.end {
            if let Some((reference, target)) = references.next_if(|it| it.0.tokens.start == index) {
                let origin = resolver.origin(id.file, reference);
                match target {
                    Target::Item(target) => text.push(Kind::Word, &names[target], origin),
                    Target::Define(value) => {
                        let define =
                            resolver.input.defines.iter().find(|it| std::ptr::eq(it.1, *value));
                        used_defines.extend(define.map(|(name, _)| (origin, name.clone())));
                        defines::push_value(&mut text, value, origin)
                            .and_then(|()| limits::check_linked_size(&text))
                            .map_err(|problem| problem.at(resolver.place(origin)))?;
                    }
                }
                index = reference.tokens.end;
                continue;
            }
            if Some(index) == item.name {
                text.push(Kind::Word, &names[&id], Origin::new(id.file, tokens.list[index]));
            } else {
                copy(&mut text, id.file, tokens, index);
            }
            index += 1;
        }
        limits::check_linked_size(&text)?;
    }
    Ok((text.finish(), used_defines))
}

fn copy(text: &mut Text, file: usize, tokens: Tokens, index: usize) {
    let token = tokens.list[index];
    text.push(token.kind, &tokens.text[token.span()], Origin::new(file, token));
}

fn uses<'a>(selector: &'a Selector, id: Id) -> &'a Uses {
    selector.resolver.modules[id.file].uses(selector.resolver.tokens(id.file).text, id.item)
}

/// The name of each item in the linked text. Earlier ones in `order` keep theirs first.
fn names(selector: &Selector, order: &[Id]) -> HashMap<Id, String> {
    let own_name = |id: Id| {
        let (tokens, item) = selector.item(id);
        item.name.map(|name| tokens.text_of(name))
    };
    // A word that some file leaves to the language must not come to mean a declaration of another.
    let mut taken = HashSet::<&str>::new();
    // Nor may a local hide an item that was reached by a path or under another name.
    let mut hidden = HashSet::new();
    for id in order {
        let (tokens, uses) = (selector.resolver.tokens(id.file), uses(selector, *id));
        taken.extend(uses.free.iter().map(String::as_str));
        for (reference, target) in uses.references.iter().zip(&selector.selected[id]) {
            let Target::Item(target) = *target else { continue };
            let name = own_name(target).unwrap_or_default();
            let is_plain =
                reference.tokens.len() == 1 && tokens.text_of(reference.tokens.start) == name;
            if !is_plain && uses.locals.contains(name) {
                hidden.insert(target);
            }
        }
    }

    let named = order.iter().filter_map(|id| Some((*id, own_name(*id)?)));
    let (kept, clashing): (Vec<_>, Vec<_>) =
        named.partition(|(id, name)| !hidden.contains(id) && taken.insert(name));
    let mut names: HashMap<_, _> =
        kept.into_iter().map(|(id, name)| (id, name.to_owned())).collect();
    if !clashing.is_empty() {
        let locals = order.iter().flat_map(|id| &uses(selector, *id).locals).cloned();
        let mut taken: HashSet<_> = taken.into_iter().map(str::to_owned).chain(locals).collect();
        let mut repeats = HashMap::<String, u32>::new();
        for (id, name) in clashing {
            let base = format!("{}_{name}", prefix(selector, id.file));
            let mut candidate = base.clone();
            while !taken.insert(candidate.clone()) {
                let count =
                    repeats.entry(base.clone()).and_modify(|count| *count += 1).or_insert(2);
                candidate = format!("{base}_{count}");
            }
            names.insert(id, candidate);
        }
    }
    names
}

/// The name of an imported file's module. The shader's own path must not show in its text.
fn prefix(selector: &Selector, file: usize) -> String {
    let stem = resolve::stem_of(&selector.resolver.files[file].path).relative;
    let name = stem.rsplit('/').next().unwrap_or_default();
    let is_usable = file > 0 && name.starts_with(char::is_alphabetic);
    if is_usable { name } else { "shader" }.to_owned()
}
