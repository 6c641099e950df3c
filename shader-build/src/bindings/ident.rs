//! Users' names as Rust identifiers. A name stays as it was written wherever Rust allows that.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::sort::Sort;

/// Keywords of any edition that `r#` makes usable.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Names that `r#` does not help, or that cannot name an argument.
const TAKEN: &[&str] = &["_", "Err", "None", "Ok", "Self", "Some", "crate", "self", "super"];

const PRIMITIVES: &[&str] =
    &["bool", "f32", "f64", "i16", "i32", "i64", "i8", "str", "u16", "u32", "u64", "u8", "usize"];

/// The identifier for a field, constant, function or module.
pub fn ident(name: &str) -> String {
    let mut ident = name.replace(|c| !is_xid_continue(c), "_");
    if !ident.starts_with(|c: char| c == '_' || is_xid_start(c)) {
        ident.insert(0, '_');
    }
    if TAKEN.contains(&ident.as_str()) {
        ident.push('_');
    } else if KEYWORDS.contains(&ident.as_str()) {
        ident.insert_str(0, "r#");
    }
    ident
}

/// The identifier for a struct. It never hides a primitive type, so those need no path.
pub fn type_ident(name: &str) -> String {
    if PRIMITIVES.contains(&name) { format!("{name}_") } else { ident(name) }
}

/// The identifier for a type of ours that is named after something of the user's.
pub fn camel(name: &str) -> String {
    let camel = ident(&name.to_upper_camel_case());
    if camel.starts_with('_') { format!("N{}", camel.trim_matches('_')) } else { camel }
}

/// The identifier for a function of ours that is named after something of the user's.
pub fn snake(name: &str) -> String {
    ident(&name.to_snake_case())
}

/// The lint that a field, argument, function or module of this name sets off.
pub fn snake_lint(ident: &str) -> Option<&'static str> {
    let is_odd = ident.contains(char::is_uppercase) || ident.trim_matches('_').contains("__");
    is_odd.then_some("non_snake_case")
}

/// The lint that a type of this name sets off.
pub fn type_lint(ident: &str) -> Option<&'static str> {
    let name = ident.trim_matches('_');
    if name.starts_with(char::is_lowercase) || name.contains('_') {
        Some("non_camel_case_types")
    } else {
        let is_acronym = name.len() > 2 && name.chars().all(|c| c.is_ascii_uppercase());
        is_acronym.then_some("clippy::upper_case_acronyms")
    }
}

/// The lint that an argument of this name sets off.
pub fn argument_lint(ident: &str) -> Option<&'static str> {
    if ident.chars().all(|c| c == '_' || c.is_ascii_digit()) {
        return Some("clippy::just_underscores_and_digits");
    }
    ["foo", "baz", "quux"].contains(&ident).then_some("clippy::disallowed_names")
}

/// The lint that a method of this name sets off, if it takes `self` by value.
pub fn method_lint(ident: &str) -> Option<&'static str> {
    let misleads =
        ident.starts_with("from_") || (ident.starts_with("to_") && ident.ends_with("_mut"));
    misleads.then_some("clippy::wrong_self_convention")
}

/// The lint that a field of this type may set off.
pub fn field_type_lint(ty: &str) -> Option<&'static str> {
    (ty.matches(['<', '[', '(']).count() > 4).then_some("clippy::type_complexity")
}

/// Whether a group's type or constructor may have this name.
pub fn is_like_a_group(ident: &str) -> bool {
    ident.strip_prefix("Group").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The identifiers of one namespace, such as a struct's fields.
#[derive(Clone, Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn with(taken: &[&str]) -> Self {
        Self(taken.iter().map(|&name| name.to_owned()).collect())
    }

    pub fn contains(&self, ident: &str) -> bool {
        self.0.contains(ident)
    }

    /// Takes `ident` or, if that is taken, the same with the first free number after it.
    pub fn claim(&mut self, ident: String) -> String {
        let mut free = ident.clone();
        let mut number = 1;
        while self.contains(&free) {
            number += 1;
            free = format!("{}{number}", ident.trim_start_matches("r#"));
        }
        self.0.insert(free.clone());
        free
    }

    /// Takes an identifier for each name. One that had to change never gets another's own name.
    pub fn claim_all<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a String>,
        ident: impl Fn(&str) -> String,
    ) -> Vec<String> {
        let mut idents: Vec<_> = names.into_iter().map(|name| (name, ident(name))).collect();
        let mut order: Vec<_> = idents.iter_mut().collect();
        order.order_by_key(|(name, ident)| *name != ident);
        order.into_iter().for_each(|(_, ident)| *ident = self.claim(std::mem::take(ident)));
        idents.into_iter().map(|(_, ident)| ident).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_change_only_where_rust_demands_it() {
        for (name, expected) in [
            ("baseColor0", "baseColor0"),
            ("größe", "größe"),
            ("gen", "r#gen"),
            ("self", "self_"),
            ("a-b.c", "a_b_c"),
            ("2d", "_2d"),
            ("", "__"),
        ] {
            assert_eq!(ident(name), expected);
        }
        assert_eq!(type_ident("f32"), "f32_");
        assert_eq!([camel("vs_main"), camel("self"), camel("5")], ["VsMain", "Self_", "N5"]);
    }

    #[test]
    fn a_scope_gives_each_identifier_once() {
        let mut scope = Scope::default();
        let claimed = ["r#in", "r#in", "in2"].map(|name| scope.claim(name.to_owned()));
        assert_eq!(claimed, ["r#in", "in2", "in22"]);
    }
}
