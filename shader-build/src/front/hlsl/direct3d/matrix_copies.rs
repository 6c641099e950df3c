//! Refuses the copies out of a constant buffer that DXC gets wrong in DXIL.
//!
//! Where a struct or an array is copied whole, DXC reads each column-major matrix in it as if it were
//! row-major. That comes to the same for a square one. A local copy that is only read is never made,
//! so it is right too.

use shader_runtime::ResourceKind;

use crate::front::compiled::{Declarations, Function};
use crate::model::interface::{Interface, Member, Type};
use crate::model::problem::Problem;

pub fn refuse(source: &Declarations, interface: &Interface) -> Result<(), Problem> {
    // A struct comes after those that it holds.
    let mut at_risk = Vec::new();
    for structure in &interface.structs {
        at_risk.push(structure.members.iter().any(|it| holds_oblong_matrix(&it.ty, &at_risk)));
    }
    let uniforms = interface.resources.iter().filter(|it| it.kind == ResourceKind::UniformBuffer);
    let uniforms = uniforms.filter_map(|it| Some((&it.declaration, it.ty.as_ref()?)));
    let buffers = uniforms.chain(interface.immediates.iter().map(|it| (&it.declaration, &it.ty)));
    let is_global = |name: &str| source.globals().any(|(it, _)| source.text(it.name) == name);
    for (declaration, ty) in buffers.filter(|(_, ty)| holds_oblong_matrix(ty, &at_risk)) {
        let loose = members(interface, ty).iter().map(|it| (&*it.declaration.name, &it.ty));
        let roots = loose.filter(|(name, _)| is_global(name)).chain([(&*declaration.name, ty)]);
        let roots: Vec<_> = roots.collect();
        for function in &source.functions {
            for equals in function.body.clone().filter(|at| source.text(*at) == "=") {
                let root = source.text(equals + 1);
                let Some((_, ty)) = roots.iter().find(|(name, _)| *name == root) else { continue };
                let copied = copied_type(source, interface, equals + 1, ty);
                let is_aggregate = |ty: &&Type| !matches!(ty, Type::Matrix { .. });
                if copied.filter(is_aggregate).is_some_and(|ty| holds_oblong_matrix(ty, &at_risk))
                    && !declares(source, function, root)
                    && !is_only_read(source, function, equals)
                {
                    return Err(refusal().at(source.place(equals + 1)));
                }
            }
        }
    }
    Ok(())
}

fn refusal() -> Problem {
    Problem::new("DXC mixes up the elements of a matrix in this copy from a constant buffer")
        .note("it does so for a column-major matrix that is not square, in a struct or an array")
        .help("copy each matrix by itself, or declare it `row_major`")
}

fn holds_oblong_matrix(ty: &Type, structs: &[bool]) -> bool {
    match *ty {
        Type::Matrix { columns, rows, row_major, .. } => columns != rows && !row_major,
        Type::Array { ref element, .. } => holds_oblong_matrix(element, structs),
        Type::Struct(index) => structs.get(index) == Some(&true),
        _ => false,
    }
}

fn members<'a>(interface: &'a Interface, ty: &Type) -> &'a [Member] {
    if let Type::Struct(index) = *ty { &interface.structs[index].members } else { &[] }
}

/// The type of `root.member[index]…`, if that is all up to the end of the statement.
fn copied_type<'a>(
    source: &Declarations,
    interface: &'a Interface,
    root: usize,
    mut ty: &'a Type,
) -> Option<&'a Type> {
    let mut at = root + 1;
    loop {
        (ty, at) = match (source.text(at), ty) {
            (";", _) => return Some(ty),
            ("[", Type::Array { element, .. }) => (&**element, source.inside(at).end + 1),
            // In an array of buffers, the type is that of one.
            ("[", _) if at == root + 1 => (ty, source.inside(at).end + 1),
            (".", _) => {
                let mut members = members(interface, ty).iter();
                (&members.find(|it| it.declaration.name == source.text(at + 1))?.ty, at + 2)
            }
            _ => return None,
        };
    }
}

/// Whether `name` is a parameter or a local of the function.
fn declares(source: &Declarations, function: &Function, name: &str) -> bool {
    let mut named = function.body.clone().filter(|at| source.text(*at) == name);
    function.parameters.iter().any(|it| source.text(it.name) == name)
        || named.any(|at| is_declared_at(source, at))
}

fn is_declared_at(source: &Declarations, name: usize) -> bool {
    source.flat.tokens[name - 1].is_name() && !matches!(source.text(name - 1), "return" | "else")
}

/// Whether the `=` at `equals` starts a new local, which nothing writes to or copies whole.
fn is_only_read(source: &Declarations, function: &Function, equals: usize) -> bool {
    let mut name = equals - 1;
    while source.text(name) == "]" {
        name = source.opening(name).max(1) - 1;
    }
    let later = (equals + 2..function.body.end)
        .filter(|at| source.text(*at) == source.text(name) && source.text(at - 1) != ".");
    let mut later = later.take_while(|at| !is_declared_at(source, *at));
    let is_changed_or_copied = |at: usize| {
        let is_in_path =
            |it: &usize| matches!(source.text(*it), "." | "[") || source.text(it - 1) == ".";
        let end = source.outer(at + 1..function.body.end).find(|it| !is_in_path(it));
        match end.map_or("", |end| source.text(end)) {
            ";" => end == Some(at + 1) && source.text(at - 1) == "=",
            "==" | "!=" | "<=" | ">=" => false,
            operator => operator.ends_with('=') || matches!(operator, "++" | "--"),
        }
    };
    name > function.body.start && is_declared_at(source, name) && !later.any(is_changed_or_copied)
}
