//! The compiler's modules use each other in one direction.
//!
//! It reads the paths in the source, less its tests. A method that one file adds to another's type
//! has no path, and so is not seen.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use test_kit::repository;

use crate::{files, read};

type Module = Vec<String>;

/// Adds each path in `tokens`. Within the braces of a `use`, they start with `prefix`.
fn add_paths(tokens: TokenStream, prefix: &[String], paths: &mut Vec<Module>) {
    let (mut path, mut goes_on) = (Vec::new(), false);
    for token in tokens {
        match token {
            TokenTree::Punct(it) if it.as_char() == ':' => {
                goes_on |= it.spacing() == proc_macro2::Spacing::Joint;
                continue;
            }
            TokenTree::Ident(name) if goes_on => path.push(name.to_string()),
            TokenTree::Ident(name) => {
                paths.push(std::mem::replace(&mut path, [prefix, &[name.to_string()]].concat()));
            }
            TokenTree::Group(group) => {
                add_paths(group.stream(), if goes_on { &path } else { &[] }, paths)
            }
            _ => {}
        }
        goes_on = false;
    }
    paths.push(path);
}

/// Each module, with the absolute form of every path in it.
fn modules() -> BTreeMap<Module, Vec<Module>> {
    let root = repository("shader-build/src");
    let each = files(&root, "rs").into_iter().map(|file| {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let mut module: Module = name.iter().map(|it| it.to_str().unwrap().to_owned()).collect();
        module.pop_if(|last| last == "mod" || last == "lib");
        let (text, mut paths) = (read(&file), Vec::new());
        let end = ["\nmod tests {", "\n#[test]"].iter().filter_map(|start| text.find(start)).min();
        let code = text[..end.unwrap_or(text.len())].trim_end_matches("#[cfg(test)]");
        add_paths(code.parse().unwrap(), &[], &mut paths);
        let absolute = paths.into_iter().filter(|path| path.len() > 1).map(|path| {
            path.into_iter().fold(module.clone(), |mut at, step| {
                match step.as_str() {
                    "crate" => at.clear(),
                    "super" => _ = at.pop(),
                    "self" => {}
                    _ => at.push(step),
                }
                at
            })
        });
        let absolute = absolute.collect();
        (module, absolute)
    });
    each.filter(|(module, _)| module.last().is_none_or(|it| it != "tests" && it != "testing"))
        .collect()
}

/// For each module, the siblings that it or any module inside it uses.
fn uses() -> BTreeMap<Module, BTreeSet<Module>> {
    let modules = modules();
    // What a `mod.rs` takes from one of its files, another may take from it.
    let mut owners = BTreeMap::new();
    for (module, paths) in &modules {
        for path in paths.iter().filter(|it| it.starts_with(module) && it.len() > module.len() + 1)
        {
            owners.insert([module, &path[path.len() - 1..]].concat(), &path[..=module.len()]);
        }
    }
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, path) in
        modules.iter().flat_map(|(it, paths)| paths.iter().map(move |path| (it, path)))
    {
        let Some(fork) = module.iter().zip(path).position(|(a, b)| a != b) else { continue };
        let (from, to) = (&module[..=fork], &path[..=fork]);
        let to = [Some(to), owners.get(to).copied()]
            .into_iter()
            .flatten()
            .find(|it| modules.contains_key(*it));
        uses.entry(from.to_vec())
            .or_default()
            .extend(to.filter(|to| *to != from).map(<[_]>::to_vec));
    }
    uses
}

#[test]
fn a_top_module_uses_only_those_that_the_crate_lists_before_it() {
    let (text, uses) = (read(&repository("shader-build/src/lib.rs")), uses());
    let names = text
        .lines()
        .filter_map(|it| it.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let layers: Vec<_> = names.map(|name| vec![name.to_owned()]).collect();
    for (index, layer) in layers.iter().enumerate() {
        let below = uses.get(layer).into_iter().flatten().find(|it| !layers[..index].contains(it));
        assert_eq!(below, None, "{layer:?} uses a later module");
    }
    assert!(uses[&vec!["session".to_owned()]].contains(&vec!["front".to_owned()]));
}

#[test]
fn no_sibling_modules_form_a_circle() {
    let mut uses = uses();
    // Takes away what uses nothing that is left, and what nothing uses. Only circles remain.
    for _ in 0..uses.len() {
        let left = uses.clone();
        uses.values_mut().for_each(|used| used.retain(|it| left.contains_key(it)));
        uses.retain(|module, used| !used.is_empty() && left.values().any(|it| it.contains(module)));
        if uses == left {
            break;
        }
    }
    let circles = uses.iter().map(|(module, used)| {
        format!(
            "{} uses {:?}\n",
            module.join("::"),
            Vec::from_iter(used.iter().flat_map(|it| it.last()))
        )
    });
    assert!(uses.is_empty(), "{}", circles.collect::<String>());
}
