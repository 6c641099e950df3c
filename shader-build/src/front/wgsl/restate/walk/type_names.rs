//! Types as the source names them.
//!
//! naga makes a second type of each alias, which it then fails to convert and which its writers
//! declare twice. So each use of an alias is replaced by the type that it stands for.

use super::{Phase, Walk};
use crate::front::wgsl::restate::edits::{Hole, Snippet};
use crate::front::wgsl::restate::readings::Rewrite;
use crate::front::wgsl::restate::symbols::SymbolKind;
use crate::front::wgsl::restate::types::{SCALARS, Shape, Space, Type};
use crate::front::wgsl::syntax::tree::{Expression, ExpressionKind};

/// What the names of the predeclared types that hold no plain value start with.
const OPAQUE: &[&str] =
    &["texture_", "sampler", "atomic", "binding_array", "acceleration_structure", "coop_mat"];

impl<'a> Walk<'a> {
    pub(super) fn type_name(&mut self, expression: &'a Expression<'a>) -> Type {
        let ExpressionKind::Name(template) = &expression.kind else {
            self.whole(expression, &Type::Unknown);
            return Type::Unknown;
        };
        let at = expression.tokens.start;
        let Some(id) = self.symbols.resolve(at) else {
            return self.predeclared(self.tokens.text_of(at), template);
        };
        match &self.symbols[id].kind {
            _ if !template.is_empty() => Type::Unknown,
            SymbolKind::Struct { .. } => Type::Struct(id),
            SymbolKind::Alias { target, ty, .. } if ty.is_known() => {
                self.edits
                    .replace(at..at + 1, Snippet::default().hole(Hole::Borrowed(target.clone())));
                self.used_aliases.push(id);
                self.rewrites.push(Rewrite { at, tokens: at..at + 1, opens_structs: false });
                ty.clone()
            }
            _ => {
                // The length of a binding array, for one.
                self.whole(expression, &Type::Unknown);
                Type::Unknown
            }
        }
    }

    fn predeclared(&mut self, name: &str, template: &'a [Expression<'a>]) -> Type {
        let tokens = self.tokens;
        let word = |it: &Expression| tokens.text_of(it.tokens.start);
        match (name, template, Shape::named(name)) {
            (_, [], Some(shape @ Shape { scalar: Some(scalar), .. })) => shape.of(scalar),
            (_, [component], Some(shape @ Shape { scalar: None, .. })) => {
                match self.type_name(component) {
                    Type::Lanes(1, scalar) => shape.of(scalar),
                    _ => Type::Unknown,
                }
            }
            ("array", [element], _) => Type::Array(self.type_name(element).into(), None),
            ("array", [element, length], _) => {
                let element = self.type_name(element);
                let length = self.whole(length, &Type::Unknown);
                let number = length.count();
                match (length.phase, number) {
                    (Phase::Constant, Some(1..)) => Type::Array(element.into(), number),
                    (Phase::Override, _) => Type::Array(element.into(), None),
                    _ => Type::Unknown,
                }
            }
            ("ptr", [space, held, access @ ..], _) => {
                let space = Space::named(word(space), access.first().map(word));
                Type::Pointer(space, self.type_name(held).into())
            }
            _ => {
                // A word that is no type, such as a texture's format, stands for itself.
                let arguments = template.iter().map(|it| match self.type_name(it) {
                    Type::Unknown => Type::Opaque(word(it).into(), [].into()),
                    ty => ty,
                });
                let arguments: Vec<_> = arguments.collect();
                match SCALARS.iter().find(|(known, _)| *known == name) {
                    Some((_, scalar)) if arguments.is_empty() => Type::Lanes(1, *scalar),
                    _ if OPAQUE.iter().any(|start| name.starts_with(start)) => {
                        Type::Opaque(name.into(), arguments.into())
                    }
                    _ => Type::Unknown,
                }
            }
        }
    }
}
