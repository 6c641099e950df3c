//! Extensions, and attributes on declarations that they do not belong to.

use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::syntax::tree::{GlobalKind, Tree};
use crate::front::wgsl::tokens::Tokens;

/// Whether the directives enable subgroups, and a flaw for each extension that only wgpu has.
pub fn extensions(tokens: Tokens) -> (bool, Vec<Flaw>) {
    let (mut has_subgroups, mut flaws, mut start) = (false, Vec::new(), 0);
    while let keyword @ ("enable" | "requires" | "diagnostic") = tokens.text_of(start)
        && let Some(end) = tokens.find(start..tokens.list.len(), b';')
    {
        for at in (start + 1..end).filter(|_| keyword == "enable") {
            let name = tokens.text_of(at);
            has_subgroups |= name == "subgroups";
            if name.starts_with("wgpu_") || name == "draw_index" {
                let what = format!("the extension `{name}`, which only wgpu has");
                let help = "leave it out on the web, with `@if` or with `platform.unknown.exclude`";
                flaws.push(Flaw::new(&(at..at + 1), &what, help));
            }
        }
        start = end + 1;
    }
    (has_subgroups, flaws)
}

pub fn check(tokens: Tokens, tree: &Tree, flaws: &mut Vec<Flaw>) {
    for global in &tree.globals {
        let keyword = match &global.kind {
            GlobalKind::Declaration(declaration) => tokens.text_of(declaration.keyword),
            GlobalKind::Function(_) => "fn",
            _ => "",
        };
        let has_workgroups =
            || global.attributes.iter().any(|it| matches!(it.name, "compute" | "task" | "mesh"));
        for attribute in &global.attributes {
            let belongs = match (keyword, attribute.name) {
                ("var", "group" | "binding" | "coherent" | "volatile") | ("override", "id") => true,
                ("fn", "workgroup_size") => has_workgroups(),
                ("fn", name) => !matches!(name, "id" | "group" | "binding"),
                _ => false,
            };
            if !belongs {
                let what = format!("`@{}` on this declaration", attribute.name);
                flaws.push(Flaw::new(&attribute.tokens, &what, "remove it, as it does nothing"));
            }
        }
    }
}
