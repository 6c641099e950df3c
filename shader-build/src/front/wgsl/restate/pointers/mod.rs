//! Gives a function a copy for each place that its pointers lead to.
//!
//! naga takes a pointer as a parameter only if it leads to a whole variable of a function or of the
//! private address space, and refuses a function that writes to a texture which it is given. In a
//! copy, such a parameter gives way to the indices on the way to the place:
//!
//! ```wgsl
//! fn clear(cell: ptr<storage, f32, read_write>) { *cell = 0.0; }    // clear(&grid.cells[i]);
//! fn clear(index: u32) { let cell = &grid.cells[index]; *cell = 0.0; }    // clear(u32(i));
//! ```

mod places;

use std::ops::Range;
use std::rc::Rc;

use naga::FastHashMap;

use self::places::{Index, Place, Places};
use super::edits::{CopyId, Edits, Hole, Snippet};
use super::spell;
use super::symbols::{Signature, SymbolId, SymbolKind, Symbols};
use super::types::{Space, Type};
use super::walk::Call;
use crate::model::problem::Problem;

const MAX_COPIES: usize = 4096;

/// A problem, and the tokens to blame.
pub type Failure = (Problem, Range<usize>);

/// What a copy knows of the argument for one parameter.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Target<'a> {
    root: Root,
    path: Vec<Option<&'a str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root {
    Global(SymbolId),
    /// A caller's variable, which comes as a pointer in place of the parameter at `position`. Its
    /// type is that of `like`.
    Local {
        like: SymbolId,
        position: usize,
    },
}

/// A function as it was written, or with the targets of some parameters.
struct Copy<'a> {
    function: SymbolId,
    /// `None` for the first of its function, which keeps the name.
    name: Option<String>,
    parameters: Vec<Option<Bound<'a>>>,
}

/// A parameter with a target, and the new parameters that stand for it.
#[derive(Clone)]
struct Bound<'a> {
    target: Target<'a>,
    root: Option<Rc<str>>,
    indices: Vec<Rc<str>>,
}

/// An argument with a target: what to pass for a local root, and for the indices.
struct Passed<'a> {
    target: Target<'a>,
    root: Option<Snippet>,
    indices: Vec<Index>,
}

struct Copier<'a, 'b> {
    symbols: &'b Symbols<'a>,
    edits: &'b mut Edits<'a>,
    places: Places<'a>,
    copies: Vec<Copy<'a>>,
    by_targets: FastHashMap<(SymbolId, Vec<Option<Target<'a>>>), CopyId>,
    by_function: FastHashMap<SymbolId, Vec<CopyId>>,
    /// One variable for each type of local root, so that variables of one type share a copy.
    local_roots: Vec<SymbolId>,
}

/// Whether naga takes no argument at all for a parameter of this type.
fn needs_target(ty: &Type) -> bool {
    match ty {
        Type::Pointer(space, _) => {
            !matches!(space, Space::Function | Space::Private | Space::Other)
        }
        Type::Opaque(name, _) => name.starts_with("texture_storage_"),
        _ => false,
    }
}

fn signature<'a, 'b>(symbols: &'b Symbols<'a>, id: SymbolId) -> Option<&'b Signature<'a>> {
    if let SymbolKind::Function(signature) = &symbols[id].kind { Some(signature) } else { None }
}

pub fn specialize<'a>(
    calls: &[Call<'a>],
    symbols: &Symbols<'a>,
    edits: &mut Edits<'a>,
) -> Result<(), Failure> {
    let mut calls_in = FastHashMap::<_, Vec<_>>::default();
    calls.iter().for_each(|call| calls_in.entry(call.caller).or_default().push(call));
    let mut copier = Copier {
        symbols,
        edits,
        places: Places::default(),
        copies: Vec::new(),
        by_targets: FastHashMap::default(),
        by_function: FastHashMap::default(),
        local_roots: Vec::new(),
    };
    let functions = || symbols.iter().filter_map(|(id, _)| Some((id, signature(symbols, id)?)));
    for (id, signature) in functions().filter(|(_, it)| !it.parameters.iter().any(needs_target)) {
        copier.copy(id, vec![None; signature.parameters.len()]);
    }
    let (limit, mut next) = (copier.copies.len() + MAX_COPIES, 0);
    let mut changed = vec![false; limit];
    while let Some(copy) = copier.copies.get(next) {
        for call in calls_in.get(&copy.function).into_iter().flatten() {
            changed[next] |= copier.redirect(call, next)?;
            if copier.copies.len() > limit {
                let message =
                    format!("functions are called with pointers to more than {MAX_COPIES} places");
                let problem = Problem::new(message).help("pass an index in place of a pointer");
                return Err((problem, call.syntax.tokens.clone()));
            }
        }
        next += 1;
    }
    for (id, signature) in functions() {
        let copies = copier.by_function.remove(&id).unwrap_or_default();
        let is_as_written = |copy: CopyId| {
            !changed[copy] && copier.copies[copy].parameters.iter().all(Option::is_none)
        };
        if !matches!(copies[..], [only] if is_as_written(only)) {
            copies.iter().for_each(|copy| copier.write_header(*copy, signature));
            let holes = copies.iter().map(|copy| Hole::Copy(signature.tokens.clone(), *copy));
            copier
                .edits
                .replace(signature.tokens.clone(), holes.fold(Snippet::default(), Snippet::hole));
        }
    }
    Ok(())
}

impl<'a> Copier<'a, '_> {
    fn copy(&mut self, function: SymbolId, targets: Vec<Option<Target<'a>>>) -> CopyId {
        let key = (function, targets);
        if let Some(known) = self.by_targets.get(&key) {
            return *known;
        }
        let (symbols, id) = (self.symbols, self.copies.len());
        let mut new_name = |stem| self.edits.new_name(symbols.tokens, stem);
        let siblings = self.by_function.entry(function).or_default();
        let name = (!siblings.is_empty()).then(|| new_name(symbols.name(function)));
        siblings.push(id);
        let mut roots = FastHashMap::<usize, Rc<str>>::default();
        let parameters = key.1.iter().map(|target| {
            let target = target.clone()?;
            let root = match target.root {
                Root::Global(_) => None,
                Root::Local { position, .. } => {
                    Some(roots.entry(position).or_insert_with(|| new_name("whole").into()).clone())
                }
            };
            let indices =
                target.path.iter().filter(|it| it.is_none()).map(|_| new_name("index").into());
            Some(Bound { root, indices: indices.collect(), target })
        });
        self.copies.push(Copy { function, name, parameters: parameters.collect() });
        self.by_targets.insert(key, id);
        id
    }

    /// Has a call in the copy `caller` go to the copy for its arguments. Says whether that changed it.
    fn redirect(&mut self, call: &Call<'a>, caller: CopyId) -> Result<bool, Failure> {
        let Some(callee) = signature(self.symbols, call.callee) else { return Ok(false) };
        let name = self.symbols.name(call.callee);
        let blame =
            |message: String, tokens: &Range<usize>| (Problem::new(message), tokens.clone());
        if call.arguments.len() != callee.parameters.len() {
            let (wanted, given) = (callee.parameters.len(), call.arguments.len());
            let message = format!("`{name}` takes {wanted} arguments, and is given {given}");
            return Err(blame(message, &call.syntax.tokens));
        }
        let (mut passed, mut local_roots) = (Vec::new(), Vec::new());
        for (position, ((syntax, ty), wanted)) in
            call.arguments.iter().zip(&callee.parameters).enumerate()
        {
            let may_be_part = matches!(wanted, Type::Pointer(Space::Function | Space::Private, _));
            let fits = ty == wanted || !ty.is_known() || !wanted.is_known();
            let place = (fits && (may_be_part || needs_target(wanted)))
                .then(|| self.places.of(syntax, self.symbols, self.edits))
                .flatten();
            let argument =
                place.and_then(|place| self.pass(place, caller, position, &mut local_roots));
            let argument = argument.filter(|it| !may_be_part || !it.target.path.is_empty());
            if argument.is_none() && needs_target(wanted) {
                let parameter = &callee.syntax.parameters[position];
                let tokens = self.symbols.tokens;
                let (parameter, ty) = (
                    tokens.text_of(parameter.name),
                    &tokens.text[tokens.bytes(parameter.ty.tokens.clone())],
                );
                let message =
                    format!("`{name}` takes a `{ty}` as `{parameter}`, and this has another type");
                return Err(blame(message, &syntax.tokens));
            }
            passed.push(argument);
        }
        if passed.iter().all(Option::is_none) {
            return Ok(false);
        }
        let copy = self
            .copy(call.callee, passed.iter().map(|it| Some(it.as_ref()?.target.clone())).collect());
        let Range { start, end } = call.syntax.tokens;
        if let Some(name) = &self.copies[copy].name {
            self.edits.replace_in(Some(caller), start..start + 1, Snippet::new(name));
        }
        let mut parts = Vec::new();
        for ((syntax, _), argument) in call.arguments.iter().zip(passed) {
            let Some(Passed { root, indices, .. }) = argument else {
                parts.push(Snippet::default().keep(syntax.tokens.clone()));
                continue;
            };
            parts.extend(root);
            parts.extend(indices.into_iter().map(|index| match index {
                Index::Written(tokens) => Snippet::new("u32(").keep(tokens).text(")"),
                Index::Held(name) => Snippet::new(format!("u32({name})")),
            }));
        }
        self.edits.replace_in(Some(caller), start + 1..end, in_brackets(parts));
        Ok(true)
    }

    /// `seen` has the local roots of the call's earlier arguments. Each is passed only once, since
    /// HLSL copies a variable in and out for each pointer to it.
    fn pass(
        &mut self,
        place: Place<'a>,
        caller: CopyId,
        position: usize,
        seen: &mut Vec<(String, usize)>,
    ) -> Option<Passed<'a>> {
        let Place { root, mut path, mut indices } = place;
        let symbol = &self.symbols[root];
        let bound = match symbol.kind {
            SymbolKind::Parameter(at) => self.copies[caller].parameters[at].clone(),
            _ => None,
        };
        let name = Snippet::default().hole(Hole::Name(root));
        let (like, identity, pointer) = match bound {
            Some(bound) => {
                path.splice(..0, bound.target.path);
                indices.splice(..0, bound.indices.into_iter().map(Index::Held));
                match bound.target.root {
                    Root::Local { like, .. } => {
                        let whole = bound.root?.to_string();
                        (like, whole.clone(), Snippet::new(whole))
                    }
                    root => {
                        return Some(Passed { target: Target { root, path }, root: None, indices });
                    }
                }
            }
            None if symbol.is_global => {
                return Some(Passed {
                    target: Target { root: Root::Global(root), path },
                    root: None,
                    indices,
                });
            }
            None if path.is_empty() => return None,
            None if symbol.operand.space.is_some() => {
                (root, format!("{root:?}"), Snippet::new("&").join(name))
            }
            None => (root, format!("{root:?}"), name),
        };
        let ty = pointer_to(self.symbols, like).filter(|(_, held)| held.has_name())?;
        let known = self.local_roots.iter().find(|it| pointer_to(self.symbols, **it) == Some(ty));
        let like = known.copied().unwrap_or_else(|| {
            self.local_roots.push(like);
            like
        });
        let earlier = seen.iter().find(|it| it.0 == identity).map(|it| it.1);
        seen.push((identity, position));
        let root = Root::Local { like, position: earlier.unwrap_or(position) };
        Some(Passed {
            target: Target { root, path },
            root: earlier.is_none().then_some(pointer),
            indices,
        })
    }

    /// Gives a copy its name and its parameters, and declares the old parameters at its start.
    fn write_header(&mut self, id: CopyId, signature: &Signature<'a>) {
        let (symbols, copy, syntax) = (self.symbols, &self.copies[id], signature.syntax);
        if let Some(name) = &copy.name {
            self.edits.replace_in(Some(id), syntax.name..syntax.name + 1, Snippet::new(name));
        }
        if copy.parameters.iter().all(Option::is_none) {
            return;
        }
        let (mut parameters, mut start) = (Vec::new(), Snippet::default());
        for (at, (field, bound)) in syntax.parameters.iter().zip(&copy.parameters).enumerate() {
            let Some(Bound { target, root, indices }) = bound else {
                let first = field.attributes.first().map_or(field.name, |it| it.tokens.start);
                parameters.push(Snippet::default().keep(first..field.ty.tokens.end));
                continue;
            };
            let is_pointer = matches!(signature.parameters[at], Type::Pointer(..));
            start = start.text("let").keep(field.name..field.name + 1).text(if is_pointer {
                "= &"
            } else {
                "="
            });
            start = match target.root {
                Root::Global(global) => start.hole(Hole::Name(global)),
                Root::Local { like, position } => {
                    let name = root.as_deref().unwrap_or_default();
                    let ty = pointer_to(symbols, like).filter(|_| position == at).and_then(
                        |(space, held)| {
                            let space =
                                if space == Space::Private { "private" } else { "function" };
                            Some(
                                Snippet::new(format!("{name}: ptr<{space},"))
                                    .join(spell::type_name(held)?)
                                    .text(">"),
                            )
                        },
                    );
                    parameters.extend(ty);
                    start.text(format!("(*{name})"))
                }
            };
            parameters.extend(indices.iter().map(|name| Snippet::new(format!("{name}: u32"))));
            let mut indices = indices.iter();
            for step in &target.path {
                start = start.text(match step {
                    Some(member) => format!(".{member}"),
                    None => format!("[{}]", indices.next().map_or("", |it| it)),
                });
            }
            start = start.text(";");
        }
        let list = syntax.name + 1..symbols.tokens.skip(syntax.name + 1);

        self.edits.replace_in(Some(id), list, in_brackets(parameters));
        self.edits.insert_after(Some(id), syntax.open, start);
    }
}

/// The address space and the type of a local variable, or of what a parameter points to.
fn pointer_to<'b>(symbols: &'b Symbols, id: SymbolId) -> Option<(Space, &'b Type)> {
    match (&symbols[id].operand.ty, symbols[id].operand.space) {
        (Type::Pointer(space @ (Space::Function | Space::Private), held), _) => {
            Some((*space, held))
        }
        (ty, space) => Some((space?, ty)),
    }
}

fn in_brackets(parts: Vec<Snippet>) -> Snippet {
    let parts = parts.into_iter().reduce(|all, next| all.text(",").join(next));
    Snippet::new("(").join(parts.unwrap_or_default()).text(")")
}
