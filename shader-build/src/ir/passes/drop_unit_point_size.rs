//! Removes a point size that is always 1, for a language whose points are one pixel. Vulkan makes a
//! shader write one.

use naga::{Binding, BuiltIn, Expression, Literal, Type, TypeInner};

use crate::ir::{Program, Refusal};

pub fn drop_unit_point_size(program: &mut Program) -> Result<(), Refusal> {
    if program.find_built_in(|it| it == BuiltIn::PointSize).is_none() {
        return Ok(());
    }
    program.edit(|module, _| {
        for entry in &mut module.entry_points {
            drop_from(&mut entry.function, &mut module.types);
        }
        naga::compact::compact(module, naga::compact::KeepUnused::No);
    })
}

/// Only SPIR-V has a point size, and there an entry point's last expression is its result.
fn drop_from(function: &mut naga::Function, types: &mut naga::UniqueArena<Type>) -> Option<()> {
    let result = function.result.as_mut()?;
    let mut narrowed = types[result.ty].clone();
    let TypeInner::Struct { members, .. } = &mut narrowed.inner else { return None };
    let point_size = Some(Binding::BuiltIn(BuiltIn::PointSize));
    let at = members.iter().position(|member| member.binding == point_size)?;
    let (returned, Expression::Compose { components, .. }) = function.expressions.iter().last()?
    else {
        return None;
    };
    let mut components = components.clone();
    if function.expressions[components.remove(at)] == Expression::Literal(Literal::F32(1.0)) {
        members.remove(at);
        result.ty = types.insert(narrowed, types.get_span(result.ty));
        function.expressions[returned] = Expression::Compose { ty: result.ty, components };
    }
    Some(())
}

#[test]
fn only_a_size_of_one_is_dropped() {
    let has_size = |size: &str| {
        let source = format!(
            "struct Out {{ @builtin(position) at: vec4f, @location(0) size: f32 }}
             @vertex fn main(@location(0) at: vec4f) -> Out {{ return Out(at, {size}); }}"
        );
        let mut module = naga::front::wgsl::parse_str(&source).unwrap();
        let handle = module.entry_points[0].function.result.as_ref().unwrap().ty;
        let mut ty = module.types[handle].clone();
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            members[1].binding = Some(Binding::BuiltIn(BuiltIn::PointSize));
        }
        module.types.replace(handle, ty);
        let ir = crate::ir::Ir::marked_by_names(module);
        let mut program = Program::new(&ir);
        drop_unit_point_size(&mut program).unwrap();
        program.find_built_in(|it| it == BuiltIn::PointSize).is_some()
    };
    assert!(!has_size("1f") && has_size("2f"));
}
